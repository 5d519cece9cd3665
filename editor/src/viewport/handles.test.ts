import { expect, test } from "vitest";
import type { Camera, Handle, JsonObject, Vec3 } from "../protocol";
import { editOf, targetOf } from "./handlePorts";
import { projection } from "./projection";
import { axisNumbers, cross, fromEuler, length, plus, toEuler } from "./vectors";

test("angles that are read from a rotation give the same rotation, even at a right angle about Y", () => {
  const marks = [-3, -Math.PI / 2, -0.4, 0, 1, Math.PI / 2, 2.5];
  for (const angles of marks.flatMap((x) => marks.flatMap((y) => marks.map((z): Vec3 => [x, y, z])))) {
    const rotation = fromEuler(angles);
    const again = fromEuler(toEuler(rotation, [0.3, 0, -0.2]));
    for (const k of axisNumbers) expect(length(plus(again[k], rotation[k], -1))).toBeLessThan(1e-6);
    expect(length(plus(toEuler(rotation, angles), angles, -1))).toBeLessThan(1e-6);
  }
});

test("the line of sight through a point's pixel passes through the point, in any space", () => {
  const space = [0, 2, 0, 0, -1, 0, 0.5, 0, 0, 0, -3, 0, 1, 2, 3, 1];
  for (const orthoHeight of [0, 5]) {
    const camera: Camera = { eye: [9, 7, 8], target: [0, 1, 0], fov: 0.8, orthoHeight };
    const view = projection(camera, 640, 360, space);
    const { origin, direction } = view.lineOfSight(view.pixel([0.3, -0.2, 0.5]));
    expect(length(cross(plus([0.3, -0.2, 0.5], origin, -1), direction))).toBeLessThan(1e-9);
  }
});

test("a handle changes plain numbers, and leaves every expression as it is", () => {
  const handle: Handle = { node: "n", active: true, shape: "", space: [], position: { path: ["shape", "center"], value: [1, 2, 3] } };
  const edited = (node: JsonObject, points?: Vec3[]) => {
    const target = targetOf({ ...handle, points }, "position", node, 1);
    return target && editOf(target, [7, 8, 9]);
  };
  expect(edited({})).toEqual([
    ["shape", "center"],
    [7, 8, 9],
  ]);
  expect(edited({ shape: { center: 1 } })?.[1]).toEqual([7, 8, 9]);
  expect(edited({ shape: { center: [1, "$height", 3] } })?.[1]).toEqual([7, "$height", 9]);
  for (const center of ["other", { expr: [1, 2, 3] }, ["a.xy", 3], ["a", "b", "c"]]) expect(edited({ shape: { center } })).toBeUndefined();

  const points: Vec3[] = [
    [0, 0, 0],
    [0, 1, 0],
  ];
  expect(edited({}, points)?.[1]).toEqual([
    [0, 0, 0],
    [7, 8, 9],
  ]);
  expect(edited({ shape: { center: ["$a", [0, 1, 0]] } }, points)).toEqual([
    ["shape", "center", 1],
    [7, 8, 9],
  ]);
  expect(edited({ shape: { center: [[0, 0, 0], "$a"] } }, points)).toBeUndefined();
});
