import newGo from "generated:go";
import kernelBytes from "generated:simd";
import { ProcgenError, type ErrorCode } from "../types.js";
import { find } from "./files.js";
import { Device, type Report } from "./gpu.js";
import { pause } from "./pause.js";
import type { Methods } from "./protocol.js";

type Serve = (method: string, request: string, data: Uint8Array | undefined, reply: (answer: unknown, code?: ErrorCode) => void) => void;

/** One running copy of the engine. */
export class Instance {
  /** The GPU, once something has needed it. */
  device?: Device;
  #memory?: WebAssembly.Memory;
  #serve?: Serve;
  #waiting = new Set<() => void>();
  #ended?: ProcgenError;

  static async start(module: WebAssembly.Module, options: Methods["start"][0]): Promise<Instance> {
    const instance = new Instance();
    await instance.#run(module);
    await instance.call("start", options);
    return instance;
  }

  /** The module's memory. It is another buffer whenever that has grown. */
  get memory(): ArrayBuffer {
    return this.#memory?.buffer ?? new ArrayBuffer(0);
  }

  async #run(module: WebAssembly.Module): Promise<void> {
    const procgen = {
      serve: (serve: Serve) => (this.#serve = serve),
      pause,
      openDevice: async (report: Report) => (this.device = await Device.open(report)),
      async fetch(folder: string, name: string) {
        const response = await find(new URL(name.split("/").map(encodeURIComponent).join("/"), folder));
        return response && new Uint8Array(await response.arrayBuffer());
      },
    };
    const go = newGo({ procgen, Object, Array, Uint8Array, Date, crypto, performance, TextEncoder, TextDecoder });
    // Addresses and sizes arrive as signed numbers.
    const bytes = (address: number, size: number) => new Uint8Array(this.memory, address >>> 0, size >>> 0);
    const imports = {
      submit: (address: number, count: number) => this.device?.submit(new Uint32Array(this.memory, address >>> 0, count)),
      writeBuffer: (buffer: number, offset: number, address: number, size: number) =>
        this.device?.writeBuffer(buffer, offset >>> 0, bytes(address, size)),
      writeTexture: (texture: number, mip: number, x: number, y: number, z: number, rowBytes: number, address: number, size: number) =>
        this.device?.writeTexture(texture, mip, [x, y, z], rowBytes, bytes(address, size)),
    };
    // The kernels need the engine's memory, and so exist only after the engine, which imports them.
    const forward = (name: string) => [name, (...args: number[]) => kernels[name]?.(...args)];
    const simd = Object.fromEntries(["elementwise", "weave", "extremes", "sampleRamp"].map(forward));
    const instance = await WebAssembly.instantiate(module, { ...go.importObject, procgen: imports, simd });
    this.#memory = instance.exports.mem as WebAssembly.Memory;
    const linked = await WebAssembly.instantiate(kernelBytes, { engine: { memory: this.#memory } });
    const kernels = linked.instance.exports as Record<string, (...args: number[]) => void>;
    void go.run(instance).finally(() => this.end("The engine has stopped, probably for lack of memory."));
  }

  /** Makes a request. If the engine has to wait for something, the answer is a promise. Otherwise it comes, or is thrown, at once. */
  call<M extends keyof Methods>(method: M, request: Methods[M][0], data?: Uint8Array): Methods[M][1] | Promise<Methods[M][1]> {
    let outcome: { answer: unknown; code?: ErrorCode } | undefined;
    let wake = () => {};
    const take = () => {
      if (!outcome) throw this.#ended;
      const { answer, code } = outcome;
      if (code) throw new ProcgenError(String(answer), code);
      return (typeof answer === "string" ? JSON.parse(answer) : answer) as Methods[M][1];
    };
    if (!this.#ended) {
      this.#serve?.(method, JSON.stringify(request, onlyFinite), data, (answer, code) => {
        outcome = { answer, code };
        wake();
      });
    }
    if (outcome || this.#ended) return take();
    return new Promise<void>((resolve) => this.#waiting.add((wake = resolve))).then(() => (this.#waiting.delete(wake), take()));
  }

  /** Frees the GPU, and makes every request fail. */
  end(reason: string): void {
    this.#ended ??= new ProcgenError(reason, "lost");
    this.device?.destroy();
    for (const wake of this.#waiting) wake();
  }
}

/** JSON would write such a number as null, which the engine takes for a default. */
function onlyFinite(key: string, value: unknown): unknown {
  if (typeof value === "number" && !Number.isFinite(value)) throw new ProcgenError(`"${key}" must be finite, not ${value}.`, "invalid");
  return value;
}
