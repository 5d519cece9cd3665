import { expect, test } from "vitest";
import type { JsonObject } from "../protocol";
import { graphOf, node } from "./fixtures";
import { chainOf, clipRows, clipsOf, outputNamedAfter, timelineLength } from "./tracks";

const track = (...clips: JsonObject[]) => node(graphOf({ nodes: { a: { type: "particles.emit", clips } } }), "a");
const clip = (start: number, duration: number) => ({ start, duration, rate: 10 });

test("clips share a row unless they overlap", () => {
  const clips = clipsOf(track(clip(0, 1), { start: 0.5, count: 5 }, clip(1, 1), clip(3, 0), clip(3, 0)));
  const rows = clipRows(clips, 0.1);
  expect(clips.map((c) => rows.get(c))).toEqual([0, 1, 0, 0, 1]);
});

test("the timeline grows only to show a clip that starts after its end", () => {
  expect(timelineLength([track(clip(1, 50))], 2)).toBe(2);
  expect(timelineLength([track(clip(1, 1)), track(clip(5, 1))], 2)).toBeGreaterThan(5);
});

test("a track's chain ends at a merge, and holds the output that has its name", () => {
  const emit = { type: "particles.emit" };
  const simulate = (particles: string) => ({ type: "particles.simulate", particles });
  const graph = graphOf({
    nodes: { a: emit, b: emit, simA: simulate("a"), simB: simulate("b"), all: { type: "geometry.merge", geometry: ["simB"] } },
    outputs: { a: { geometry: "simA" }, b: { geometry: "all" } },
  });
  expect(chainOf(graph, node(graph, "b")).map(({ id }) => id)).toEqual(["b", "simB"]);
  expect(["a", "b"].map((id) => outputNamedAfter(graph, node(graph, id))?.id)).toEqual(["outputs.a", undefined]);
});
