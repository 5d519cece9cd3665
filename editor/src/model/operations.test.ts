import { expect, test } from "vitest";
import { graphOf, node, radius, read } from "./fixtures";
import { nodeHeight, nodeWidth, resolvePositions } from "./layout";
import { disconnect, expose, nameError, removeAll, rename } from "./operations";
import { clearedValue } from "./ports";

const graph = graphOf({
  inputs: { size: { type: "float" } },
  nodes: {
    ball: { type: "mesh.sphere", radius: "2 * $size + $size" },
    dot: { type: "mesh.sphere", radius: 7 },
    both: { type: "geometry.merge", geometry: ["ball", "dot"] },
  },
  outputs: { all: { geometry: "both" } },
});

test("names within expressions and lists are wires", () => {
  const wires = graph.wires.map(({ from, to, row }) => `${from.id} ${row.wired ? "to" : "within"} ${to.id}`);
  expect(wires).toEqual(["$size within ball", "ball to both", "dot to both", "both to outputs.all"]);
});

test("a cut wire leaves the rest of its expression, and a deleted node leaves its list", () => {
  expect(node(read(disconnect(graph.text, graph.wires.slice(0, 1))), "ball").value.radius).toBe("2 * 0 + 0");
  expect(node(read(removeAll(graph, [node(graph, "ball")], [])), "both").value.geometry).toEqual(["dot"]);
});

test("an exposed port keeps its limits, and its slider does not become one", () => {
  const input = node(read(expose(graph, ["nodes", "dot", "radius"], radius, [])), "$radius");
  expect(input.value).toEqual({ type: "float", default: 7, min: 0, slider: [0, 5] });
  expect(input.ports[0]).toMatchObject({ range: radius.range, slider: radius.slider });
});

test("an input cannot take a built-in name, though a node can", () => {
  expect(nameError(graph, node(graph, "$size"), "time", ["time"])).toContain("built in");
  expect(nameError(graph, node(graph, "dot"), "time", ["time"])).toBeUndefined();
  expect(nameError(graph, node(graph, "dot"), "ball", [])).toContain("taken");
});

test("a cleared number is left out, unless it is required or an item of a list", () => {
  expect([clearedValue(radius, ["radius"]), clearedValue(radius, ["radii", 0])]).toEqual([undefined, 0.5]);
  expect(clearedValue({ type: "float", required: true }, ["min"])).toBe(0);
});

test("an arranged graph flows from left to right, and no node covers another", () => {
  const positions = resolvePositions(graph, undefined);
  const at = (id: string) => positions.get(id) ?? [NaN, NaN];
  for (const { from, to } of graph.wires) expect(at(to.id)[0] - at(from.id)[0]).toBeGreaterThan(nodeWidth);
  expect(Math.abs(at("ball")[1] - at("dot")[1])).toBeGreaterThan(nodeHeight(node(graph, "ball")));
});

test("a node with no saved position stays where it is when it is renamed, and when that is undone", () => {
  const before = resolvePositions(graph, undefined);
  for (const old of graph.nodes.values()) {
    const after = resolvePositions(read(rename(graph, old, "other")), before);
    expect([...after.values()]).toEqual([...graph.nodes.keys()].map((id) => before.get(id)));
    expect(resolvePositions(graph, after)).toEqual(before);
  }
});
