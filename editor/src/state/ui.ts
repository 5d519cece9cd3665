// What the artist is looking at. None of it is in the file.
import { create } from "zustand";
import type { Viewing } from "../protocol";

export type Tab = "code" | "sheet" | "timeline" | "problems";

export interface MenuItem {
  label: string;
  hint?: string;
  disabled?: boolean;
  run(): void;
}

interface UI extends Viewing {
  /** The graph that plays, then each subgraph that has been entered, with the node that uses it. */
  trail: { file: string; node?: string }[];
  selected: string[];
  /** A request that the canvas bring a card into view. */
  reveal?: { id: string };
  tab: Tab;
  code: { file: string; line?: number };
  sheet: { node: string; first: number; rows: number };

  /** The length of the preview, for a graph that has no loop. */
  length?: number;
  /** The time under the pointer, during a scrub. */
  scrubbed?: number;

  dialog?: "open" | "new" | "copy" | "export" | "render" | "keys";
  menu?: { x: number; y: number; title?: string; items: MenuItem[] };
  notice?: { text: string; error: boolean };
}

export const useUI = create<UI>(() => ({
  trail: [],
  selected: [],
  solo: "",
  tab: "timeline",
  code: { file: "" },
  sheet: { node: "", first: 0, rows: 0 },
  seed: 0,
  width: 0,
  height: 0,
  camera: null,
  fit: 0,
  playing: true,
  loop: true,
  sweep: false,
  seek: { time: 0, serial: 0 },
}));

export const editedFile = (ui: UI = useUI.getState()) => ui.trail.at(-1)?.file ?? "";

/** What stands before the edited graph's node names in the one that plays. */
export const nodePrefix = (ui: UI = useUI.getState()) => ui.trail.map(({ node }) => (node === undefined ? "" : `${node}/`)).join("");

export const notify = (text: string) => useUI.setState({ notice: { text, error: false } });
export const complain = (fault: unknown) =>
  useUI.setState({ notice: { text: fault instanceof Error ? fault.message : String(fault), error: true } });
export const seekTo = (time: number) => useUI.setState(({ seek }) => ({ seek: { time: Math.max(0, time), serial: seek.serial + 1 } }));

export function showMenu(at: { clientX: number; clientY: number }, items: MenuItem[], title?: string): void {
  useUI.setState({ menu: { x: at.clientX, y: at.clientY, title, items } });
}
