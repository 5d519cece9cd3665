// Commands for the selection, from the keyboard or a menu.
import { remove } from "../json/edit";
import { writeArrangement } from "../model/annotations";
import { removeFromCallers } from "../model/callers";
import { readGraph, type GraphNode } from "../model/graph";
import { fileWith, mergeInlines, withInlinesFrom, withoutOrphans } from "../model/inlines";
import { arrange, resolvePositions, type Position } from "../model/layout";
import { copyText, paste, removeAll, toggleBypass } from "../model/operations";
import { canUngroup } from "../model/ungroup";
import { editFile, editGraph, readerOf, selectedNodes, useGraph } from "../state/graph";
import { canEnter, enter, openCode, toggleSolo } from "../state/navigation";
import { registry } from "../state/session";
import { editedFile, select, useUI, type MenuItem } from "../state/ui";
import { addFrame, selectedAnnotations } from "./annotating";
import { groupSelected, ungroupNode } from "./subgraphs";

export function removeSelected(): void {
  const { selected, selectedWires, solo } = useUI.getState();
  editFile((graph) => {
    const nodes = selectedNodes();
    const wires = graph.wires.filter((wire) => selectedWires.includes(wire.id));
    const text = selectedAnnotations().reduce((t, { name }) => remove(t, ["annotations", name]), removeAll(graph, nodes, wires));
    const inputs = nodes.flatMap(({ section, name }) => (section === "inputs" && graph.inline !== undefined ? name : []));
    const fileText = withoutOrphans(graph.fileText, fileWith(graph, text));
    return inputs.length > 0
      ? removeFromCallers(fileText, readerOf(editedFile()), (node) => node.inline === graph.inline, inputs)
      : fileText;
  });
  select([], { solo: selected.includes(solo) ? "" : solo });
}

export const bypassSelected = () => editGraph(({ text }) => toggleBypass(text, selectedNodes()));
export const arrangeAll = () => editGraph((graph, positions) => writeArrangement(graph, positions, arrange(graph)));
export const selectAll = () => select([...(useGraph.getState().graph?.nodes.keys() ?? [])]);

export function copyOf(nodes: GraphNode[]): string {
  const { graph, positions } = useGraph.getState();
  return withInlinesFrom(graph?.fileText ?? "", copyText(nodes, positions));
}

/** Adds the nodes of a graph's text, and selects them. Any other text is ignored. */
export function pasteAt(text: string, at: Position): void {
  const read = (source: string, inline?: string) => readGraph(source, registry(), {}, inline);
  if (!read(text)?.nodes.size) return;
  let selected: string[] = [];
  editFile(({ fileText: before, inline }, positions) => {
    const { fileText, clipText } = mergeInlines(before, text);
    const [graph, clip] = [read(fileText, inline), read(clipText)];
    if (!graph || !clip) return before;
    const pasted = paste(graph, positions, clip, resolvePositions(clip, undefined), at, read);
    selected = pasted.ids;
    return fileWith(graph, pasted.text);
  });
  select(selected);
}

export function duplicate(nodes: GraphNode[], offset: Position = [40, 40]): void {
  const corner = (axis: 0 | 1) => offset[axis] + Math.min(...nodes.map((node) => useGraph.getState().positions.get(node.id)?.[axis] ?? 0));
  if (nodes.length > 0) pasteAt(copyOf(nodes), [corner(0), corner(1)]);
}

export function nodeMenu(node: GraphNode): MenuItem[] {
  const disabled = node.section !== "nodes";
  return [
    { label: "View alone", hint: "V", disabled, run: () => toggleSolo(node) },
    { label: "Show in the spreadsheet", disabled, run: () => select([node.id], { tab: "spreadsheet" }) },
    { label: "Show in the text", run: () => openCode(editedFile(), node.lines[0]) },
    {
      label: node.inline === undefined ? "Open its file" : "Enter its subgraph",
      hint: "Tab",
      disabled: !canEnter(node),
      run: () => enter(node),
    },
    { label: "Group into a subgraph", hint: "Ctrl G", disabled, run: groupSelected },
    { label: "Ungroup", hint: "Ctrl Shift G", disabled: !canUngroup(node), run: () => ungroupNode(node) },
    { label: "Put in a frame", hint: "Shift F", run: () => addFrame() },
    { label: node.value.bypass === true ? "Stop bypassing" : "Bypass", hint: "M", disabled, run: bypassSelected },
    { label: "Duplicate", hint: "Shift D", run: () => duplicate(selectedNodes()) },
    { label: "Delete", hint: "X", run: () => removeSelected() },
  ];
}
