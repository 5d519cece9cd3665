import { own } from "../json/tree";
import type { GraphNode } from "../model/graph";

const sockets: Record<string, string> = {
  geometry: "#2fd6a7",
  particles: "#f5a04a",
  volume: "#4fb8e8",
  image: "#c08af5",
  material: "#ee7787",
  float: "#a8adb8",
  int: "#6fae72",
  bool: "#d2a9dc",
  vec2: "#8583ee",
  vec3: "#8583ee",
  vec4: "#8583ee",
  color: "#dcd24a",
  ramp: "#d88be0",
  text: "#70b2ff",
  file: "#70b2ff",
};

const families: Record<string, string> = {
  input: "#8a3a52",
  output: "#6b2f38",
  value: "#35597f",
  material: "#8c4553",
  particles: "#96592a",
  sim: "#64469b",
  attribute: "#474b94",
  geometry: "#1f7561",
  mesh: "#3a7542",
  curve: "#23707f",
  points: "#63722f",
  volume: "#2b628a",
  image: "#6d4794",
  graph: "#4d5a68",
  flow: "#4d5a68",
};

export const socketColor = (type: string) => own(sockets, type) ?? "#8f96a3";
export const familyOf = (type: string) => type.split(".")[0] ?? "";

/** A family that is not built in takes a hue from its name. */
export function familyColor(type: GraphNode["type"]): string {
  const family = familyOf(type);
  return own(families, family) ?? `hsl(${[...family].reduce((hue, c) => (hue * 31 + c.charCodeAt(0)) % 360, 0)} 38% 36%)`;
}
