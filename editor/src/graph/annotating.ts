// Commands for frames and notes.
import { create } from "zustand";
import { set } from "../json/edit";
import { addAnnotation, annotationColors, annotationsOf, boxesOf, frameAround, type Annotation, type Box } from "../model/annotations";
import type { Position } from "../model/layout";
import { editGraph, useGraph } from "../state/graph";
import { select, useUI, type MenuItem } from "../state/ui";

/** The annotation whose text is being typed. */
export const useTyping = create<{ id?: string }>(() => ({}));

export function selectedAnnotations(): Annotation[] {
  const { graph } = useGraph.getState();
  return (graph ? annotationsOf(graph) : []).filter(({ id }) => useUI.getState().selected.includes(id));
}

function annotate(type: Annotation["type"], box: Box): void {
  let id = "";
  editGraph((graph, positions) => {
    const added = addAnnotation(graph, positions, type, box);
    id = added.id;
    return added.text;
  });
  select([id]);
  useTyping.setState({ id });
}

export const addNote = (at: Position) => annotate("note", { position: at, size: [220, 110] });

/** Puts a frame around the selection, or else an empty one at a position. */
export function addFrame(at: Position = [0, 0]): void {
  const { graph, positions } = useGraph.getState();
  const boxes = graph && boxesOf(graph, positions);
  const selected = useUI.getState().selected.flatMap((id) => boxes?.get(id) ?? []);
  annotate("frame", selected.length > 0 ? frameAround(selected) : { position: at, size: [520, 280] });
}

export function annotationMenu(): MenuItem[] {
  const paint = (color: string) =>
    editGraph(({ text }) => selectedAnnotations().reduce((t, { name }) => set(t, ["annotations", name, "color"], color), text));
  return [
    { label: "Edit the text", run: () => useTyping.setState({ id: selectedAnnotations().at(-1)?.id }) },
    ...annotationColors.map((color) => ({ label: `Colour it ${color}`, run: () => paint(color) })),
  ];
}
