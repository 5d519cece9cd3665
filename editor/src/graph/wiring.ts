// Dragging wires between sockets.
import type { Connection, Edge, FinalConnectionState } from "@xyflow/react";
import { wireablePlaces, type Graph } from "../model/graph";
import { connect, disconnect } from "../model/operations";
import { accepts } from "../model/ports";
import { beginGesture } from "../state/files";
import { editGraph, useGraph } from "../state/graph";
import { showMenu } from "../state/ui";
import type { LooseEnd } from "./additions";
import { cardIdOf, outputOf } from "./elements";

function endsOf({ source, sourceHandle, target, targetHandle }: Connection | Edge) {
  const { graph } = useGraph.getState();
  const [from, to] = [graph?.cards.get(cardIdOf(source)), graph?.cards.get(cardIdOf(target))];
  const row = to?.rows.find(({ id }) => id === targetHandle);
  return graph && from && to && row && { graph, from, output: outputOf(sourceHandle), to, row };
}

/** Whether a card is another, or reads it through any chain of wires. */
function dependsOn(graph: Graph, id: string, other: string): boolean {
  const reached = new Set([id]);
  for (const next of reached) for (const read of graph.cards.get(next)?.rows.flatMap((row) => row.reads) ?? []) reached.add(read);
  return reached.has(other);
}

export function canWire(connection: Connection | Edge): boolean {
  const ends = endsOf(connection);
  if (!ends || ends.to.section === "inputs") return false;
  return accepts(ends.row.port.type, ends.from.outputs[ends.output]?.type ?? "any") && !dependsOn(ends.graph, ends.from.id, ends.to.id);
}

export function wire(connection: Connection): void {
  const ends = endsOf(connection);
  if (ends) editGraph(({ text }) => connect(text, ends.from, ends.output, ends.to, ends.row));
}

export const cut = (edge: Edge) =>
  editGraph(({ text, wires }) =>
    disconnect(
      text,
      wires.filter(({ id }) => id === edge.id),
    ),
  );

export function rewire(edge: Edge, connection: Connection): void {
  const finish = beginGesture();
  wire(connection);
  if (edge.target !== connection.target || edge.targetHandle !== connection.targetHandle) cut(edge);
  finish();
}

export function looseEnd({ fromHandle }: FinalConnectionState): LooseEnd | undefined {
  const card = useGraph.getState().graph?.cards.get(cardIdOf(fromHandle?.nodeId ?? ""));
  const row = card?.rows.find(({ id }) => id === fromHandle?.id);
  if (!card || !fromHandle) return undefined;
  return fromHandle.type === "source" ? { card, output: outputOf(fromHandle.id) } : row && { card, row };
}

/** For a wire let go over a card, offers all of its ports that would take it, shown or not. */
export function offerPorts(event: MouseEvent, end: LooseEnd, id: string): void {
  const { graph } = useGraph.getState();
  const to = graph?.cards.get(id);
  if (!graph || !to || "row" in end || dependsOn(graph, end.card.id, id)) return;
  const type = end.card.outputs[end.output]?.type ?? "any";
  const items = wireablePlaces(to)
    .filter(({ port }) => accepts(port.type, type))
    .map((place) => ({
      label: place.label,
      hint: place.port.type,
      run: () => editGraph(({ text }) => connect(text, end.card, end.output, to, place)),
    }));
  showMenu(event, items, items.length > 0 ? `Wire ${end.card.id} to` : `${to.name} takes no ${type}`);
}
