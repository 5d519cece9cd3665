import * as THREE from "three";
import type { InputValue, Vec3 } from "../types.js";
import { ProcgenObject, type ObjectOptions } from "./object.js";

/** The settings that any effect has, whatever its graph. */
export interface Controls {
  /** Multiplies rates and counts, and makes new particles somewhat larger. */
  intensity?: number;
  /** Multiplies the rates of continuous emission. */
  rate?: number;
  /** Multiplies the size of all live particles. */
  size?: number;
  /** Multiplies the seconds given to update. */
  timeScale?: number;
  /** Multiplies every colour. It is linear RGBA. */
  tint?: [number, number, number, number];
  /** The air's velocity in the world. */
  wind?: Vec3;
  /** The world position at which beams end. Null keeps the graph's own. */
  beamEnd?: Vec3 | null;
}

export interface GeneratorOptions extends ObjectOptions {
  seed?: number;
  inputs?: Record<string, InputValue>;
}

/** One instance of a graph. It follows the object's position, rotation and scale. */
export class ProcgenGenerator extends ProcgenObject {
  /** The end of the latest whole step, in seconds. */
  get time(): number {
    return this.status?.time ?? 0;
  }

  /** Emission has ended, and every particle has died. */
  get finished(): boolean {
    return this.status?.finished ?? false;
  }

  /** An estimate of the live particles. */
  get particleCount(): number {
    return this.status?.count ?? 0;
  }

  /** Goes to a time. An earlier time simulates again from the start. The page stays responsive meanwhile. */
  async seek(seconds: number): Promise<void> {
    await this.step("seek", seconds);
  }

  /** Changes one of the graph's inputs. */
  set(name: string, value: InputValue): void {
    this.command("command", { name: "set", inputs: { [name]: value } });
  }

  setSeed(seed: number): void {
    this.command("command", { name: "seed", seed: seed | 0 });
  }

  /** Changes the given controls, and keeps the others. */
  setControls(controls: Controls): void {
    this.command("command", { name: "controls", controls });
  }

  /** Call this after moving the object in a jump, so that no particle spawns along the way. */
  teleport(): void {
    this.command("command", { name: "teleport", transform: this.worldTransform() });
  }

  /** Resumes after pause or stop. */
  play(): void {
    this.command("command", { name: "play" });
  }

  pause(): void {
    this.command("command", { name: "pause" });
  }

  /** Ends emission. Live particles finish their lifetimes. */
  stop(): void {
    this.command("command", { name: "stop" });
  }

  /** Removes every particle at once. Emission continues. */
  clearParticles(): void {
    this.command("command", { name: "clear" });
  }

  /** Plays again from time 0. */
  restart(): void {
    this.command("command", { name: "restart" });
  }

  /** Spawns more particles in the next step. */
  burst(count: number): void {
    this.command("command", { name: "burst", count: Math.round(count) });
  }

  /** Returns what `procgen eval --dump` prints for the present time. */
  dump(): Promise<unknown> {
    return this.dumpOutputs();
  }
}

export interface SpawnOptions {
  /** By default, each spawn takes the next seed. */
  seed?: number;
  inputs?: Record<string, InputValue>;
  controls?: Controls;
}

/** Plays many short instances of one graph, which are stepped and drawn together. Each is reused when it has finished. */
export class ProcgenPool extends ProcgenObject {
  #spawned = 0;

  /** How many were playing after the last update. */
  get playing(): number {
    return this.status?.count ?? 0;
  }

  /** Starts one at a position or with a transform in the world. The pool's own transform does not move it. */
  spawn(where: THREE.Vector3 | THREE.Matrix4, { seed = this.#spawned++, inputs, controls }: SpawnOptions = {}): void {
    const transform = ("elements" in where ? where : new THREE.Matrix4().setPosition(where)).toArray();
    this.command("spawn", { transform, seed: seed | 0, inputs, controls });
  }

  /** Ends the emission of all that are playing. */
  stop(): void {
    this.command("command", { name: "stop" });
  }
}
