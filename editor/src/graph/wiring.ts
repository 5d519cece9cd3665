// Dragging wires between sockets.
import type { Connection, Edge, FinalConnectionState } from "@xyflow/react";
import { isObject } from "../json/tree";
import { wireableInputs, type Graph, type Row } from "../model/graph";
import { connect, disconnect } from "../model/operations";
import { accepts, isRamp } from "../model/ports";
import { beginGesture } from "../state/history";
import { editGraph, useGraph } from "../state/graph";
import { notify, showMenu } from "../state/ui";
import type { LooseEnd } from "./additions";
import { nodeIdOf, outputOf } from "./elements";

function endsOf({ source, sourceHandle, target, targetHandle }: Connection | Edge) {
  const { graph } = useGraph.getState();
  const [from, to] = [graph?.nodes.get(nodeIdOf(source)), graph?.nodes.get(nodeIdOf(target))];
  const row = to?.rows.find(({ id }) => id === targetHandle);
  return graph && from && to && row && { graph, from, output: outputOf(sourceHandle), to, row };
}

/** Whether a node is another, or reads it through any chain of wires. */
function dependsOn(graph: Graph, id: string, other: string): boolean {
  const reached = new Set([id]);
  for (const next of reached) for (const read of graph.nodes.get(next)?.rows.flatMap((row) => row.reads) ?? []) reached.add(read);
  return reached.has(other);
}

export function canWire(connection: Connection | Edge): boolean {
  const ends = endsOf(connection);
  if (!ends || ends.to.section === "inputs") return false;
  return accepts(ends.row.port.type, ends.from.outputs[ends.output]?.type ?? "any") && !dependsOn(ends.graph, ends.from.id, ends.to.id);
}

/** Says so if a new wire has replaced more than a constant or another wire. */
export function noteReplaced({ label, value, wired, expressions }: Partial<Row>): void {
  if (wired || !(expressions?.length || isObject(value))) return;
  const old = typeof value === "string" ? `expression ${value}` : isRamp(value) ? "curve" : "value";
  notify(`The wire replaced the ${old} in ${label}. Ctrl Z brings it back.`);
}

export function wire(connection: Connection): void {
  const ends = endsOf(connection);
  if (!ends) return;
  editGraph(({ text }) => connect(text, ends.from, ends.output, ends.to, ends.row));
  noteReplaced(ends.row);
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
  const node = useGraph.getState().graph?.nodes.get(nodeIdOf(fromHandle?.nodeId ?? ""));
  const row = node?.rows.find(({ id }) => id === fromHandle?.id);
  if (!node || !fromHandle) return undefined;
  return fromHandle.type === "source" ? { node, output: outputOf(fromHandle.id) } : row && { node, row };
}

/** When a wire is dropped on a node, offers all of the node's ports that accept it, including those without a socket. */
export function offerPorts(event: MouseEvent, end: LooseEnd, id: string): void {
  const { graph } = useGraph.getState();
  const to = graph?.nodes.get(id);
  if (!graph || !to || "row" in end || dependsOn(graph, end.node.id, id)) return;
  const type = end.node.outputs[end.output]?.type ?? "any";
  const items = wireableInputs(to)
    .filter(({ port }) => accepts(port.type, type))
    .map((input) => ({
      label: input.label,
      hint: input.port.type,
      run: () => {
        editGraph(({ text }) => connect(text, end.node, end.output, to, input));
        noteReplaced(input);
      },
    }));
  showMenu(event, items, items.length > 0 ? `Wire ${end.node.id} to` : `${to.name} takes no ${type}`);
}
