// The program of a fresh Vite project. Each function draws a scene, and returns colours from its left and right halves.
import "procgen";
import { ProcgenEngine, type EffectEvent } from "procgen/three";
import * as THREE from "three";

const side = 96;
const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(side, side);
const camera = new THREE.PerspectiveCamera(50, 1, 0.1, 100);
camera.position.z = 3;
const engine = ProcgenEngine.create();
const load = async (name: string) => (await engine).load(`${name}/graph.zip`);

/** A green wall over the left half of the image. */
function wall(z: number) {
  const mesh = new THREE.Mesh(new THREE.PlaneGeometry(4, 8), new THREE.MeshBasicMaterial({ color: 0x00ff00 }));
  mesh.position.set(-2, 0, z);
  return mesh;
}

type Color = [number, number, number];

/** Returns the mean colour of a square on each side of the image's middle. It draws twice, which shows any state that has leaked. */
function look(objects: THREE.Object3D[], through = renderer): { left: Color; right: Color } {
  const scene = new THREE.Scene().add(...objects);
  for (let frame = 0; frame < 2; frame++) through.render(scene, camera);
  const context = new OffscreenCanvas(side, side).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.drawImage(through.domElement, 0, 0);
  const mean = (x: number) => {
    const { data } = context.getImageData(x, side / 2 - 4, 8, 8);
    return [0, 1, 2].map((channel) => Math.round(data.reduce((sum, x, i) => (i % 4 === channel ? sum + x : sum), 0) / 64)) as Color;
  };
  return { left: mean(side / 2 - 10), right: mean(side / 2 + 2) };
}

export const scenes = {
  async glow() {
    const glow = await (await load("glow")).createGenerator();
    glow.update(0.5);
    const hdr = new THREE.WebGLRenderer({ antialias: true, outputBufferType: THREE.HalfFloatType });
    hdr.setSize(side, side);
    const seen = {
      hidden: look([glow, wall(1)]),
      far: look([glow, wall(-2)]),
      near: look([glow, wall(-0.1)]),
      hdr: look([glow, wall(1)], hdr),
    };
    glow.setControls({ tint: [0, 0, 0, 1] });
    return { ...seen, tinted: look([glow]) };
  },

  async solid() {
    const box = await (await load("box")).createGenerator();
    const sun = new THREE.DirectionalLight(0x0000ff, 3);
    sun.position.set(0, 0, 1);
    const lamp = new THREE.PointLight(0xff0000, 3);
    lamp.position.set(0, 0, 1.5);
    const seen = { dark: look([box]), sunlit: look([box, sun, wall(1)]), lamplit: look([box, lamp, wall(-1)]) };
    box.position.x = 0.5;
    box.update(0);
    return { ...seen, moved: look([box, sun]) };
  },

  async pool() {
    const pool = await (await load("glow")).createPool();
    const events: EffectEvent[] = [];
    pool.addEventListener("event", (event) => events.push(event));
    for (const x of [1.2, 1.3]) pool.spawn(new THREE.Vector3(x, 0, 0));
    pool.update(0.5);
    const [seen, playing] = [look([pool]), pool.playing];
    pool.update(2);
    return { seen, playing: [playing, pool.playing], deaths: events.map(({ position }) => position.x.toFixed(1)) };
  },

  async maths() {
    return (await (await load("maths")).createGenerator()).dump();
  },

  async solver() {
    const rift = await (await load("arcane_rift")).createGenerator();
    rift.position.y = -1;
    await rift.seek(1);
    rift.update(0.1); // The last frame stays while this waits for the GPU.
    return look([rift, wall(2.5)]);
  },

  async element() {
    const view = document.createElement("procgen-view");
    view.src = "box/graph.zip";
    view.style.width = "64px";
    document.body.append(view);
    await view.ready;
    return (await view.toBlob()).type;
  },
};

Object.assign(window, { scenes });
