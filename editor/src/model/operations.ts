// The edits that the user's gestures make to a graph's text.
import { add, lineEnding, print, remove, renameKey, set, setAll } from "../json/edit";
import { get, isObject, type Path } from "../json/tree";
import type { Json, JsonObject, Port } from "../protocol";
import { nodeId, pathOf, wireText, type GraphNode, type Graph, type Row, type Section, type Wire } from "./graph";
import type { Position, Positions } from "./layout";
import { isFixedFile, isRamp, isText, isWireOnly, startingValue, widthOf } from "./ports";
import { freeName, isIdentifier, referencesIn, renamedIn } from "./references";
import { rewrite } from "./rewiring";
import { pastedSeedNames, seedNameAfterRename, seedNamesIn } from "./seeds";

export const emptyGraph = '{\n  "procGraph": 1,\n  "nodes": {},\n  "outputs": {}\n}\n';

export function writeLayout(text: string, positions: Positions): string {
  const rounded = [...positions].map(([id, [x, y]]): [string, Json] => [id, [Math.round(x), Math.round(y)]]);
  return setAll(text, ["layout"], rounded);
}

/** The ids that a new node cannot have. A name that seeds a renamed node is reserved, or both would get the same random values. */
const reservedIds = (graph: Graph) => new Set([...graph.nodes.keys(), ...seedNamesIn(graph)]);

export function nameFor(graph: Graph, section: Section, wanted: string): string {
  const reserved = reservedIds(graph);
  return freeName(wanted, (name) => reserved.has(nodeId(section, name)));
}

const setSeedName = (text: string, path: Path, name: string, seedName: string) =>
  set(text, [...path, "seedName"], seedName === name ? undefined : seedName);

/** Adds a node. The others' positions are written too, or they would be laid out anew around it when the file is next opened. */
export function addNode(text: string, section: Section, name: string, value: JsonObject, positions: Positions, at: Position): string {
  return writeLayout(add(text, [section, name], print(value)), new Map([...positions, [nodeId(section, name), at]]));
}

export function connect(text: string, from: GraphNode, output: number, to: GraphNode, input: Pick<Row, "path" | "port">): string {
  const wire = wireText(from, output);
  return set(text, pathOf(to, input.path), isText(input.port) ? { expr: wire } : wire);
}

/** Removes wires. A wire within a longer expression becomes a 0, so that the rest of it is kept. */
export function disconnect(text: string, wires: Wire[]): string {
  // From the last, so that a list's earlier items keep their indices. Tests run this in Node 18, which has no toReversed.
  for (const { from, to, row } of [...wires].reverse()) {
    if (row.wired) text = remove(text, pathOf(to, row.path));
    for (const { path } of row.wired ? [] : row.expressions) {
      const expression = get(text, pathOf(to, path));
      if (typeof expression !== "string") continue;
      const zeroed = referencesIn(expression, (name) => name === from.id).reduceRight(
        (e, { from, to, member }) => e.slice(0, from) + "0" + e.slice(to + (member ? member.length + 1 : 0)),
        expression,
      );
      text = set(text, pathOf(to, path), zeroed === "0" ? 0 : zeroed);
    }
  }
  return text;
}

/** Removes nodes and wires. An expression that reads a removed node is kept as it is, and shows its error. */
export function removeAll(graph: Graph, nodes: GraphNode[], wires: Wire[]): string {
  const cut = graph.wires.filter((w) => !nodes.includes(w.to) && (nodes.includes(w.from) ? w.row.wired : wires.includes(w)));
  return nodes.reduce((text, node) => remove(remove(text, pathOf(node)), ["layout", node.id]), disconnect(graph.text, cut));
}

const renameReferences = (graph: Graph, names: Map<string, string>) =>
  rewrite(graph.text, [...graph.nodes.values()], graph.settings, (expression) => renamedIn(expression, names));

/** Why a node cannot take a name, if it cannot. builtIn lists the inputs that every graph has. */
export function nameError(graph: Graph, node: GraphNode, name: string, builtIn: string[]): string | undefined {
  if (node.section === "inputs" && builtIn.includes(name)) return `$${name} is built in, so an input cannot have that name.`;
  if (graph.nodes.has(nodeId(node.section, name))) return `The name ${name} is taken.`;
  if (name === "" || (node.section !== "outputs" && !isIdentifier(name))) return "A name is a letter, then letters, digits or _.";
}

export function rename(graph: Graph, node: GraphNode, name: string): string {
  const id = nodeId(node.section, name);
  let text = renameReferences(graph, new Map([[node.id, id]]));
  if (node.section === "nodes") text = setSeedName(text, pathOf(node), name, seedNameAfterRename(graph, node, name));
  return renameKey(renameKey(text, pathOf(node), name), ["layout", node.id], id);
}

export function toggleBypass(text: string, selected: GraphNode[]): string {
  const nodes = selected.filter((node) => node.section === "nodes");
  const on = nodes.some((node) => node.value.bypass !== true);
  return nodes.reduce((t, node) => set(t, pathOf(node, ["bypass"]), on ? true : undefined), text);
}

/** The graph input that could replace a port's value. There is none for an expression, because a default must be a plain value. */
export function inputFor(port: Port, given: Json | undefined): JsonObject | undefined {
  const value = given ?? startingValue(port);
  const doc: JsonObject = port.doc ? { doc: port.doc } : {};
  if (isWireOnly(port)) return given === undefined ? { type: port.type, ...doc } : undefined;
  if (isText(port)) {
    const choices: JsonObject = port.choices ? { choices: port.choices } : {};
    return typeof value === "string" && !isFixedFile(port) ? { type: "text", default: value, ...choices, ...doc } : undefined;
  }
  if (!isRamp(value) && JSON.stringify(value).includes('"')) return undefined;
  const byShape = isRamp(value) ? "ramp" : Array.isArray(value) ? `vec${value.length}` : typeof value === "boolean" ? "bool" : "float";
  const type = port.type === "any" ? byShape : port.type;
  if (type !== "ramp" && !widthOf(type)) return undefined;
  const input: JsonObject = { type, default: value };
  const { range, slider } = port;
  if (range?.min !== undefined) input.min = range.min;
  if (range?.max !== undefined) input.max = range.max;
  if (slider?.min !== undefined && slider.max !== undefined) input.slider = [slider.min, slider.max];
  return { ...input, ...doc };
}

export function expose(graph: Graph, path: Path, port: Port, builtIn: string[]): string {
  const input = inputFor(port, get(graph.text, path));
  const wanted = String(path.findLast((step) => typeof step === "string" && isIdentifier(step)) ?? "input");
  const name = freeName(wanted, (n) => graph.nodes.has(`$${n}`) || builtIn.includes(n));
  if (!input) return graph.text;
  return set(add(graph.text, ["inputs", name], print(input)), path, isText(port) ? { expr: `$${name}` } : `$${name}`);
}

/** Nodes as a graph file of their own, each as it was written. */
export function copyText(nodes: GraphNode[], positions: Positions): string {
  const text = nodes.reduce((t, node) => add(t, pathOf(node), node.raw), '{\n  "procGraph": 1\n}\n');
  return writeLayout(text, new Map(nodes.map((node) => [node.id, positions.get(node.id) ?? [0, 0]])));
}

/** Adds the nodes of another graph under free names, with their top left corner at a position. It also returns their ids. */
export function paste(
  graph: Graph,
  positions: Positions,
  clip: Graph,
  clipPositions: Positions,
  at: Position,
  reread: (text: string) => Graph | undefined,
) {
  const ids = new Map<string, string>();
  const names = new Map<string, string>();
  const reserved = reservedIds(graph);
  for (const { id, section, name } of clip.nodes.values()) {
    const taken = (other: string) => reserved.has(other) || (other !== id && clip.nodes.has(other)) || [...ids.values()].includes(other);
    const free = freeName(name, (n) => taken(nodeId(section, n)));
    names.set(id, free);
    ids.set(id, nodeId(section, free));
  }
  const corner = [0, 1].map((axis) => Math.min(...[...clipPositions.values()].map((position) => position[axis] ?? 0))) as Position;
  const all = new Map(positions);
  let text = graph.text;
  for (const node of reread(renameReferences(clip, ids))?.nodes.values() ?? []) {
    const [x, y] = clipPositions.get(node.id) ?? corner;
    text = add(text, [node.section, names.get(node.id) ?? node.name], node.raw.replace(/\r?\n/g, lineEnding(graph.text)));
    all.set(ids.get(node.id) ?? node.id, [at[0] + x - corner[0], at[1] + y - corner[1]]);
  }
  const seeded = [...clip.nodes.values()].filter((node) => node.section === "nodes");
  for (const [id, seedName] of pastedSeedNames(graph, seeded, names)) {
    const name = names.get(id) ?? id;
    text = setSeedName(text, ["nodes", name], name, seedName);
  }
  return { text: writeLayout(text, all), ids: [...ids.values()] };
}

/** Removes a value, and the table that it was the last entry of. */
export function reset(text: string, path: Path): string {
  text = remove(text, path);
  const above = get(text, path.slice(0, -1));
  return path.length === 4 && isObject(above) && Object.keys(above).length === 0 ? remove(text, path.slice(0, -1)) : text;
}
