// Replacing a graph.use node by the nodes of its inline subgraph. The result stays the same, or else it is refused with the reason.
import { commentsIn, put, take, type Member } from "../json/comments";
import { print, remove, set } from "../json/edit";
import { find, get, isNumbers, isObject, parse, rawOf, type Path } from "../json/tree";
import type { Json } from "../protocol";
import { annotationsOf, moveAnnotation } from "./annotations";
import { pathOf, wireText, type Graph, type GraphNode, type Wire } from "./graph";
import { countUses, fileWith, withoutOrphans } from "./inlines";
import { centreOf, columnSpacing, resolvePositions, type Position, type Positions } from "./layout";
import { writeLayout } from "./operations";
import { startingValue, widthOf } from "./ports";
import { freeName, isIdentifier } from "./references";
import { rewired, rewrite } from "./rewiring";
import { seedNameOf } from "./seeds";

export const canUngroup = (node: GraphNode) => node.type === "graph.use" && node.inline !== undefined;

const kindOf = (output: GraphNode) => ["geometry", "volume", "image", "light", "events"].find((key) => key in output.value) ?? "value";
const isPlain = (value: Json) => !JSON.stringify(value).includes('"');
const sameType = (a: string, b: string | undefined) => a === b || (widthOf(a) === 4 && widthOf(b ?? "") === 4);

function rawAt(text: string, path: Path): string | undefined {
  const node = find(parse(text), path);
  return node && rawOf(text, node);
}

/** The wire that is the whole of a port's value, if its name can also stand within a longer expression. */
const wireInto = (graph: Graph, to: GraphNode, path: Path) =>
  graph.wires.find((w) => w.to === to && w.row.wired && w.row.path.join() === path.join() && isIdentifier(w.from.name));

/** A wire's text, written so that a swizzle after it cannot be read as the name of an output. */
function unambiguous({ from, output }: Wire, id = from.id): string {
  const explicit = from.section === "nodes" && from.outputs.some(({ name = "" }) => /^[xyzwrgba]{1,4}$/.test(name));
  return explicit ? `${id}.${from.outputs[output]?.name}` : wireText({ ...from, id }, output);
}

/** JSON text for a value as an input of some type would convert it. `found` is the value's type, if that is known. */
function converted(name: string, type: string, value: Json, raw: string, found: string | undefined): string {
  const width = widthOf(type);
  if (width === 0 || (isNumbers(value) && value.length === width)) return raw;
  if (typeof value === "number" && type === "float") return /[.e]/i.test(raw) ? raw : `${raw}.0`;
  if (typeof value === "number" && type === "int") return String(Math.floor(value));
  const expression = isObject(value) ? String(value.expr) : typeof value === "string" ? value : print(value).replaceAll('"', "");
  if (type !== "color") return print(type === "int" ? `int(floor(${expression}))` : `${type}(${expression})`);
  if (isNumbers(value)) return print([...value, 1]);
  if (isPlain(value) || widthOf(found ?? "") > 0) return print(`vec4(vec3(${expression}), 1)`);
  throw new Error(`Only the subgraph can tell whether the expression on ${name} has an alpha. Give ${name} a plain colour first.`);
}

function refuseChanges(use: GraphNode, inner: Graph): void {
  if (use.value.bypass === true) throw new Error(`Stop bypassing ${use.name} first.`);
  if ((use.value.seed ?? 0) !== 0) throw new Error(`The seed of ${use.name} varies its random values. Reset the seed first.`);
  for (const { section, name, value } of inner.nodes.values()) {
    if (section === "outputs" && ("material" in value || "image" in value)) {
      throw new Error(`The subgraph's output ${name} applies a material or bakes an image, which would be lost.`);
    }
  }
  if (![...inner.nodes.values()].some(({ section }) => section === "nodes")) throw new Error(`${use.name} has no nodes.`);
}

/** Returns the file's text, and the ids of the nodes that have come out. */
export function ungroup(graph: Graph, positions: Positions, use: GraphNode, inner: Graph) {
  refuseChanges(use, inner);
  const within = (section: GraphNode["section"]) => [...inner.nodes.values()].filter((node) => node.section === section);
  const nodes = within("nodes");
  const taken = new Set(graph.nodes.keys());
  const claim = (wanted: string, mine?: GraphNode) => {
    const name = freeName(wanted, (free) => taken.has(free) || (inner.nodes.has(free) && inner.nodes.get(free) !== mine));
    taken.add(name);
    return name;
  };
  const names = new Map(nodes.map((node) => [node, claim(node.name, node)]));

  const inside = resolvePositions(inner, undefined);
  const centre = centreOf(nodes.map(({ id }) => inside.get(id) ?? [0, 0]));
  const target: Position = positions.get(use.id) ?? [0, 0];
  const shifted = ([x, y]: Position = [0, 0]): Position => [x + target[0] - centre[0], y + target[1] - centre[1]];
  const added = new Map<string, { member: Member; at: Position }>();
  /** Adds a value node in place of an input or an output. Its seed name is that of the node where the value was written. */
  const hold = (port: GraphNode, raw: string, seedName: string) => {
    const name = claim(isIdentifier(port.name) ? port.name : "value");
    const seeded = /\brand/.test(raw) && seedName !== name ? `, "seedName": ${print(seedName)}` : "";
    const member = { raw: `{ "type": "value", "value": ${raw}${seeded} }`, above: [], after: [] };
    added.set(name, { member, at: shifted(inside.get(port.id) ?? [centre[0] - columnSpacing, centre[1]]) });
    return name;
  };

  // Each input gives way to what the node gave it.
  const given = new Map<GraphNode, string>();
  const literals: [Path, Json][] = [];
  for (const input of within("inputs")) {
    const readers = inner.wires.filter(({ from }) => from === input);
    if (readers.length === 0) continue;
    const type = String(input.value.type);
    const path = ["inputs", input.name];
    const wire = wireInto(graph, use, path);
    const found = wire?.from.outputs[wire.output]?.type;
    const zero = startingValue({ ...input.ports[0], type: widthOf(type) > 0 ? "float" : type });
    const value = get(graph.text, pathOf(use, path)) ?? input.value.default ?? zero;
    const raw = rawAt(graph.text, pathOf(use, path)) ?? rawAt(inner.text, pathOf(input, ["default"])) ?? print(zero);
    const portsConvert = readers.every(({ to, row }) => row.wired && to.section === "nodes" && row.port.type === type);
    if (wire && (portsConvert || widthOf(type) === 0 || sameType(type, found))) given.set(input, unambiguous(wire));
    else if (type === "text" && isObject(value)) given.set(input, `(${value.expr})`);
    else if (type === "text" || (portsConvert && isPlain(value))) {
      const whole = readers.filter(({ to, row }) => row.wired && to.section === "nodes" && row.port.type !== "any");
      literals.push(...whole.map(({ to, row }): [Path, Json] => [pathOf(to, row.path), value]));
      given.set(input, `'${value}'`);
      if (whole.length < readers.length && String(value).includes("'"))
        throw new Error(`An expression cannot hold the ' in ${input.name}.`);
    } else if (value === "") throw new Error(`Wire ${input.name} first.`);
    else given.set(input, hold(input, portsConvert ? raw : converted(input.name, type, value, raw, found), seedNameOf(use)));
  }
  const moveOut = (expression: string) =>
    rewired(inner, expression, (from, output) => {
      const name = names.get(from);
      return name === undefined ? given.get(from) : name === from.name ? undefined : unambiguous({ from, output } as Wire, name);
    });
  let body = rewrite(inner.text, [...nodes, ...within("outputs")], [], moveOut);
  for (const [path, value] of literals) body = set(body, path, value);

  // Each output gives way to what the subgraph gave it.
  const results = new Map<string, string>();
  const resultOf = (index: number) => {
    const output = within("outputs")[index];
    if (!output) return undefined;
    const path = pathOf(output, [kindOf(output)]);
    const wire = wireInto(inner, output, [kindOf(output)]);
    const direct = wire && (given.get(wire.from) ?? unambiguous(wire, names.get(wire.from)));
    const result = results.get(output.name) ?? direct ?? hold(output, rawAt(body, path) ?? "0", output.name);
    results.set(output.name, result);
    return result;
  };
  const others = [...graph.nodes.values()].filter((node) => node !== use);
  let text = rewrite(graph.text, others, graph.settings, (expression) =>
    rewired(graph, expression, (from, output) => (from === use ? resultOf(output) : undefined)),
  );

  for (const [node, name] of names) {
    if (name !== node.name) body = set(body, pathOf(node, ["seedName"]), seedNameOf(node));
    const taken = take(body, pathOf(node));
    added.set(name, { member: taken.member, at: shifted(inside.get(node.id)) });
    body = taken.text;
  }
  for (const { name, position } of annotationsOf(inner)) {
    const taken = take(body, ["annotations", name]);
    const free = freeName(name, (key) => get(text, ["annotations", key]) !== undefined);
    text = moveAnnotation(put(text, ["annotations", free], taken.member), free, shifted(position));
    body = taken.text;
  }

  // The comments of the parts that go are kept above the first node that comes out.
  const removed = take(text, pathOf(use));
  const { above, raw, after } = removed.member;
  const entryGoes = countUses(graph.fileText, String(use.inline)) === 1;
  const held = commentsIn([...added.values()].map(({ member }) => member.raw).join("\n"));
  const loose = [...above, ...commentsIn(raw), ...after, ...(entryGoes ? commentsIn(body) : [])].filter((c) => !held.includes(c));
  text = remove(removed.text, ["layout", use.id]);
  for (const [name, { member }] of added) text = put(text, ["nodes", name], { ...member, above: [...loose.splice(0), ...member.above] });
  const layout = new Map([...positions, ...[...added].map(([name, { at }]): [string, Position] => [name, at])]);
  layout.delete(use.id);
  return { fileText: withoutOrphans(graph.fileText, fileWith(graph, writeLayout(text, layout))), ids: [...added.keys()] };
}
