// Going between files, subgraphs and nodes.
import { own } from "../json/tree";
import type { Card } from "../model/graph";
import { emptyGraph } from "../model/operations";
import type { Problem } from "../protocol";
import { call } from "./connection";
import { load, useFiles } from "./files";
import { useGraph } from "./graph";
import { complain, editedFile, notify, seekTo, useUI } from "./ui";

export const isGraphFile = (path: string) => /\.procGraph$/i.test(path);
export const isEffectFile = (path: string) => /\.vfx\.ron$/i.test(path);
export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const graphName = (path: string) => baseName(path).replace(/\.procGraph$/i, "");

export async function openGraph(path: string, fallback = emptyGraph): Promise<void> {
  if (isEffectFile(path)) {
    const converted = await call("convert", { path });
    const notes = converted.warnings.map((warning) => `\n${warning.message}`).join("");
    await openGraph(converted.path, converted.text);
    useUI.setState({ tab: "timeline" });
    return notify(`Converted ${baseName(path)}. Saving writes ${baseName(converted.path)} beside it.${notes}`);
  }
  await load(path, fallback);
  useUI.setState({ trail: [{ file: path }], selected: [], solo: "", code: { file: path }, camera: null, fit: 0, length: undefined });
  seekTo(0);
  const address = new URLSearchParams(location.hash.slice(1));
  address.set("graph", path);
  history.replaceState(null, "", `#${address}`);
}

export function openCode(file: string, line?: number): void {
  load(file).then(() => useUI.setState({ tab: "code", code: { file, line } }), complain);
}

/** Enters the subgraph that a card names, or opens its shader or script. */
export function enter(card: Card, port?: string): void {
  const files = card.signature?.files;
  const file = port === undefined ? Object.values(files ?? {})[0] : own(files, port);
  if (file === undefined) return;
  if (!isGraphFile(file)) return openCode(file);
  load(file).then(
    () => useUI.setState(({ trail }) => ({ trail: [...trail, { file, node: card.name }], selected: [], solo: "" })),
    complain,
  );
}

export function leaveTo(depth: number): void {
  const { trail } = useUI.getState();
  const left = trail[depth + 1]?.node;
  if (depth >= 0 && left !== undefined) useUI.setState({ trail: trail.slice(0, depth + 1), selected: [left], solo: "" });
}

export const reveal = (id: string) => useUI.setState({ selected: [id], reveal: { id } });

export function toggleSolo(card: Card | undefined): void {
  useUI.setState(({ solo }) => ({ solo: card?.section === "nodes" && card.name !== solo ? card.name : "" }));
}

/** The card on the canvas that a problem belongs to. */
export function cardOf(problem: Problem, prefix: string): Card | undefined {
  const { graph, file } = useGraph.getState();
  const name = problem.node?.startsWith(prefix) ? problem.node.slice(prefix.length) : problem.node;
  const cards = [...(graph?.cards.values() ?? [])];
  const { line = 0 } = problem;
  const around = problem.file === file ? cards.filter(({ lines }) => lines[0] <= line && line <= lines[1]) : [];
  const named = around.find((card) => card.name === name) ?? around[0] ?? graph?.cards.get(name?.split("/")[0] ?? "");
  return named ?? cards.find((card) => Object.values(card.signature?.files ?? {}).includes(problem.file ?? ""));
}

export function goTo(problem: Problem, prefix: string): void {
  const card = cardOf(problem, prefix);
  if (card) reveal(card.id);
  const readable = problem.file && (useFiles.getState().buffers.has(problem.file) || !problem.file.startsWith("@"));
  if (problem.file && readable && !(card && problem.file === editedFile())) openCode(problem.file, problem.line);
}
