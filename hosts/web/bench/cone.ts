// The cone workload in procgen and in three.quarks, in one page. Each fills its instance buffers, and neither draws.
import { ProcgenEngine } from "procgen/three";
import { MeshBasicMaterial, Scene } from "three";
import * as quarks from "three.quarks";

const [live, life, step] = [100_000, 2, 1 / 60];

/** The same system as in benchmarks/quarks_peer.mjs. */
function threeQuarks() {
  const { ConstantValue, Vector3 } = quarks;
  const colors: [quarks.Vector3, number][] = [
    [new Vector3(1, 0.8, 0.2), 0],
    [new Vector3(1, 0, 0), 1],
  ];
  const alphas: [number, number][] = [
    [1, 0],
    [0, 1],
  ];
  const system = new quarks.ParticleSystem({
    looping: true,
    worldSpace: true,
    shape: new quarks.ConeEmitter({ radius: 0.5, angle: Math.PI / 6 }),
    emissionOverTime: new ConstantValue(live / life),
    startLife: new ConstantValue(life),
    startSpeed: new ConstantValue(10),
    startSize: new ConstantValue(0.1),
    material: new MeshBasicMaterial(),
    behaviors: [
      new quarks.ApplyForce(new Vector3(0, 0, -1), new ConstantValue(9.81)),
      new quarks.ColorOverLife(new quarks.Gradient(colors, alphas)),
      new quarks.SizeOverLife(new quarks.PiecewiseBezier([[new quarks.Bezier(1, 0.75, 0.5, 0), 0]])),
    ],
  });
  const renderer = new quarks.BatchedRenderer();
  new Scene().add(system.emitter, renderer);
  renderer.addSystem(system);
  return () => (renderer.update(step), system.particleNum);
}

async function procgen() {
  const graph = await (await ProcgenEngine.create()).load("cone/graph.zip");
  const generator = await graph.createGenerator({ inputs: { count: live } });
  return () => (generator.update(step), generator.particleCount);
}

const systems = { procgen: procgen(), "three.quarks": threeQuarks() };

/** Takes some steps, and returns the number of live particles. */
export async function advance(name: keyof typeof systems, steps: number): Promise<number> {
  const update = await systems[name];
  for (let i = 1; i < steps; i++) update();
  return update();
}

Object.assign(window, { advance });
