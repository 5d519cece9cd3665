/* The methods that stand for one function of procgen.h each. */
#include "methods.h"

#include <stdlib.h>
#include <string.h>

static Variant done(procgen_status status) { return status == PROCGEN_OK ? from_bool(true) : NIL; }

/* The handle is passed by its address, since the call that fills it is the other argument. */
static Variant made(procgen_status status, const uint64_t *handle) { return status == PROCGEN_OK ? from_int((int64_t)*handle) : NIL; }

static Variant error(const Argument *a) {
  (void)a;
  return from_text(procgen_error());
}

static Variant engine_new(const Argument *a) {
  procgen_options options = {.backend = (int32_t)a[0].handle};
  procgen_ceilings ceilings = {.max_particles = (int64_t)a[1].handle, .max_generators = (int64_t)a[2].handle};
  procgen_engine engine;
  return made(procgen_engine_new_limited(&options, &ceilings, &engine), &engine);
}

/* Each package reads its files through a Callable, which this list keeps alive. Godot may load graphs on several threads. */
typedef struct Reader {
  struct Reader *next;
  procgen_package package;
  Variant callable;
} Reader;

static Reader *readers;
static bool readers_locked;

static void lock_readers(void) {
  while (__atomic_test_and_set(&readers_locked, __ATOMIC_ACQUIRE)) {
  }
}

static void unlock_readers(void) { __atomic_clear(&readers_locked, __ATOMIC_RELEASE); }

static int64_t read_file(void *user, const char *name, void *buffer, size_t capacity) {
  Variant content = invoke(&((Reader *)user)->callable, from_text(name));
  int64_t result = -1;
  if (type_of(&content) == TYPE(PACKED_BYTE_ARRAY)) {
    size_t size;
    const void *bytes = bytes_of(&content, &size);
    if (size > 0 && capacity > 0) memcpy(buffer, bytes, size < capacity ? size : capacity);
    result = (int64_t)size;
  }
  drop(content);
  return result;
}

static Variant package_new(const Argument *a) {
  Reader *reader = malloc(sizeof *reader);
  if (!reader || procgen_package_new(a[0].handle, read_file, reader, &reader->package) != PROCGEN_OK) {
    free(reader);
    return NIL;
  }
  reader->callable = copy(a[1].variant);
  lock_readers();
  reader->next = readers;
  readers = reader;
  unlock_readers();
  return from_int((int64_t)reader->package);
}

static Variant package_free(const Argument *a) {
  procgen_status status = procgen_package_free(a[0].handle);
  lock_readers();
  Reader **link = &readers;
  while (*link && (*link)->package != a[0].handle) link = &(*link)->next;
  Reader *reader = *link;
  if (reader) *link = reader->next;
  unlock_readers();
  if (reader) drop(reader->callable);
  free(reader);
  return done(status);
}

static Variant package_put(const Argument *a) { return done(procgen_package_put(a[0].handle, a[1].text, NULL, 0)); }
static Variant package_remove(const Argument *a) { return done(procgen_package_remove(a[0].handle, a[1].text)); }

static Variant package_load(const Argument *a) {
  procgen_program program;
  return made(procgen_package_load(a[0].handle, a[1].text, &program), &program);
}

static Variant program_load(const Argument *a) {
  procgen_program program;
  return made(procgen_program_load(a[0].handle, a[1].text, &program), &program);
}

static Variant program_describe(const Argument *a) {
  const procgen_program_info *info;
  if (procgen_program_describe(a[0].handle, &info) != PROCGEN_OK) return NIL;
  Variant out = empty(TYPE(DICTIONARY)), inputs = empty(TYPE(DICTIONARY));
  for (const procgen_input *in = info->inputs; in < info->inputs + info->input_count; in++) {
    Variant input = empty(TYPE(DICTIONARY));
    put(&input, "doc", from_text(in->doc));
    put(&input, "type", from_text(in->type));
    put(&input, "numbers", from_bytes(in->numbers, sizeof in->numbers, sizeof in->numbers));
    put(&input, "text", from_text(in->text));
    put(&input, "min", from_float(in->min));
    put(&input, "max", from_float(in->max));
    put(&inputs, in->name, input);
  }
  put(&out, "doc", from_text(info->doc));
  put(&out, "loop", from_float(info->loop));
  put(&out, "inputs", inputs);
  return out;
}

static Variant program_changed(const Argument *a) {
  int32_t changed;
  return procgen_program_changed(a[0].handle, &changed) == PROCGEN_OK ? from_bool(changed) : NIL;
}

static Variant generator_new(const Argument *a) {
  procgen_generator generator;
  return made(procgen_generator_new(a[0].handle, (int32_t)a[1].handle, &generator), &generator);
}

static Variant generator_set(const Argument *a) {
  return done(procgen_generator_set(a[0].handle, a[1].text, a[2].bytes, (int32_t)(a[2].size / sizeof(double))));
}

/* The arguments after the engine are the positions, the normals, the UVs and the triangles. Normals and UVs may be empty. */
static Variant geometry_new(const Argument *a) {
  size_t points = a[1].size / (3 * sizeof(float));
  procgen_attribute attributes[3] = {{"P", 3, a[1].bytes, NULL}};
  procgen_mesh mesh = {
      .point_count = points, .attributes = attributes, .attribute_count = 1, .triangles = a[4].bytes, .triangle_count = a[4].size / (3 * sizeof(uint32_t))};
  if (a[2].size == points * 3 * sizeof(float)) attributes[mesh.attribute_count++] = (procgen_attribute){"N", 3, a[2].bytes, NULL};
  if (a[3].size == points * 2 * sizeof(float)) attributes[mesh.attribute_count++] = (procgen_attribute){"uv", 2, a[3].bytes, NULL};
  procgen_geometry geometry;
  return made(procgen_geometry_new(a[0].handle, &mesh, &geometry), &geometry);
}

static Variant geometry_free(const Argument *a) { return done(procgen_geometry_free(a[0].handle)); }

static Variant generator_use_geometry(const Argument *a) { return done(procgen_generator_use_geometry(a[0].handle, a[1].text, a[2].handle)); }

/* The floats are the intensity, rate, size, time scale, tint and wind, and then the beam's end if there is one. */
static Variant generator_set_controls(const Argument *a) {
  float x[14] = {0};
  if (a[1].bytes) memcpy(x, a[1].bytes, a[1].size < sizeof x ? a[1].size : sizeof x);
  procgen_controls controls = {x[0], x[1], x[2], x[3], {x[4], x[5], x[6], x[7]}, {x[8], x[9], x[10]}, a[1].size == sizeof x, {x[11], x[12], x[13]}};
  return done(procgen_generator_set_controls(a[0].handle, &controls));
}

static Variant generator_time(const Argument *a) {
  procgen_state state;
  return procgen_generator_state(a[0].handle, &state) == PROCGEN_OK ? from_float(state.time) : NIL;
}

static Variant generator_finished(const Argument *a) {
  procgen_state state;
  return procgen_generator_state(a[0].handle, &state) == PROCGEN_OK ? from_bool(state.finished) : NIL;
}

static Variant generator_save(const Argument *a) {
  const char *json;
  return procgen_generator_save(a[0].handle, &json) == PROCGEN_OK ? from_text(json) : NIL;
}

static Variant pool_new(const Argument *a) {
  procgen_pool pool;
  return made(procgen_pool_new(a[0].handle, &pool), &pool);
}

static Variant pool_spawn(const Argument *a) {
  procgen_generator generator;
  return made(procgen_pool_spawn(a[0].handle, a[1].matrix, (int32_t)a[2].handle, &generator), &generator);
}

static Variant pool_count(const Argument *a) {
  size_t count;
  return procgen_pool_count(a[0].handle, &count) == PROCGEN_OK ? from_int((int64_t)count) : NIL;
}

static Variant packer_new(const Argument *a) {
  procgen_packer packer;
  return made(procgen_packer_new(a[0].handle, PROCGEN_GODOT, &packer), &packer);
}

/* Defines a method that passes its arguments to the library's function of the same name, and gives only success or failure. */
#define FORWARD(name, ...) \
  static Variant name(const Argument *a) { return done(procgen_##name(__VA_ARGS__)); }

FORWARD(program_free, a[0].handle)
FORWARD(generator_free, a[0].handle)
FORWARD(generator_reload, a[0].handle, a[1].handle)
FORWARD(generator_set_text, a[0].handle, a[1].text, a[2].text)
FORWARD(generator_set_seed, a[0].handle, (int32_t)a[1].handle)
FORWARD(generator_set_transform, a[0].handle, a[1].matrix, (int32_t)a[2].handle)
FORWARD(generator_advance, a[0].handle, a[1].number)
FORWARD(generator_seek, a[0].handle, a[1].number)
FORWARD(generator_command, a[0].handle, (int32_t)a[1].handle)
FORWARD(generator_burst, a[0].handle, (int32_t)a[1].handle)
FORWARD(generator_restore, a[0].handle, a[1].text)
FORWARD(pool_free, a[0].handle)
FORWARD(pool_advance, a[0].handle, a[1].number)
FORWARD(packer_free, a[0].handle)

static Variant generator_unset(const Argument *a) { return done(procgen_generator_set_text(a[0].handle, a[1].text, NULL)); }

#define METHOD(name, signature) {#name, signature, name}

const Method methods[] = {
    METHOD(error, ""),
    METHOD(engine_new, "iii"),
    METHOD(package_new, "ic"),
    METHOD(package_put, "is"),
    METHOD(package_remove, "is"),
    METHOD(package_load, "is"),
    METHOD(package_free, "i"),
    METHOD(program_load, "is"),
    METHOD(program_describe, "i"),
    METHOD(program_changed, "i"),
    METHOD(program_free, "i"),
    METHOD(generator_new, "ii"),
    METHOD(generator_reload, "ii"),
    METHOD(generator_set, "isb"),
    METHOD(generator_set_text, "iss"),
    METHOD(geometry_new, "ibbbb"),
    METHOD(geometry_free, "i"),
    METHOD(generator_use_geometry, "isi"),
    METHOD(generator_unset, "is"),
    METHOD(generator_set_seed, "ii"),
    METHOD(generator_set_transform, "imi"),
    METHOD(generator_set_controls, "ib"),
    METHOD(generator_advance, "if"),
    METHOD(generator_seek, "if"),
    METHOD(generator_command, "ii"),
    METHOD(generator_burst, "ii"),
    METHOD(generator_time, "i"),
    METHOD(generator_finished, "i"),
    METHOD(generator_frame, "ii"),
    METHOD(generator_save, "i"),
    METHOD(generator_restore, "is"),
    METHOD(generator_free, "i"),
    METHOD(pool_new, "i"),
    METHOD(pool_spawn, "imi"),
    METHOD(pool_advance, "if"),
    METHOD(pool_count, "i"),
    METHOD(pool_events, "i"),
    METHOD(pool_free, "i"),
    METHOD(packer_new, "i"),
    METHOD(packer_pack, "iimbd"),
    METHOD(packer_free, "i"),
    {NULL, NULL, NULL},
};
