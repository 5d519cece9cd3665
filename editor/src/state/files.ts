// The open files' texts, which are the document; their history; and saving.
import { create } from "zustand";
import type { FileContent } from "../protocol";
import { call } from "./connection";
import { keepDraft, keptDrafts } from "./drafts";
import { complain, notify } from "./ui";

export interface Buffer {
  text: string;
  /** The file on disk that the text began from. */
  base: FileContent;
  /** What is on disk now, if it has changed under unsaved work. */
  conflict?: FileContent;
}

interface Change {
  path: string;
  before: string;
  after: string;
  gesture?: unknown;
  at: number;
}

export const useFiles = create<{ buffers: Map<string, Buffer>; past: Change[]; future: Change[] }>(() => ({
  buffers: new Map(),
  past: [],
  future: [],
}));

const mostUndos = 500;
const typingPause = 1000; // milliseconds

const bufferOf = (path: string) => useFiles.getState().buffers.get(path);
export const isDirty = ({ text, base }: Buffer) => text !== base.text;
export const unsaved = () => [...useFiles.getState().buffers].filter(([, buffer]) => isDirty(buffer));
export const drafts = () => Object.fromEntries(unsaved().map(([path, { text }]) => [path, text]));

function put(path: string, buffer: Buffer): void {
  useFiles.setState(({ buffers }) => ({ buffers: new Map(buffers).set(path, buffer) }));
  keepDraft(path, isDirty(buffer) ? buffer : undefined);
}

/** Opens a file, unless it is open. One that does not exist begins as the fallback, unsaved. */
export async function load(path: string, fallback = ""): Promise<void> {
  if (bufferOf(path)) return;
  const base = await call("read", { path });
  if (!bufferOf(path)) put(path, { text: base.version ? base.text : fallback, base });
}

/** Brings back the work that was unsaved when the page was last left. */
export function restoreDrafts(): void {
  for (const [path, buffer] of keptDrafts()) if (!bufferOf(path)) put(path, buffer);
}

let dragging: object | undefined;

/** Until the function that this returns is called, all changes are one step of undo. */
export function beginGesture(): () => void {
  dragging = {};
  return () => (dragging = undefined);
}

/** Changes a file's text. Changes in quick succession with the same `typing` are one step of undo. */
export function change(path: string, after: string, typing?: string): void {
  const buffer = bufferOf(path);
  if (!buffer || buffer.text === after) return;
  const { past } = useFiles.getState();
  const [last, gesture, at] = [past.at(-1), dragging ?? typing, performance.now()];
  const continues = gesture !== undefined && last?.gesture === gesture && last.path === path && (dragging || at - last.at < typingPause);
  const step = { path, before: continues ? last.before : buffer.text, after, gesture, at };
  useFiles.setState({ past: [...(continues ? past.slice(0, -1) : past.slice(1 - mostUndos)), step], future: [] });
  put(path, { ...buffer, text: after });
}

function travel(from: "past" | "future", to: "past" | "future", side: "before" | "after"): void {
  const state = useFiles.getState();
  const step = state[from].at(-1);
  const buffer = step && bufferOf(step.path);
  if (!step || !buffer) return;
  useFiles.setState({ [from]: state[from].slice(0, -1), [to]: [...state[to], { ...step, gesture: undefined }] });
  put(step.path, { ...buffer, text: step[side] });
}

export const undo = () => travel("past", "future", "before");
export const redo = () => travel("future", "past", "after");

/** Takes what is on disk, as a step that can be undone. */
export function adopt(path: string, disk: FileContent): void {
  change(path, disk.text);
  put(path, { text: disk.text, base: disk });
}

// Reads and saves take turns, so that a page never mistakes its own save for another's.
let queue = Promise.resolve();
const inTurn = (work: () => Promise<void>) => (queue = queue.then(work).catch(complain));

/** Reloads the open files that have changed on disk. Unsaved work is never replaced. */
export const refresh = () =>
  inTurn(async () => {
    for (const path of useFiles.getState().buffers.keys()) {
      const disk = await call("read", { path });
      const buffer = bufferOf(path);
      if (!buffer || disk.version === (buffer.conflict ?? buffer.base).version) continue;
      if (disk.version === buffer.base.version || disk.text === buffer.text) put(path, { text: buffer.text, base: disk });
      else if (isDirty(buffer)) put(path, { ...buffer, conflict: disk });
      else if (disk.version) adopt(path, disk);
      else put(path, { text: buffer.text, base: disk }); // deleted: all that is left of it is now unsaved work
    }
  });

async function write(path: string, text: string, version: string): Promise<boolean> {
  const { conflict, ...disk } = await call("save", { path, text, version });
  const buffer = bufferOf(path);
  if (buffer) put(path, conflict ? { ...buffer, conflict: disk } : { text: buffer.text, base: disk });
  return !conflict;
}

export const saveAll = () =>
  inTurn(async () => {
    const saved: string[] = [];
    const refused: string[] = [];
    for (const [path, { text, base }] of unsaved()) ((await write(path, text, base.version)) ? saved : refused).push(path);
    if (refused.length > 0) complain(`Not saved, since it has changed on disk: ${refused.join(", ")}`);
    else if (saved.length > 0) notify(`Saved ${saved.join(", ")}`);
  });

/** Saves over the version on disk that the artist has been told of. */
export const overwrite = (path: string, seen: FileContent) =>
  inTurn(async () => {
    const buffer = bufferOf(path);
    if (buffer && (await write(path, buffer.text, seen.version))) notify(`Saved ${path}`);
  });
