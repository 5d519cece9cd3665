import { engineModule } from "../runtime/download.js";
import { fetchSource } from "../runtime/files.js";
import { Instance } from "../runtime/instance.js";
import type { Loaded } from "../runtime/protocol.js";
import type { GraphInfo, Input, Progress } from "../types.js";
import { ProcgenGenerator, ProcgenPool, type GeneratorOptions } from "./effects.js";
import type { ObjectOptions } from "./object.js";

export interface EngineOptions {
  /** The most particles that all of the engine's effects may hold together. There is no limit by default. */
  maxParticles?: number;
  onProgress?(progress: Progress): void;
}

/** Plays graphs on the page's own thread, so that each is drawn with the camera of the same frame. One engine serves a whole page. */
export class ProcgenEngine {
  #instance: Instance;

  /** Downloads and starts the engine. */
  static async create({ maxParticles, onProgress }: EngineOptions = {}): Promise<ProcgenEngine> {
    const module = await engineModule((fraction) => onProgress?.({ stage: "download", fraction }));
    // WebGL draws from main memory, so particles on the GPU would only have to be read back.
    return new ProcgenEngine(await Instance.start(module, { backend: "cpu", maxParticles }));
  }

  private constructor(instance: Instance) {
    this.#instance = instance;
  }

  /** Loads an archive that `procgen publish` wrote, from its address or its bytes, or else a .procGraph from its address. */
  async load(source: string | URL | ArrayBuffer): Promise<ProcgenGraph> {
    const { data, ...place } = source instanceof ArrayBuffer ? { data: new Uint8Array(source) } : await fetchSource(source);
    return new ProcgenGraph(this.#instance, await this.#instance.call("load", place, data));
  }

  /** Ends the engine. Dispose of its effects first. */
  dispose(): void {
    this.#instance.end("The engine has been disposed.");
  }
}

/** A graph that has been loaded and checked. Any number of generators and pools can play it. */
export class ProcgenGraph implements GraphInfo {
  readonly doc: string;
  readonly loop: number;
  readonly length: number;
  readonly seed: number;
  readonly inputs: Input[];
  #instance: Instance;
  #program: number;

  /** @internal */
  constructor(instance: Instance, loaded: Loaded) {
    [this.#instance, this.#program] = [instance, loaded.program];
    ({ doc: this.doc, loop: this.loop, length: this.length, seed: this.seed, inputs: this.inputs } = loaded);
  }

  /** Returns one instance of the graph at time 0. The page stays responsive while its geometry is built. */
  async createGenerator(options: GeneratorOptions = {}): Promise<ProcgenGenerator> {
    const { seed, inputs } = options;
    const player = await this.#instance.call("generator", { program: this.#program, packed: true, seed, inputs });
    const generator = new ProcgenGenerator(this.#instance, player, options);
    await generator.seek(0).catch((error: unknown) => {
      generator.dispose();
      throw error;
    });
    return generator;
  }

  /** Returns an empty pool, for many short effects such as impacts. */
  async createPool(options: ObjectOptions = {}): Promise<ProcgenPool> {
    (await this.createGenerator()).dispose(); // This reports a graph's errors now, and leaves its geometry in the cache.
    return new ProcgenPool(this.#instance, await this.#instance.call("pool", { program: this.#program, packed: true }), options);
  }

  /** Frees the graph once its generators and pools have been disposed. */
  dispose(): void {
    void this.#instance.call("unload", { program: this.#program });
  }
}
