import { copyOf, pasteAt, removeSelected } from "../graph/commands";
import { add, print, remove, set } from "../json/edit";
import { pathOf, type GraphNode } from "../model/graph";
import { nodeHeight, nodeWidth } from "../model/layout";
import { reset } from "../model/operations";
import { itemsOf } from "../model/ports";
import { tidy } from "../model/ramp";
import { chainOf, laneTargets, type Clip, type Lane } from "../model/tracks";
import type { JsonObject } from "../protocol";
import { beginGesture } from "../state/history";
import { editGraph, selectedNodes, setValue, useGraph } from "../state/graph";
import { notify, select, useUI, type MenuItem } from "../state/ui";
import starter from "./track.procGraph?raw";

/** A position below everything on the canvas. */
function below(x?: number): [number, number] {
  const { graph, positions } = useGraph.getState();
  const nodes = [...(graph?.nodes.values() ?? [])].map((node) => ({ node, position: positions.get(node.id) ?? [0, 0] }));
  const bottom = Math.max(0, ...nodes.map(({ node, position }) => (position[1] ?? 0) + nodeHeight(node)));
  return [x ?? Math.min(nodeWidth, ...nodes.map(({ position }) => position[0] ?? 0)), bottom + 50];
}

function selectFirst(): void {
  const [id] = useUI.getState().selected;
  if (id !== undefined) select([id], { reveal: { id } });
}

export function addTrack(): void {
  pasteAt(starter, below());
  selectFirst();
}

/** Copies a track with its forces, look and output. Where the original joins a merge, so does the copy. */
export function copyTrack(track: GraphNode): void {
  const { graph, positions } = useGraph.getState();
  if (!graph) return;
  const finish = beginGesture();
  const chain = [...graph.nodes.values()].filter((node) => chainOf(graph, track).includes(node));
  pasteAt(copyOf(chain), below(positions.get(track.id)?.[0]));
  const copies = selectedNodes();
  for (const { from, to, row } of graph.wires) {
    const copy = copies[chain.indexOf(from)];
    const list = to.value[String(row.path[0])];
    if (copy && !chain.includes(to) && row.wired && row.path.length === 2 && Array.isArray(list)) {
      editGraph(({ text }) => add(text, pathOf(to, [String(row.path[0]), list.length]), print(copy.id)));
    }
  }
  finish();
  select(copies.slice(chain.indexOf(track)).map(({ id }) => id));
  selectFirst();
}

/** Deletes a track with its forces, look and output. */
export function removeTrack(track: GraphNode): void {
  const { graph } = useGraph.getState();
  const ids = (graph ? chainOf(graph, track) : []).map(({ id }) => id);
  select(ids);
  removeSelected();
  notify(`Deleted ${ids.join(", ")}. Ctrl Z brings them back.`);
}

const append = (track: GraphNode, port: string, item: JsonObject) => setValue(pathOf(track, [port]), [...itemsOf(track.value[port]), item]);

/** What can be added to a track at a time. */
export function additionsTo(track: GraphNode, time: number, length: number): MenuItem[] {
  const start = tidy(time, 2);
  const flat = (lane: string) => (lane === "tint" ? [1, 1, 1, 1] : 1);
  const lanes = laneTargets(track).map(({ name = "" }) => {
    const taken = track.value.lanes !== undefined && Object.hasOwn(track.value.lanes as object, name);
    const lane = {
      keys: [
        [0, flat(name)],
        [tidy(length), flat(name)],
      ],
    };
    return { label: `Automate ${name}`, disabled: taken, run: () => setValue(pathOf(track, ["lanes", name]), lane) };
  });
  return [
    { label: "Add a clip", run: () => append(track, "clips", { start, duration: tidy(length / 5, 2), rate: 100 }) },
    { label: "Add a burst", run: () => append(track, "clips", { start, count: 30 }) },
    ...lanes,
  ];
}

export function removeClip({ kind, path }: Clip): void {
  editGraph(({ text }) =>
    kind === "stream" ? ["rate", "start", "duration"].reduce((t, key) => remove(t, [...path, key]), text) : remove(text, path),
  );
}

export function clipMenu(track: GraphNode, clip: Clip): MenuItem[] {
  const start = tidy(clip.start + (Number.isFinite(clip.length) ? Math.max(clip.length, 0.1) : 1));
  const copy = () => append(track, clip.kind === "burst" ? "bursts" : "clips", { ...clip.value, [clip.startKey]: start });
  return [
    { label: "Duplicate", disabled: clip.kind === "stream", run: copy },
    { label: "Delete", hint: "X", run: () => removeClip(clip) },
  ];
}

export function moveClip(clip: Clip, start: number, length: number): void {
  editGraph(({ text }) => {
    // A number that the file leaves out stays out while it has its default.
    const put = (t: string, key: string, to: number, from: number) => set(t, [...clip.path, key], to === from ? clip.value[key] : to);
    return put(put(text, clip.startKey, start, clip.start), clip.lengthKey, length, clip.length);
  });
}

export const removeLane = (lane: Lane) => editGraph(({ text }) => reset(text, lane.path));
