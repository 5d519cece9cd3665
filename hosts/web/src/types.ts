// The types that both the element and the three.js objects show to their users.

export type Vec3 = [number, number, number];

/** A value for one of a graph's inputs. Vectors and colours are arrays, and null is the input's default. */
export type InputValue = number | boolean | string | readonly number[] | null;

/** One of a graph's inputs. */
export interface Input {
  name: string;
  doc: string;
  /** As in the file: "float", "color" and so on. */
  type: string;
  /** What it starts with. Geometry, materials and ramps have no value here. */
  value?: InputValue;
  min?: number;
  max?: number;
  /** The range that a slider should offer. */
  slider?: [number, number];
  choices: string[] | null;
}

/** What a graph says about itself. */
export interface GraphInfo {
  doc: string;
  /** The period in seconds, or 0. */
  loop: number;
  /** The seconds that a one-shot effect runs for, or 0. */
  length: number;
  /** The seed that it was published with. */
  seed: number;
  inputs: Input[];
}

/** A camera. */
export interface View {
  eye: Vec3;
  target: Vec3;
  /** Radians from the bottom of the image to the top. */
  fieldOfView: number;
  /** If it is above 0, the camera is orthographic and sees this many metres from bottom to top. */
  orthoHeight: number;
}

/** How far loading or a long seek has come. */
export interface Progress {
  stage: "download" | "build" | "simulate" | "compile";
  /** From 0 to 1, if it is known. */
  fraction?: number;
}

/**
 * - `invalid`: the graph, or a value given to it, has a mistake.
 * - `network`: a file could not be fetched.
 * - `no-webgpu`: this needs WebGPU, and the browser has none.
 * - `lost`: the GPU device was lost, or the engine ran out of memory.
 */
export type ErrorCode = "invalid" | "network" | "no-webgpu" | "lost";

export class ProcgenError extends Error {
  override name = "ProcgenError";

  constructor(
    message: string,
    readonly code: ErrorCode,
  ) {
    super(message);
  }
}
