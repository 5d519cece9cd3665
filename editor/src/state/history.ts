// Undo and redo. Each graph has its own history, which also covers the files that are edited while that graph is open.
import { create } from "zustand";
import type { FileContent } from "../protocol";
import { bufferOf, closeBuffer, noFile, onDisk, putBuffer } from "./files";
import { useSession } from "./session";
import { editedFile, editedInline, isInCodePanel, notify, openGraphFile, select, showError, useUI, type Trail } from "./ui";

/** A file's text. The base is given only when the text was edited from another version of the file than the open one. */
export interface FileState {
  text: string;
  base?: FileContent;
}

/** A missing state means that the file does not exist. */
interface Change {
  path: string;
  before?: FileState;
  after?: FileState;
}

interface Step {
  changes: Change[];
  trail: Trail;
  gesture?: unknown;
  time: number;
}

interface History {
  past: Step[];
  future: Step[];
}

const maxSteps = 500;
const typingPause = 1000; // milliseconds
const noHistory: History = { past: [], future: [] };

export const useHistory = create<{ byGraph: Map<string, History> }>(() => ({ byGraph: new Map() }));
export const historyOf = (graph: string, { byGraph } = useHistory.getState()) => byGraph.get(graph) ?? noHistory;

function setHistory(graph: string, history: History): void {
  useHistory.setState(({ byGraph }) => ({ byGraph: new Map(byGraph).set(graph, history) }));
}

function mapSteps(update: (step: Step) => Step, except?: string): void {
  const updated = (steps: Step[]) => steps.map(update).filter(({ changes }) => changes.length > 0);
  for (const [graph, { past, future }] of useHistory.getState().byGraph) {
    if (graph !== except) setHistory(graph, { past: updated(past), future: updated(future) });
  }
}

/** Removes a file's changes from the histories. Steps hold whole texts, so undoing one would erase whatever changed the file since. */
export function forget(path: string, except?: string): void {
  mapSteps((step) => ({ ...step, changes: step.changes.filter((change) => change.path !== path) }), except);
}

export const forgetGraph = (graph: string) => setHistory(graph, noHistory);

export function renameInHistory(from: string, to: string): void {
  const renamed = (path: string) => (path === from ? to : path);
  mapSteps((step) => ({
    ...step,
    changes: step.changes.map((change) => ({ ...change, path: renamed(change.path) })),
    trail: step.trail.map((level) => ({ ...level, file: renamed(level.file) })),
  }));
  useHistory.setState(({ byGraph }) => ({ byGraph: new Map([...byGraph].map(([graph, history]) => [renamed(graph), history])) }));
}

function apply(path: string, state: FileState | undefined, graph: string): void {
  const buffer = bufferOf(path) ?? { text: "", base: noFile };
  forget(path, graph);
  if (!state) return buffer.base.version ? undefined : closeBuffer(path); // undo never deletes a file that has been saved
  const [base, disk] = [state.base ?? buffer.base, onDisk(buffer)];
  putBuffer(path, { ...buffer, text: state.text, base, conflict: base.version === disk.version ? undefined : disk, graph });
}

/** Editing stops while the server is away, because the changes could be neither saved nor backed up. */
function canEdit(): boolean {
  if (!useSession.getState().connected) showError("Nothing can be edited while procgen is not running.");
  return useSession.getState().connected === true;
}

let dragging: object | undefined;

/** Makes all changes one undo step, until the returned function is called. */
export function beginGesture(): () => void {
  dragging = {};
  return () => (dragging = undefined);
}

/** Sets the states of some files as one undo step. Quick successive steps with the same `typing` are merged. */
export function commit(states: [string, FileState | undefined][], { typing = "", graph = openGraphFile() } = {}): void {
  if (states.length === 0 || !canEdit()) return;
  const { past } = historyOf(graph);
  const [last, gesture, time] = [past.at(-1), dragging ?? (typing || undefined), performance.now()];
  const continues = gesture !== undefined && last?.gesture === gesture && (dragging || time - last.time < typingPause);
  const changes = new Map((continues ? last.changes : []).map((change) => [change.path, change]));
  for (const [path, state] of states) {
    const buffer = bufferOf(path);
    const rebased = state?.base !== undefined && state.base.version !== buffer?.base.version;
    const { before } = changes.get(path) ?? { before: buffer && { text: buffer.text, base: rebased ? buffer.base : undefined } };
    const after = state && { text: state.text, base: rebased ? state.base : undefined };
    changes.set(path, { path, before, after });
    apply(path, after, graph);
  }
  if (useUI.getState().diskNews) useUI.setState({ diskNews: undefined });
  const step = { changes: [...changes.values()], trail: useUI.getState().trail, gesture, time };
  setHistory(graph, { past: [...(continues ? past.slice(0, -1) : past.slice(1 - maxSteps)), step], future: [] });
}

export function change(path: string, text: string, typing?: string): void {
  const buffer = bufferOf(path);
  if (buffer && buffer.text !== text) commit([[path, { text }]], { typing: typing && `${path}:${typing}` });
}

/** Shows a file that a step changed, so that undo never changes something unseen. */
function showChanges({ changes, trail }: Step): void {
  const paths = changes.map(({ path }) => path).filter(bufferOf);
  const last = trail.at(-1);
  const isOnCanvas = (path: string) => path === editedFile() && (last?.file !== path || last.inline === editedInline());
  if (paths[0] === undefined || paths.some((path) => isOnCanvas(path) || isInCodePanel(path))) return;
  const levels = trail[0]?.file === openGraphFile() && trail.every(({ file }) => bufferOf(file)) ? trail : useUI.getState().trail;
  const depth = levels.findLastIndex(({ file }) => paths.includes(file));
  if (depth >= 0) select([], { trail: levels.slice(0, depth + 1), solo: "" });
  else useUI.setState({ tab: "code", code: { file: paths[0] } });
}

function replay(from: keyof History, to: keyof History, side: "before" | "after"): void {
  const graph = openGraphFile();
  const history = historyOf(graph);
  const step = history[from].at(-1);
  if (!step) return notify(`There is nothing to ${side === "before" ? "undo" : "redo"} in this graph.`);
  if (!canEdit()) return;
  setHistory(graph, { ...history, [from]: history[from].slice(0, -1), [to]: [...history[to], { ...step, gesture: undefined }] });
  for (const change of step.changes) apply(change.path, change[side], graph);
  showChanges(step);
}

export const undo = () => replay("past", "future", "before");
export const redo = () => replay("future", "past", "after");
