// Navigation between files, subgraphs and nodes.
import { own } from "../json/tree";
import type { GraphNode } from "../model/graph";
import { reachesLine } from "../model/inlines";
import { emptyGraph } from "../model/operations";
import type { Problem } from "../protocol";
import { restoreWorkOn } from "./backups";
import { call, token } from "./connection";
import { closeFile } from "./disk";
import { abandonedFiles, bufferOf, editedWith, load, useFiles } from "./files";
import { useGraph } from "./graph";
import { forgetGraph } from "./history";
import { useSession } from "./session";
import { editedFile, notify, openGraphFile, seekTo, select, showDialog, showError, useUI, type Trail } from "./ui";

export const isGraphFile = (path: string) => /\.procGraph$/i.test(path);
export const isEffectFile = (path: string) => /\.vfx\.ron$/i.test(path);
export const baseName = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const graphName = (path: string) => baseName(path).replace(/\.procGraph$/i, "");

async function showGraph(path: string, initial: string, source?: string): Promise<void> {
  await load(path, initial, source);
  const view = { solo: "", camera: null, fit: 0, length: undefined, reveal: undefined, diskNews: undefined };
  select([], { trail: [{ file: path }], code: { file: path }, ...view });
  seekTo(0);
  await restoreWorkOn(path);
}

/** Opens a graph, which need not exist yet, or converts a .vfx.ron to one. Other graphs keep their unsaved changes. */
export async function openGraph(path: string): Promise<void> {
  if (!isEffectFile(path)) return showGraph(path, emptyGraph);
  const converted = await call("convert", { path });
  const notes = converted.warnings.map((warning) => `\n${warning.message}`).join("");
  notify(`Converted ${baseName(path)}. Saving writes ${baseName(converted.path)} beside it.${notes}`);
  await showGraph(converted.path, converted.text, path);
  useUI.setState({ tab: "timeline" });
}

/** Closes the open graph, and discards its unsaved changes and its undo history. */
export function closeGraph(): void {
  const graph = openGraphFile();
  for (const path of new Set([...editedWith(graph), graph])) closeFile(path);
  forgetGraph(graph);
}

/** Closes the open graph, but asks first if it has unsaved changes. */
export const requestClose = () => (editedWith(openGraphFile()).length > 0 ? showDialog("close") : closeGraph());

/** Opens the graph that the page had open before a reload, or else the given one. */
export function openFromAddress(otherwise: string): Promise<void> {
  const { files, backups } = useSession.getState();
  const address = new URLSearchParams(location.hash.slice(1));
  const [graph, source] = [address.get("graph") ?? "", address.get("source") ?? ""];
  if (!files.includes(graph) && files.includes(source)) return openGraph(source);
  return openGraph(files.includes(graph) || backups.some(({ path }) => path === graph) ? graph : otherwise);
}

function updateAddress(): void {
  const graph = openGraphFile();
  const source = bufferOf(graph)?.source;
  history.replaceState(null, "", `#${new URLSearchParams({ token, ...(graph && { graph }), ...(source && { source }) })}`);
}

useUI.subscribe((now, before) => {
  if (openGraphFile(now) !== openGraphFile(before)) updateAddress();
  if (now.trail !== before.trail || now.code !== before.code || now.tab !== before.tab) abandonedFiles().forEach(closeFile);
});

export function openCode(file: string, line?: number): void {
  load(file).then(() => useUI.setState({ tab: "code", code: { file, line } }), showError);
}

const descend = (level: Trail[number]) => select([], { trail: [...useUI.getState().trail, level], solo: "", reveal: undefined });
export const canEnter = (node: GraphNode | undefined) => node?.inline !== undefined || node?.signature?.files !== undefined;

/** Enters the subgraph that a node names, or opens its shader or script. */
export function enter(node: GraphNode, port?: string): void {
  if (node.inline !== undefined) return descend({ file: editedFile(), node: node.name, inline: node.inline });
  const files = node.signature?.files;
  const file = port === undefined ? Object.values(files ?? {})[0] : own(files, port);
  if (file === undefined) return;
  if (!isGraphFile(file)) return openCode(file);
  load(file).then(() => descend({ file, node: node.name }), showError);
}

export function leaveTo(depth: number): void {
  const { trail } = useUI.getState();
  const left = trail[depth + 1]?.node;
  if (depth >= 0 && left !== undefined) select([left], { trail: trail.slice(0, depth + 1), solo: "", reveal: undefined });
}

export const reveal = (id: string) => select([id], { reveal: { id } });

export function toggleSolo(node: GraphNode | undefined): void {
  useUI.setState(({ solo }) => ({ solo: node?.section === "nodes" && node.name !== solo ? node.name : "" }));
}

/** The node on the canvas that a problem belongs to. */
export function nodeOf(problem: Problem, prefix: string): GraphNode | undefined {
  const { graph, file } = useGraph.getState();
  const name = problem.node?.startsWith(prefix) ? problem.node.slice(prefix.length) : problem.node;
  const nodes = [...(graph?.nodes.values() ?? [])];
  const { line = 0 } = problem;
  const around = problem.file === file ? nodes.filter(({ lines }) => lines[0] <= line && line <= lines[1]) : [];
  const runner = graph && problem.file === file ? nodes.find(({ inline }) => reachesLine(graph.fileText, inline, line)) : undefined;
  const named = around.find((node) => node.name === name) ?? around[0] ?? runner ?? graph?.nodes.get(name?.split("/")[0] ?? "");
  return named ?? nodes.find((node) => Object.values(node.signature?.files ?? {}).includes(problem.file ?? ""));
}

export function goTo(problem: Problem, prefix: string): void {
  const node = nodeOf(problem, prefix);
  if (node) reveal(node.id);
  const readable = problem.file && (useFiles.getState().buffers.has(problem.file) || !problem.file.startsWith("@"));
  if (problem.file && readable && !(node && problem.file === editedFile())) openCode(problem.file, problem.line);
}
