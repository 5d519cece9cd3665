// Dropping or browsing for files, which are copied into the package and get their nodes.
import type { DragEvent as ReactDragEvent } from "react";
import type { Path } from "../json/tree";
import { pathOf, wireableInputs, type GraphNode } from "../model/graph";
import {
  bundlesOf,
  companionExtensions,
  extensionOf,
  importExtensions,
  maxImport,
  nodeFor,
  stemOf,
  takesFile,
  type Brought,
  type Bundle,
} from "../model/imports";
import { columnSpacing, type Position } from "../model/layout";
import { addNode, nameFor } from "../model/operations";
import { isIdentifier } from "../model/references";
import type { Port } from "../protocol";
import { token } from "../state/connection";
import { editGraph, setValue, useGraph } from "../state/graph";
import { registry } from "../state/session";
import { notify, select, showError } from "../state/ui";

interface FilePort {
  port: Port;
  path: Path;
}

const maxBrought = 5000; // entries of the folders that are dropped

const alsoNeeds = (path: string, missing: string[]) =>
  `${path} also needs ${missing.join(", ")}. Bring them together, or drop their folder.`;

/** Copies a bundle into the package, and returns its name as the graph should write it. */
async function upload({ files, missing }: Bundle, graph: string): Promise<string> {
  const [{ path }] = files;
  if (missing.some((name) => extensionOf(name) === ".bin")) throw new Error(alsoNeeds(path, missing));
  if (files.reduce((sum, { blob }) => sum + blob.size, 0) > maxImport) {
    throw new Error(
      `${path} is over the editor's limit of ${maxImport >> 20} MiB. Copy it into the package's folder, and then choose it by name.`,
    );
  }
  const body = new FormData();
  for (const file of files) body.append(file.path, file.blob);
  const headers = { Authorization: `Bearer ${token}` };
  const response = await fetch(`/api/import?${new URLSearchParams({ graph })}`, { method: "POST", headers, body });
  if (!response.ok) throw new Error(await response.text());
  return ((await response.json()) as { path: string }).path;
}

/** Adds the node that reads a file. The first model of a graph gets an output too, so that it can be seen. */
function addReader(file: string, [x, y]: Position): void {
  const value = nodeFor(file, registry());
  const stem = stemOf(file).replace(/[^\p{L}\p{N}_]+/gu, "_");
  let name = "";
  editGraph((graph, positions) => {
    name = nameFor(graph, "nodes", isIdentifier(stem) ? stem : `file_${stem}`);
    const text = addNode(graph.text, "nodes", name, value, positions, [x, y]);
    const shown = value.type === "geometry.import" && ![...graph.nodes.values()].some(({ section }) => section === "outputs");
    return shown ? addNode(text, "outputs", name, { geometry: name }, new Map(), [x + columnSpacing, y]) : text;
  });
  select([name]);
}

/** Imports some files. Each goes to the first free port that takes it, or else gets a node of its own near a position. */
async function bring(brought: Brought[], ports: FilePort[], at?: Position): Promise<void> {
  const { file: graph, key } = useGraph.getState();
  const bundles = await bundlesOf(brought);
  if (bundles.length === 0) throw new Error(`The editor imports these kinds of file: ${importExtensions.join(" ")}`);
  const copies: string[] = [];
  const failures: string[] = [];
  for (const bundle of bundles) {
    try {
      const target = ports.find(({ port }) => takesFile(port, bundle.files[0].path));
      if (!target && !at) throw new Error(`This port does not take ${bundle.files[0].path}.`);
      const copy = await upload(bundle, graph);
      if (useGraph.getState().key !== key) throw new Error(`${copy} is in the package now, but its graph is no longer on the canvas.`);
      if (target) setValue(target.path, copy);
      else if (at) addReader(copy, [at[0], at[1] + copies.length * 170]);
      ports = ports.filter((port) => port !== target);
      copies.push(copy);
      if (bundle.missing.length > 0) failures.push(`It was imported, but ${alsoNeeds(copy, bundle.missing)}`);
    } catch (failure) {
      failures.push((failure as Error).message.trim());
    }
  }
  if (failures.length > 0) throw new Error(failures.join("\n"));
  notify(`Copied into the package: ${copies.join(", ")}`);
}

/** Asks for files, for a port or for new nodes at a position. */
export function browse(target: FilePort | Position): void {
  const wanted = Array.isArray(target) ? importExtensions : (target.port.extensions ?? []);
  const multiple = wanted.includes(".gltf");
  const accept = [...wanted, ...(multiple ? companionExtensions : [])].join();
  const input = Object.assign(document.createElement("input"), { type: "file", multiple, accept });
  input.onchange = () => {
    const brought = [...(input.files ?? [])].map((blob) => ({ path: blob.name, blob }));
    (Array.isArray(target) ? bring(brought, [], target) : bring(brought, [target])).catch(showError);
  };
  input.click();
}

async function filesWithin(folders: FileSystemEntry[]): Promise<Brought[]> {
  const [entries, files] = [[...folders], [] as Brought[]];
  for (const entry of entries) {
    if (entries.length > maxBrought) throw new Error(`The folder holds more than ${maxBrought} files. Drop only those that you need.`);
    if (entry.name.startsWith(".")) continue;
    if (entry.isFile) {
      files.push({ path: entry.fullPath.slice(1), blob: await new Promise((...done) => (entry as FileSystemFileEntry).file(...done)) });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((...done) => reader.readEntries(...done));
    for (let batch = await next(); batch.length > 0; batch = await next()) entries.push(...batch);
  }
  return files;
}

const hasFiles = ({ dataTransfer }: DragEvent | ReactDragEvent) => dataTransfer?.types.includes("Files") ?? false;

export function offerDrop(event: ReactDragEvent): void {
  if (hasFiles(event)) event.preventDefault();
}

export function refuseStrayDrop(event: DragEvent): void {
  if (!hasFiles(event) || event.defaultPrevented) return;
  event.preventDefault();
  if (event.type === "drop") showError("Drop files on the graph's canvas.");
}

/** Imports the files and folders that are dropped on the canvas, or on one of its nodes. */
export function dropFiles(event: ReactDragEvent, at: Position, node: GraphNode | undefined): void {
  if (!hasFiles(event)) return;
  event.preventDefault();
  const ports = node ? wireableInputs(node).map(({ port, path }) => ({ port, path: pathOf(node, path) })) : [];
  const items = [...event.dataTransfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), blob: item.getAsFile() }));
  const loose = items.flatMap(({ entry, blob }) => (blob && !entry?.isDirectory ? { path: blob.name, blob } : []));
  filesWithin(items.flatMap(({ entry }) => (entry?.isDirectory ? entry : [])))
    .then((nested) => bring([...loose, ...nested], ports, at))
    .catch(showError);
}
