import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import type { Json, JsonObject, Port, Registry } from "../protocol";
import { addAnnotation, annotationsOf, boxesOf, frameAround, withHeld, writeArrangement, writeMoves } from "./annotations";
import { feedbackTwin, namesFile, removeFromCallers, renameInCallers } from "./callers";
import { readGraph, type Graph, type GraphNode } from "./graph";
import { group, withNodesBetween } from "./group";
import { fileWith, mergeInlines, withInlinesFrom, withoutOrphans } from "./inlines";
import { resolvePositions } from "./layout";
import { addNode, copyText, nameFor, removeAll } from "./operations";
import { ungroup } from "./ungroup";

const port = (name: string, type: string): Port => ({ name, type });
const table = (name: string): Port => ({ name, type: "table", element: { type: "any" } });
const runner = (type: string) => ({ type, doc: "", inputs: [port("graph", "file"), table("inputs"), port("seed", "int")], outputs: [] });
const registry: Registry = {
  types: [
    {
      type: "shape",
      doc: "",
      inputs: [port("geometry", "geometry"), port("size", "float"), port("tint", "color"), port("label", "text"), table("set")],
      outputs: [port("geometry", "geometry"), port("area", "float")],
    },
    { type: "bake", doc: "", inputs: [], outputs: [port("image", "image")] },
    { type: "paint", doc: "", inputs: [port("texture", "file")], outputs: [port("material", "material")] },
    { type: "value", doc: "", inputs: [port("value", "any")], outputs: [port("value", "any")] },
    runner("graph.use"),
    runner("flow.simulate"),
  ],
  parts: {
    settings: [],
    input: [{ name: "type", type: "text", choices: ["float", "geometry", "text", "any"] }],
    output: [port("geometry", "geometry"), port("value", "any"), port("material", "material")],
    view: [port("eye", "vec3")],
    stage: [],
  },
  outputKinds: { geometry: ["material"], value: [] },
  functions: [],
  attributes: [],
  clock: ["time"],
  builtinFiles: [],
};

const read = (text: string, inline?: string) => readGraph(text, registry, {}, inline) as Graph;
const node = (graph: Graph, id: string) => graph.nodes.get(id) as GraphNode;
const placed = (graph: Graph) => resolvePositions(graph, undefined);
const file = (top: JsonObject) => JSON.stringify({ procGraph: 1, ...top }, null, 2);
const shape = (ports: JsonObject = {}) => ({ type: "shape", ...ports });

function grouped(text: string, ...ids: string[]): string {
  const graph = read(text);
  const selected = ids.map((id) => node(graph, id));
  return group(graph, placed(graph), withNodesBetween(graph, selected), [], registry).fileText;
}

function ungrouped(text: string, id = "group"): string {
  const graph = read(text);
  return ungroup(graph, placed(graph), node(graph, id), read(text, node(graph, id).inline)).fileText;
}

const chain = `{
  "procGraph": 1,
  "view": { "eye": [0, "b.area", 1] },
  "inputs": { "k": { "type": "float", "default": 2 } },
  "nodes": {
    "time": { "type": "shape" }, // stays
    // The middle.
    "a": { "type": "shape", "geometry": "time", "size": "$k * time.area + $time" }, // moves
    "b": {
      "type": "shape", /* within */
      "geometry": "a"
    },
    "c": { "type": "shape", "geometry": "b" }
  },
  "outputs": { "out": { "geometry": "c" } },
  "layout": { "$k": [0, 200], "time": [0, 0], "a": [300, 0], "b": [600, 40], "c": [900, 0], "outputs.out": [1200, 0] }
}
`.replaceAll("\n", "\r\n");

test("a group takes what its nodes read, and gives what is read from them", () => {
  const text = grouped(chain, "a", "b");
  const { nodes, graphs, view } = parse(text);
  expect(nodes.group).toEqual({ type: "graph.use", graph: "group", inputs: { time2: "time", timeArea: "time.area", k: "$k" } });
  expect([nodes.c.geometry, view.eye[1]]).toEqual(["group.b", "group.bArea"]);
  expect(graphs.group.inputs).toEqual({ time2: { type: "geometry" }, timeArea: { type: "float" }, k: { type: "float", default: 2 } });
  expect(graphs.group.nodes.a).toEqual(shape({ geometry: "$time2", size: "$k * $timeArea + $time" }));
  expect(graphs.group.outputs).toEqual({ b: { geometry: "b" }, bArea: { value: "b.area" } });
  expect(read(text, "group").text).toMatch(/\r\n {8}\/\/ The middle.\r\n {8}"a": .*, \/\/ moves\r\n {8}"b": \{\r\n {10}"type".*within/);
  expect(text).toContain('{ "type": "shape" }, // stays');
  expect(text.replaceAll("\r\n", "")).not.toContain("\n");
});

test("ungrouping a new group gives back the graph, with its comments and its layout", () => {
  const text = ungrouped(grouped(chain, "a", "b"));
  expect(parse(text)).toEqual(parse(chain));
  expect(text).toMatch(/\r\n {4}\/\/ The middle.\r\n {4}"a": .*, \/\/ moves\r\n {4}"b": \{\r\n {6}"type".*within/);
});

test("a group holds the nodes that lie between the selected ones", () => {
  expect(Object.keys(parse(grouped(chain, "a", "c")).graphs.group.nodes)).toEqual(["a", "b", "c"]);
});

test("a baked image still reaches its texture across a group's edge", () => {
  const text = file({ nodes: { bake: { type: "bake" }, paint: { type: "paint", texture: "bake" } } });
  const { inputs, nodes } = parse(grouped(text, "paint")).graphs.group;
  expect([inputs.bake.type, nodes.paint.texture]).toEqual(["any", { expr: "$bake" }]);
});

test("a new node does not take the random values of a grouped one", () => {
  expect(nameFor(read(grouped(chain, "a")), "nodes", "a")).toBe("a2");
});

const using = (entry: JsonObject, use: JsonObject = {}, others: JsonObject = {}) =>
  file({ graphs: { part: entry }, nodes: { group: { type: "graph.use", graph: "part", ...use }, ...others } });

test.each<[string, Json | undefined, JsonObject, JsonObject, Json?]>([
  ["float", 3, { size: "$x" }, { size: 3 }],
  ["float", undefined, { size: "$x" }, { size: 0 }],
  ["float", "rand(1)", { size: "$x + 1" }, { size: "x + 1" }, { value: "float(rand(1))", seedName: "group" }],
  ["int", 2.7, { size: "$x" }, { size: "x" }, { value: 2 }],
  ["vec3", 2, { size: "$x.y" }, { size: "x.y" }, { value: "vec3(2)" }],
  ["color", [1, 0, 0], { size: "$x.a" }, { size: "x.a" }, { value: [1, 0, 0, 1] }],
  ["text", "it's", { label: { expr: "$x" } }, { label: "it's" }],
  ["text", "oak", { size: "$x == 'oak'" }, { size: "'oak' == 'oak'" }],
])("ungrouping converts a %s input that is given %j as the subgraph did", (type, given, before, after, held) => {
  const text = using({ inputs: { x: { type } }, nodes: { a: shape(before) } }, given === undefined ? {} : { inputs: { x: given } });
  expect(parse(ungrouped(text)).nodes).toEqual({ a: shape(after), ...(held && { x: { type: "value", ...(held as JsonObject) } }) });
});

test("an ungrouped node whose name is taken keeps its random values, and a subgraph that is still used stays", () => {
  const entry = { nodes: { a: shape(), b: shape({ geometry: "a" }) }, outputs: { out: { geometry: "b" } } };
  const { nodes, graphs } = parse(
    ungrouped(using(entry, {}, { a: shape({ geometry: "group" }), twin: { type: "graph.use", graph: "part" } })),
  );
  expect([nodes.a.geometry, nodes.b.geometry, nodes.a2.seedName]).toEqual(["b", "a2", "a"]);
  expect(graphs.part).toEqual(entry);
});

test("ungrouping refuses what would change the result", () => {
  const nodes = { a: shape() };
  expect(() => ungrouped(using({ nodes }, { seed: 3 }))).toThrow("seed");
  expect(() => ungrouped(using({ nodes }, { bypass: true }))).toThrow("bypassing");
  expect(() => ungrouped(using({ nodes, outputs: { out: { geometry: "a", material: "a" } } }))).toThrow("material");
  expect(() => ungrouped(using({ inputs: { x: { type: "geometry" } }, nodes: { a: shape({ geometry: "$x" }) } }))).toThrow("Wire x");
});

test("an edit within a subgraph changes only its entry, and is indented like it", () => {
  const text = grouped(chain, "a");
  const inner = read(text, "group");
  const edited = fileWith(inner, addAnnotation(inner, placed(inner), "note", { position: [1, 2], size: [3, 4] }).text);
  expect(edited).toContain('\r\n      "annotations": {\r\n        "note": { "type": "note"');
  expect(edited.startsWith(text.slice(0, text.indexOf('"layout"', text.indexOf('"graphs"'))))).toBe(true);
  expect(text.split("\n")[node(inner, "a").lines[0] - 1]).toContain('"a":');
  expect(parse(fileWith(inner, addNode(inner.text, "nodes", "z", shape(), placed(inner), [0, 0]))).graphs.group.nodes.z).toEqual(shape());
});

test("a subgraph goes with its last user, and travels with it on the clipboard", () => {
  const text = grouped(grouped(chain, "a"), "group", "b");
  const graph = read(text);
  const use = node(graph, "group2");
  const clip = withInlinesFrom(text, copyText([use], placed(graph)));
  expect(parse(withoutOrphans(text, removeAll(graph, [use], []))).graphs).toBeUndefined();
  expect(mergeInlines(text, clip).fileText).toBe(text);
  const other = mergeInlines(file({ graphs: { group: {} } }), clip);
  expect(Object.keys(parse(other.fileText).graphs)).toEqual(["group", "group2", "group3"]);
  expect(parse(other.fileText).graphs.group2.nodes.group.graph).toBe("group3");
});

test("callers follow a subgraph's inputs and outputs", () => {
  const entry = { inputs: { x: { type: "float" } }, outputs: { x: { value: "$x" } } };
  const text = using(entry, { type: "flow.simulate", inputs: { x: 1 } }, { a: shape({ size: "group.x.y + group.xx + a.x" }) });
  const [inner, isCaller] = [read(text, "part"), (caller: GraphNode) => caller.inline === "part"];
  expect(parse(renameInCallers(text, read, isCaller, node(inner, "$x"), "y")).nodes.group.inputs).toEqual({ y: 1 });
  expect(parse(renameInCallers(text, read, isCaller, node(inner, "outputs.x"), "far")).nodes.a.size).toBe("group.far.y + group.xx + a.x");
  expect(parse(removeFromCallers(text, read, isCaller, ["x"])).nodes.group.inputs).toEqual({});
  expect(feedbackTwin(inner, node(inner, "$x"), [node(read(text), "group")])?.id).toBe("outputs.x");
});

test("a file's name is looked for beside its caller first", () => {
  const files = ["tree.procGraph", "park/tree.procGraph", "parts/leaf.procGraph"];
  expect(namesFile("tree", "park/a.procGraph", "tree.procGraph", files)).toBe(false);
  expect(namesFile("..\\tree.procGraph", "park/a.procGraph", "tree.procGraph", files)).toBe(true);
  expect(namesFile("leaf", "park/a.procGraph", "parts/leaf.procGraph", files)).toBe(true);
});

test("a frame carries its nodes when it moves, and follows them when they are laid out", () => {
  const plain = read(chain);
  const box = frameAround([...boxesOf(plain, plain.layout)].flatMap(([id, box]) => (["a", "b"].includes(id) ? box : [])));
  const graph = read(addAnnotation(plain, plain.layout, "frame", box).text);
  const moved = withHeld(graph, graph.layout, new Map([["annotations.frame", [box.position[0], box.position[1] + 500]]]));
  const after = read(writeMoves(graph, graph.layout, moved));
  expect(["time", "a", "b", "c"].map((id) => after.layout.get(id)?.[1])).toEqual([0, 500, 540, 0]);
  expect(annotationsOf(read(writeArrangement(after, after.layout, graph.layout)))).toEqual(annotationsOf(graph));
});
