// A node's random values depend on its seed name, which is its "seedName" or else its name.
// Two nodes with the same seed name get the same values, so no edit may give a node the seed name of another.
import { get } from "../json/tree";
import type { Graph, GraphNode } from "./graph";
import { entriesOf, scopePath, scopesOf } from "./inlines";
import { freeName } from "./references";

export const seedNameOf = ({ value, name }: Pick<GraphNode, "name" | "value">) =>
  typeof value.seedName === "string" ? value.seedName : name;

/** The seed names in a graph's whole file. A subgraph does not change its nodes' seeds, so theirs count too. */
export const seedNamesIn = ({ fileText, inline }: Graph, except?: GraphNode) =>
  new Set(
    scopesOf(fileText).flatMap((scope) =>
      entriesOf(get(fileText, [...scopePath(scope), "nodes"]))
        .filter(([name]) => scope !== inline || name !== except?.id)
        .map(([name, value]) => seedNameOf({ name, value })),
    ),
  );

function usesRandomValues({ type, raw, ports }: GraphNode): boolean {
  if (type === "graph.use") return /\brand/.test(raw); // its seed is not mixed with its name
  return /\brand/.test(raw + JSON.stringify(ports.map((port) => port.default))) || ports.some((port) => port.name === "seed");
}

/** The seed name that a node should have once it is renamed. A node that uses random values keeps them. */
export function seedNameAfterRename(graph: Graph, node: GraphNode, name: string): string {
  const keeps = usesRandomValues(node) || node.value.seedName !== undefined || seedNamesIn(graph, node).has(name);
  return keeps ? seedNameOf(node) : name;
}

/**
 * Chooses the seed names of pasted nodes, given their new names by id. A node keeps its seed name if the graph does not use it,
 * so moving a node keeps its random values. Pasted nodes that shared a seed name still share one.
 */
export function pastedSeedNames(graph: Graph, pasted: GraphNode[], names: Map<string, string>): Map<string, string> {
  const existing = seedNamesIn(graph);
  const taken = new Set([...existing, ...pasted.map(seedNameOf)]);
  const replaced = new Map<string, string>();
  for (const node of pasted) {
    const old = seedNameOf(node);
    if (replaced.has(old) || !existing.has(old)) continue;
    const fresh = freeName(names.get(node.id) ?? node.name, (name) => taken.has(name));
    replaced.set(old, fresh);
    taken.add(fresh);
  }
  return new Map(pasted.map((node) => [node.id, replaced.get(seedNameOf(node)) ?? seedNameOf(node)]));
}
