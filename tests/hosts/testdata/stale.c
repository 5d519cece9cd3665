/* Asks for results in variables that still hold earlier ones, whose memory has been freed. */
#include <stdio.h>
#include <stdlib.h>

#include "expect.h"

enum { VARIABLES = 300, ROUNDS = 10 };

int main(void) {
  static const procgen_frame *frames[VARIABLES];
  static const char *snapshots[VARIABLES];
  procgen_engine engine;
  procgen_program program;
  procgen_generator generator;
  OK(procgen_engine_new(&(procgen_options){.backend = PROCGEN_BACKEND_CPU}, &engine));
  OK(procgen_program_load(engine, "tracer", &program));
  OK(procgen_generator_new(program, 0, &generator));
  for (int i = 0; i < ROUNDS * VARIABLES; i++) {
    OK(procgen_generator_save(generator, &snapshots[i % VARIABLES]));
    OK(procgen_generator_frame(generator, &frames[i % VARIABLES]));
  }
  OK(procgen_engine_free(engine));
  return 0;
}
