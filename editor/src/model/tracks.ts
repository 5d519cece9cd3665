// A graph's emitters as the tracks of a timeline.
import { isObject, type Path } from "../json/tree";
import type { Json, JsonObject } from "../protocol";
import { pathOf, type GraphNode, type Graph } from "./graph";
import { isRamp, itemsOf } from "./ports";

/** A stretch of emission, or a moment of it. */
export interface Clip {
  /** The object that holds its numbers: an item of "clips" or "bursts", or the emitter itself for its own stream. */
  path: Path;
  kind: "stream" | "clip" | "burst";
  startKey: "start" | "time";
  start: number;
  /** Infinite for an endless stream. */
  length: number;
  /** The key that stretching it changes. A burst's is the lifetime of its particles. */
  lengthKey: "duration" | "lifetime";
  /** When its bursts fire, from its start. */
  pulses: number[];
  label: string;
  /** Its start is an expression, so it cannot be dragged. */
  computed: boolean;
  value: JsonObject;
}

export interface Lane {
  label: string;
  path: Path;
  value: Json;
  /** Over the effect's time, rather than over one particle's life. */
  timed: boolean;
  isColor: boolean;
}

export const isTrack = (node: GraphNode) => node.ports.some(({ name }) => name === "clips");
export const laneTargets = (node: GraphNode) => node.ports.find(({ name }) => name === "lanes")?.members ?? [];

const number = (value: Json | undefined, otherwise: number) => (typeof value === "number" ? value : otherwise);
const isComputed = (value: Json | undefined) => value !== undefined && typeof value !== "number";
const maxPulsesDrawn = 200;

function clipOf(node: GraphNode, kind: Clip["kind"], path: Path, given: Json | undefined): Clip {
  const value = isObject(given) ? given : {};
  const startKey = kind === "burst" ? "time" : "start";
  const streams = kind === "stream" || (kind === "clip" && Boolean(value.rate));
  const fires = kind === "burst" || (kind === "clip" && Boolean(value.count));
  const pulses = Array.from(
    { length: fires ? Math.min(number(value.pulses, 1), maxPulsesDrawn) : 0 },
    (_, i) => i * number(value.interval, 0),
  );
  const lengthKey = streams || !fires ? "duration" : "lifetime";
  const length =
    kind === "burst" ? 0 : lengthKey === "duration" ? number(value.duration, Infinity) : number(value.lifetime ?? node.value.lifetime, 1);
  const label = [streams && (isComputed(value.rate) ? "computed rate" : `${value.rate} a second`), fires && `×${value.count ?? 10}`]
    .filter(Boolean)
    .join(", ");
  return {
    path,
    kind,
    startKey,
    start: number(value[startKey], 0),
    length,
    lengthKey,
    pulses,
    label,
    computed: isComputed(value[startKey]),
    value,
  };
}

export function clipsOf(node: GraphNode): Clip[] {
  const listed = (port: string, kind: Clip["kind"]) =>
    itemsOf(node.value[port]).map((item, i) =>
      clipOf(node, kind, pathOf(node, Array.isArray(node.value[port]) ? [port, i] : [port]), item),
    );
  return [
    ...(node.value.rate ? [clipOf(node, "stream", pathOf(node), node.value)] : []),
    ...listed("clips", "clip"),
    ...listed("bursts", "burst"),
  ];
}

/** The row of each clip in its track, so that none covers another. A clip takes up at least `least` seconds. */
export function clipRows(clips: Clip[], least: number): Map<Clip, number> {
  const ends: number[] = [];
  const rows = new Map<Clip, number>();
  for (const clip of [...clips].sort((a, b) => a.start - b.start)) {
    const free = ends.findIndex((end) => end <= clip.start + 1e-9);
    const row = free < 0 ? ends.length : free;
    ends[row] = clip.start + Math.max(clip.length, least);
    rows.set(clip, row);
  }
  return rows;
}

/** The seconds that a timeline shows: the preview's length, or more if that would hide the start of a clip. */
export function timelineLength(tracks: GraphNode[], length: number): number {
  const hidden = tracks.flatMap(clipsOf).filter(({ start }) => start >= length);
  return Math.max(length, ...hidden.map(({ start }) => 1.2 * start));
}

/** An emitter, and the nodes after it that serve no other track and no other geometry: its forces, simulation, look and output. */
export function chainOf(graph: Graph, track: GraphNode): GraphNode[] {
  const spine = graph.wires.filter(({ row }) => row.wired && ["geometry", "particles"].includes(row.port.type) && row.path[0] !== "mesh");
  const chain = new Set([track]);
  for (const node of chain) {
    for (const { to } of spine.filter(({ from }) => from === node)) {
      const joins = spine.some((wire) => wire.to === to && wire.row.path.length > 1);
      if (!isTrack(to) && !joins) chain.add(to);
    }
  }
  return [...chain];
}

/** The output of a track that has the track's name, and so should follow it when it is renamed. */
export const outputNamedAfter = (graph: Graph, node: GraphNode) =>
  isTrack(node) ? chainOf(graph, node).find(({ section, name }) => section === "outputs" && name === node.name) : undefined;

/** A track's automation lanes, and then the curves over life along its chain. */
export function lanesOf(graph: Graph, track: GraphNode): Lane[] {
  const lanes = isObject(track.value.lanes) ? track.value.lanes : {};
  const timed = Object.entries(lanes).flatMap(([name, given]) =>
    itemsOf(given).map((value, i): Lane => {
      const path = pathOf(track, Array.isArray(given) ? ["lanes", name, i] : ["lanes", name]);
      return { label: name, path, value, timed: true, isColor: name === "tint" };
    }),
  );
  const chain = chainOf(graph, track);
  const sampled = graph.wires
    .filter(({ from, to }) => chain.includes(to) && from.type === "value" && /@life\b/.test(to.raw))
    .map(({ from }) => from);
  const overLife = [...new Set([...chain, ...sampled])].flatMap((node) =>
    node.rows.map(({ label, path, port, value = null }): Lane => {
      const name = node === track ? label : node.type === "value" ? node.name : `${node.name} ${label}`;
      return { label: name, path: pathOf(node, path), value, timed: false, isColor: port.type === "color" || port.type === "any" };
    }),
  );
  return [...timed, ...overLife].filter(({ value }) => isRamp(value));
}
