// The edited graph, as read from its text, and the one way to change it.
import { create } from "zustand";
import { set } from "../json/edit";
import { own, parse, type Path } from "../json/tree";
import { readGraph, type GraphNode, type Graph } from "../model/graph";
import { fileWith, type Reader } from "../model/inlines";
import { resolvePositions, type Positions } from "../model/layout";
import type { Checked, Json } from "../protocol";
import { useFiles } from "./files";
import { change } from "./history";
import { registry, useSession } from "./session";
import { showError, editedFile, editedInline, select, useUI } from "./ui";

interface Edited {
  file: string;
  /** Tells the graphs of a package apart, including the inline ones. */
  key: string;
  /** From the last text that could be read. */
  graph?: Graph;
  positions: Positions;
  unreadable: boolean;
}

export const useGraph = create<Edited>(() => ({ file: "", key: "", positions: new Map(), unreadable: false }));

const positionsByKey = new Map<string, Positions>();
let source: { text?: string; checked?: Checked } = {};

/** Reads the graphs in a file's text, with the ports that the server last found for them. */
export function readerOf(file: string): Reader {
  const { checked } = useSession.getState();
  const signatures = (inline?: string) => (inline === undefined ? checked?.signatures : own(checked?.inlines, inline));
  return (text, inline) => readGraph(text, registry(), (checked?.graph === file && signatures(inline)) || {}, inline);
}

function reread(): void {
  const [file, inline] = [editedFile(), editedInline()];
  const key = file && JSON.stringify([file, inline]);
  const { checked, hello } = useSession.getState();
  const text = useFiles.getState().buffers.get(file)?.text;
  const sameGraph = key === useGraph.getState().key;
  if (!file && !sameGraph) return useGraph.setState({ file, key, graph: undefined, unreadable: false });
  if (!hello || text === undefined || (sameGraph && text === source.text && checked === source.checked)) return;
  source = { text, checked };
  const graph = readerOf(file)(text, inline);
  if (!graph && inline !== undefined && parse(text)) return select([], { trail: useUI.getState().trail.slice(0, -1), solo: "" }); // its entry is gone
  if (!graph) return useGraph.setState(sameGraph ? { unreadable: true } : { file, key, graph, unreadable: true });
  const positions = resolvePositions(graph, positionsByKey.get(key));
  positionsByKey.set(key, positions);
  useGraph.setState({ file, key, graph, positions, unreadable: false });
}

useFiles.subscribe(reread);
useSession.subscribe(reread);
useUI.subscribe(reread);

type Edit = (graph: Graph, positions: Positions) => string;

/** Changes the graph on the canvas. The edit returns that graph's new text. */
export const editGraph = (edit: Edit, typing?: string) => editFile((graph, positions) => fileWith(graph, edit(graph, positions)), typing);

/** Like editGraph, but the edit returns the text of the whole file, so it can also change the file's other graphs. */
export function editFile(edit: Edit, typing?: string): void {
  const { file, graph, positions, unreadable } = useGraph.getState();
  if (!graph || unreadable) return showError("The graph's text has a syntax error. Fix that first, or undo.");
  change(file, edit(graph, positions), typing);
}

export const setValue = (path: Path, value: Json | undefined, typed = false) =>
  editGraph(({ text }) => set(text, path, value), typed ? JSON.stringify(path) : undefined);

export function selectedNodes(): GraphNode[] {
  const { graph } = useGraph.getState();
  return useUI.getState().selected.flatMap((id) => graph?.nodes.get(id) ?? []);
}

/** The node that was selected last. */
export function useActiveNode(): GraphNode | undefined {
  const id = useUI((ui) => ui.selected.at(-1));
  return useGraph(({ graph }) => (id === undefined ? undefined : graph?.nodes.get(id)));
}
