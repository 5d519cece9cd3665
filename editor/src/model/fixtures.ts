// A small registry, and graphs that use it, for the model's tests.
import type { JsonObject, Port, Registry } from "../protocol";
import { readGraph, type Graph, type GraphNode } from "./graph";

const geometry: Port = { name: "geometry", type: "geometry" };
const particles: Port = { name: "particles", type: "particles" };
export const radius: Port = { name: "radius", type: "float", default: 0.5, range: { min: 0 }, slider: { min: 0, max: 5 } };

const registry: Registry = {
  types: [
    { type: "mesh.sphere", doc: "", inputs: [radius], outputs: [geometry] },
    { type: "geometry.merge", doc: "", inputs: [{ name: "geometry", type: "list", element: geometry }], outputs: [geometry] },
    { type: "particles.emit", doc: "", inputs: [{ name: "clips", type: "list", element: { type: "object" } }], outputs: [particles] },
    { type: "particles.simulate", doc: "", inputs: [particles], outputs: [geometry] },
  ],
  parts: { settings: [], input: [], output: [geometry], view: [], stage: [] },
  outputKinds: { geometry: [] },
  functions: [],
  attributes: [],
  clock: [],
  builtinFiles: [],
};

export const read = (text: string) => readGraph(text, registry, {}) as Graph;
export const graphOf = (parts: JsonObject) => read(JSON.stringify({ procGraph: 1, ...parts }, null, 2));
export const node = (graph: Graph, id: string) => graph.nodes.get(id) as GraphNode;

/** A generator of whole numbers below a limit, which always gives the same ones. */
export const randomNumbers = (seed: number) => (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
