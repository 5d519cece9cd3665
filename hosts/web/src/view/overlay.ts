// What the element shows over its image: the scrub bar, the panel of inputs, progress and errors.
import type { GraphInfo, InputValue, Progress } from "../types.js";
import { make, setIcon } from "./dom.js";
import { makeControl, type Control } from "./inputs.js";

export interface Actions {
  togglePlay(): void;
  scrub(seconds: number): void;
  resetView(): void;
  set(name: string, value: InputValue): void;
  setSeed(seed: number): void;
}

const stages = { download: "Downloading the engine", build: "Building the graph", simulate: "Simulating", compile: "Compiling shaders" };

export class Overlay {
  readonly elements: HTMLElement[];
  #play = make("button");
  #scrub = make("input", { type: "range", min: "0", step: "any", ariaLabel: "Time" });
  #clock = make("span", { className: "clock" });
  #transport = make("div", { className: "transport" }, this.#play, this.#scrub, this.#clock);
  #resetView = setIcon(make("button", { hidden: true }), "camera", "Reset the view");
  #toggle = setIcon(make("button", { ariaExpanded: "false" }), "sliders", "Inputs");
  #bar = make("div", { className: "bar", hidden: true }, this.#transport, this.#resetView, this.#toggle);
  #panel = make("section", { className: "panel", hidden: true, ariaLabel: "Inputs" });
  #meter = make("progress", { max: 1 });
  #stage = make("span");
  #progress = make("label", { className: "progress", role: "status", hidden: true }, this.#stage, this.#meter);
  #error = make("div", { className: "error", role: "alert", hidden: true });
  #controls = new Map<string, Control>();
  #scrubbing = false;

  constructor(private readonly actions: Actions) {
    this.elements = [this.#panel, this.#bar, this.#progress, this.#error];
    this.#play.onclick = actions.togglePlay;
    this.#resetView.onclick = actions.resetView;
    this.#scrub.oninput = () => actions.scrub(this.#scrub.valueAsNumber);
    this.#scrub.onpointerdown = () => (this.#scrubbing = true);
    this.#scrub.onpointerup = this.#scrub.onpointercancel = () => (this.#scrubbing = false);
    this.#toggle.onclick = () => this.#openPanel(this.#panel.hidden);
  }

  #openPanel(open: boolean): void {
    this.#panel.hidden = !open;
    this.#toggle.ariaExpanded = String(open);
  }

  /** Removes all that belongs to a graph. */
  clear(): void {
    this.#bar.hidden = this.#progress.hidden = this.#error.hidden = true;
    this.#controls.clear();
    this.#panel.replaceChildren();
    this.#openPanel(false);
  }

  showGraph(graph: GraphInfo, label: string, open: boolean): void {
    const inputs = graph.inputs.filter(({ value }) => value !== undefined);
    this.#controls = new Map(inputs.map((input) => [input.name, makeControl(input, (value) => this.actions.set(input.name, value))]));
    const seed = makeControl(
      { name: "Seed", doc: "", type: "int", value: graph.seed, min: -(2 ** 31), max: 2 ** 31 - 1, slider: [0, 100], choices: null },
      (value) => this.actions.setSeed(Number(value)),
    );
    this.showSeed = seed.show;
    const rows = [...this.#controls.values(), seed].map(({ row }) => row);
    this.#panel.replaceChildren(make("h2", {}, label), make("p", {}, graph.doc), ...rows);
    this.#bar.hidden = false;
    this.#openPanel(open && inputs.length > 0);
  }

  showSeed: (seed: number) => void = () => {};

  showInput(name: string, value: InputValue): void {
    this.#controls.get(name)?.show(value);
  }

  /** A duration of 0 hides the scrub bar. */
  showTime(seconds: number, duration: number, paused: boolean): void {
    this.#transport.hidden = duration === 0;
    setIcon(this.#play, paused ? "play" : "pause", paused ? "Play" : "Pause");
    this.#clock.textContent = `${seconds.toFixed(2)} s`;
    if (!this.#scrubbing) [this.#scrub.max, this.#scrub.value] = [`${duration}`, `${seconds}`];
  }

  showMoved(moved: boolean): void {
    this.#resetView.hidden = !moved;
  }

  showProgress(progress?: Progress): void {
    this.#progress.hidden = !progress;
    this.#stage.textContent = progress ? stages[progress.stage] : "";
    if (progress?.fraction === undefined) this.#meter.removeAttribute("value");
    else this.#meter.value = progress.fraction;
  }

  showError(message?: string): void {
    this.#error.hidden = !message;
    this.#error.textContent = message ?? "";
    this.#error.classList.toggle("located", message?.includes("\n") ?? false);
  }
}
