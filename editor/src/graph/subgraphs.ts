// Commands that change a subgraph together with the nodes that run it.
import { add, print, set } from "../json/edit";
import { callersIn, feedbackTwin, namesFile, renameInCallers, type IsCaller } from "../model/callers";
import { nodeId, pathOf, type GraphNode } from "../model/graph";
import { group, withNodesBetween } from "../model/group";
import { addInline, countUses, fileWith, renameInline, takenInlineNames } from "../model/inlines";
import { rename } from "../model/operations";
import { freeName } from "../model/references";
import { canUngroup, ungroup } from "../model/ungroup";
import { call } from "../state/connection";
import { bufferOf, load, useFiles } from "../state/files";
import { editFile, readerOf, selectedNodes, useGraph } from "../state/graph";
import { change } from "../state/history";
import { enter, isGraphFile } from "../state/navigation";
import { registry, useSession } from "../state/session";
import { editedFile, editedInline, notify, select, showError } from "../state/ui";
import { selectedAnnotations } from "./annotating";

export function groupSelected(): void {
  const selected = selectedNodes().filter(({ section }) => section === "nodes");
  if (selected.length === 0) return showError("Select the nodes to group first. Shift-drag selects with a box.");
  const annotations = selectedAnnotations().map(({ name }) => name);
  let name = "";
  editFile((graph, positions) => {
    const members = withNodesBetween(graph, selected);
    const between = members.filter((node) => !selected.includes(node)).map(({ id }) => id);
    if (between.length > 0) notify(`The group also holds what lies between the selected nodes: ${between.join(", ")}.`);
    const grouped = group(graph, positions, members, annotations, registry());
    name = grouped.name;
    return grouped.fileText;
  });
  select([name], { solo: "" });
}

export function ungroupNode(node: GraphNode | undefined): void {
  if (!node || !canUngroup(node)) return showError("Select a graph.use node whose subgraph is in this file.");
  let ids: string[] = [];
  try {
    editFile((graph, positions) => {
      const inner = readerOf(editedFile())(graph.fileText, node.inline);
      if (!inner) return graph.fileText;
      const ungrouped = ungroup(graph, positions, node, inner);
      ids = ungrouped.ids;
      return ungrouped.fileText;
    });
    select(ids, { solo: "" });
  } catch (refusal) {
    showError(refusal);
  }
}

/** Gives a node a new subgraph that passes its geometry through, and enters it. */
export function addSubgraphTo(node: GraphNode): void {
  const input = node.type === "flow.forEach" ? "element" : "geometry";
  editFile((graph) => {
    const taken = takenInlineNames(graph.fileText);
    const name = freeName(node.name, (free) => taken.has(free));
    let text = addInline(fileWith(graph, set(graph.text, pathOf(node, ["graph"]), name)), name, ["inputs", "nodes", "outputs", "layout"]);
    text = add(text, ["graphs", name, "inputs", input], print({ type: "geometry" }));
    text = add(text, ["graphs", name, "outputs", "geometry"], print({ geometry: `$${input}` }));
    return set(text, ["graphs", name, "layout"], { [`$${input}`]: [0, 0], "outputs.geometry": [800, 0] });
  });
  const changed = useGraph.getState().graph?.nodes.get(node.id);
  if (changed) enter(changed);
}

/** The files whose nodes may run the edited graph, each with a test for those nodes. They are loaded, so they can be edited. */
export async function loadCallers(): Promise<Map<string, IsCaller>> {
  const [edited, inline] = [editedFile(), editedInline()];
  if (inline !== undefined) return new Map([[edited, (node) => node.inline === inline]]);
  const files = [...new Set([...useSession.getState().files, ...useFiles.getState().buffers.keys()])].filter(isGraphFile);
  const callers = new Map<string, IsCaller>();
  const inspect = async (file: string) => {
    const isCaller: IsCaller = ({ inline, value }) =>
      inline === undefined && typeof value.graph === "string" && namesFile(value.graph, file, edited, files);
    const { text } = bufferOf(file) ?? (await call("read", { path: file }));
    if (!text.includes('"graph"') || callersIn(text, readerOf(file), isCaller).length === 0) return;
    await load(file);
    callers.set(file, isCaller);
  };
  await Promise.all(files.filter((file) => file !== edited).map(inspect));
  if (editedFile() !== edited) throw new Error("Nothing was renamed, because its graph is no longer on the canvas.");
  return callers;
}

function renamePort(port: GraphNode, name: string, callers: Map<string, IsCaller>): void {
  editFile((graph) => fileWith(graph, rename(graph, graph.nodes.get(port.id) ?? port, name)));
  for (const [file, isCaller] of callers) change(file, renameInCallers(bufferOf(file)?.text ?? "", readerOf(file), isCaller, port, name));
}

/** Renames a node, an input or an output, and whatever names it outside its own graph. Call it within a gesture. */
export function renameEverywhere(node: GraphNode, name: string, callers: Map<string, IsCaller>): void {
  const { graph } = useGraph.getState();
  if (!graph) return;
  if (node.section === "nodes") {
    // A subgraph that has the name of its only user keeps doing so.
    const follows = node.inline === node.name && countUses(graph.fileText, node.name) === 1 && !takenInlineNames(graph.fileText).has(name);
    const text = fileWith(graph, rename(graph, node, name));
    return editFile(() => (follows ? renameInline(text, node.name, name) : text));
  }
  const nodes = [...callers].flatMap(([file, isCaller]) => callersIn(bufferOf(file)?.text ?? "", readerOf(file), isCaller));
  const twin = feedbackTwin(graph, node, nodes);
  for (const port of twin && !graph.nodes.has(nodeId(twin.section, name)) ? [node, twin] : [node]) renamePort(port, name, callers);
  const others = [...callers.keys()].filter((file) => file !== editedFile());
  if (others.length > 0) notify(`The new name is also in ${others.join(", ")}.`);
}
