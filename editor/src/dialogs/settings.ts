// What the Render, Export and Bake dialogs remember.
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { own } from "../json/tree";
import { openGraphFile, useUI } from "../state/ui";

/** The seconds that a clip covers. What is left out is chosen to suit the graph. */
export interface TimeRange {
  start?: number;
  duration?: number;
}

/** The browser keeps these across reloads. */
export const useRenderSettings = create(
  persist(() => ({ format: "png", width: 1280, height: 720, transparent: false }), { name: "render" }),
);
export const useExportSettings = create(persist(() => ({ format: "glb", instances: "nodes" }), { name: "export" }));
export const useBakeSettings = create(
  persist(() => ({ format: "png", width: 256, height: 256, frames: 64, passes: [] as string[], framing: "fit", loop: false }), {
    name: "bake",
  }),
);

const useTimeRanges = create<Record<string, TimeRange>>(() => ({}));

/** A dialog's time range for the open graph, which lasts as long as the page. */
export function useTimeRange(dialog: string): [TimeRange, (change: TimeRange) => void] {
  const key = `${dialog} ${useUI(openGraphFile)}`;
  const range = useTimeRanges((ranges) => own(ranges, key)) ?? {};
  return [range, (change) => useTimeRanges.setState({ [key]: { ...range, ...change } })];
}
