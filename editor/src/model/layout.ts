import { graphlib, layout } from "@dagrejs/dagre";
import type { GraphNode, Graph } from "./graph";

export type Position = [number, number];
export type Positions = Map<string, Position>;

// A node's dimensions, in canvas units. Its style sheet takes them from here.
export const nodeWidth = 210;
export const headerHeight = 26;
export const rowHeight = 22;
export const footerHeight = 24;
const gap = { across: 56, down: 22, band: 70 };

export const columnSpacing = nodeWidth + gap.across;

export const nodeHeight = (node: GraphNode) => headerHeight + (node.outputs.length + node.rows.length) * rowHeight + footerHeight;
export const rowMiddle = (index: number) => headerHeight + 3 + (index + 0.5) * rowHeight;

export const centreOf = (positions: Position[]) =>
  ([0, 1] as const).map((axis) => Math.round(positions.reduce((sum, position) => sum + position[axis], 0) / positions.length)) as Position;

/** Lays the graph out from left to right, the way that its data flows, in a band for each output. */
export function arrange(graph: Graph): Positions {
  const positions: Positions = new Map();
  let top = 0;
  for (const band of bandsOf(graph)) {
    const laid = arrangeBand(graph, band);
    for (const [node, [x, y]] of laid) positions.set(node.id, [x, top + y]);
    top += Math.max(...[...laid].map(([node, [, y]]) => y + nodeHeight(node))) + gap.band;
  }
  return positions;
}

/** Each output with the nodes that it needs and no earlier output does; then those that none needs. */
function bandsOf(graph: Graph): GraphNode[][] {
  const left = new Set(graph.nodes.values());
  const bands = [...left]
    .filter((node) => node.section === "outputs")
    .map((output) => {
      const band = [output];
      left.delete(output);
      for (const node of band) {
        for (const read of node.rows.flatMap((row) => row.reads.flatMap((id) => graph.nodes.get(id) ?? []))) {
          if (left.delete(read)) band.push(read);
        }
      }
      return band;
    });
  return left.size > 0 ? [...bands, [...left]] : bands;
}

function arrangeBand(graph: Graph, band: GraphNode[]): Map<GraphNode, Position> {
  const g = new graphlib.Graph();
  g.setGraph({ rankdir: "LR", ranksep: gap.across, nodesep: gap.down, edgesep: 4 });
  const keys = new Map(band.map((node, i) => [node, `n${i}`]));
  for (const [node, key] of keys) g.setNode(key, { width: nodeWidth, height: nodeHeight(node) });
  for (const { from, to, row } of graph.wires) {
    const [source, target] = [keys.get(from), keys.get(to)];
    // Geometry and particles are the spine of a graph, so their wires are kept shortest.
    if (source && target) g.setEdge(source, target, { weight: ["geometry", "particles"].includes(row.port.type) ? 4 : 1 });
  }
  layout(g);
  return new Map(
    [...keys].map(([node, key]) => {
      const { x = 0, y = 0 } = g.node(key);
      return [node, [Math.round(x - nodeWidth / 2), Math.round(y - nodeHeight(node) / 2)]];
    }),
  );
}

/** Gives each node its position from the file, or else its previous position, or else a free one beside a node that it is wired to. */
export function resolvePositions(graph: Graph, before: Positions | undefined): Positions {
  const positions: Positions = new Map();
  const oldIds = renamedIds(graph, before);
  for (const id of graph.nodes.keys()) {
    const position = graph.layout.get(id) ?? before?.get(oldIds.get(id) ?? id);
    if (position) positions.set(id, position);
  }
  if (positions.size === 0) return arrange(graph);
  for (const node of graph.nodes.values()) {
    if (!positions.has(node.id))
      positions.set(node.id, freePosition(graph, positions, nextToNeighbour(graph, positions, node), nodeHeight(node)));
  }
  return positions;
}

/** The old id of each renamed node. Nodes count as renamed if as many have appeared as have gone, as they also do after an undo. */
function renamedIds(graph: Graph, before: Positions = new Map()): Map<string, string | undefined> {
  const gone = [...before.keys()].filter((id) => !graph.nodes.has(id));
  const appeared = [...graph.nodes.keys()].filter((id) => !before.has(id));
  return new Map(gone.length === appeared.length ? appeared.map((id, i) => [id, gone[i]]) : []);
}

function nextToNeighbour(graph: Graph, positions: Positions, node: GraphNode): Position {
  for (const { from, to } of graph.wires) {
    const [x, y] = (to === node ? positions.get(from.id) : from === node ? positions.get(to.id) : undefined) ?? [];
    if (x !== undefined && y !== undefined) return [x + (to === node ? 1 : -1) * columnSpacing, y];
  }
  return [...positions.values()].at(-1) ?? [0, 0];
}

/** The first free position at or below a position where a node would cover no other. */
function freePosition(graph: Graph, positions: Positions, [x, y]: Position, height: number): Position {
  const column = [...graph.nodes.values()].flatMap((node) => {
    const [left, top] = positions.get(node.id) ?? [Infinity, 0];
    return Math.abs(left - x) < nodeWidth ? [{ top, bottom: top + nodeHeight(node) }] : [];
  });
  for (const { top, bottom } of column.sort((a, b) => a.top - b.top)) {
    if (y < bottom && y + height > top) y = bottom + gap.down;
  }
  return [x, y];
}
