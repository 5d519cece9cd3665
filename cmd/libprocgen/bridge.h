/* Go has no const. With these names the prototypes that cgo writes must agree with procgen.h, or nothing compiles. */
#ifndef PROCGEN_BRIDGE_H
#define PROCGEN_BRIDGE_H
#include <stdlib.h>

/* Go ends the process if it finds a small number in a pointer, so it takes a host's user value as an integer of the same size.
 * The header's prototype for that one function is renamed, since the two would not agree. */
#define procgen_package_new procgen_package_new_as_declared
#include "procgen.h"
#undef procgen_package_new

typedef const char const_char;
typedef const float const_float;
typedef const double const_double;
typedef const procgen_options const_options;
typedef const procgen_program_info const_program_info;
typedef const procgen_controls const_controls;
typedef const procgen_frame const_frame;
typedef const procgen_generator const_generator;
typedef const procgen_picture const_picture;
typedef const void const_void;
typedef const uint64_t const_uint64;
typedef const procgen_ceilings const_ceilings;
typedef const procgen_diagnostic const_diagnostic;
typedef const procgen_mesh const_mesh;
typedef const procgen_polygons const_polygons;
typedef const procgen_shader const_shader;
typedef const procgen_host_image const_host_image;
typedef const procgen_scene const_scene;
typedef const procgen_calls const_calls;

/* Go cannot call through a C pointer. */
static inline int64_t call_read_file(procgen_read_file read, uintptr_t user, const char *name, void *buffer, size_t capacity) {
  return read((void *)user, name, buffer, capacity);
}

/* Takes a message from malloc as the calling thread's latest. */
#ifndef _WIN32
__attribute__((visibility("hidden")))
#endif
void keep_error(char *message);
#endif
