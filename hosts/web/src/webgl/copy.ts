/** A copy of the depth or the colour of the host's framebuffer. A shader cannot read the target that it draws into. */
export class FramebufferCopy {
  texture: WebGLTexture | null = null;
  #framebuffer: WebGLFramebuffer;
  #format?: GLenum;
  #size = "";
  /** The format that each framebuffer's copy needs. It is 0 if none works. The context stands for its default framebuffer. */
  #formats = new WeakMap<object, GLenum>();

  constructor(
    private readonly gl: WebGL2RenderingContext,
    private readonly depth: boolean,
  ) {
    this.#framebuffer = gl.createFramebuffer();
  }

  /** Copies from the framebuffer that is bound for drawing. It leaves another texture bound to the active unit. */
  update(width: number, height: number): void {
    const gl = this.gl;
    const source: WebGLFramebuffer | null = gl.getParameter(gl.DRAW_FRAMEBUFFER_BINDING);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, source);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, this.#framebuffer);
    const known = this.#formats.get(source ?? gl);
    if (known === undefined) this.#formats.set(source ?? gl, this.#findFormat(width, height));
    else this.#blit(known, width, height);
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, source);
  }

  /** A blit of depth, or of several samples, needs the source's exact format. WebGL does not tell that of the default framebuffer. */
  #findFormat(width: number, height: number): GLenum {
    const gl = this.gl;
    const candidates = this.depth
      ? [gl.DEPTH24_STENCIL8, gl.DEPTH_COMPONENT24, gl.DEPTH_COMPONENT32F, gl.DEPTH32F_STENCIL8, gl.DEPTH_COMPONENT16]
      : [gl.RGBA16F, gl.RGBA8, gl.RGB8, gl.SRGB8_ALPHA8, gl.R11F_G11F_B10F, gl.RGBA32F];
    const likely = this.#likelyFormat();
    while (gl.getError() && !gl.isContextLost());
    return [likely, ...candidates].find((format) => (this.#blit(format, width, height), gl.getError() === gl.NO_ERROR)) ?? 0;
  }

  /** A wrong guess is harmless, but the browser logs a warning for it. */
  #likelyFormat(): GLenum {
    const gl = this.gl;
    if (!gl.getParameter(gl.READ_FRAMEBUFFER_BINDING))
      return this.depth ? gl.DEPTH24_STENCIL8 : gl.getContextAttributes()?.alpha ? gl.RGBA8 : gl.RGB8;
    const point = this.depth ? gl.DEPTH_ATTACHMENT : gl.COLOR_ATTACHMENT0;
    const about = (name: GLenum) => gl.getFramebufferAttachmentParameter(gl.READ_FRAMEBUFFER, point, name);
    const float = about(gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) === gl.FLOAT;
    if (!this.depth) return float ? gl.RGBA16F : about(gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === gl.SRGB ? gl.SRGB8_ALPHA8 : gl.RGBA8;
    if (about(gl.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE)) return float ? gl.DEPTH32F_STENCIL8 : gl.DEPTH24_STENCIL8;
    return float ? gl.DEPTH_COMPONENT32F : gl.DEPTH_COMPONENT24;
  }

  #blit(format: GLenum, width: number, height: number): void {
    const gl = this.gl;
    if (format !== this.#format || this.#size !== `${width}x${height}`) {
      [this.#format, this.#size] = [format, `${width}x${height}`];
      gl.deleteTexture(this.texture);
      // With no texture a shader reads zeros, and a depth of zero counts as the sky.
      this.texture = format ? gl.createTexture() : null;
      gl.bindTexture(gl.TEXTURE_2D, this.texture);
      if (format) gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
      gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, this.depth ? gl.DEPTH_ATTACHMENT : gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.texture, 0);
    }
    if (format)
      gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, this.depth ? gl.DEPTH_BUFFER_BIT : gl.COLOR_BUFFER_BIT, gl.NEAREST);
  }
}
