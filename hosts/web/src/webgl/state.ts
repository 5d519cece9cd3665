/**
 * Runs work, and then restores the state that drawing calls changes. The host's renderer caches that state, so it must find it
 * as it left it. The browser answers these queries without waiting for the GPU.
 */
export function keepingState<T>(gl: WebGL2RenderingContext, units: number, blocks: number, work: () => T): T {
  const get = (name: GLenum) => gl.getParameter(name);
  const active = get(gl.ACTIVE_TEXTURE);
  const textures = Array.from({ length: Math.max(units, 1) }, (_, unit) => {
    gl.activeTexture(gl.TEXTURE0 + unit);
    return [get(gl.TEXTURE_BINDING_2D), get(gl.SAMPLER_BINDING)] as const;
  });
  const buffers = Array.from({ length: blocks }, (_, index) => gl.getIndexedParameter(gl.UNIFORM_BUFFER_BINDING, index));
  const [program, vertices, uniforms] = [gl.CURRENT_PROGRAM, gl.VERTEX_ARRAY_BINDING, gl.UNIFORM_BUFFER_BINDING].map(get);
  const [read, draw] = [gl.READ_FRAMEBUFFER_BINDING, gl.DRAW_FRAMEBUFFER_BINDING].map(get);
  const switches = [gl.BLEND, gl.CULL_FACE, gl.SCISSOR_TEST].map((name) => [name, gl.isEnabled(name)] as const);
  const factors = [gl.BLEND_SRC_RGB, gl.BLEND_DST_RGB, gl.BLEND_SRC_ALPHA, gl.BLEND_DST_ALPHA].map(get) as [number, number, number, number];
  const equations = [gl.BLEND_EQUATION_RGB, gl.BLEND_EQUATION_ALPHA].map(get) as [number, number];
  const [cull, front, depthWrite, viewport, scissor] = [
    gl.CULL_FACE_MODE,
    gl.FRONT_FACE,
    gl.DEPTH_WRITEMASK,
    gl.VIEWPORT,
    gl.SCISSOR_BOX,
  ].map(get);
  const unpacking = [gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, gl.UNPACK_ALIGNMENT].map(
    (name) => [name, get(name)] as const,
  );
  for (const [name] of unpacking) gl.pixelStorei(name, name === gl.UNPACK_ALIGNMENT ? 4 : 0);
  gl.activeTexture(gl.TEXTURE0);
  try {
    return work();
  } finally {
    textures.forEach(([texture, sampler], unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.bindSampler(unit, sampler);
    });
    gl.activeTexture(active);
    buffers.forEach((buffer, index) => gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer));
    gl.bindBuffer(gl.UNIFORM_BUFFER, uniforms);
    gl.useProgram(program);
    gl.bindVertexArray(vertices);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, draw);
    for (const [name, on] of switches) gl[on ? "enable" : "disable"](name);
    for (const [name, value] of unpacking) gl.pixelStorei(name, value);
    gl.blendFuncSeparate(...factors);
    gl.blendEquationSeparate(...equations);
    gl.cullFace(cull);
    gl.frontFace(front);
    gl.depthMask(depthWrite);
    gl.viewport(...(viewport as [number, number, number, number]));
    gl.scissor(...(scissor as [number, number, number, number]));
  }
}
