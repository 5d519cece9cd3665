import * as THREE from "three";
import type { Instance } from "../runtime/instance.js";
import type { Methods, Status } from "../runtime/protocol.js";
import { readCalls } from "../webgl/calls.js";
import { Drawer, type Draw } from "../webgl/drawer.js";
import { Uploads } from "../webgl/uploads.js";
import { describeScene, describeTarget, effectLights } from "./scene.js";

export interface ObjectOptions {
  /** How many of the effect's brightest lights also light the scene. The default is 0, since each light slows all of three's materials. */
  lights?: number;
}

/** One point of an event output. */
export interface EffectEvent {
  output: string;
  time: number;
  /** In the world. */
  position: THREE.Vector3;
  attributes: Record<string, number | number[]>;
}

interface EventMap extends THREE.Object3DEventMap {
  event: EffectEvent;
}

type Request<M extends keyof Methods> = Omit<Methods[M][0], "player">;

/** What a generator and a pool have in common. Add it to a scene, and call update on each frame. */
export abstract class ProcgenObject extends THREE.Object3D<EventMap> {
  /** @internal */
  protected status?: Status;
  #instance: Instance;
  #player: number;
  #lights: THREE.PointLight[];
  #hooks: THREE.Mesh<THREE.BufferGeometry, THREE.Material>[];
  #uploads = new Map<Drawer, Uploads>();
  /** The calls that wait for three's transparent pass. */
  #blended: Draw[] = [];

  /** The latest request, if the engine has not answered it yet. Later ones wait for it. */
  #pending?: Promise<unknown>;
  /** Seconds that have passed while a request was pending. */
  #owed = 0;
  #waits = false;
  /** A command has made the engine's frames invalid. */
  #stale = false;
  #disposed = false;
  #reported = new Set<string>();

  /** @internal */
  constructor(instance: Instance, player: number, { lights = 0 }: ObjectOptions) {
    super();
    [this.#instance, this.#player] = [instance, player];
    this.#lights = Array.from({ length: lights }, () => new THREE.PointLight(0, 0));
    for (const light of this.#lights) {
      light.matrixAutoUpdate = light.matrixWorldAutoUpdate = false;
      effectLights.set(light, this);
    }
    // three.js draws nothing for these two meshes, but calls them back in its opaque pass and in its transparent pass.
    this.#hooks = [false, true].map((transparent) => {
      const mesh = new THREE.Mesh(new THREE.BufferGeometry(), new THREE.MeshBasicMaterial({ transparent }));
      mesh.geometry.boundingSphere = new THREE.Sphere(new THREE.Vector3(), 0);
      mesh.frustumCulled = false;
      mesh.layers = this.layers;
      Object.defineProperty(mesh, "renderOrder", { get: () => this.renderOrder, set: () => {} });
      mesh.raycast = () => {};
      mesh.onAfterRender = (renderer, scene, camera, _, material) => {
        if (material === mesh.material) this.#render(renderer, scene, camera, transparent); // It is not a pass with an override material.
      };
      return mesh;
    });
    this.add(...this.#hooks, ...this.#lights);
  }

  /** Moves the effect on by some seconds, from where the object now is in the world. */
  update(seconds: number): void {
    if (!(seconds >= 0 && seconds < Infinity)) throw new RangeError(`update takes 0 seconds or more, not ${seconds}.`);
    this.#owed += seconds;
    if (this.#pending) return;
    [seconds, this.#owed] = [this.#owed, 0];
    const waiting = this.step("advance", seconds);
    this.#waits ||= waiting !== undefined;
    waiting?.catch((error: Error) => this.#report(error));
  }

  /** Frees the effect, and removes it from its parent. */
  override dispose(): void {
    if (this.#disposed) return;
    this.removeFromParent();
    this.#disposed = true;
    for (const uploads of this.#uploads.values()) uploads.dispose();
    for (const { geometry, material } of this.#hooks) for (const part of [geometry, material]) part.dispose();
    this.command("close", {});
  }

  /** @internal */
  protected worldTransform(): number[] {
    this.updateWorldMatrix(true, false);
    return this.matrixWorld.toArray();
  }

  /** @internal It returns a promise unless the step is done. */
  protected step(method: "advance" | "seek", seconds: number): Promise<void> | undefined {
    this.#stale = false;
    const status = this.#request(method, { seconds, transform: this.worldTransform(), count: this.#lights.length, waits: this.#waits });
    if (status instanceof Promise) return status.then((status) => this.#accept(status));
    this.#accept(status);
  }

  /** @internal An error is thrown, or logged if the request has to wait its turn. */
  protected command<M extends "command" | "spawn" | "close">(method: M, request: Request<M>): void {
    this.#stale = true;
    const answer = this.#request(method, request);
    if (answer instanceof Promise) answer.catch((error: Error) => this.#report(error));
  }

  /** @internal */
  protected async dumpOutputs(): Promise<unknown> {
    this.#stale = true;
    return this.#request("dump", {});
  }

  #request<M extends keyof Methods>(method: M, request: Request<M>): Methods[M][1] | Promise<Methods[M][1]> {
    const send = () => this.#instance.call(method, { ...request, player: this.#player } as Methods[M][0]);
    const answer = this.#pending ? this.#pending.then(send) : send();
    if (answer instanceof Promise) {
      const finish = () => void (this.#pending === pending && (this.#pending = undefined));
      const pending = (this.#pending = answer.then(finish, finish));
    }
    return answer;
  }

  #accept(status: Status): void {
    this.status = status;
    this.#lights.forEach((light, i) => {
      const { position = [0, 0, 0], color = [0, 0, 0], range = 0 } = status.lights?.[i] ?? {};
      light.matrixWorld.setPosition(new THREE.Vector3().fromArray(position));
      light.color.fromArray(color);
      [light.intensity, light.distance] = [status.lights?.[i] ? Math.PI : 0, range];
    });
    for (const warning of status.warnings ?? []) this.#report(warning);
    for (const event of status.events ?? [])
      this.dispatchEvent({ ...event, type: "event", position: new THREE.Vector3(...event.position) });
  }

  /** Logs a problem once, since it may come again on every frame. */
  #report(problem: Error | string): void {
    if (this.#reported.has(String(problem))) return;
    this.#reported.add(String(problem));
    console[problem instanceof Error ? "error" : "warn"](problem);
  }

  /** An exception here would leave three.js in the middle of a frame. */
  #render(renderer: THREE.WebGLRenderer, scene: THREE.Scene, camera: THREE.Camera, transparent: boolean): void {
    try {
      const drawer = Drawer.of(renderer.getContext() as WebGL2RenderingContext);
      const target = describeTarget(renderer, camera);
      if (transparent) return drawer.draw(this.#blended, target);
      this.#blended = [];
      if (this.#stale) this.update(0);
      const address = this.#instance.call("pack", { player: this.#player, ...describeScene(renderer, scene, camera, target, this) });
      if (typeof address !== "number") return; // It waits for another effect that is loading.
      const uploads = this.#uploads.get(drawer) ?? new Uploads(drawer.gl);
      this.#uploads.set(drawer, uploads);
      const draws = drawer.prepare(readCalls(this.#instance.memory, address), uploads, target.display);
      const solid = draws.findIndex((draw) => draw.blend || draw.readsDepth || draw.readsColor);
      this.#blended = solid < 0 ? [] : draws.splice(solid);
      drawer.draw(draws, target);
    } catch (error) {
      this.#report(error as Error);
    }
  }
}
