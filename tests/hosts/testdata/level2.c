/* Holds the functions of API level 2 to the header. */
#include <math.h>
#include <string.h>

#include "expect.h"

static const float IDENTITY[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

/* Ten particles leave the points of an input at 2 m/s. Each raises an event, and lives for half a second. */
static const char GRAPH[] =
    "{\"procGraph\": 1, \"length\": 1, \"inputs\": {\"shape\": {\"type\": \"geometry\"}},\n"
    "\"nodes\": {\"emit\": {\"type\": \"particles.emit\", \"bursts\": [{\"count\": 10}], \"lifetime\": 0.5, \"set\": {\"v\": [2, 0, 0]}},\n"
    "\"sim\": {\"type\": \"particles.simulate\", \"particles\": \"emit\"}, \"quad\": {\"type\": \"mesh.quad\"},\n"
    "\"quads\": {\"type\": \"geometry.instance\", \"geometry\": \"sim\", \"mesh\": \"quad\"},\n"
    "\"glow\": {\"type\": \"material\", \"shader\": \"glow\"}},\n"
    "\"outputs\": {\"quads\": {\"geometry\": \"quads\", \"material\": \"glow\"}, \"shape\": {\"geometry\": \"$shape\"}, \"born\": {\"events\": \"sim\"}}}";

static const char *shader = "fn fragment(f: Fragment) -> vec4f { return f.color; }";

static int64_t read_shader(void *user, const char *name, void *buffer, size_t capacity) {
  const char *text = *(const char **)user;
  if (strcmp(name, "fx/shaders/glow.shader") != 0) return -1;
  if (strlen(text) <= capacity) memcpy(buffer, text, strlen(text));
  return (int64_t)strlen(text);
}

static procgen_program load(procgen_engine engine, procgen_package *package) {
  procgen_program program;
  OK(procgen_package_new(engine, read_shader, &shader, package));
  OK(procgen_package_put(*package, "fx/main.procGraph", GRAPH, strlen(GRAPH)));
  OK(procgen_package_put(*package, "fx/shaders/glow.shader", NULL, 0));
  OK(procgen_package_load(*package, "fx/main.procGraph", &program));
  return program;
}

static void reads_and_checks_files_from_memory(procgen_engine engine) {
  procgen_package package;
  procgen_program program = load(engine, &package), missing;
  const procgen_diagnostic *problems;
  const procgen_shader *shaders;
  size_t count;
  int32_t changed;
  EXPECT(procgen_package_put(package, "../outside", "", 0) == PROCGEN_BAD_ARGUMENT);
  EXPECT(procgen_package_load(package, "other.procGraph", &missing) == PROCGEN_BAD_INPUT);
  OK(procgen_program_shaders(program, PROCGEN_ESSL, &shaders, &count));
  EXPECT(count >= 1 && strcmp(shaders[0].name, "glow") == 0 && strncmp(shaders[0].fragment, "#version 300 es", 15) == 0);
  EXPECT(procgen_program_shaders(program, 99, &shaders, &count) == PROCGEN_BAD_ARGUMENT);
  OK(procgen_check(engine, package, "fx/main.procGraph", &problems, &count));
  OK(procgen_program_changed(program, &changed));
  EXPECT(count == 0 && !changed);

  const char *good = shader;
  shader = "fn fragment(f: Fragment) -> vec4f {\n  return f.colour;\n}";
  OK(procgen_program_changed(program, &changed));
  OK(procgen_check(engine, package, "fx/main.procGraph", &problems, &count));
  EXPECT(changed && count == 1 && problems->is_error && strstr(problems->file, "glow.shader") && problems->line == 2 && problems->column == 12);
  shader = good;
  OK(procgen_package_remove(package, "fx/shaders/glow.shader"));
  OK(procgen_check(engine, package, "fx/main.procGraph", &problems, &count));
  EXPECT(count == 1 && strstr(problems->message, "glow"));
  OK(procgen_package_free(package));
  OK(procgen_program_changed(program, &changed));
}

static float first_x(procgen_generator generator) {
  const procgen_frame *frame;
  OK(procgen_generator_frame(generator, &frame));
  return frame->draws[0].instances->records[frame->draws[0].instances->position];
}

static void shares_geometry(procgen_engine engine, procgen_program program) {
  procgen_generator generator;
  procgen_geometry shared, refused;
  const procgen_frame *frame;
  float points[] = {0, 0, 0, 3, 0, 0, 0, 7, 0};
  uint32_t corners[] = {0, 1, 2};
  procgen_mesh mesh = {.point_count = 3, .attribute_count = 1, .triangle_count = 1, .triangles = corners,
                       .attributes = &(procgen_attribute){.name = "P", .width = 3, .floats = points}};
  OK(procgen_geometry_new(engine, &mesh, &shared));
  corners[2] = 3;
  EXPECT(procgen_geometry_new(engine, &mesh, &refused) == PROCGEN_BAD_INPUT && refused == 0);
  OK(procgen_generator_new(program, 0, &generator));
  OK(procgen_generator_use_geometry(generator, "shape", shared));
  OK(procgen_geometry_free(shared));
  EXPECT(procgen_generator_use_geometry(generator, "shape", shared) == PROCGEN_BAD_HANDLE);
  OK(procgen_generator_advance(generator, 0.25));
  OK(procgen_generator_frame(generator, &frame));
  EXPECT(frame->draws[1].mesh.max[1] == 7);
  OK(procgen_generator_free(generator));
}

static void takes_geometry_and_saves(procgen_program program) {
  procgen_generator generator, other;
  const procgen_frame *frame;
  const char *saved;
  float points[] = {0, 0, 0, 3, 0, 0, 0, 4, 0};
  uint32_t corners[] = {0, 1, 2};
  procgen_mesh mesh = {.point_count = 3, .attribute_count = 1, .triangle_count = 1, .triangles = corners,
                       .attributes = &(procgen_attribute){.name = "P", .width = 3, .floats = points}};
  OK(procgen_generator_new(program, 0, &generator));
  OK(procgen_generator_set_geometry(generator, "shape", &mesh));
  points[7] = 99;
  corners[2] = 3;
  EXPECT(procgen_generator_set_geometry(generator, "shape", &mesh) == PROCGEN_BAD_INPUT);
  mesh.triangles = NULL;
  EXPECT(procgen_generator_set_geometry(generator, "shape", &mesh) == PROCGEN_BAD_ARGUMENT);
  OK(procgen_generator_advance(generator, 0.25));
  OK(procgen_generator_frame(generator, &frame));
  EXPECT(frame->draws[1].mesh.triangle_count == 1 && frame->draws[1].mesh.max[1] == 4);

  OK(procgen_generator_new(program, 5, &other));
  OK(procgen_generator_save(generator, &saved));
  OK(procgen_generator_restore(other, saved));
  EXPECT(procgen_generator_restore(other, "{") == PROCGEN_BAD_INPUT);
  EXPECT(fabsf(first_x(other) - 0.5f) < 1e-4f);
  OK(procgen_generator_free(generator));
  OK(procgen_generator_free(other));
}

static size_t count_events(procgen_pool pool) {
  const procgen_frame *frames;
  size_t count, points = 0;
  OK(procgen_pool_events(pool, &frames, &count));
  for (size_t i = 0; i < count; i++) {
    for (size_t k = 0; k < frames[i].event_count; k++) points += frames[i].events[k].points.point_count;
  }
  return points;
}

static void plays_a_pool(procgen_engine engine, procgen_program program) {
  procgen_pool pool;
  procgen_generator first, refused;
  procgen_packer packer;
  procgen_state state;
  procgen_stats stats;
  const procgen_frame *frames;
  const procgen_calls *calls;
  size_t count;
  OK(procgen_pool_new(program, &pool));
  OK(procgen_pool_spawn(pool, IDENTITY, 1, &first));
  OK(procgen_pool_advance(pool, 0.25));
  for (int seed = 2; seed <= 4; seed++) OK(procgen_pool_spawn(pool, IDENTITY, seed, NULL));
  EXPECT(procgen_pool_spawn(pool, IDENTITY, 5, &refused) == PROCGEN_BAD_INPUT && refused == 0);
  OK(procgen_engine_stats(engine, &stats));
  EXPECT(stats.refused_generators == 1);
  OK(procgen_pool_advance(pool, 0.1));

  procgen_scene scene = {.width = 8, .height = 8, .projection = {[0] = 0.1f, [5] = 0.1f, [10] = -0.1f, [15] = 1}, .negative_one_to_one = 1};
  OK(procgen_packer_new(engine, PROCGEN_GLSL, &packer));
  EXPECT(procgen_packer_pack(packer, &scene, &pool, 1, &calls) == PROCGEN_BAD_INPUT && strstr(procgen_error(), "view matrix"));
  memcpy(scene.view, IDENTITY, sizeof IDENTITY);
  EXPECT(procgen_packer_pack(packer, &scene, &packer, 1, &calls) == PROCGEN_BAD_HANDLE);
  OK(procgen_packer_pack(packer, &scene, NULL, 0, &calls));
  EXPECT(calls->call_count == 0);
  OK(procgen_packer_pack(packer, &scene, &pool, 1, &calls));
  EXPECT(calls->call_count == 1 && calls->calls->vertex_count * calls->calls->instance_count == 4 * 10 * 6);
  EXPECT(count_events(pool) == 40 && count_events(pool) == 0);

  OK(procgen_pool_frames(pool, &frames, &count));
  EXPECT(count == 4 && fabs(frames[0].time - 0.35) < 1e-9 && fabsf(first_x(first) - 0.7f) < 1e-4f);
  OK(procgen_pool_advance(pool, 0.75));
  OK(procgen_pool_count(pool, &count));
  EXPECT(count == 3 && procgen_generator_state(first, &state) == PROCGEN_BAD_HANDLE);
  OK(procgen_pool_spawn(pool, IDENTITY, 6, &first));
  OK(procgen_pool_free(pool));
  EXPECT(procgen_generator_state(first, &state) == PROCGEN_BAD_HANDLE);
}

int main(void) {
  for (int32_t backend = PROCGEN_BACKEND_CPU; backend <= PROCGEN_BACKEND_GPU; backend++) {
    procgen_engine engine;
    procgen_package package;
    OK(procgen_engine_new_limited(&(procgen_options){.backend = backend}, &(procgen_ceilings){.max_generators = 4}, &engine));
    reads_and_checks_files_from_memory(engine);
    procgen_program program = load(engine, &package);
    shares_geometry(engine, program);
    takes_geometry_and_saves(program);
    plays_a_pool(engine, program);
    OK(procgen_engine_free(engine));
    EXPECT(procgen_package_free(package) == PROCGEN_BAD_HANDLE);
  }
  return 0;
}
