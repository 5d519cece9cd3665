import type { Binding } from "./calls.js";

/** Data that this many packs in a row have not used is dropped. It is more than 1, since a frame may be drawn from several cameras. */
const idlePacks = 4;

/** The buffers and textures of one effect, by the versions of their data. */
export class Uploads {
  #kept = new Map<string, { object: WebGLBuffer | WebGLTexture; kind: Binding["kind"]; used: number }>();
  #packs = 0;

  constructor(private readonly gl: WebGL2RenderingContext) {}

  /** Starts a pack. */
  age(): void {
    this.#drop(++this.#packs - idlePacks);
  }

  dispose(): void {
    this.#drop(Infinity);
  }

  #drop(before: number): void {
    for (const [key, { object, kind, used }] of this.#kept) {
      if (used >= before) continue;
      if (kind === "uniform") this.gl.deleteBuffer(object);
      else this.gl.deleteTexture(object);
      this.#kept.delete(key);
    }
  }

  get(binding: Binding): WebGLBuffer | WebGLTexture {
    const key = binding.kind + binding.version;
    const entry = this.#kept.get(key) ?? { object: this.#upload(binding), kind: binding.kind, used: 0 };
    entry.used = this.#packs;
    this.#kept.set(key, entry);
    return entry.object;
  }

  #upload({ kind, data, width, height, srgb }: Binding): WebGLBuffer | WebGLTexture {
    const gl = this.gl;
    if (kind === "uniform") {
      const buffer = gl.createBuffer();
      gl.bindBuffer(gl.UNIFORM_BUFFER, buffer);
      gl.bufferData(gl.UNIFORM_BUFFER, data, gl.STREAM_DRAW);
      return buffer;
    }
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    if (kind === "data") {
      const words = new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.R32UI, width, height, 0, gl.RED_INTEGER, gl.UNSIGNED_INT, words);
      return texture;
    }
    let level = 0;
    for (let at = 0; at < data.length; level++) {
      gl.texImage2D(gl.TEXTURE_2D, level, srgb ? gl.SRGB8_ALPHA8 : gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, data, at);
      [at, width, height] = [at + 4 * width * height, Math.max(width >> 1, 1), Math.max(height >> 1, 1)];
    }
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAX_LEVEL, level - 1);
    return texture;
  }
}
