import { expect, test } from "vitest";
import { graphOf } from "./fixtures";
import { findNodes, search } from "./search";

const types = [
  { type: "mesh.cut", doc: "Clips a mesh by a plane." },
  { type: "mesh.quad", doc: "", keywords: ["rectangle", "plane"] },
  { type: "mesh.grid", doc: "", keywords: ["plane"] },
  { type: "flow.forEach", doc: "" },
  { type: "geometry.instance", doc: "", keywords: ["copy to points"] },
  { type: "points.grid", doc: "" },
];
const found = (query: string) => search(types, query).map(({ type }) => type);

test("a name ranks above a keyword, an earlier keyword above a later one, and a description last", () => {
  expect(found("Planes")).toEqual(["mesh.grid", "mesh.quad", "mesh.cut"]);
  expect(found("points")).toEqual(["points.grid", "geometry.instance"]);
});

test("a query matches with or without its spaces, and by the start of each word", () => {
  for (const query of ["copy to points", "copytopoints", "poi cop"]) expect(found(query)).toEqual(["geometry.instance"]);
  for (const query of ["for each", "each", "flow.forE"]) expect(found(query)).toEqual(["flow.forEach"]);
  expect(found("grid xylophone")).toEqual([]);
  expect(found(" ")).toHaveLength(types.length);
});

test("Find lists each node once, by its name and then by its type", () => {
  const sphere = { type: "mesh.sphere" };
  const graph = graphOf({ nodes: { ball: sphere, sphere2: sphere, all: { type: "geometry.merge" }, sphere } });
  expect(findNodes(graph, "Sphere")).toEqual(["sphere", "sphere2", "ball"]);
  expect([findNodes(graph, "cube"), findNodes(graph, "")]).toEqual([[], []]);
});
