// The geometry of a handle, in its node's space.
import type { Handle, Vec3 } from "../protocol";
import { apply, axisNumbers, fromEuler, identity, length, origin, plus, pointing, times, vector, type Axis, type Basis } from "./vectors";

const planeSide = 4; // metres that are drawn of an endless plane
const defaultRadius = 0.5;

export const centerOf = (handle: Handle, point = 0) => handle.points?.[point] ?? handle.position?.value ?? origin;
export const directionOf = ({ direction }: Handle) => (direction && length(direction.value) > 0 ? direction.value : undefined);

export function axesOf(handle: Handle): Basis {
  const direction = directionOf(handle);
  return handle.rotation ? fromEuler(handle.rotation.value) : direction ? pointing(direction) : identity;
}

/** The axes along which a handle's shape has a size. */
export function extendedAxes({ shape, xy }: Handle): Axis[] {
  if (shape === "line") return [0];
  return shape === "circle" || shape === "rectangle" ? [0, xy ? 1 : 2] : axisNumbers;
}

/** A closed ring whose radii are two vectors. */
export const ring = (center: Vec3, u: Vec3, v: Vec3) =>
  Array.from({ length: 49 }, (_, i) => plus(plus(center, u, Math.cos((i * Math.PI) / 24)), v, Math.sin((i * Math.PI) / 24)));

export const otherAxes = (axis: Axis) => [(axis + 1) % 3, (axis + 2) % 3] as [Axis, Axis];

const boxEdges = (low: Vec3, high: Vec3) =>
  axisNumbers.flatMap((axis) =>
    [0, 1, 2, 3].map((corner) =>
      [low, high].map((end) => vector((k) => (k === axis ? end : corner & (1 << otherAxes(axis).indexOf(k)) ? high : low)[k])),
    ),
  );

const sphere = (center: Vec3, radius: number) =>
  axisNumbers.map(otherAxes).map(([u, v]) => ring(center, times(identity[u], radius), times(identity[v], radius)));

/** The lines of a shape of size 1 at the origin. */
function unitLines({ shape, xy, bounds }: Handle): Vec3[][] {
  const flat = (x: number, z: number): Vec3 => (xy ? [x, z, 0] : [x, 0, z]);
  const circle = (y: number) => ring([0, y, 0], flat(0.5, 0), flat(0, 0.5));
  const grid = (marks: number[]) =>
    marks.flatMap((at) => [
      [flat(at, -0.5), flat(at, 0.5)],
      [flat(-0.5, at), flat(0.5, at)],
    ]);
  const sides = [flat(0.5, 0), flat(-0.5, 0), flat(0, 0.5), flat(0, -0.5)];
  switch (shape) {
    case "box":
      return boxEdges([-0.5, -0.5, -0.5], [0.5, 0.5, 0.5]);
    case "sphere":
      return sphere(origin, 0.5);
    case "cylinder":
      return [circle(-0.5), circle(0.5), ...sides.map((side) => [-0.5, 0.5].map((y) => plus(side, identity[1], y)))];
    case "circle":
      return [circle(0)];
    case "rectangle":
      return grid([-0.5, 0.5]);
    case "plane":
      return grid([-0.5, -0.25, 0, 0.25, 0.5]);
    case "line":
      return [sides.slice(0, 2)];
  }
  return bounds?.[0] && bounds[1] ? boxEdges(bounds[0], bounds[1]) : [];
}

export function outlineOf(handle: Handle): Vec3[][] {
  const { shape, points = [], size, radius, height, bounds } = handle;
  if (shape === "curve") return [points];
  if (shape === "light") return handle.active && radius?.value[0] ? points.flatMap((point) => sphere(point, radius.value[0])) : [];
  const across = bounds ? 1 : shape === "plane" ? planeSide : 2 * (radius?.value[0] ?? defaultRadius);
  const scale = size?.value ?? [across, height?.value[0] ?? across, across];
  const [center, axes] = [centerOf(handle), axesOf(handle)];
  const placed = (point: Vec3) =>
    plus(
      center,
      apply(
        axes,
        vector((k) => point[k] * scale[k]),
      ),
    );
  return unitLines(handle).map((line) => line.map(placed));
}
