// The frames and notes of a graph. A frame holds whatever lies on it, so the file needs no list of its nodes.
import { add, print, set } from "../json/edit";
import { isNumbers, isObject } from "../json/tree";
import type { Json } from "../protocol";
import type { Graph, GraphNode } from "./graph";
import { entriesOf } from "./inlines";
import { nodeHeight, nodeWidth, type Position, type Positions } from "./layout";
import { writeLayout } from "./operations";
import { freeName } from "./references";

export interface Box {
  position: Position;
  size: Position;
}

export interface Annotation extends Box {
  /** annotations.NAME, which stands among the ids of nodes in a selection. */
  id: string;
  name: string;
  type: "frame" | "note";
  text: string;
  color: string;
}

export const annotationColors = ["grey", "red", "yellow", "green", "blue", "purple"];
export const annotationId = (name: string) => `annotations.${name}`;
const margin = { side: 20, top: 48 }; // between a frame and its nodes
const pair = (value: Json | undefined, otherwise: number): Position => {
  const [x = otherwise, y = otherwise] = isNumbers(value) ? value : [];
  return [x, y];
};

export const annotationsOf = ({ top }: Graph) =>
  entriesOf(top.annotations).map(([name, { type, text, color, position, size }]): Annotation => ({
    id: annotationId(name),
    name,
    type: type === "frame" ? type : "note",
    text: typeof text === "string" ? text : "",
    color: typeof color === "string" ? color : type === "frame" ? "grey" : "yellow",
    position: pair(position, 0),
    size: pair(size, nodeWidth),
  }));

const boxOf = (node: GraphNode, positions: Positions): Box => ({
  position: positions.get(node.id) ?? [0, 0],
  size: [nodeWidth, nodeHeight(node)],
});

/** Every node and annotation, by id. */
export const boxesOf = (graph: Graph, positions: Positions) =>
  new Map<string, Box>([
    ...[...graph.nodes.values()].map((node): [string, Box] => [node.id, boxOf(node, positions)]),
    ...annotationsOf(graph).map((annotation): [string, Box] => [annotation.id, annotation]),
  ]);

/** The ids of what lies on a frame: anything smaller than the frame whose middle is on it. */
export function heldBy(frame: Box, boxes: Map<string, Box>): string[] {
  const holds = ({ position, size }: Box) =>
    size[0] * size[1] < frame.size[0] * frame.size[1] &&
    ([0, 1] as const).every((i) => Math.abs(position[i] + size[i] / 2 - frame.position[i] - frame.size[i] / 2) < frame.size[i] / 2);
  return [...boxes].flatMap(([id, box]) => (holds(box) ? id : []));
}

/** The position nearest to a box's where it would cover none of the others, or its own if there is none nearby. */
export function freeSpot({ position: [x, y], size }: Box, others: Box[]): Position {
  const steps = Array.from({ length: 21 }, (_, i) => (i - 10) * 40);
  const covers = (at: Position, other: Box) =>
    ([0, 1] as const).every(
      (i) => at[i] < other.position[i] + other.size[i] + margin.side && other.position[i] < at[i] + size[i] + margin.side,
    );
  const spots = steps.flatMap((dx) => steps.map((dy): Position => [x + dx, y + dy / 2]));
  spots.sort((a, b) => Math.hypot(a[0] - x, a[1] - y) - Math.hypot(b[0] - x, b[1] - y));
  return spots.find((at) => !others.some((other) => covers(at, other))) ?? [x, y];
}

export function frameAround(boxes: Box[]): Box {
  const [left, top] = ([0, 1] as const).map((i) => Math.min(...boxes.map(({ position }) => position[i]))) as Position;
  const [right, bottom] = ([0, 1] as const).map((i) => Math.max(...boxes.map(({ position, size }) => position[i] + size[i]))) as Position;
  return {
    position: [left - margin.side, top - margin.top],
    size: [right - left + 2 * margin.side, bottom - top + margin.top + margin.side],
  };
}

export const moveAnnotation = (text: string, name: string, at: Position) =>
  set(text, ["annotations", name, "position"], at.map(Math.round));

export const resizeAnnotation = (text: string, name: string, { position, size }: Box) =>
  set(moveAnnotation(text, name, position), ["annotations", name, "size"], size.map(Math.round));

/** Adds an annotation, and returns its id too. The layout is written as well, or the nodes might not stay where it shows them. */
export function addAnnotation(graph: Graph, positions: Positions, type: Annotation["type"], { position, size }: Box) {
  const name = freeName(type, (key) => isObject(graph.top.annotations) && Object.hasOwn(graph.top.annotations, key));
  const value = print({ type, position: position.map(Math.round), size: size.map(Math.round) });
  return { text: writeLayout(add(graph.text, ["annotations", name], value), positions), id: annotationId(name) };
}

/** Adds to some moves those of all that lies on a moved frame. */
export function withHeld(graph: Graph, positions: Positions, moved: Positions): Positions {
  const all = new Map(moved);
  const frames = annotationsOf(graph).filter(({ id, type }) => type === "frame" && moved.has(id));
  const boxes = frames.length > 0 ? boxesOf(graph, positions) : new Map<string, Box>();
  for (const frame of frames) {
    const [x, y] = moved.get(frame.id) ?? frame.position;
    for (const id of heldBy(frame, boxes)) {
      const [left, top] = boxes.get(id)?.position ?? [0, 0];
      all.set(id, [left + x - frame.position[0], top + y - frame.position[1]]);
    }
  }
  return all;
}

/** Writes new positions for some nodes and annotations. */
export function writeMoves(graph: Graph, positions: Positions, moved: Positions): string {
  const text = writeLayout(graph.text, new Map([...positions].map(([id, position]) => [id, moved.get(id) ?? position])));
  return annotationsOf(graph).reduce((t, { id, name, position }) => moveAnnotation(t, name, moved.get(id) ?? position), text);
}

/** Writes a whole new layout, and fits each frame around the nodes that it held. */
export function writeArrangement(graph: Graph, before: Positions, after: Positions): string {
  const boxes = boxesOf(graph, before);
  return annotationsOf(graph).reduce(
    (text, annotation) => {
      const held = annotation.type === "frame" ? heldBy(annotation, boxes).flatMap((id) => graph.nodes.get(id) ?? []) : [];
      return held.length > 0 ? resizeAnnotation(text, annotation.name, frameAround(held.map((node) => boxOf(node, after)))) : text;
    },
    writeLayout(graph.text, after),
  );
}
