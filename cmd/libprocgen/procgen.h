/* procgen: play node graphs of geometry and effects from C.
 *
 * Errors     Every call that can fail returns a procgen_status, and procgen_error() then says why.
 * Handles    A handle is a number that is never 0 and never reused. A null, freed or wrong kind of handle gives
 *            PROCGEN_BAD_HANDLE. Freeing an engine frees all that was made from it.
 * Ownership  The library copies whatever it keeps of its arguments. The memory that it returns stays its own. Read it
 *            for as long as each function says, and never free it. Text is UTF-8 and ends with a zero.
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
#define PROCGEN_API_LEVEL 2

typedef uint64_t procgen_engine;
typedef uint64_t procgen_program;
typedef uint64_t procgen_generator;
typedef uint64_t procgen_package;
typedef uint64_t procgen_pool;
typedef uint64_t procgen_packer;
typedef uint64_t procgen_geometry;

typedef int32_t procgen_status;
enum {
  PROCGEN_OK = 0,
  PROCGEN_BAD_INPUT = 1,    /* an error in a file or a value, or an exceeded limit */
  PROCGEN_BAD_ARGUMENT = 2, /* a null pointer, or a number that is out of range */
  PROCGEN_MISSING = 3,      /* the machine lacks something, such as the GPU runtime */
  PROCGEN_BAD_HANDLE = 4,
  PROCGEN_INTERNAL = 5      /* a bug in procgen; other generators are not affected */
};

/* The library's PROCGEN_API_LEVEL, which should be at least the header's. */
int32_t procgen_api_level(void);
/* The release's name, for display. It stays valid for good. */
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

/* The engine refuses what would pass a ceiling, counts that in its statistics, and keeps playing. 0 is no ceiling. */
typedef struct {
  int64_t max_particles, max_generators;
} procgen_ceilings;

/* procgen_engine_new, with ceilings for all that the engine plays. Level 2. */
procgen_status procgen_engine_new_limited(const procgen_options *options, const procgen_ceilings *ceilings, procgen_engine *engine);

/* Running totals. All but the refusals are of the GPU, and are zero until the engine has needed one. */
typedef struct {
  char adapter[256];
  int64_t submissions, read_backs, dispatches, draws, shader_compiles, objects_created, objects_now, bytes, peak_bytes;
  int64_t refused_particles, refused_generators;
} procgen_stats;

/* Level 2. */
procgen_status procgen_engine_stats(procgen_engine engine, procgen_stats *stats);

/* ---- Files from memory (level 2) ---- */

/* Copies up to capacity bytes of a file into buffer, and returns the file's whole size, or -1 if it cannot be read.
 * It is called from the library's own threads, several at once, and must not call the library. */
typedef int64_t (*procgen_read_file)(void *user, const char *name, void *buffer, size_t capacity);

/* A package stands for a folder of graphs and their assets, such as those in a game's archive. read may be NULL. */
procgen_status procgen_package_new(procgen_engine engine, procgen_read_file read, void *user, procgen_package *package);
/* Adds or replaces a file. Its name is a path within the package, with forward slashes. If data is NULL, the package's
 * read function is asked for the content whenever a graph needs it. procgen_program_changed sees every change. */
procgen_status procgen_package_put(procgen_package package, const char *name, const void *data, size_t size);
procgen_status procgen_package_remove(procgen_package package, const char *name);
/* Its programs keep the files that were put with their data. Its read function is never called again. */
procgen_status procgen_package_free(procgen_package package);

typedef struct {
  int32_t is_error;         /* otherwise it is a warning */
  const char *file;         /* "" if it has no place */
  int32_t line, column;     /* from 1 */
  const char *message;
  const char *text;         /* all of it as the command line prints it, with any notes and hint */
} procgen_diagnostic;

/* Lists every error and warning of a graph, as `procgen check` does. package is 0 for a file on disk. A graph with errors
 * still gives PROCGEN_OK. The list is valid until the engine's next check. */
procgen_status procgen_check(procgen_engine engine, procgen_package package, const char *path, const procgen_diagnostic **diagnostics, size_t *count);

/* ---- Programs ---- */

typedef struct {
  const char *name, *doc;
  const char *type;         /* "float", "int", "bool", "vec2", "vec3", "vec4", "color", "text" and so on */
  int32_t width;            /* how many numbers it has; 0 for text and the like */
  double numbers[4];        /* the default */
  const char *text;         /* the default of a text input; otherwise "" */
  double min, max;          /* infinite if there is no limit */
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
/* The same for a graph in a package. Level 2. */
procgen_status procgen_package_load(procgen_package package, const char *name, procgen_program *program);
/* *info is valid until the program is freed. */
procgen_status procgen_program_describe(procgen_program program, const procgen_program_info **info);
/* Sets *changed to 1 if one of its files has changed since it was loaded or last reloaded. It reads them all. */
procgen_status procgen_program_changed(procgen_program program, int32_t *changed);
/* Reads its files again, as a new program for procgen_generator_reload. */
procgen_status procgen_program_reload(procgen_program program, procgen_program *reloaded);
/* The program's generators keep playing. */
procgen_status procgen_program_free(procgen_program program);

/* ---- Generators ---- */

/* A new generator is at time 0, and is playing. */
procgen_status procgen_generator_new(procgen_program program, int32_t seed, procgen_generator *generator);
procgen_status procgen_generator_free(procgen_generator generator);
/* Switches to another program. It keeps the time, the inputs and the simulations that the edit did not touch, and
 * replays the others. If that fails, the generator plays on as it was. */
procgen_status procgen_generator_reload(procgen_generator generator, procgen_program program);

/* Sets an input from 1 to 4 numbers. */
procgen_status procgen_generator_set(procgen_generator generator, const char *input, const double *numbers, int32_t count);
/* Sets a text input, or any other as a person would type it. NULL restores the default. */
procgen_status procgen_generator_set_text(procgen_generator generator, const char *input, const char *text);
procgen_status procgen_generator_set_seed(procgen_generator generator, int32_t seed);
/* Sets its world transform from 16 numbers. Unless teleport is set, particles spawn along its path to there. */
procgen_status procgen_generator_set_transform(procgen_generator generator, const float *matrix, int32_t teleport);

procgen_status procgen_generator_advance(procgen_generator generator, double seconds);
procgen_status procgen_generator_seek(procgen_generator generator, double time);

enum { PROCGEN_PLAY = 0, PROCGEN_PAUSE = 1, PROCGEN_STOP = 2, PROCGEN_CLEAR = 3, PROCGEN_RESTART = 4 };
procgen_status procgen_generator_command(procgen_generator generator, int32_t command);
procgen_status procgen_generator_burst(procgen_generator generator, int32_t count);

/* The first five are multipliers, which start at 1. */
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
  int32_t width;            /* numbers for each point */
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

/* count records of stride floats. An offset of -1 means no rotation, a scale and colour of ones, or data of zeros. */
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
  const procgen_event *events; /* all since the last procgen_generator_frame */
  const procgen_value *values;
  const char *warnings;        /* "" if there are none */
} procgen_frame;

/* Gives what there is to draw now, and reads it back from the GPU if it is there.
 * *frame and all that it points to are valid until the next call on this generator, other than procgen_generator_state and
 * procgen_generator_polygons. */
procgen_status procgen_generator_frame(procgen_generator generator, const procgen_frame **frame);

/* A mesh as polygons, for a modelling program. A face that has a hole is cut into a few that have none. */
typedef struct {
  size_t face_count, attribute_count;
  const int32_t *starts;               /* face f has the corners from starts[f] up to starts[f + 1] */
  const uint32_t *corners;             /* point indices, counter-clockwise */
  const int32_t *vertices;             /* for each point, the first point of its vertex; a seam splits a vertex into several */
  const procgen_attribute *attributes; /* each with an element for every face */
} procgen_polygons;

/* Gives the polygons of a draw, by its index in the latest procgen_generator_frame. They are valid as long as that frame. Level 2. */
procgen_status procgen_generator_polygons(procgen_generator generator, size_t draw, const procgen_polygons **polygons);

/* ---- Geometry inputs and snapshots (level 2) ---- */

/* Sets a geometry input to a copy of a mesh, in the generator's space. It must have "P". Its version and bounds are not read. */
procgen_status procgen_generator_set_geometry(procgen_generator generator, const char *input, const procgen_mesh *mesh);

/* A geometry is a mesh that is copied once, for any number of generators. Use it for a large mesh, such as a level. */
procgen_status procgen_geometry_new(procgen_engine engine, const procgen_mesh *mesh, procgen_geometry *geometry);
/* The generators that use the geometry keep it. */
procgen_status procgen_geometry_free(procgen_geometry geometry);
/* Sets a geometry input without copying anything. */
procgen_status procgen_generator_use_geometry(procgen_generator generator, const char *input, procgen_geometry geometry);

/* Gives the generator's present state as JSON, for a saved game. *json is valid until the next call on this generator. */
procgen_status procgen_generator_save(procgen_generator generator, const char **json);
/* Returns to a state that was saved from any generator of the same graph. */
procgen_status procgen_generator_restore(procgen_generator generator, const char *json);

/* ---- Compiling ahead (level 2) ---- */

/* Compiles all that a program needs to play alone or in a pool and to be drawn, and keeps it while the program or one of its
 * generators lives. It may take seconds, so call it from a loading thread. Other threads may use the program and its engine
 * meanwhile, and freeing either makes it give PROCGEN_BAD_HANDLE. Set no_renderer if you never call procgen_render or
 * procgen_render_layer. controls may be NULL; docs/embedding.md says when to give them. */
procgen_status procgen_program_prepare(procgen_program program, int32_t no_renderer, const procgen_controls *controls);

/* ---- Pools (level 2) ---- */

/* A pool plays many generators of one program together, such as impacts, for far less than each would cost alone.
 * Calls on a pool and on its generators wait for each other. */
procgen_status procgen_pool_new(procgen_program program, procgen_pool *pool);
procgen_status procgen_pool_free(procgen_pool pool);
/* Starts a generator, placed by 16 numbers. generator may be NULL. Otherwise it gets a handle for the calls above, which
 * becomes a bad handle when the generator finishes. Freeing it earlier lets the generator play on. */
procgen_status procgen_pool_spawn(procgen_pool pool, const float *matrix, int32_t seed, procgen_generator *generator);
/* Advances all its generators, and removes those that have finished. */
procgen_status procgen_pool_advance(procgen_pool pool, double seconds);
/* Gives the number of generators that have not finished. */
procgen_status procgen_pool_count(procgen_pool pool, size_t *count);
/* Gives the frame of each of those, oldest first, and then one with the last events of each that has just finished.
 * They are valid until the next call on the pool or its generators. */
procgen_status procgen_pool_frames(procgen_pool pool, const procgen_frame **frames, size_t *count);
/* The same for far less: only the frames that have events, each with only its time, transform and events. */
procgen_status procgen_pool_events(procgen_pool pool, const procgen_frame **frames, size_t *count);

/* ---- Drawing in the host's own renderer (level 2) ---- */

enum {
  PROCGEN_WGSL = 0,
  PROCGEN_GLSL = 1,         /* GLSL 3.30 */
  PROCGEN_ESSL = 2,         /* GLSL ES 3.00 */
  PROCGEN_VULKAN = 3,       /* GLSL 4.50 for Vulkan */
  PROCGEN_GODOT = 4
};

typedef struct {
  const char *name;
  const char *vertex, *fragment; /* in WGSL and in Godot's language, vertex holds both stages and fragment is "" */
  const char *description;       /* JSON, as `procgen shaders` writes it */
} procgen_shader;

/* Gives a complete shader for each of a program's materials. They are valid until the program is freed. */
procgen_status procgen_program_shaders(procgen_program program, int32_t language, const procgen_shader **shaders, size_t *count);

/* The host's camera and lighting, in the world. */
typedef struct {
  int32_t width, height;
  float view[16];                /* the camera looks along its -Z, and the matrix must not scale */
  float projection[16];          /* perspective or orthographic; it may be off-centre, infinite, upside down or have reversed depth */
  int32_t negative_one_to_one;   /* depth runs from -1 to 1 in clip space, as by default in OpenGL, and not from 0 to 1 */
  int32_t has_lighting;          /* otherwise the next five come from the first graph's stage */
  float sun_direction[3];        /* toward the sun */
  float sun_color[3];            /* what a white surface that faces the sun shows */
  float ambient[3];
  float fog_color[3], fog;       /* fog is the share of light that is lost in each metre */
  size_t light_count;
  const procgen_light *lights;   /* point lights; their output is not read */
} procgen_scene;

enum {
  PROCGEN_UNIFORM_BUFFER = 0,    /* data, in the std140 layout */
  PROCGEN_STORAGE_BUFFER = 1,    /* data; only in WGSL */
  PROCGEN_DATA_TEXTURE = 2,      /* data, as width x height texels of R32UI, with no mips or filtering;
                                    in Godot they are RGBA8 if the type is "u32", and otherwise R32F */
  PROCGEN_UNIFORM = 3,           /* data, as one value of a type; only in Godot */
  PROCGEN_IMAGE = 4,             /* data, as RGBA8 texels of every mip level from width x height down to 1 x 1 */
  PROCGEN_DEPTH_BUFFER = 5,      /* the host binds a copy of its depth buffer, made after its solid surfaces */
  PROCGEN_SCENE_COLOR = 6,       /* the host binds a copy of what it has drawn so far */
  PROCGEN_SAMPLER = 7,           /* only in WGSL, where a sampler is a binding of its own */
  PROCGEN_SHADOW_MAP = 8,        /* only in WGSL: a texture_depth_2d that is never sampled */
  PROCGEN_SHADOW_SAMPLER = 9     /* only in WGSL: a comparing sampler that is never used */
};

enum { PROCGEN_UNFILTERED = 0, PROCGEN_REPEAT = 1, PROCGEN_CLAMP = 2 };

typedef struct {
  const char *name;              /* of the uniform or the uniform block; "" in WGSL */
  int32_t kind;
  int32_t group, number;         /* in Vulkan, the descriptor set and the binding */
  int32_t sampling;              /* of a texture or a sampler; PROCGEN_REPEAT and PROCGEN_CLAMP filter linearly */
  int32_t srgb;                  /* an image's colours are sRGB-encoded */
  int32_t width, height;
  const char *type;              /* of a PROCGEN_UNIFORM or a data texture's elements, as in WGSL: "f32", "vec3<f32>" and so on */
  uint64_t version;              /* equal for equal data, which need not be uploaded again */
  const void *data;
  size_t size;
} procgen_binding;

enum { PROCGEN_ZERO = 0, PROCGEN_ONE = 1, PROCGEN_SRC = 2, PROCGEN_ONE_MINUS_SRC = 3, PROCGEN_ONE_MINUS_SRC_ALPHA = 4 };
enum { PROCGEN_CULL_NONE = 0, PROCGEN_CULL_BACK = 1, PROCGEN_CULL_FRONT = 2 };

/* One draw call. It takes no vertex or index buffer: draw vertex_count vertices, instance_count times, with the host's own
 * depth test, into a linear colour target. Front faces are counter-clockwise. */
typedef struct {
  const char *output;
  uint64_t shader_version;       /* equal for equal shaders, which also have the same list of bindings */
  const char *vertex, *fragment; /* as in procgen_shader */
  int32_t lines;                 /* it draws a list of lines, not of triangles */
  int32_t blend_color[2], blend_alpha[2]; /* the source and destination factors of an "add" blend */
  int32_t cull, depth_write;
  int32_t reads_depth, reads_color;       /* PROCGEN_DEPTH_BUFFER and PROCGEN_SCENE_COLOR matter */
  size_t binding_count;
  const procgen_binding *bindings;
  int32_t vertex_count, instance_count;
  /* A Godot shader draws this mesh instead, instance_count times, placed by this transform. It is NULL in other languages.
   * The mesh's indices are the binding procgen_indices, or 0 to vertex_count - 1 for dots and if procgen_draw_corners is not 0. */
  const procgen_mesh *mesh;
  float transform[16];
  int32_t cast_shadows, layer;
} procgen_call;

typedef struct {
  size_t call_count;
  const procgen_call *calls;     /* those in view, in the order to make them */
  size_t light_count;
  const procgen_light *lights;   /* the generators' own, in the world, for the host to light its scene with */
} procgen_calls;

/* A packer turns what generators show into draw calls in one language. It keeps the shaders and meshes of recent frames. */
procgen_status procgen_packer_new(procgen_engine engine, int32_t language, procgen_packer *packer);
procgen_status procgen_packer_free(procgen_packer packer);
/* sources are distinct generators and pools of the packer's engine. *calls is valid until the next call on the packer or on
 * any of them. It takes no events: those stay for the next frame that is asked for. */
procgen_status procgen_packer_pack(procgen_packer packer, const procgen_scene *scene, const uint64_t *sources, size_t count, const procgen_calls **calls);

/* ---- Rendering ---- */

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

/* ---- A layer for the host to composite (level 2) ---- */

/* What the host has drawn so far, at its scene's width and height and with no padding between rows. */
typedef struct {
  const float *depth; /* its depth buffer's value for each pixel, from 0 to 1; with NULL, nothing hides the effects */
  const float *color; /* 4 linear floats for each pixel, for refraction, distortion, multiply and screen; may be NULL */
  int32_t bottom_up;  /* the first row is the bottom of the view, as in OpenGL; this applies to the layer too */
} procgen_host_image;

/* Draws distinct generators and pools of one engine as they appear within the host's scene. rgba holds float_count floats, at
 * least 4 * width * height, and may be image->color. It gets linear, premultiplied colours with no sky, ground, bloom or tone
 * mapping. The finished image is layer.rgb + host.rgb * (1 - layer.a). The layer's colours can be negative. It takes no events. */
procgen_status procgen_render_layer(const procgen_scene *scene, const procgen_host_image *image, const uint64_t *sources, size_t count, float *rgba, size_t float_count);

#ifdef __cplusplus
}
#endif
#endif
