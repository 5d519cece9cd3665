// Makes procgen's draw calls in a WebGL 2 context that belongs to a host.
import type { Binding, Call } from "./calls.js";
import { FramebufferCopy } from "./copy.js";
import { link, type Display, type Program } from "./programs.js";
import { keepingState } from "./state.js";
import type { Uploads } from "./uploads.js";

/** A call whose shaders and data are on the GPU. */
export interface Draw extends Omit<Call, "bindings"> {
  program: Program;
  blocks: WebGLBuffer[];
  textures: { texture: WebGLTexture | FramebufferCopy; sampler: WebGLSampler }[];
}

/** Where the host is drawing. */
export interface Target {
  /** The host's viewport. The calls are drawn as if it reached to the origin, since their shaders take that to be the corner. */
  viewport: [x: number, y: number, width: number, height: number];
  /** It is undefined for a linear target. */
  display?: Display;
  /** Equal while the depth of the solid surfaces is the same, so that all effects share one copy of it. */
  pass: string;
}

const drawers = new WeakMap<WebGL2RenderingContext, Drawer>();

/** What all the effects in one context share. */
export class Drawer {
  #programs = new Map<string, Program | Error>();
  #samplers: Record<Binding["sampler"], WebGLSampler>;
  #noVertices: WebGLVertexArrayObject;
  #depth: FramebufferCopy;
  #color: FramebufferCopy;
  #depthPass?: string;

  /** Returns a context's drawer, which is a new one after the context has been lost. */
  static of(gl: WebGL2RenderingContext): Drawer {
    let drawer = drawers.get(gl);
    if (!drawer) {
      drawers.set(gl, (drawer = new Drawer(gl)));
      gl.canvas.addEventListener("webglcontextlost", () => drawers.delete(gl), { once: true });
    }
    return drawer;
  }

  private constructor(readonly gl: WebGL2RenderingContext) {
    const sampler = (smooth: boolean, wrap: GLenum) => {
      const made = gl.createSampler();
      gl.samplerParameteri(made, gl.TEXTURE_MIN_FILTER, smooth ? gl.LINEAR_MIPMAP_LINEAR : gl.NEAREST);
      gl.samplerParameteri(made, gl.TEXTURE_MAG_FILTER, smooth ? gl.LINEAR : gl.NEAREST);
      for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.samplerParameteri(made, axis, wrap);
      return made;
    };
    this.#samplers = {
      "": sampler(false, gl.CLAMP_TO_EDGE),
      clampSampler: sampler(true, gl.CLAMP_TO_EDGE),
      repeatSampler: sampler(true, gl.REPEAT),
    };
    this.#noVertices = gl.createVertexArray();
    [this.#depth, this.#color] = [new FramebufferCopy(gl, true), new FramebufferCopy(gl, false)];
  }

  /** Compiles and uploads what the calls need. Afterwards nothing refers to the module's memory. */
  prepare(calls: Call[], uploads: Uploads, display: Display | undefined): Draw[] {
    uploads.age();
    return keepingState(this.gl, 1, 0, () =>
      calls.map((call) => {
        const draw: Draw = { ...call, program: this.#program(call, display), blocks: [], textures: [] };
        for (const binding of call.bindings) {
          const copy = binding.kind === "depthBuffer" ? this.#depth : binding.kind === "sceneColor" ? this.#color : undefined;
          if (binding.kind === "uniform") draw.blocks.push(uploads.get(binding));
          else draw.textures.push({ texture: copy ?? uploads.get(binding), sampler: this.#samplers[binding.sampler] });
        }
        return draw;
      }),
    );
  }

  #program(call: Call, display: Display | undefined): Program {
    const key = `${call.version} ${display?.key}`;
    let program = this.#programs.get(key);
    try {
      program ??= link(this.gl, call, display);
    } catch (error) {
      program = error as Error; // Compiling it again on every frame would be slow.
    }
    this.#programs.set(key, program);
    if (program instanceof Error) throw program;
    return program;
  }

  /** Draws into the bound framebuffer, with the host's depth test. */
  draw(draws: Draw[], { viewport, display, pass }: Target): void {
    if (draws.length === 0) return;
    const gl = this.gl;
    const [x, y] = viewport;
    const [width, height] = [x + viewport[2], y + viewport[3]];
    const most = (count: (draw: Draw) => number) => draws.reduce((most, draw) => Math.max(most, count(draw)), 0);
    const [units, blocks] = [most((draw) => draw.textures.length), most((draw) => draw.blocks.length)];
    keepingState(gl, units, blocks, () => {
      if (!gl.isEnabled(gl.SCISSOR_TEST)) gl.scissor(...viewport);
      gl.enable(gl.SCISSOR_TEST);
      gl.viewport(0, 0, width, height);
      gl.bindVertexArray(this.#noVertices);
      gl.blendEquation(gl.FUNC_ADD);
      gl.frontFace(gl.CCW);
      for (const draw of draws) {
        if (draw.readsDepth && this.#depthPass !== pass) this.#depth.update(width, height);
        if (draw.readsDepth) this.#depthPass = pass;
        if (draw.readsColor) this.#color.update(width, height);
        gl.useProgram(draw.program.program);
        if (display) gl.uniform1f(draw.program.exposure, display.exposure);
        this.#bind(draw);
        this.#setState(draw);
        gl.drawArraysInstanced(draw.lines ? gl.LINES : gl.TRIANGLES, 0, draw.vertices, draw.instances);
      }
    });
  }

  #bind({ blocks, textures }: Draw): void {
    const gl = this.gl;
    blocks.forEach((buffer, index) => gl.bindBufferBase(gl.UNIFORM_BUFFER, index, buffer));
    textures.forEach(({ texture, sampler }, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, texture instanceof FramebufferCopy ? texture.texture : texture);
      gl.bindSampler(unit, sampler);
    });
  }

  #setState({ blend, cull, depthWrite }: Draw): void {
    const gl = this.gl;
    const factors = {
      zero: gl.ZERO,
      one: gl.ONE,
      src: gl.SRC_COLOR,
      "one-minus-src": gl.ONE_MINUS_SRC_COLOR,
      "one-minus-src-alpha": gl.ONE_MINUS_SRC_ALPHA,
    };
    gl[blend ? "enable" : "disable"](gl.BLEND);
    if (blend) gl.blendFuncSeparate(factors[blend[0]], factors[blend[1]], factors[blend[2]], factors[blend[3]]);
    gl[cull === "none" ? "disable" : "enable"](gl.CULL_FACE);
    gl.cullFace(cull === "front" ? gl.FRONT : gl.BACK);
    gl.depthMask(depthWrite);
  }
}
