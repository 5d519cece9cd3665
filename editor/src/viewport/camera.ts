import type { Camera, Vec3 } from "../protocol";
import { clamp } from "../widgets/drag";
import { plus } from "./vectors";

/** Where the eye stands around the target, and the image's axes in the world. */
export function poseOf({ eye, target }: Camera) {
  const [x, y, z] = plus(eye, target, -1);
  const distance = Math.hypot(x, y, z);
  const [yaw, pitch] = [Math.atan2(x, z), Math.asin(clamp(y / distance, -1, 1))];
  const right: Vec3 = [Math.cos(yaw), 0, -Math.sin(yaw)];
  const up: Vec3 = [-Math.sin(pitch) * Math.sin(yaw), Math.cos(pitch), -Math.sin(pitch) * Math.cos(yaw)];
  return { distance, yaw, pitch, right, up };
}

const radiansPerPixel = 0.007;
const steepest = 1.55; // just short of straight down, where the image would flip

export function orbit(camera: Camera, dx: number, dy: number): Camera {
  const pose = poseOf(camera);
  const [yaw, pitch] = [pose.yaw - dx * radiansPerPixel, clamp(pose.pitch + dy * radiansPerPixel, -steepest, steepest)];
  const back: Vec3 = [Math.cos(pitch) * Math.sin(yaw), Math.sin(pitch), Math.cos(pitch) * Math.cos(yaw)];
  return { ...camera, eye: plus(camera.target, back, pose.distance) };
}

/** Moves the camera so that what is at the target follows the pointer. dx and dy are in heights of the image. */
export function pan(camera: Camera, dx: number, dy: number): Camera {
  const { distance, right, up } = poseOf(camera);
  const metres = camera.orthoHeight || 2 * distance * Math.tan(camera.fov / 2);
  const moved = (point: Vec3) => plus(plus(point, right, -dx * metres), up, dy * metres);
  return { ...camera, eye: moved(camera.eye), target: moved(camera.target) };
}

export function zoom(camera: Camera, factor: number): Camera {
  const { distance } = poseOf(camera);
  const scale = clamp(distance * factor, 0.01, 100_000) / distance;
  return { ...camera, eye: plus(camera.target, plus(camera.eye, camera.target, -1), scale), orthoHeight: camera.orthoHeight * scale };
}
