// The edited graph, as read from its text, and the one way to change it.
import { create } from "zustand";
import { set } from "../json/edit";
import type { Path } from "../json/tree";
import { readGraph, type Card, type Graph } from "../model/graph";
import { placeAll, type Places } from "../model/layout";
import type { Json, Signature } from "../protocol";
import { change, useFiles } from "./files";
import { registry, useSession } from "./session";
import { complain, editedFile, useUI } from "./ui";

interface Edited {
  file: string;
  /** From the last text that could be read. */
  graph?: Graph;
  places: Places;
  unreadable: boolean;
}

export const useGraph = create<Edited>(() => ({ file: "", places: new Map(), unreadable: false }));

const placesByFile = new Map<string, Places>();
let source: { text?: string; signatures?: Record<string, Signature> } = {};

function reread(): void {
  const file = editedFile();
  const { checked, hello } = useSession.getState();
  const text = useFiles.getState().buffers.get(file)?.text;
  const signatures = checked?.graph === file ? checked.signatures : undefined;
  const sameFile = file === useGraph.getState().file;
  if (!hello || text === undefined || (sameFile && text === source.text && signatures === source.signatures)) return;
  source = { text, signatures };
  const graph = readGraph(text, registry(), signatures ?? {});
  if (!graph) return useGraph.setState(sameFile ? { unreadable: true } : { file, graph, unreadable: true });
  const places = placeAll(graph, placesByFile.get(file));
  placesByFile.set(file, places);
  useGraph.setState({ file, graph, places, unreadable: false });
}

useFiles.subscribe(reread);
useSession.subscribe(reread);
useUI.subscribe(reread);

export function editGraph(edit: (graph: Graph, places: Places) => string, typing?: string): void {
  const { file, graph, places, unreadable } = useGraph.getState();
  if (!graph || unreadable) return complain("The graph's text has a syntax error. Mend that first, or undo.");
  change(file, edit(graph, places), typing);
}

export const setValue = (path: Path, value: Json | undefined, typed = false) =>
  editGraph(({ text }) => set(text, path, value), typed ? JSON.stringify(path) : undefined);

export function selectedCards(): Card[] {
  const { graph } = useGraph.getState();
  return useUI.getState().selected.flatMap((id) => graph?.cards.get(id) ?? []);
}

/** The card that was selected last. */
export function useActiveCard(): Card | undefined {
  const id = useUI((ui) => ui.selected.at(-1));
  return useGraph(({ graph }) => (id === undefined ? undefined : graph?.cards.get(id)));
}
