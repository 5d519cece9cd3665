// The state of the user interface. None of it is saved in the file.
import { create } from "zustand";
import type { PreviewRequest } from "../protocol";

export type Tab = "code" | "spreadsheet" | "timeline" | "problems";

export interface MenuItem {
  label: string;
  hint?: string;
  disabled?: boolean;
  run(): void;
}

/** The graph that plays, then each subgraph that has been entered, with the node that uses it. `inline` is its key in the file's "graphs". */
export type Trail = { file: string; node?: string; inline?: string }[];

interface UI extends Pick<PreviewRequest, "solo" | "seed" | "width" | "height" | "camera" | "fit" | "playing" | "loop" | "sweep" | "seek"> {
  /** Empty while no graph is open. */
  trail: Trail;
  /** Change the selection with select(), so that no wire stays selected by accident. */
  readonly selected: string[];
  readonly selectedWires: string[];
  /** A request that the canvas bring a node into view. */
  reveal?: { id: string };
  tab: Tab;
  code: { file: string; line?: number };
  spreadsheet: { node: string; first: number; rows: number; faces: boolean };
  mode: PreviewRequest["mode"];
  attribute: string;
  pick: PreviewRequest["pick"];

  /** The length of the preview, for a graph that has no loop. */
  length?: number;
  /** The time under the pointer, during a scrub. */
  scrubbed?: number;

  dialog?: "open" | "new" | "copy" | "export" | "bake" | "publish" | "render" | "keys" | "unsaved" | "close";
  menu?: { x: number; y: number; title?: string; items: MenuItem[] };
  notice?: { text: string; error: boolean };
  /** The latest reload or rename. It stays in the top bar until the next edit, because the user may have been in another window. */
  diskNews?: string;
}

export const useUI = create<UI>(() => ({
  trail: [],
  selected: [],
  selectedWires: [],
  solo: "",
  tab: "timeline",
  code: { file: "" },
  spreadsheet: { node: "", first: 0, rows: 0, faces: false },
  mode: "",
  attribute: "P",
  pick: { origin: [0, 0, 0], direction: [0, 0, 0], radius: 0, spread: 0, serial: 0 },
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

export const openGraphFile = (ui: UI = useUI.getState()) => ui.trail[0]?.file ?? "";
export const editedFile = (ui: UI = useUI.getState()) => ui.trail.at(-1)?.file ?? "";

export const editedInline = (ui: UI = useUI.getState()) => ui.trail.at(-1)?.inline;

export const isInCodePanel = (path: string, { tab, code } = useUI.getState()) => tab === "code" && code.file === path;
export const isVisible = (path: string) => isInCodePanel(path) || useUI.getState().trail.some(({ file }) => file === path);

/** Selects some nodes and nothing else. Other changes to the interface may go with it. */
export const select = (ids: string[], also: Partial<UI> = {}) => useUI.setState({ ...also, selected: ids, selectedWires: [] });
export const showDialog = (dialog: UI["dialog"]) => useUI.setState({ dialog });

/** The path to the edited graph within the one that plays, as a prefix for node names. */
export const nodePrefix = (ui: UI = useUI.getState()) => prefixOf(ui.trail);
/** The end of that path which lies within the edited file. It is empty unless an inline subgraph has been entered. */
export const inlinePrefix = ({ trail }: UI = useUI.getState()) =>
  prefixOf(trail.slice(trail.findLastIndex(({ inline }) => inline === undefined) + 1));
const prefixOf = (trail: Trail) => trail.map(({ node }) => (node === undefined ? "" : `${node}/`)).join("");

export const notify = (text: string) => useUI.setState({ notice: { text, error: false } });
export const showError = (failure: unknown) =>
  useUI.setState({ notice: { text: failure instanceof Error ? failure.message : String(failure), error: true } });
export const seekTo = (time: number) => useUI.setState(({ seek }) => ({ seek: { time: Math.max(0, time), serial: seek.serial + 1 } }));

export function showMenu(at: { clientX: number; clientY: number }, items: MenuItem[], title?: string): void {
  useUI.setState({ menu: { x: at.clientX, y: at.clientY, title, items } });
}
