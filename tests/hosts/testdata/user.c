/* Gives a read function a number in place of an address, as a host does that keeps its objects in a table. */
#include <string.h>

#include "expect.h"

static const char GRAPH[] = "{\"procGraph\": 1, \"nodes\": {\"quad\": {\"type\": \"mesh.quad\"}}, \"outputs\": {\"quad\": {\"geometry\": \"quad\"}}}";

static uintptr_t number;

static int64_t read_graph(void *user, const char *name, void *buffer, size_t capacity) {
  (void)name;
  EXPECT((uintptr_t)user == number);
  if (strlen(GRAPH) <= capacity) memcpy(buffer, GRAPH, strlen(GRAPH));
  return (int64_t)strlen(GRAPH);
}

int main(void) {
  procgen_engine engine;
  OK(procgen_engine_new(&(procgen_options){.backend = PROCGEN_BACKEND_CPU}, &engine));
  for (number = 1; number < 2000; number++) {
    procgen_package package;
    procgen_program program;
    OK(procgen_package_new(engine, read_graph, (void *)number, &package));
    OK(procgen_package_put(package, "main.procGraph", NULL, 0));
    OK(procgen_package_load(package, "main.procGraph", &program));
    OK(procgen_program_free(program));
    OK(procgen_package_free(package));
  }
  OK(procgen_engine_free(engine));
  return 0;
}
