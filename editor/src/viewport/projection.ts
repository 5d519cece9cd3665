import type { Camera, Vec3 } from "../protocol";
import { apply, applyInverse, cross, determinant, dot, identity, length, origin, plus, times, unit, type Basis } from "./vectors";

/** A position in the viewport, in CSS pixels from its top left. */
export type Pixel = [number, number];

export interface Line {
  origin: Vec3;
  direction: Vec3;
}

const nearest = 1e-3; // metres ahead of the camera

/** Maps between the viewport and a space, which is the world unless a matrix to the world is given. */
export function projection(camera: Camera, width: number, height: number, space?: number[]) {
  const column = (k: number) => (space?.slice(4 * k, 4 * k + 3) ?? origin) as Vec3;
  const axes: Basis = space ? [column(0), column(1), column(2)] : identity;
  const forward = unit(plus(camera.target, camera.eye, -1));
  const level = cross(forward, identity[1]);
  const right = length(level) > 1e-6 ? unit(level) : identity[0];
  const up = cross(right, forward);
  const flat = camera.orthoHeight > 0;
  const fromEye = (point: Vec3) => plus(plus(apply(axes, point), column(3)), camera.eye, -1);
  const depthOf = (point: Vec3) => (flat ? 1 : dot(fromEye(point), forward));
  const pixelAtOne = (flat ? camera.orthoHeight : 2 * Math.tan(camera.fov / 2)) / height; // metres, at a depth of 1

  const pixel = (point: Vec3): Pixel => {
    const metres = pixelAtOne * depthOf(point);
    return [width / 2 + dot(fromEye(point), right) / metres, height / 2 - dot(fromEye(point), up) / metres];
  };

  return {
    pixel,
    pixelAtOne,
    /** Negative for a mirror, and 0 for a space that has been flattened. */
    handedness: Math.sign(determinant(axes)),
    isAhead: (point: Vec3) => depthOf(point) > nearest,
    /** How many times a direction fits into a pixel at a point, if it is seen from the side. */
    perPixel: (point: Vec3, direction: Vec3) => (pixelAtOne * depthOf(point)) / length(apply(axes, direction)),

    lineOfSight([x, y]: Pixel): Line {
      const across = plus(times(right, (x - width / 2) * pixelAtOne), up, (height / 2 - y) * pixelAtOne);
      const [from, direction] = flat ? [plus(camera.eye, across), forward] : [camera.eye, plus(forward, across)];
      return { origin: applyInverse(axes, plus(from, column(3), -1)), direction: applyInverse(axes, direction) };
    },

    /** An SVG path through points, without the parts that are behind the camera. */
    path(points: Vec3[]): string {
      let [path, last] = ["", ""];
      const text = (point: Vec3) => pixel(point).map((x) => x.toFixed(1));
      points.slice(1).forEach((b, i) => {
        const a = points[i] ?? b;
        const [aAhead, bAhead] = [depthOf(a) - nearest, depthOf(b) - nearest];
        if (aAhead < 0 && bAhead < 0) return;
        const cut = plus(a, plus(b, a, -1), aAhead / (aAhead - bAhead));
        const [from, to] = [text(aAhead < 0 ? cut : a).join(), text(bAhead < 0 ? cut : b).join()];
        path += `${from === last ? "" : `M${from}`}L${to}`;
        last = to;
      });
      return path;
    },
  };
}

export type Projection = ReturnType<typeof projection>;

/** Where a line of sight meets a plane, unless that is behind it. */
export function onPlane({ origin, direction }: Line, point: Vec3, normal: Vec3): Vec3 | undefined {
  const distance = dot(plus(point, origin, -1), normal) / dot(direction, normal);
  return Number.isFinite(distance) && distance > 0 ? plus(origin, direction, distance) : undefined;
}
