import { graphlib, layout } from "@dagrejs/dagre";
import type { Card, Graph } from "./graph";

export type Place = [number, number];
export type Places = Map<string, Place>;

// A card's measures, in canvas units. Its style sheet takes them from here.
export const cardWidth = 210;
export const headerHeight = 26;
export const rowHeight = 22;
export const footerHeight = 24;
const gap = { across: 56, down: 22, band: 70 };

export const cardHeight = (card: Card) => headerHeight + (card.outputs.length + card.rows.length) * rowHeight + footerHeight;
export const rowMiddle = (index: number) => headerHeight + 3 + (index + 0.5) * rowHeight;

/** Lays the graph out from left to right, the way that its data flows, in a band for each output. */
export function arrange(graph: Graph): Places {
  const places: Places = new Map();
  let top = 0;
  for (const band of bandsOf(graph)) {
    const laid = arrangeBand(graph, band);
    for (const [card, [x, y]] of laid) places.set(card.id, [x, top + y]);
    top += Math.max(...[...laid].map(([card, [, y]]) => y + cardHeight(card))) + gap.band;
  }
  return places;
}

/** Each output with the cards that it needs and no earlier output does; then those that none needs. */
function bandsOf(graph: Graph): Card[][] {
  const left = new Set(graph.cards.values());
  const bands = [...left]
    .filter((card) => card.section === "outputs")
    .map((output) => {
      const band = [output];
      left.delete(output);
      for (const card of band) {
        for (const read of card.rows.flatMap((row) => row.reads.flatMap((id) => graph.cards.get(id) ?? []))) {
          if (left.delete(read)) band.push(read);
        }
      }
      return band;
    });
  return left.size > 0 ? [...bands, [...left]] : bands;
}

function arrangeBand(graph: Graph, band: Card[]): Map<Card, Place> {
  const g = new graphlib.Graph();
  g.setGraph({ rankdir: "LR", ranksep: gap.across, nodesep: gap.down, edgesep: 4 });
  const keys = new Map(band.map((card, i) => [card, `n${i}`]));
  for (const [card, key] of keys) g.setNode(key, { width: cardWidth, height: cardHeight(card) });
  for (const { from, to, row } of graph.wires) {
    const [source, target] = [keys.get(from), keys.get(to)];
    // Geometry and particles are the spine of a graph, so their wires are kept shortest.
    if (source && target) g.setEdge(source, target, { weight: ["geometry", "particles"].includes(row.port.type) ? 4 : 1 });
  }
  layout(g);
  return new Map(
    [...keys].map(([card, key]) => {
      const { x = 0, y = 0 } = g.node(key);
      return [card, [Math.round(x - cardWidth / 2), Math.round(y - cardHeight(card) / 2)]];
    }),
  );
}

/** Where each card stands: where the file says, else where it stood before, else in a free spot beside what it is wired to. */
export function placeAll(graph: Graph, before: Places | undefined): Places {
  const places: Places = new Map();
  for (const id of graph.cards.keys()) {
    const place = graph.layout.get(id) ?? before?.get(id);
    if (place) places.set(id, place);
  }
  if (places.size === 0) return arrange(graph);
  for (const card of graph.cards.values()) {
    if (!places.has(card.id)) places.set(card.id, freePlace(graph, places, besideNeighbour(graph, places, card), cardHeight(card)));
  }
  return places;
}

function besideNeighbour(graph: Graph, places: Places, card: Card): Place {
  for (const { from, to } of graph.wires) {
    const [x, y] = (to === card ? places.get(from.id) : from === card ? places.get(to.id) : undefined) ?? [];
    if (x !== undefined && y !== undefined) return [x + (to === card ? 1 : -1) * (cardWidth + gap.across), y];
  }
  return [...places.values()].at(-1) ?? [0, 0];
}

/** The first spot at or below a place where a card would cover no other. */
function freePlace(graph: Graph, places: Places, [x, y]: Place, height: number): Place {
  const column = [...graph.cards.values()].flatMap((card) => {
    const [left, top] = places.get(card.id) ?? [Infinity, 0];
    return Math.abs(left - x) < cardWidth ? [{ top, bottom: top + cardHeight(card) }] : [];
  });
  for (const { top, bottom } of column.sort((a, b) => a.top - b.top)) {
    if (y < bottom && y + height > top) y = bottom + gap.down;
  }
  return [x, y];
}
