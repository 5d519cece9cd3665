/* Draws a graph through OpenGL, on black: opengl glsl|essl GRAPH TIME OUT [INPUT VALUE]... Its input is the numbers of a procgen_scene,
 * then the depth to clear to. OUT gets RGBA floats, the bottom row first. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "effects.h"
#include "expect.h"
#include "offscreen.h"

static void read_floats(float *into, int count) {
  for (int i = 0; i < count; i++) EXPECT(scanf("%f", &into[i]) == 1);
}

int main(int argc, char **argv) {
  EXPECT(argc >= 5);
  int es = strcmp(argv[1], "essl") == 0;
  EXPECT(open_offscreen(es));
  procgen_scene scene = {.negative_one_to_one = 1, .has_lighting = 1};
  float size[2], far;
  read_floats(size, 2);
  read_floats(scene.view, 16);
  read_floats(scene.projection, 16);
  read_floats(scene.sun_direction, 3);
  read_floats(scene.sun_color, 3);
  read_floats(scene.ambient, 3);
  read_floats(scene.fog_color, 3);
  read_floats(&far, 1);
  scene.width = (int)size[0];
  scene.height = (int)size[1];

  procgen_engine engine;
  procgen_program program;
  procgen_generator generator;
  procgen_packer packer;
  const procgen_calls *calls;
  OK(procgen_engine_new(&(procgen_options){.backend = PROCGEN_BACKEND_CPU}, &engine));
  OK(procgen_program_load(engine, argv[2], &program));
  OK(procgen_generator_new(program, 0, &generator));
  for (int i = 5; i + 1 < argc; i += 2) OK(procgen_generator_set_text(generator, argv[i], argv[i + 1]));
  OK(procgen_generator_seek(generator, atof(argv[3])));
  OK(procgen_packer_new(engine, es ? PROCGEN_ESSL : PROCGEN_GLSL, &packer));
  OK(procgen_packer_pack(packer, &scene, &generator, 1, &calls));

  effects *fx = effects_new(scene.width, scene.height);
  target screen = target_new(scene.width, scene.height);
  glViewport(0, 0, scene.width, scene.height);
  glClearBufferfv(GL_DEPTH, 0, &far);
  glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(far > 0 ? GL_LEQUAL : GL_GEQUAL);
  glFrontFace(scene.projection[5] > 0 ? GL_CCW : GL_CW);
  EXPECT(effects_draw(fx, &screen, calls));

  size_t count = 4 * (size_t)scene.width * (size_t)scene.height;
  float *pixels = malloc(count * sizeof *pixels);
  glReadPixels(0, 0, scene.width, scene.height, GL_RGBA, GL_FLOAT, pixels);
  EXPECT(glGetError() == GL_NO_ERROR);
  FILE *file = fopen(argv[4], "wb");
  EXPECT(file && fwrite(pixels, sizeof *pixels, count, file) == count && fclose(file) == 0);
  free(pixels);
  effects_free(fx);
  OK(procgen_engine_free(engine));
  return 0;
}
