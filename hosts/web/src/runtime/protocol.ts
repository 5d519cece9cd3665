// The requests that cmd/procgen-wasm serves, and its answers.
import type { GraphInfo, InputValue, Vec3, View } from "../types.js";

export type Backend = "auto" | "cpu" | "gpu";

export interface Loaded extends GraphInfo {
  program: number;
}

export interface Light {
  position: Vec3;
  /** Linear, and times the intensity: a white surface that faces the light at 1 m shows this colour. */
  color: Vec3;
  range: number;
}

export interface Status {
  time: number;
  finished: boolean;
  stateful: boolean;
  count: number;
  events: { output: string; time: number; position: Vec3; attributes: Record<string, number | number[]> }[] | null;
  lights: Light[] | null;
  warnings: string[] | null;
}

export interface Settings {
  seed?: number;
  inputs?: Record<string, InputValue>;
  controls?: object;
  transform?: readonly number[];
}

export interface Step {
  seconds: number;
  transform?: readonly number[];
  /** How many of the brightest lights to return. */
  count?: number;
  /** An earlier step of this player did not end at once. */
  waits?: boolean;
}

export interface Size {
  width: number;
  height: number;
}

/** A host's scene, as the draw calls need it. */
export interface HostScene extends Size {
  camera: { view: readonly number[]; projection: readonly number[]; negativeOneToOne: boolean };
  lights: Light[];
  stage: { sunDirection: Vec3; sunColor: number[]; ambient: number[]; horizonColor: number[]; fog: number };
}

type Of<Arguments = unknown> = Arguments & { player: number };

/** Each method's arguments and answer. */
export interface Methods {
  start: [{ backend: Backend; maxParticles?: number }, null];
  /** Reads the archive that comes with the request, or else the file of that name in the folder at url. */
  load: [{ url?: string; name?: string }, Loaded];
  unload: [{ program: number }, null];
  /** These two return a player. The frames of a packed one are kept for pack. */
  generator: [Settings & { program: number; packed?: boolean }, number];
  pool: [{ program: number; packed: true }, number];
  close: [Of, null];
  /** Replaces the generator with a new one. */
  reset: [Of<Settings>, null];
  spawn: [Of<Settings>, null];
  command: [Of<Settings & { name: string; count?: number }>, null];
  advance: [Of<Step>, Status];
  seek: [Of<Step>, Status];
  steps: [Of<{ seconds: number }>, number];
  frame: [Of<Size & { refit: boolean }>, { view: View; authored: boolean; animated: boolean }];
  render: [Of<Size & { view?: View }>, { texture: number; view: View }];
  pixels: [Of, Uint8Array<ArrayBuffer>];
  /** Returns the address of the calls. */
  pack: [Of<HostScene>, number];
  dump: [Of, unknown];
}
