/* Plays a graph for two seconds, lists what there is to draw, and writes a picture.
 *
 *   make lib
 *   cc examples/c/play.c -Ibin -Lbin -lprocgen -Wl,-rpath,"$PWD/bin" -o play
 *   ./play arcane_rift rift.pam
 */
#include <stdio.h>
#include <stdlib.h>

#include "procgen.h"

enum { WIDTH = 320, HEIGHT = 180 };

static void check(procgen_status status) {
  if (status != PROCGEN_OK) {
    fprintf(stderr, "%s\n", procgen_error());
    exit(status);
  }
}

static void write_picture(procgen_generator generator, const char *path) {
  static uint8_t pixels[4 * WIDTH * HEIGHT];
  procgen_picture picture = {.width = WIDTH, .height = HEIGHT};
  check(procgen_render(&generator, 1, &picture, pixels, sizeof pixels));

  FILE *file = fopen(path, "wb");
  if (!file) {
    perror(path);
    exit(1);
  }
  fprintf(file, "P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n", WIDTH, HEIGHT);
  fwrite(pixels, 1, sizeof pixels, file);
  fclose(file);
}

int main(int argc, char **argv) {
  if (argc < 2) {
    fprintf(stderr, "usage: play GRAPH [PICTURE.pam]\n");
    return 2;
  }
  procgen_engine engine;
  procgen_program program;
  procgen_generator generator;
  check(procgen_engine_new(NULL, &engine));
  check(procgen_program_load(engine, argv[1], &program));
  check(procgen_generator_new(program, 0, &generator));

  const procgen_program_info *info;
  check(procgen_program_describe(program, &info));
  for (size_t i = 0; i < info->input_count; i++) printf("input %s: %s\n", info->inputs[i].name, info->inputs[i].type);

  for (int tick = 0; tick < 60; tick++) check(procgen_generator_advance(generator, 1.0 / 30));

  const procgen_frame *frame;
  check(procgen_generator_frame(generator, &frame));
  printf("at %g s:\n", frame->time);
  for (size_t i = 0; i < frame->draw_count; i++) {
    const procgen_draw *draw = &frame->draws[i];
    printf("  %s: %zu x %zu triangles, %s\n", draw->output, draw->instances ? draw->instances->count : 1, draw->mesh.triangle_count,
           draw->material ? draw->material->blend : "plain");
  }

  if (argc > 2) write_picture(generator, argv[2]);
  check(procgen_engine_free(engine));
  return 0;
}
