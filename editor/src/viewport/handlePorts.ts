// How handles read and write the ports of a node. They change only plain numbers, and never an expression.
import { isNumbers, isObject, own, type Path } from "../json/tree";
import type { Handle, HandlePort, Json, JsonObject, Vec3 } from "../protocol";
import { axisNumbers, vector, type Axis } from "./vectors";

/** A port of a node, or one point of a list, as it was when a drag began. */
export interface Target {
  path: Path;
  value: Vec3;
  written: Json | undefined;
  isNumber: boolean;
  /** The whole list, for a point of a list that the file does not spell out. */
  list?: Vec3[];
}

export type Role = "position" | "rotation" | "direction" | "size" | "radius" | "height";
const roles: Role[] = ["position", "rotation", "direction", "size", "radius", "height"];

const writtenAt = (node: JsonObject, path: string[]) =>
  path.reduce<Json | undefined>((value, key) => (isObject(value) ? own(value, key) : value), node);

/** The number that the file gives one component, if it gives a plain one. */
function plain(written: Json | undefined, axis: Axis): number | undefined {
  const part = Array.isArray(written) && written.length === 3 ? written[axis] : written;
  return typeof part === "number" ? part : undefined;
}

const current = (written: Json | undefined, evaluated: Vec3) => vector((k) => plain(written, k) ?? evaluated[k]);

/** Puts the text's numbers in place of the server's, which lag behind a drag. */
export function withWrittenValues(handle: Handle, node: JsonObject): Handle {
  const fresh = (port?: HandlePort) => port && { ...port, value: current(writtenAt(node, port.path), port.value) };
  const list = handle.position && writtenAt(node, handle.position.path);
  const points = Array.isArray(list) && !isNumbers(list) ? handle.points?.map((point, i) => current(list[i], point)) : handle.points;
  return { ...handle, ...Object.fromEntries(roles.map((role) => [role, fresh(handle[role])])), points };
}

export function targetOf(handle: Handle, role: Role, node: JsonObject, point: number): Target | undefined {
  const port = handle[role];
  if (!port) return undefined;
  const written = writtenAt(node, port.path);
  const value = role === "position" ? handle.points?.[point] : undefined;
  if (!value) return { path: port.path, value: port.value, written, isNumber: role === "radius" || role === "height" };
  const item = { path: [...port.path, point], value, isNumber: false };
  if (written === undefined || isNumbers(written)) return { ...item, written: value, list: handle.points };
  return { ...item, written: Array.isArray(written) ? written[point] : written };
}

export const isFree = ({ written }: Target, axis: Axis) => written === undefined || plain(written, axis) !== undefined;

/** The path and the JSON that give a target a new value, in those components that are free. */
export function editOf(target: Target, next: Vec3): [Path, Json] | undefined {
  const { path, value, written, isNumber, list } = target;
  if (!axisNumbers.some((k) => isFree(target, k))) return undefined;
  if (list) return [path.slice(0, -1), list.map((point, i) => (i === path.at(-1) ? next : point))];
  if (isNumber || (typeof written === "number" && next.every((x) => x === next[0]))) return [path, next[0]];
  return [path, axisNumbers.map((k) => (isFree(target, k) ? next[k] : ((written as Json[])[k] ?? value[k])))];
}
