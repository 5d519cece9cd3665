/* procgen: play node graphs of geometry and effects from C.
 *
 * Errors     Every call that can fail returns a procgen_status, and procgen_error() then says why.
 * Handles    A handle is a number that is never 0 and never reused. A null, freed or wrong kind of handle gives
 *            PROCGEN_BAD_HANDLE. Freeing an engine frees its programs and generators.
 * Ownership  The library copies whatever it keeps of its arguments. What it points you to stays its own: read it, for
 *            as long as each function says, and never free it. Text is UTF-8 and ends with a zero.
 * Threads    Any function may be called from any thread. Calls on one generator wait for each other.
 * Space      Right-handed with Y up, in metres, seconds and radians. Colours are linear, quaternions are xyzw, and
 *            matrices are stored column by column.
 * Versions   Later releases only add functions and enum values. No struct here will change.
 *
 * The library holds a Go runtime, so it cannot be unloaded, or used in a child after fork() without exec().
 */
#ifndef PROCGEN_H
#define PROCGEN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises when functions are added. */
#define PROCGEN_API_LEVEL 1

typedef uint64_t procgen_engine;
typedef uint64_t procgen_program;
typedef uint64_t procgen_generator;

typedef int32_t procgen_status;
enum {
  PROCGEN_OK = 0,
  PROCGEN_BAD_INPUT = 1,    /* a fault in a file or a value, or a limit passed */
  PROCGEN_BAD_ARGUMENT = 2, /* a null pointer, or a number that is out of range */
  PROCGEN_MISSING = 3,      /* the machine lacks something, such as the GPU runtime */
  PROCGEN_BAD_HANDLE = 4,
  PROCGEN_INTERNAL = 5      /* a fault in procgen; other generators are unharmed */
};

/* The library's PROCGEN_API_LEVEL, which should be at least the header's. */
int32_t procgen_api_level(void);
/* The release, for people. Valid for good. */
const char *procgen_version(void);
/* The message of this thread's latest failure, or "". Valid until its next one. */
const char *procgen_error(void);

/* ---- Engines ---- */

enum { PROCGEN_BACKEND_AUTO = 0, PROCGEN_BACKEND_CPU = 1, PROCGEN_BACKEND_GPU = 2 };

/* A zero member takes its default. */
typedef struct {
  int32_t backend;
  int32_t path_count;
  const char *const *paths; /* folders, besides its package, that a graph may read */
  int64_t memory;           /* bytes of geometry in one generator; 4 GiB */
  int64_t max_steps;        /* in one seek or advance; 1,000,000 */
} procgen_options;

/* options may be NULL. */
procgen_status procgen_engine_new(const procgen_options *options, procgen_engine *engine);
procgen_status procgen_engine_free(procgen_engine engine);

/* ---- Programs ---- */

typedef struct {
  const char *name, *doc;
  const char *type;         /* "float", "int", "bool", "vec2", "vec3", "vec4", "color", "text" and so on */
  int32_t width;            /* how many numbers it has; 0 for text and the like */
  double numbers[4];        /* the default */
  const char *text;         /* the default of a text input; otherwise "" */
  double min, max;          /* infinite where open */
} procgen_input;

typedef struct {
  const char *name, *doc;
  double loop;              /* seconds, or 0 */
  double step_rate;
  size_t input_count;
  const procgen_input *inputs;
} procgen_program_info;

/* Reads and checks a .procGraph or .vfx.ron file, or the showcase graph of a bare name. */
procgen_status procgen_program_load(procgen_engine engine, const char *path, procgen_program *program);
/* *info is valid until the program is freed. */
procgen_status procgen_program_describe(procgen_program program, const procgen_program_info **info);
/* Sets *changed to 1 if one of its files has changed since it was loaded or last reloaded. It reads them all. */
procgen_status procgen_program_changed(procgen_program program, int32_t *changed);
/* Reads its files again, as a new program for procgen_generator_reload. */
procgen_status procgen_program_reload(procgen_program program, procgen_program *reloaded);
/* Its generators play on. */
procgen_status procgen_program_free(procgen_program program);

/* ---- Generators ---- */

/* A new generator stands at time 0, playing. */
procgen_status procgen_generator_new(procgen_program program, int32_t seed, procgen_generator *generator);
procgen_status procgen_generator_free(procgen_generator generator);
/* Changes to another program, keeping the time and inputs. If that fails, it plays on as it was. */
procgen_status procgen_generator_reload(procgen_generator generator, procgen_program program);

/* Sets an input from 1 to 4 numbers. */
procgen_status procgen_generator_set(procgen_generator generator, const char *input, const double *numbers, int32_t count);
/* Sets a text input, or any other as a person would type it. NULL restores the default. */
procgen_status procgen_generator_set_text(procgen_generator generator, const char *input, const char *text);
procgen_status procgen_generator_set_seed(procgen_generator generator, int32_t seed);
/* Places it in the world by 16 numbers. Unless teleport is set, particles see it travel there. */
procgen_status procgen_generator_set_transform(procgen_generator generator, const float *matrix, int32_t teleport);

procgen_status procgen_generator_advance(procgen_generator generator, double seconds);
procgen_status procgen_generator_seek(procgen_generator generator, double time);

enum { PROCGEN_PLAY = 0, PROCGEN_PAUSE = 1, PROCGEN_STOP = 2, PROCGEN_CLEAR = 3, PROCGEN_RESTART = 4 };
procgen_status procgen_generator_command(procgen_generator generator, int32_t command);
procgen_status procgen_generator_burst(procgen_generator generator, int32_t count);

/* The first five multiply, and start at 1. */
typedef struct {
  float intensity, rate, size, time_scale, tint[4];
  float wind[3];
  int32_t has_beam_end;
  float beam_end[3];        /* in the world */
} procgen_controls;

typedef struct {
  double time;
  int32_t finished;
  int64_t estimated_count;
  procgen_controls controls;
} procgen_state;

procgen_status procgen_generator_state(procgen_generator generator, procgen_state *state);
procgen_status procgen_generator_set_controls(procgen_generator generator, const procgen_controls *controls);

/* ---- Frames ---- */

typedef struct {
  const char *name;
  int32_t width;            /* numbers a point */
  const float *floats;      /* exactly one of these is set, unless there are no points */
  const int32_t *ints;
} procgen_attribute;

typedef struct {
  int32_t start, count, closed;
} procgen_curve;

/* Equal versions have equal content, so nothing need be uploaded twice. */
typedef struct {
  uint64_t version;
  size_t point_count, attribute_count, triangle_count, curve_count;
  const procgen_attribute *attributes; /* "P" and, where present, "N", "uv", "color", "data0" and others */
  const uint32_t *triangles;           /* three indices each, counter-clockwise */
  const procgen_curve *curves;
  float min[3], max[3];                /* min is above max if there are no points */
} procgen_mesh;

/* count records of stride floats. An offset of -1 is absent: no turn, a scale and colour of ones, lanes of zeros. */
typedef struct {
  uint64_t version;
  size_t count;
  const float *records;
  int32_t stride, position, orient, scale, color, data[4];
} procgen_instances;

typedef struct {
  const char *name, *type;  /* as after #property */
  float numbers[4];
  int32_t texture_width, texture_height;
  const uint8_t *texture;   /* RGBA, the row at v = 0 first; NULL if there is none */
} procgen_property;

typedef struct {
  uint64_t version;
  const char *name, *shader, *wgsl;
  const char *blend, *cull; /* as in a graph file */
  int32_t depth_write;
  size_t property_count;
  const procgen_property *properties;
  /* The nearest plain PBR look, for a host that cannot run the WGSL. */
  float base_color[4], emissive[3], metallic, roughness;
} procgen_material;

typedef struct {
  const char *output;
  procgen_mesh mesh;                  /* with no points, each instance is a dot */
  const procgen_instances *instances; /* NULL draws the mesh once */
  const procgen_material *material;   /* NULL is plain grey */
  int32_t cast_shadows, layer;
} procgen_draw;

typedef struct {
  const char *output;
  float position[3], color[3], range;
} procgen_light;

typedef struct {
  const char *output;
  double time;
  procgen_mesh points;
} procgen_event;

typedef struct {
  const char *output;
  int32_t width;            /* 0 for text */
  double numbers[4];
  const char *text;
} procgen_value;

/* Everything is in the generator's space, which transform takes to the world. */
typedef struct {
  double time, loop_time;
  float transform[16];
  size_t draw_count, light_count, event_count, value_count;
  const procgen_draw *draws;
  const procgen_light *lights;
  const procgen_event *events; /* those of the latest advance */
  const procgen_value *values;
  const char *warnings;        /* "" if there are none */
} procgen_frame;

/* What there is to draw now, read back from the GPU where need be. *frame and all that it points to are valid until
 * the next call on this generator, other than procgen_generator_state. */
procgen_status procgen_generator_frame(procgen_generator generator, const procgen_frame **frame);

/* ---- Pictures ---- */

typedef struct {
  int32_t width, height;
  int32_t has_view;         /* otherwise the first generator's view is taken, or the bounds are framed */
  float eye[3], target[3];
  float field_of_view;      /* radians from bottom to top; 0 is the default */
  int32_t raw, transparent;
} procgen_picture;

/* Draws one or more distinct generators of one engine into rgba, which holds size bytes: at least 4 * width * height.
 * The pixels are sRGB-encoded with straight alpha, the top row first. */
procgen_status procgen_render(const procgen_generator *generators, size_t count, const procgen_picture *picture, uint8_t *rgba, size_t size);

#ifdef __cplusplus
}
#endif
#endif
