// A graph file as the canvas shows it: its inputs, nodes and outputs, which are all drawn as nodes, and the wires between them.
import { find, isNumbers, isObject, members, own, parse, rawOf, valueOf, type Path } from "../json/tree";
import type { Json, JsonObject, Port, Registry, Signature } from "../protocol";
import { inlineSignature, scopePath } from "./inlines";
import { anyPort, entryPort, isCompound, isRamp, isText, isWireOnly, itemsOf } from "./ports";
import { referencesIn } from "./references";

export type Section = "inputs" | "nodes" | "outputs";

export interface GraphNode {
  /** Its key in the layout: a node's name, $INPUT or outputs.OUTPUT. */
  id: string;
  section: Section;
  name: string;
  type: string;
  doc: string;
  value: JsonObject;
  raw: string;
  /** Its lines in the file, from 1. */
  lines: [number, number];
  ports: Port[];
  outputs: Port[];
  signature?: Signature;
  /** The entry of the file's "graphs" that it runs. */
  inline?: string;
  rows: Row[];
}

/** One socket on the left of a node. Paths start at the node. */
export interface Row {
  id: string;
  label: string;
  path: Path;
  port: Port;
  value?: Json;
  /** The nodes that its value reads. */
  reads: string[];
  /** Its value is one name and nothing else. */
  wired: boolean;
  expressions: { path: Path; text: string }[];
}

export interface Wire {
  id: string;
  from: GraphNode;
  output: number;
  to: GraphNode;
  row: Row;
}

export interface Graph {
  /** The file's text, or for an inline subgraph only that of its entry. All paths start here. */
  text: string;
  fileText: string;
  /** Its key in the file's "graphs", if it is an inline subgraph. */
  inline?: string;
  top: JsonObject;
  nodes: Map<string, GraphNode>;
  wires: Wire[];
  /** The expressions of its view and stage, which have no nodes. Paths start at the top. */
  settings: Row["expressions"];
  layout: Map<string, [number, number]>;
}

export const nodeId = (section: Section, name: string) => ({ inputs: "$", nodes: "", outputs: "outputs." })[section] + name;
const rowId = (path: Path) => encodeURIComponent(JSON.stringify(path)); // xyflow writes it into selectors
export const pathOf = (node: GraphNode, path: Path = []): Path => [node.section, node.name, ...path];

/** Every string within a port's value that is read as an expression. */
function expressionsIn(port: Port, value: Json | undefined, path: Path, entry: (table: Port, name: string) => Port): Row["expressions"] {
  const within = (p: Port, v: Json | undefined, step: string | number) => expressionsIn(p, v, [...path, step], entry);
  if (port.type === "list" && !Array.isArray(value)) return expressionsIn(port.element ?? anyPort, value, path, entry);
  if (typeof value === "string") return isText(port) ? [] : [{ path, text: value }];
  if (Array.isArray(value)) return value.flatMap((item, i) => within(port.element ?? anyPort, item, i));
  if (!isObject(value)) return [];
  if (!isCompound(port) && Array.isArray(value.keys)) {
    return within(anyPort, value.keys, "keys").filter((e) => e.path[path.length + 2] !== 2); // a key's interpolation is text
  }
  return Object.entries(value).flatMap(([key, item]) =>
    within(port.type === "table" ? entry(port, key) : (port.members?.find((m) => m.name === key) ?? anyPort), item, key),
  );
}

/** The keys of an output that few graphs use. They have sockets only once they are set. */
const exportOnly = ["lods", "collision", "convexCollision"];

function rowsOf(node: GraphNode, registry: Registry): Row[] {
  const entry = (table: Port, name: string) => entryPort(table, name, node.signature, registry);
  const row = (label: string, path: Path, port: Port, value?: Json): Row => {
    const expressions = node.section === "inputs" ? [] : expressionsIn(port, value, path, entry);
    return { id: rowId(path), label, path, port, value, reads: [], wired: false, expressions };
  };
  return node.ports.flatMap((port): Row[] => {
    const name = port.name ?? "";
    const value = own(node.value, name);
    if (node.section === "outputs" && value === undefined && exportOnly.includes(name)) return [];
    if (port.type === "list" && port.element && (isWireOnly(port.element) || port.element.type === "any")) {
      const { element } = port;
      const items = itemsOf(value).map((item, i) => row(name, Array.isArray(value) ? [name, i] : [name], element, item));
      return [...items, row(items.length > 0 ? "" : name, [name, items.length], element)];
    }
    if (port.type === "table") {
      const given = isObject(value) ? value : {};
      const needed = (own(node.signature?.tables, name) ?? [])
        .filter((p) => isWireOnly(p) || node.inline !== undefined)
        .map((p) => p.name ?? "");
      return [...new Set([...Object.keys(given), ...needed])].map((key) => row(key, [name, key], entry(port, key), own(given, key)));
    }
    const shown = value !== undefined || port.required || isWireOnly(port) || node.ports.length <= 3;
    return shown && name !== "doc" ? [row(name, [name], port, value)] : [];
  });
}

/** A node's inputs and outputs, from the registry and from the files that it names. */
function describe(
  section: Section,
  value: JsonObject,
  registry: Registry,
  signature?: Signature,
): Pick<GraphNode, "type" | "doc" | "ports" | "outputs"> {
  const type = typeof value.type === "string" ? value.type : "";
  if (section === "inputs") {
    const range = {
      min: typeof value.min === "number" ? value.min : undefined,
      max: typeof value.max === "number" ? value.max : undefined,
    };
    const slider = isNumbers(value.slider) ? { min: Math.min(...value.slider), max: Math.max(...value.slider) } : undefined;
    const choices = Array.isArray(value.choices) ? value.choices.map(String) : undefined;
    const port: Port = { name: "default", type, range, slider, choices, doc: "Its value unless a host or another graph gives one." };
    return {
      type: "input",
      doc: "A value that a host, or another graph, may set.",
      ports: isWireOnly(port) ? [] : [port],
      outputs: [{ name: type, type }],
    };
  }
  if (section === "outputs") {
    // An image output has the key "value" too.
    const given = Object.keys(registry.outputKinds).filter((k) => Object.hasOwn(value, k));
    const kind = given.find((k) => k !== "value") ?? given[0] ?? "geometry";
    const names = [kind, ...(registry.outputKinds[kind] ?? []), "doc"];
    return {
      type: "output",
      doc: "What the graph gives to its host.",
      ports: registry.parts.output.filter((p) => names.includes(p.name ?? "")),
      outputs: [],
    };
  }
  const known = registry.types.find((t) => t.type === type);
  const written = () =>
    Object.keys(value).flatMap((name) => (["type", "doc", "bypass", "seedName"].includes(name) ? [] : [{ ...anyPort, name }]));
  let outputs = signature?.outputs ?? known?.outputs ?? [{ ...anyPort, name: "result" }];
  if (type === "value" && isRamp(value.value)) outputs = outputs.map((p) => ({ ...p, type: "ramp" }));
  return { type, doc: known?.doc ?? "", ports: known?.inputs ?? written(), outputs };
}

export const wireText = (from: GraphNode, output: number) => (output === 0 ? from.id : `${from.id}.${from.outputs[output]?.name}`);

function wiresOf(nodes: Map<string, GraphNode>): Wire[] {
  const wires = new Map<string, Wire>();
  const readable = (id: string) => (nodes.get(id)?.section ?? "outputs") !== "outputs";
  // A texture takes either the name of a file or that of an image.
  const images = [...nodes.values()].flatMap((from) =>
    from.outputs.flatMap(({ type, name }, i) => (type === "image" ? [wireText(from, i), `${from.id}.${name}`] : [])),
  );
  const namesImage = (value: Json | undefined): value is string => typeof value === "string" && images.includes(value);
  for (const to of nodes.values()) {
    for (const row of to.rows) {
      if (row.port.type === "file" && namesImage(row.value)) row.expressions.push({ path: row.path, text: row.value });
      for (const { name, member } of row.expressions.flatMap((e) => referencesIn(e.text, readable))) {
        const from = nodes.get(name);
        if (!from) continue;
        const output = Math.max(0, member ? from.outputs.findIndex((p) => p.name === member) : 0);
        const id = JSON.stringify([name, output, to.id, row.path]);
        wires.set(id, { id, from, output, to, row });
        row.reads.push(name);
        const whole = isObject(row.value) ? row.value.expr : row.value;
        row.wired = whole === name || whole === `${name}.${from.outputs[output]?.name}`;
      }
    }
  }
  return [...wires.values()];
}

/** Reads a graph file or one of its inline subgraphs, or gives undefined if that is not a JSON object. */
export function readGraph(fileText: string, registry: Registry, signatures: Record<string, Signature>, inline?: string): Graph | undefined {
  const file = parse(fileText);
  const tree = find(file, scopePath(inline));
  const top = valueOf(tree);
  if (!tree || !isObject(top)) return undefined;
  const text = inline === undefined ? fileText : rawOf(fileText, tree);
  const entries = new Map(members(find(file, ["graphs"])));
  const nodes = new Map<string, GraphNode>();
  for (const section of ["inputs", "nodes", "outputs"] as const) {
    let [line, counted] = [1, 0];
    const lineAt = (offset: number) => {
      for (; counted < offset; counted++) if (fileText[counted] === "\n") line++;
      return line;
    };
    for (const [name, json] of members(find(tree, [section]))) {
      const given = valueOf(json);
      const value = isObject(given) ? given : {};
      const runs = typeof value.graph === "string" && entries.has(value.graph) ? value.graph : undefined;
      const checked = section === "nodes" ? own(signatures, name) : undefined;
      const signature = runs === undefined || checked?.tables ? checked : inlineSignature(valueOf(entries.get(runs)));
      const lines: GraphNode["lines"] = [lineAt((json.parent ?? json).offset), lineAt(json.offset + json.length)];
      const id = nodeId(section, name);
      const node: GraphNode = {
        id,
        section,
        name,
        value,
        raw: rawOf(fileText, json),
        lines,
        signature,
        inline: runs,
        rows: [],
        ...describe(section, value, registry, signature),
      };
      node.rows = rowsOf(node, registry);
      nodes.set(id, node);
    }
  }
  const layout: Graph["layout"] = new Map();
  for (const [id, position] of Object.entries(isObject(top.layout) ? top.layout : {})) {
    if (isNumbers(position)) layout.set(id, [position[0] ?? 0, position[1] ?? 0]);
  }
  const settings = (["view", "stage"] as const).flatMap((part) =>
    expressionsIn({ type: "object", members: registry.parts[part] }, top[part], [part], () => anyPort),
  );
  return { text, fileText, inline, top, nodes, wires: wiresOf(nodes), settings, layout };
}

/** Every input of a node that can take a wire, whether or not it has a socket on the canvas. */
export function wireableInputs(node: GraphNode): Pick<Row, "label" | "path" | "port">[] {
  const hidden = node.ports.flatMap((port) => {
    const name = port.name ?? "";
    const entries = (own(node.signature?.tables, name) ?? []).map((p) => ({ label: p.name ?? "", path: [name, p.name ?? ""], port: p }));
    if (port.type === "list" && port.element && isWireOnly(port.element) && own(node.value, name) === undefined) {
      return [{ label: name, path: [name, 0], port: port.element }];
    }
    return name === "doc" ? [] : [{ label: name, path: [name], port }, ...entries];
  });
  const shown = node.rows.map((row) => ({ ...row, label: row.label || `another ${row.path[0]}` }));
  const all = [...shown, ...hidden.filter((p) => !node.rows.some((row) => row.id === rowId(p.path)))];
  return node.section === "inputs" ? [] : all.filter((p) => !isCompound(p.port));
}
