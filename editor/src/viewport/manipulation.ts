// What a drag of each part of a gizmo does to a handle's ports.
import type { Handle, Vec3 } from "../protocol";
import { roundStep, snap } from "../widgets/drag";
import type { Role } from "./handlePorts";
import { axesOf, centerOf, directionOf } from "./outlines";
import { onPlane, type Pixel, type Projection } from "./projection";
import { axisNumbers, cross, dot, identity, length, plus, rotate, rotateBasis, times, toEuler, unit, vector, type Axis } from "./vectors";

export const gizmoRadius = 64; // pixels
export const arrowLength = 96;
const snapPixels = 8;
const snapAngle = Math.PI / 12;

export interface Manipulation {
  /** The ports that it changes, and which of their components. */
  roles: Role[];
  axes: Axis[];
  /** It needs all of those components, as a rotation does. */
  whole?: boolean;
  /** Returns the function from a port's first value to its new one, or undefined where the pointer gives no answer. */
  follow(from: Pixel, to: Pixel, snapping: boolean): ((value: Vec3) => Vec3) | undefined;
}

/** A handle, and how it is seen. */
export interface Subject {
  handle: Handle;
  point: number;
  view: Projection;
}

const between = (a: Pixel, b: Pixel): Pixel => [b[0] - a[0], b[1] - a[1]];
const tidy = (v: Vec3) => vector((k) => snap(v[k], 1e-4) || 0);

/** The step that lengths are rounded to: a few pixels when snapping, and otherwise the power of ten below one. */
function stepOf({ handle, point, view }: Subject, snapping: boolean): number {
  const pixel = view.perPixel(centerOf(handle, point), identity[0]);
  return snapping ? roundStep(snapPixels * pixel) : 10 ** Math.floor(Math.log10(pixel));
}

/** Moves along one axis, in the plane of two, or across the view for all three. */
export function move(subject: Subject, axes: Axis[]): Manipulation {
  const { handle, point, view } = subject;
  const center = centerOf(handle, point);
  const sight = view.lineOfSight(view.pixel(center)).direction;
  const [u = identity[0], v] = axes.map((k) => identity[k]);
  const normal = axes.length === 3 ? sight : v ? cross(u, v) : cross(u, cross(sight, u));
  return {
    roles: ["position"],
    axes,
    follow(from, to, snapping) {
      const [a, b] = [from, to].map((pixel) => onPlane(view.lineOfSight(pixel), center, normal));
      const step = stepOf(subject, snapping);
      return a && b && ((value) => vector((k) => (axes.includes(k) ? snap(value[k] + b[k] - a[k], step) || 0 : value[k])));
    },
  };
}

/** Rotates about an axis by the angle that the pointer sweeps around the centre. */
export function turn({ handle, point, view }: Subject, axis: Axis): Manipulation {
  const center = view.pixel(centerOf(handle, point));
  const bearing = (pixel: Pixel) => Math.atan2(center[1] - pixel[1], pixel[0] - center[0]);
  const sign = view.handedness * (view.lineOfSight(center).direction[axis] > 0 ? -1 : 1);
  return {
    roles: [handle.rotation ? "rotation" : "direction"],
    axes: axisNumbers,
    whole: true,
    follow(from, to, snapping) {
      const swept = sign * (bearing(to) - bearing(from));
      const angle = snapping ? snap(swept, snapAngle) : swept;
      return (value) =>
        tidy(handle.rotation ? toEuler(rotateBasis(axesOf(handle), identity[axis], angle), value) : rotate(value, identity[axis], angle));
    },
  };
}

/** Scales along one of the shape's own axes, or along all of them. */
export function scale(subject: Subject, axis?: Axis): Manipulation {
  const { handle, point, view } = subject;
  const center = centerOf(handle, point);
  const along = axesOf(handle)[axis ?? 0];
  const arm = between(view.pixel(center), view.pixel(plus(center, along, gizmoRadius * view.perPixel(center, along))));
  const axes = axis !== undefined && handle.size ? [axis] : axisNumbers;
  const rounds: Role[] = axis === undefined ? ["radius", "height"] : [axis === 1 && handle.height ? "height" : "radius"];
  return {
    roles: handle.size ? ["size"] : rounds,
    axes,
    follow(from, to, snapping) {
      const [dx, dy] = between(from, to);
      const stretch = axis === undefined ? Math.exp((dx - dy) / 150) : 1 + (dx * arm[0] + dy * arm[1]) / (arm[0] ** 2 + arm[1] ** 2);
      // Snapping the factor keeps the proportions, where snapping each side would not.
      const factor = snapping && axis === undefined ? Math.max(snap(stretch, 0.1), 0.1) : stretch;
      const step = snapping && axis !== undefined ? stepOf(subject, true) : 1e-3;
      const scaled = (x: number) => (Math.sign(x) || 1) * Math.max(snap(x === 0 ? factor - 1 : Math.abs(x) * factor, step), x && step);
      return (value) => vector((k) => (axes.includes(k) ? scaled(value[k]) : value[k]));
    },
  };
}

export function arrowTip({ handle, point, view }: Subject, pixels = arrowLength): Vec3 | undefined {
  const [center, direction] = [centerOf(handle, point), directionOf(handle)];
  return direction && plus(center, direction, pixels * view.perPixel(center, direction));
}

/** Points the direction's arrow after the pointer, and keeps its length. */
export function aim(subject: Subject): Manipulation {
  const { handle, point, view } = subject;
  const center = centerOf(handle, point);
  const tip = arrowTip(subject) ?? center;
  const normal = view.lineOfSight(view.pixel(tip)).direction;
  return {
    roles: ["direction"],
    axes: axisNumbers,
    whole: true,
    follow(from, to, snapping) {
      const [a, b] = [from, to].map((pixel) => onPlane(view.lineOfSight(pixel), tip, normal));
      if (!a || !b) return undefined;
      const [x, y, z] = unit(plus(plus(tip, center, -1), plus(b, a, -1)));
      const [yaw = 0, pitch = 0] = [Math.atan2(x, z), Math.asin(y)].map((angle) => (snapping ? snap(angle, snapAngle) : angle));
      const aimed: Vec3 = [Math.cos(pitch) * Math.sin(yaw), Math.sin(pitch), Math.cos(pitch) * Math.cos(yaw)];
      return (value) => tidy(times(aimed, length(value)));
    },
  };
}

/** The cosine between a unit direction and the line of sight. At 1 an axis is seen end-on, and at 0 the plane across it is seen edge-on. */
export function facing({ handle, point, view }: Subject, direction: Vec3): number {
  return Math.abs(dot(unit(view.lineOfSight(view.pixel(centerOf(handle, point))).direction), direction));
}
