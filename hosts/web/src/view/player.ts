// Plays one graph with procgen's own renderer. It runs in the element's worker.
import type { Source } from "../runtime/files.js";
import { Instance } from "../runtime/instance.js";
import { pause } from "../runtime/pause.js";
import type { Backend, Loaded, Settings, Size, Status } from "../runtime/protocol.js";
import type { Progress, View } from "../types.js";

export interface Opening {
  module: WebAssembly.Module;
  source: Source;
  backend: Backend;
}

/** All that decides the next image. */
export interface Shot extends Size, Pick<Settings, "seed" | "inputs"> {
  /** The time to go to exactly. Without it, the clock moves on by advance. */
  seek?: number;
  advance: number;
  /** Frame the bounds as they are now, if the graph has no view. */
  refit: boolean;
  /** Replaces parts of the graph's view. */
  view: Partial<View>;
}

export interface Drawn {
  image: ImageBitmap;
  time: number;
  view: View;
  /** The image changes with time. */
  animated: boolean;
  warnings: string[];
}

/** An effect that has finished starts again, but no sooner than this many seconds after it began. */
const shortestCycle = 1.5;

export class Player {
  /** Set to end a long seek early. */
  interrupted = false;
  #instance!: Instance;
  #player = 0;
  #status?: Status;
  #settings: Settings = {};
  /** The simulations have seen other inputs or another seed than the present ones. */
  #mixed = false;
  #framing?: { view: View; authored: boolean; animated: boolean; aspect: number };

  constructor(private readonly report: (progress: Progress) => void) {}

  async open({ module, source: { data, ...place }, backend }: Opening): Promise<Loaded> {
    this.#instance = await Instance.start(module, { backend });
    const graph = await this.#instance.call("load", place, data);
    this.#player = await this.#instance.call("generator", { program: graph.program });
    return graph;
  }

  async draw(shot: Shot): Promise<Drawn> {
    const [engine, player, { width, height }] = [this.#instance, this.#player, shot];
    const first = !this.#status;
    const changed = await this.#apply(shot);
    const { time = 0, finished = false } = this.#status ?? {};
    if (shot.seek !== undefined || first) await this.#seek(shot.seek ?? 0);
    else if (shot.advance > 0 && finished && time >= shortestCycle) await this.#seek(0);
    else if (shot.advance > 0) this.#status = await engine.call("advance", { player, seconds: shot.advance });
    else if (changed) await this.#seek(time);

    const aspect = width / height;
    const old = this.#framing;
    let framing = old;
    if (!framing || framing.authored || shot.refit || changed || aspect !== framing.aspect) {
      framing = { ...(await engine.call("frame", { player, width, height, refit: shot.refit })), aspect };
      // A camera that followed the bounds would hide what an input does to the size.
      if (old && !framing.authored && !shot.refit && aspect === old.aspect) framing.view = old.view;
    }
    this.#framing = framing;
    if (first) this.report({ stage: "compile" });
    const { texture, view } = await engine.call("render", { player, width, height, view: { ...framing.view, ...shot.view } });
    const device = engine.device as NonNullable<Instance["device"]>;
    // While it plays, the GPU draws one image as the next is prepared.
    await device.catchUp(shot.advance > 0 ? 1 : 0);
    const status = this.#status as Status;
    return { image: device.present(texture), time: status.time, view, animated: framing.animated, warnings: status.warnings ?? [] };
  }

  /** Gives the generator a shot's inputs and seed, and says whether any has changed. */
  async #apply({ seed, inputs }: Shot): Promise<boolean> {
    const [player, old] = [this.#player, this.#settings];
    if (JSON.stringify([seed, inputs]) === JSON.stringify([old.seed, old.inputs])) return false;
    this.#mixed = true;
    await this.#instance.call("command", { player, name: "set", inputs });
    if (seed !== undefined) await this.#instance.call("command", { player, name: "seed", seed });
    this.#settings = { seed, inputs };
    return true;
  }

  /** Goes to a time as procgen render does, in pieces that show progress. */
  async #seek(seconds: number): Promise<void> {
    const [engine, player] = [this.#instance, this.#player];
    let from = this.#status?.time ?? 0;
    if (this.#mixed && (this.#status?.stateful ?? true)) {
      await engine.call("reset", { player, ...this.#settings });
      from = 0;
    }
    if (seconds < from) from = 0;
    this.#mixed = this.interrupted = false;
    const pieces = Math.min(Math.ceil((await engine.call("steps", { player, seconds })) / 15), 100);
    for (let n = 1; n < pieces; n++) {
      this.#status = await engine.call("seek", { player, seconds: from + ((seconds - from) * n) / pieces });
      this.report({ stage: "simulate", fraction: n / pieces });
      await pause();
      if (this.interrupted) return;
    }
    this.#status = await engine.call("seek", { player, seconds });
  }

  /** Returns the last image as a PNG. */
  async png({ width, height }: Size): Promise<Blob> {
    const pixels = await this.#instance.call("pixels", { player: this.#player });
    const canvas = new OffscreenCanvas(width, height);
    const context = canvas.getContext("2d", { willReadFrequently: true });
    context?.putImageData(new ImageData(new Uint8ClampedArray(pixels.buffer), width, height), 0, 0);
    return canvas.convertToBlob();
  }

  async dump(): Promise<unknown> {
    return this.#instance.call("dump", { player: this.#player });
  }
}
