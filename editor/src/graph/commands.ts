// What can be done to the selection, from the keyboard or a menu.
import { readGraph, type Card } from "../model/graph";
import { arrange, placeAll, type Place } from "../model/layout";
import { copyText, paste, removeAll, toggleBypass, writeLayout } from "../model/operations";
import { editGraph, selectedCards, useGraph } from "../state/graph";
import { enter, openCode, toggleSolo } from "../state/navigation";
import { registry } from "../state/session";
import { editedFile, useUI, type MenuItem } from "../state/ui";

export function removeSelected(wireIds: ReadonlySet<string> = new Set()): void {
  editGraph((graph) =>
    removeAll(
      graph,
      selectedCards(),
      graph.wires.filter((wire) => wireIds.has(wire.id)),
    ),
  );
  if (useUI.getState().selected.includes(useUI.getState().solo)) useUI.setState({ solo: "" });
  useUI.setState({ selected: [] });
}

export const bypassSelected = () => editGraph(({ text }) => toggleBypass(text, selectedCards()));
export const arrangeAll = () => editGraph((graph) => writeLayout(graph.text, arrange(graph)));
export const selectAll = () => useUI.setState({ selected: [...(useGraph.getState().graph?.cards.keys() ?? [])] });
export const copyOf = (cards: Card[]) => copyText(cards, useGraph.getState().places);

/** Adds the cards of a graph's text, and selects them. Any other text is passed over. */
export function pasteAt(text: string, at: Place): void {
  const read = (source: string) => readGraph(source, registry(), {});
  const clip = read(text);
  if (!clip?.cards.size) return;
  let selected: string[] = [];
  editGraph((graph, places) => {
    const pasted = paste(graph, places, clip, placeAll(clip, undefined), at, read);
    selected = pasted.ids;
    return pasted.text;
  });
  useUI.setState({ selected });
}

export function duplicate(cards: Card[], offset: Place = [40, 40]): void {
  const corner = (axis: 0 | 1) => offset[axis] + Math.min(...cards.map((card) => useGraph.getState().places.get(card.id)?.[axis] ?? 0));
  if (cards.length > 0) pasteAt(copyOf(cards), [corner(0), corner(1)]);
}

export function cardMenu(card: Card): MenuItem[] {
  const disabled = card.section !== "nodes";
  return [
    { label: "View alone", hint: "V", disabled, run: () => toggleSolo(card) },
    { label: "Show in the spreadsheet", disabled, run: () => useUI.setState({ tab: "sheet", selected: [card.id] }) },
    { label: "Show in the text", run: () => openCode(editedFile(), card.lines[0]) },
    { label: "Open its file", hint: "Tab", disabled: !card.signature?.files, run: () => enter(card) },
    { label: card.value.bypass === true ? "Stop bypassing" : "Bypass", hint: "M", disabled, run: bypassSelected },
    { label: "Duplicate", hint: "Shift D", run: () => duplicate(selectedCards()) },
    { label: "Delete", hint: "X", run: () => removeSelected() },
  ];
}
