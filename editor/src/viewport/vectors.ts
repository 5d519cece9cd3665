import type { Vec3 } from "../protocol";

export type Axis = 0 | 1 | 2;
/** The X, Y and Z axes of a rotation or of a space. */
export type Basis = [Vec3, Vec3, Vec3];

export const axisNumbers: Axis[] = [0, 1, 2];
export const origin: Vec3 = [0, 0, 0];
export const identity: Basis = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const vector = (component: (axis: Axis) => number): Vec3 => [component(0), component(1), component(2)];
export const plus = (a: Vec3, b: Vec3, scale = 1) => vector((k) => a[k] + scale * b[k]);
export const times = (a: Vec3, scale: number) => vector((k) => a[k] * scale);
export const dot = (a: Vec3, b: Vec3) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a: Vec3, b: Vec3): Vec3 => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const length = (a: Vec3) => Math.hypot(...a);
export const unit = (a: Vec3) => times(a, 1 / (length(a) || 1));

export const determinant = ([x, y, z]: Basis) => dot(cross(x, y), z);
export const apply = ([x, y, z]: Basis, v: Vec3) => plus(plus(times(x, v[0]), y, v[1]), z, v[2]);
export const applyInverse = ([x, y, z]: Basis, v: Vec3) =>
  times([dot(cross(y, z), v), dot(cross(z, x), v), dot(cross(x, y), v)], 1 / determinant([x, y, z]));

/** Rotates v counter-clockwise about a unit axis. */
export const rotate = (v: Vec3, axis: Vec3, angle: number) =>
  plus(plus(times(v, Math.cos(angle)), cross(axis, v), Math.sin(angle)), axis, dot(axis, v) * (1 - Math.cos(angle)));

export const rotateBasis = ([x, y, z]: Basis, axis: Vec3, angle: number): Basis => [
  rotate(x, axis, angle),
  rotate(y, axis, angle),
  rotate(z, axis, angle),
];

/** The rotation about X, then Y, then Z. */
export const fromEuler = (angles: Vec3) => axisNumbers.reduce((basis, k) => rotateBasis(basis, identity[k], angles[k]), identity);

/** Of all the angles that give a rotation, returns those nearest to some earlier ones. */
export function toEuler([x, y, z]: Basis, near: Vec3): Vec3 {
  const level = Math.hypot(x[0], x[1]);
  const aboutY = Math.atan2(-x[2], level);
  // At a right angle about Y, the other two angles have the same axis.
  const aboutZ = level > 1e-6 ? Math.atan2(x[1], x[0]) : near[2];
  const aboutX = level > 1e-6 ? Math.atan2(y[2], z[2]) : Math.atan2(-z[1], y[1]) - Math.sign(x[2]) * aboutZ;
  const wrap = (angles: Vec3) => vector((k) => angles[k] + 2 * Math.PI * Math.round((near[k] - angles[k]) / (2 * Math.PI)));
  const [first, second] = [wrap([aboutX, aboutY, aboutZ]), wrap([aboutX + Math.PI, Math.PI - aboutY, aboutZ + Math.PI])];
  return length(plus(first, near, -1)) <= length(plus(second, near, -1)) ? first : second;
}

/** The shortest rotation that takes +Y to a direction. */
export function pointing(direction: Vec3): Basis {
  const axis = cross(identity[1], direction);
  return rotateBasis(identity, length(axis) > 0 ? unit(axis) : identity[0], Math.atan2(length(axis), direction[1]));
}
