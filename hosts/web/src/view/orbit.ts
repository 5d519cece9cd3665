import type { Vec3, View } from "../types.js";
import { clamp } from "./dom.js";

const plus = (a: Vec3, b: Vec3, scale = 1): Vec3 => [a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]];

function poseOf({ eye, target }: View) {
  const [x, y, z] = plus(eye, target, -1);
  const distance = Math.hypot(x, y, z);
  return { distance, yaw: Math.atan2(x, z), pitch: Math.asin(clamp(y / distance, -1, 1)) };
}

const radiansPerPixel = 0.007;
const steepest = 1.55; // just short of straight down, where the image would flip

function orbit(view: View, dx: number, dy: number): View {
  const pose = poseOf(view);
  const [yaw, pitch] = [pose.yaw - dx * radiansPerPixel, clamp(pose.pitch + dy * radiansPerPixel, -steepest, steepest)];
  const back: Vec3 = [Math.cos(pitch) * Math.sin(yaw), Math.sin(pitch), Math.cos(pitch) * Math.cos(yaw)];
  return { ...view, eye: plus(view.target, back, pose.distance) };
}

/** dx and dy are in heights of the image. */
function pan(view: View, dx: number, dy: number): View {
  const { distance, yaw, pitch } = poseOf(view);
  const right: Vec3 = [Math.cos(yaw), 0, -Math.sin(yaw)];
  const up: Vec3 = [-Math.sin(pitch) * Math.sin(yaw), Math.cos(pitch), -Math.sin(pitch) * Math.cos(yaw)];
  const metres = view.orthoHeight || 2 * distance * Math.tan(view.fieldOfView / 2);
  const moved = (point: Vec3) => plus(plus(point, right, -dx * metres), up, dy * metres);
  return { ...view, eye: moved(view.eye), target: moved(view.target) };
}

function zoom(view: View, factor: number): View {
  const { distance } = poseOf(view);
  const scale = clamp(distance * factor, 0.01, 100_000) / distance;
  return { ...view, eye: plus(view.target, plus(view.eye, view.target, -1), scale), orthoHeight: view.orthoHeight * scale };
}

const keys: Record<string, (view: View) => View> = {
  ArrowLeft: (view) => orbit(view, 20, 0),
  ArrowRight: (view) => orbit(view, -20, 0),
  ArrowUp: (view) => orbit(view, 0, 20),
  ArrowDown: (view) => orbit(view, 0, -20),
  "+": (view) => zoom(view, 0.8),
  "-": (view) => zoom(view, 1.25),
};

/** Turns the pointer, touch, wheel and keys on a canvas into changes of the view. */
export function addOrbitControls(canvas: HTMLCanvasElement, change: (how: (view: View) => View) => void): void {
  const pointers = new Map<number, PointerEvent>();
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const [dx, dy, height] = [event.clientX - last.clientX, event.clientY - last.clientY, canvas.clientHeight];
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const spread = (from: PointerEvent) => Math.hypot(from.clientX - other.clientX, from.clientY - other.clientY) || 1;
      change((view) => zoom(pan(view, dx / height / 2, dy / height / 2), spread(last) / spread(event)));
    } else if (event.buttons === 1 && !event.shiftKey) change((view) => orbit(view, dx, dy));
    else change((view) => pan(view, dx / height, dy / height));
  };
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onkeydown = (event) => {
    const how = keys[event.key];
    if (!how || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    change(how);
  };
  const onWheel = (event: WheelEvent) => {
    // Someone who is scrolling past the element keeps scrolling.
    const { scrollHeight, clientHeight } = document.documentElement;
    if (scrollHeight > clientHeight && !event.ctrlKey && !canvas.matches(":focus")) return;
    event.preventDefault();
    change((view) => zoom(view, Math.exp(clamp(event.deltaY * (event.deltaMode ? 16 : 1), -200, 200) * 0.0015)));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}
