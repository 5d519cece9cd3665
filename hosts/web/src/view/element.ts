import type { Backend } from "../runtime/protocol.js";
import { ProcgenError, type GraphInfo, type InputValue, type Progress, type Vec3, type View } from "../types.js";
import { clamp, make } from "./dom.js";
import { addOrbitControls } from "./orbit.js";
import { Overlay } from "./overlay.js";
import type { Shot } from "./player.js";
import { Session } from "./session.js";
import style from "./style.css";

const largestSide = 8192; // WebGPU's default limit
const longestFrame = 0.1; // seconds; a machine that is slower than this plays in slow motion
const openPanelWidth = 900; // CSS pixels

/** A server can import this module, and renders the tag without it. */
const Base = (globalThis.HTMLElement ?? Object) as typeof HTMLElement;

/**
 * `<procgen-view src="graph.zip">` plays a graph with procgen's own renderer, in a worker.
 * It raises `progress` and `error`, whose `detail` is a Progress and a ProcgenError.
 */
export class ProcgenView extends Base {
  static observedAttributes = ["src", "backend", "poster", "eye", "target"];

  #canvas = make("canvas", { tabIndex: 0, role: "img" });
  #context = this.#canvas.getContext("bitmaprenderer");
  #poster = make("img", { alt: "", hidden: true });
  #overlay = new Overlay({
    togglePlay: () => (this.#paused ? this.play() : this.pause()),
    scrub: (seconds) => this.#scrub(seconds),
    resetView: () => (this.view = undefined),
    set: (name, value) => void this.set(name, value).catch(() => {}), // The overlay shows the error.
    setSeed: (seed) => (this.seed = seed),
  });
  #sizes = new ResizeObserver(() => this.#redraw());
  #sightings = new IntersectionObserver((entries) => {
    this.#visible = entries.at(-1)?.isIntersecting ?? false;
    this.#schedule();
  });

  #session?: Session;
  #ready = deferred();
  #graph?: GraphInfo;
  #warned = new Set<string>();

  // What the next image should show.
  #inputs: Record<string, InputValue> = {};
  #seed?: number;
  #moved?: View;
  #scrubbed?: number;
  #paused = false;
  #stale = false;

  // What the last one showed.
  #shown?: { time: number; view: View; animated: boolean; inputs: Record<string, InputValue> };
  /** An image that will show the latest changes, and has not been started. */
  #queued?: Promise<void>;
  #visible = false;
  #drawing = false;
  #lastTick?: number;

  constructor() {
    super();
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(style);
    const root = this.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [sheet];
    root.append(this.#canvas, this.#poster, ...this.#overlay.elements);
    addOrbitControls(this.#canvas, (how) => this.view && (this.view = how(this.view)));
  }

  /** The address of an archive that `procgen publish` wrote, or of a .procGraph. */
  get src(): string {
    return this.getAttribute("src") ?? "";
  }

  set src(address: string) {
    this.setAttribute("src", address);
  }

  /** Resolves when the first image is shown, or rejects with a ProcgenError. A new `src` gives a new promise. */
  get ready(): Promise<void> {
    return this.#ready.promise;
  }

  /** What the graph says about itself, once it is ready. */
  get graph(): GraphInfo | undefined {
    return this.#graph;
  }

  /** The time of the image, in seconds. */
  get currentTime(): number {
    return this.#shown?.time ?? 0;
  }

  get paused(): boolean {
    return this.#paused;
  }

  set paused(paused: boolean) {
    this.#paused = paused;
    this.#lastTick = undefined;
    this.#showTime();
    this.#schedule();
  }

  get seed(): number {
    return this.#seed ?? this.#graph?.seed ?? 0;
  }

  set seed(seed: number) {
    this.#overlay.showSeed((this.#seed = seed | 0));
    this.#redraw();
  }

  /** The camera. Set it to undefined to go back to the graph's own. */
  get view(): View | undefined {
    return this.#moved ?? this.#shown?.view;
  }

  set view(view: View | undefined) {
    this.#moved = view;
    this.#overlay.showMoved(view !== undefined);
    this.#redraw();
  }

  play(): void {
    this.paused = false;
  }

  pause(): void {
    this.paused = true;
  }

  /** Pauses at a time, and draws what `procgen render --time` would. */
  async seek(seconds: number): Promise<void> {
    if (!(seconds >= 0 && seconds < Infinity)) throw new ProcgenError(`A time must be 0 seconds or more, not ${seconds}.`, "invalid");
    await this.#settled();
    this.#scrubbed = undefined;
    this.pause();
    await this.#draw({ seek: seconds, refit: true });
  }

  /** Changes one of the graph's inputs, and draws the result. If the graph refuses the value, the input keeps its old one. */
  async set(name: string, value: InputValue): Promise<void> {
    await this.#settled();
    this.#inputs = { ...this.#inputs, [name]: value };
    this.#overlay.showInput(name, value);
    try {
      await this.#drawChanges();
    } catch (error) {
      if (this.#inputs[name] === value) this.#revert(name);
      throw error;
    }
  }

  #revert(name: string): void {
    const input = this.#graph?.inputs.find((input) => input.name === name);
    const value = this.#shown?.inputs[name] ?? input?.value ?? null;
    this.#inputs = { ...this.#inputs, [name]: value };
    if (!input) Reflect.deleteProperty(this.#inputs, name);
    this.#overlay.showInput(name, value);
  }

  /** Returns a PNG of the image, without the controls. */
  async toBlob(): Promise<Blob> {
    const session = await this.#settled();
    await this.#drawChanges();
    return session.png();
  }

  /** Returns what `procgen eval --dump` prints for the time of the image. */
  async dump(): Promise<unknown> {
    return (await this.#settled()).dump();
  }

  connectedCallback(): void {
    this.#sizes.observe(this);
    this.#sightings.observe(this);
    this.#watchPixelRatio();
    if (!this.#session) this.#load();
  }

  disconnectedCallback(): void {
    this.#sizes.disconnect();
    this.#sightings.disconnect();
    this.#ratio?.removeEventListener("change", this.#watchPixelRatio);
    queueMicrotask(() => this.isConnected || this.#unload()); // An element that is only moved plays on.
  }

  attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    if (name === "poster") {
      if (value) this.#poster.src = value;
      this.#poster.hidden = !value || this.#shown !== undefined;
    } else if (name === "eye" || name === "target") this.#redraw();
    else if (old !== value) {
      if (old !== null) [this.#inputs, this.#seed, this.#moved] = [{}, undefined, undefined];
      this.#unload();
      queueMicrotask(() => this.isConnected && !this.#session && this.#load());
    }
  }

  #ratio?: MediaQueryList;

  #watchPixelRatio = () => {
    this.#ratio?.removeEventListener("change", this.#watchPixelRatio);
    this.#ratio = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    this.#ratio.addEventListener("change", this.#watchPixelRatio);
    this.#redraw();
  };

  #unload(): void {
    if (!this.#session) return;
    this.#session.close();
    this.#session = this.#graph = this.#shown = this.#scrubbed = this.#queued = undefined;
    this.#drawing = false;
    if (this.#ready.settled) this.#ready = deferred();
    this.#context?.transferFromImageBitmap(null);
    this.#poster.hidden = !this.getAttribute("poster");
    this.#overlay.clear();
  }

  #load(): void {
    if (!this.src) return;
    let session: Session | undefined = undefined;
    const report = (detail: Progress) => {
      if (session?.closed) return;
      this.#overlay.showProgress(detail);
      this.dispatchEvent(new CustomEvent("progress", { detail }));
    };
    this.#session = session = new Session(this.src, (this.getAttribute("backend") ?? "auto") as Backend, report);
    this.#paused ||= this.hasAttribute("paused") || matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (this.hasAttribute("seed")) this.#seed ??= Number(this.getAttribute("seed")) | 0;
    void this.#start(session);
  }

  async #start(session: Session): Promise<void> {
    try {
      await this.#draw({ seek: Number(this.getAttribute("time")) });
      const { doc, loop, length, seed, inputs } = await session.opened;
      const label = this.getAttribute("label") ?? "";
      this.#graph = { doc, loop, length, seed, inputs };
      this.#canvas.ariaLabel = label || doc;
      this.#overlay.showGraph(this.#graph, label, this.clientWidth >= openPanelWidth);
      this.#overlay.showSeed(this.seed);
      for (const [name, value] of Object.entries(this.#inputs)) this.#overlay.showInput(name, value);
      this.#showTime();
      this.#ready.resolve();
      this.#schedule();
    } catch (error) {
      if (!session.closed) this.#ready.reject(error);
    }
  }

  /** Returns the session once it has shown its first image. */
  async #settled(): Promise<Session> {
    for (let ready; ready !== this.ready;) await (ready = this.ready);
    return this.#session as Session;
  }

  #point(name: "eye" | "target"): Partial<View> {
    const text = this.getAttribute(name);
    const point = text?.split(",").map(Number) as Vec3 | undefined;
    if (point && (point.length !== 3 || point.some(isNaN))) throw new ProcgenError(`${name}="${text}" is not X,Y,Z.`, "invalid");
    return point ? { [name]: point } : {};
  }

  /** All the changes that are made while one image is drawn, as by a slider, share the next. */
  #drawChanges(): Promise<void> {
    return (this.#queued ??= this.#draw({}, () => (this.#queued = undefined)));
  }

  /** Draws an image after those that have been asked for, and shows it or else its error. */
  async #draw(asked: Partial<Shot>, onStart?: () => void): Promise<void> {
    let inputs = this.#inputs;
    const session = this.#session as Session;
    const side = (pixels: number) => Math.max(Math.round(pixels), 1);
    try {
      const { image, time, view, animated, warnings } = await session.draw(() => {
        onStart?.();
        inputs = this.#inputs;
        const { clientWidth, clientHeight } = this;
        const scale = Math.min(devicePixelRatio, largestSide / Math.max(clientWidth, clientHeight));
        const size = { width: side(clientWidth * scale), height: side(clientHeight * scale) };
        const view = this.#moved ?? { ...this.#point("eye"), ...this.#point("target") };
        this.#stale = false;
        return { ...size, view, seed: this.#seed, inputs, advance: 0, refit: false, ...asked };
      });
      const { width, height } = image;
      if (this.#canvas.width !== width || this.#canvas.height !== height) [this.#canvas.width, this.#canvas.height] = [width, height];
      this.#context?.transferFromImageBitmap(image);
      this.#shown = { time, view, animated, inputs };
      this.#poster.hidden = true;
      this.#overlay.showError();
      this.#overlay.showProgress();
      this.#showTime();
      for (const warning of warnings) if (!this.#warned.has(warning) && this.#warned.add(warning)) console.warn(warning);
    } catch (error) {
      if (!session.closed) this.#fail(error as Error);
      throw error;
    }
  }

  #fail(detail: Error): void {
    this.pause();
    this.#stale = false;
    this.#overlay.showProgress();
    this.#overlay.showError(detail.message);
    this.dispatchEvent(new CustomEvent("error", { detail }));
  }

  #showTime(): void {
    const { loop = 0, length = 0 } = this.#graph ?? {};
    const time = this.currentTime;
    const duration = loop || (length ? Math.max(length, time) : 10 * Math.max(Math.ceil(time / 10), 1));
    this.#overlay.showTime(loop && time > loop ? time % loop : time, this.#shown?.animated ? duration : 0, this.#paused);
  }

  #scrub(seconds: number): void {
    this.#scrubbed = seconds;
    this.#session?.interrupt();
    this.pause();
    this.#redraw();
  }

  #redraw(): void {
    this.#stale = true;
    this.#schedule();
  }

  /** Asks for an animation frame if there is something new to show, and someone to see it. */
  #schedule(): void {
    const session = this.#session;
    const playing = () => !this.#paused && this.#shown?.animated;
    if (this.#drawing || !this.#graph) return;
    if (!this.#visible || !(this.#stale || playing())) {
      this.#lastTick = undefined;
      return;
    }
    this.#drawing = true;
    requestAnimationFrame(async (now) => {
      if (session !== this.#session) return;
      const [seek, advance] = [this.#scrubbed, playing() ? clamp((now - (this.#lastTick ?? now)) / 1000, 0, longestFrame) : 0];
      [this.#scrubbed, this.#lastTick] = [undefined, now];
      await this.#draw({ seek, advance }).catch(() => {}); // The overlay shows the error.
      if (session !== this.#session) return;
      this.#drawing = false;
      this.#schedule();
    });
  }
}

/** A promise with its functions. Its rejection is not reported if nobody awaits it, since the element shows the error. */
function deferred() {
  const state = { settled: false } as { settled: boolean; promise: Promise<void>; resolve(): void; reject(error: unknown): void };
  state.promise = new Promise((resolve, reject) => {
    state.resolve = () => ((state.settled = true), resolve());
    state.reject = (error) => ((state.settled = true), reject(error));
  });
  state.promise.catch(() => {});
  return state;
}
