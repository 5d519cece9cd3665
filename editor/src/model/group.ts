// Grouping nodes into an inline subgraph. Each keeps its name and its expressions, so it keeps its random values.
import { put, take, type Member } from "../json/comments";
import { add, print, remove, setAll } from "../json/edit";
import type { Json, JsonObject, Registry } from "../protocol";
import { nodeId, pathOf, wireText, type Graph, type GraphNode } from "./graph";
import { addInline, fileWith, scopePath, takenInlineNames } from "./inlines";
import { centreOf, columnSpacing, nodeWidth, type Position, type Positions } from "./layout";
import { addNode } from "./operations";
import { freeName, isIdentifier } from "./references";
import { rewired, rewrite } from "./rewiring";
import { seedNamesIn } from "./seeds";

/** Some nodes, with those on any path between them. A group that left one out would have to read its own result. */
export function withNodesBetween(graph: Graph, nodes: GraphNode[]): GraphNode[] {
  const reach = (near: "from" | "to", far: "from" | "to") => {
    const reached = new Set(nodes);
    for (const node of reached) for (const wire of graph.wires) if (wire[near] === node) reached.add(wire[far]);
    return reached;
  };
  const [upstream, downstream] = [reach("to", "from"), reach("from", "to")];
  return [...graph.nodes.values()].filter((node) => node.section === "nodes" && upstream.has(node) && downstream.has(node));
}

/** Names the outputs that cross the group's edge, each once. */
class Crossings {
  readonly all: { name: string; from: GraphNode; output: number; type: string }[] = [];

  constructor(readonly reserved: string[]) {}

  nameOf(from: GraphNode, output: number): string {
    const known = this.all.find((crossing) => crossing.from === from && crossing.output === output);
    if (known) return known.name;
    const { name: port = "", type = "any" } = from.outputs[output] ?? {};
    const wanted = output === 0 ? from.name : from.name + port.charAt(0).toUpperCase() + port.slice(1);
    const taken = (name: string) => this.reserved.includes(name) || this.all.some((crossing) => crossing.name === name);
    const name = freeName(isIdentifier(wanted) ? wanted : "value", taken);
    this.all.push({ name, from, output, type });
    return name;
  }
}

/** Moves some nodes and annotations into a new entry of "graphs". It returns the file's text, and the name of the node that uses it. */
export function group(graph: Graph, positions: Positions, members: GraphNode[], annotations: string[], registry: Registry) {
  const inside = new Set(members);
  const others = [...graph.nodes.values()].filter((node) => !inside.has(node));
  const taken = new Set([...graph.nodes.keys(), ...seedNamesIn(graph), ...takenInlineNames(graph.fileText)]);
  const name = freeName("group", (free) => taken.has(free));
  const [inputs, outputs] = [new Crossings(registry.clock), new Crossings([])];

  let text = rewrite(graph.text, members, [], (expression) =>
    rewired(graph, expression, (from, output) => (inside.has(from) ? undefined : `$${inputs.nameOf(from, output)}`)),
  );
  text = rewrite(text, others, graph.settings, (expression) =>
    rewired(graph, expression, (from, output) => (inside.has(from) ? `${name}.${outputs.nameOf(from, output)}` : undefined)),
  );
  // The end of a chain that nothing reads yet becomes an output too, so that it can still be wired.
  for (const node of members) if (node.outputs.length > 0 && !graph.wires.some(({ from }) => from === node)) outputs.nameOf(node, 0);

  const moved: [string, string, Member][] = [];
  for (const path of [...members.map((node) => pathOf(node)), ...annotations.map((key) => ["annotations", key])]) {
    const taken = take(text, path);
    moved.push([String(path[0]), String(path[1]), taken.member]);
    text = taken.text;
  }
  text = members.reduce((rest, { id }) => remove(rest, ["layout", id]), text);
  const given = inputs.all.map(({ name, from, output, type }): [string, Json] => {
    const wire = wireText(from, output);
    return [name, type === "text" ? { expr: wire } : wire];
  });
  const use: JsonObject = { type: "graph.use", graph: name, ...(given.length > 0 && { inputs: Object.fromEntries(given) }) };
  const positionsOf = (nodes: GraphNode[]): Positions => new Map(nodes.map(({ id }) => [id, positions.get(id) ?? [0, 0]]));
  const layout = positionsOf(members);
  text = fileWith(graph, addNode(text, "nodes", name, use, positionsOf(others), centreOf([...layout.values()])));

  const entry = scopePath(name);
  const inputTypes = registry.parts.input.find((port) => port.name === "type")?.choices ?? [];
  const sections = Object.entries({ inputs: inputs.all, nodes: members, outputs: outputs.all, annotations, layout: members });
  text = addInline(
    text,
    name,
    sections.flatMap(([section, items]) => (items.length > 0 ? section : [])),
  );
  for (const { name, from, type } of inputs.all) {
    const declared = from.section === "inputs" ? from.value : { type: inputTypes.includes(type) ? type : "any" };
    text = add(text, [...entry, "inputs", name], print(declared));
  }
  for (const [section, key, member] of moved) text = put(text, [...entry, section, key], member);
  for (const { name, from, output, type } of outputs.all) {
    text = add(
      text,
      [...entry, "outputs", name],
      print({ [type === "geometry" || type === "volume" ? type : "value"]: wireText(from, output) }),
    );
  }

  const [xs, ys] = ([0, 1] as const).map((axis) => [...layout.values()].map((position) => position[axis])) as [number[], number[]];
  const column = (section: "inputs" | "outputs", { all }: Crossings, x: number, step: number) =>
    all.forEach(({ name }, i) => layout.set(nodeId(section, name), [x, Math.min(...ys) + i * step] satisfies Position));
  column("inputs", inputs, Math.min(...xs) - columnSpacing, nodeWidth / 2);
  column("outputs", outputs, Math.max(...xs) + columnSpacing, nodeWidth * 0.65);
  const rounded = [...layout].map(([id, position]): [string, Json] => [id, position.map(Math.round)]);
  return { fileText: setAll(text, [...entry, "layout"], rounded), name };
}
