// The graph as xyflow's nodes and edges. One that has not changed keeps its identity, so that it is not drawn again.
import { Position, type Edge, type Node } from "@xyflow/react";
import type { Card, Graph, Wire } from "../model/graph";
import { cardHeight, cardWidth, rowMiddle, type Places } from "../model/layout";
import { socketColor } from "./colors";

export type CardNode = Node<{ card: Card; look: string }, "card">;

const socket = 12; // as in styles/canvas.css

/** A card's id as xyflow knows it, which writes it into selectors within quotes. */
export const flowId = (id: string) => id.replace(/["\\%\p{Cc}]/gu, encodeURIComponent);
export const cardIdOf = decodeURIComponent;

export const outputHandle = (index: number) => `out ${index}`;
export const outputOf = (handle: string | null | undefined) => Number(handle?.slice(4));

const lookOf = (card: Card) => JSON.stringify([card.raw, card.signature, card.rows.map((row) => row.reads)]);

/** Sockets are at known places, so a card need not be drawn before its wires can be. */
function handlesOf(card: Card): CardNode["handles"] {
  const at = (x: number, row: number) => ({ x: x - socket / 2, y: rowMiddle(row) - socket / 2, width: socket, height: socket });
  return [
    ...card.outputs.map((_, i) => ({ id: outputHandle(i), type: "source" as const, position: Position.Right, ...at(cardWidth, i) })),
    ...card.rows.map(({ id }, i) => ({ id, type: "target" as const, position: Position.Left, ...at(0, card.outputs.length + i) })),
  ];
}

const nodes = new Map<string, CardNode>();
const looks = new WeakMap<Card, string>();

export function nodesOf(graph: Graph, places: Places, selected: Set<string>): CardNode[] {
  for (const id of nodes.keys()) if (!graph.cards.has(id)) nodes.delete(id);
  return [...graph.cards.values()].map((card) => {
    const { id } = card;
    const [x, y] = places.get(id) ?? [0, 0];
    const look = looks.get(card) ?? lookOf(card);
    looks.set(card, look);
    let node = nodes.get(id);
    if (node?.data.look !== look) {
      const size = { width: cardWidth, height: cardHeight(card) };
      node = {
        id: flowId(id),
        type: "card",
        position: { x, y },
        data: { card, look },
        ...size,
        measured: size,
        handles: handlesOf(card),
        ariaLabel: id,
      };
    }
    if (node.position.x !== x || node.position.y !== y || node.selected !== selected.has(id)) {
      node = { ...node, position: { x, y }, selected: selected.has(id) };
    }
    nodes.set(id, node);
    return node;
  });
}

let edges = new Map<string, Edge>();

export function edgesOf(wires: Wire[], selectedCards: Set<string>, selectedWires: Set<string>): Edge[] {
  const edge = ({ id, from, output, to, row }: Wire): Edge => {
    const stroke = socketColor(from.outputs[output]?.type ?? "any");
    const near = selectedCards.has(from.id) || selectedCards.has(to.id);
    const className = `${row.wired ? "" : "within"} ${near ? "near" : ""} ${from.section === "inputs" ? "from-input" : ""}`;
    const [old, selected] = [edges.get(id), selectedWires.has(id)];
    if (old?.className === className && old.selected === selected && old.style?.stroke === stroke) return old;
    const ends = { source: flowId(from.id), sourceHandle: outputHandle(output), target: flowId(to.id), targetHandle: row.id };
    return { id, ...ends, className, selected, style: { stroke }, ariaLabel: `${from.id} to ${to.id}` };
  };
  edges = new Map(wires.map((wire) => [wire.id, edge(wire)]));
  return [...edges.values()];
}
