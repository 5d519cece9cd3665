// What the palette offers: every type in the registry, some ready-made values, and the kinds of input and output.
import { nodeId, readGraph, wireableInputs, type GraphNode, type Graph, type Row, type Section } from "../model/graph";
import type { Position } from "../model/layout";
import { addNode, connect, nameFor } from "../model/operations";
import { accepts, isWireOnly, startingValue } from "../model/ports";
import { isIdentifier } from "../model/references";
import type { Searchable } from "../model/search";
import type { Json, JsonObject, Port } from "../protocol";
import { editGraph } from "../state/graph";
import { registry } from "../state/session";
import { select } from "../state/ui";
import { noteReplaced } from "./wiring";

export interface Addition extends Searchable {
  section: Section;
  name: string;
  value: JsonObject;
  inputs: Port[];
  outputs: Port[];
}

/** One end of a wire that has been dragged out. */
export type LooseEnd = { node: GraphNode; output: number } | { node: GraphNode; row: Row };

const readyValue = (name: string, type: string, value: Json, doc: string, keywords: string[]): Addition => ({
  type: `value.${name}`,
  doc: `A value node that holds ${doc}`,
  keywords,
  section: "nodes",
  name,
  value: { type: "value", value },
  inputs: [],
  outputs: [{ type }],
});

/** What other programs have nodes for, and procgen writes as an expression or a ramp. */
const readyValues = [
  readyValue("noise", "float", "fbm(@P, 4)", "fractal noise, from −1 to 1.", ["noise texture", "perlin", "turbulent noise"]),
  readyValue("cells", "float", "worley(@P)", "cellular noise, from 0 to 1.", ["voronoi texture", "worley noise"]),
  readyValue("random", "float", "rand(0)", "a random number for each point, from 0 to 1.", ["random value"]),
  readyValue("ramp", "ramp", startingValue({ type: "ramp" }), "a curve, which sample() reads.", ["float curve", "color ramp", "gradient"]),
];

export function additions(): Addition[] {
  const { types, parts, outputKinds } = registry();
  const nodes = types.map(({ type, doc, keywords, inputs, outputs }): Addition => {
    const last = type.split(".").at(-1) ?? "";
    return { type, doc, keywords, section: "nodes", name: isIdentifier(last) ? last : "node", value: { type }, inputs, outputs };
  });
  const outputs = parts.output.flatMap((port): Addition[] => {
    const { name = "", doc = "" } = port;
    const value = name === "geometry" ? {} : { [name]: startingValue(port) };
    return name in outputKinds
      ? [
          {
            type: `output.${name}`,
            doc,
            keywords: ["group output", "result"],
            section: "outputs",
            name: name === "geometry" ? "result" : name,
            value,
            inputs: [port],
            outputs: [],
          },
        ]
      : [];
  });
  const inputs = (parts.input.find((port) => port.name === "type")?.choices ?? []).map((type): Addition => {
    const value: JsonObject = isWireOnly({ type }) ? { type } : { type, default: startingValue({ type }) };
    const doc = `A ${type} that a host, or another graph, may set.`;
    return {
      type: `input.${type}`,
      doc,
      keywords: ["group input", "parameter"],
      section: "inputs",
      name: isWireOnly({ type }) ? type : "amount",
      value,
      inputs: [],
      outputs: [{ type }],
    };
  });
  return [...nodes, ...readyValues, ...outputs, ...inputs];
}

const typeOf = (end: LooseEnd) => ("row" in end ? end.row.port.type : (end.node.outputs[end.output]?.type ?? "any"));

export function fits({ inputs, outputs }: Addition, end: LooseEnd): boolean {
  if (!("row" in end)) return inputs.some((port) => accepts((port.type === "list" && port.element?.type) || port.type, typeOf(end)));
  return outputs.length === 0 ? inputs.some((port) => port.type === "file") : outputs.some((port) => accepts(typeOf(end), port.type));
}

function wired(graph: Graph, added: GraphNode, end: LooseEnd): string {
  if ("row" in end) {
    const output = added.outputs.findIndex((port) => accepts(typeOf(end), port.type));
    return connect(graph.text, added, Math.max(output, 0), end.node, end.row);
  }
  const inputs = wireableInputs(added).filter(({ port }) => accepts(port.type, typeOf(end)));
  const input = inputs.find(({ port }) => port.type === typeOf(end)) ?? inputs[0];
  return input ? connect(graph.text, end.node, end.output, added, input) : graph.text;
}

/** Adds a node, wired to a loose end if there is one, and selects it. */
export function addToGraph({ section, name: wanted, value }: Addition, at: Position, end?: LooseEnd): void {
  let id = "";
  editGraph((graph, positions) => {
    const name = nameFor(graph, section, wanted);
    const text = addNode(graph.text, section, name, value, positions, at);
    const next = end && readGraph(text, registry(), {});
    const added = next?.nodes.get(nodeId(section, name));
    id = nodeId(section, name);
    return end && next && added ? wired(next, added, end) : text;
  });
  if (end && "row" in end) noteReplaced(end.row);
  select([id]);
}
