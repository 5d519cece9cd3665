import { set } from "../json/edit";
import type { Path } from "../json/tree";
import { pathOf, type Graph, type GraphNode } from "./graph";
import { isText } from "./ports";
import { referencesIn } from "./references";

/** Gives the expression that is to stand for an output of a node, or undefined to leave it. */
export type Replacement = (from: GraphNode, output: number) => string | undefined;

export function rewired(graph: Graph, expression: string, replace: Replacement): string {
  const readable = (id: string) => (graph.nodes.get(id)?.section ?? "outputs") !== "outputs";
  return referencesIn(expression, readable).reduceRight((text, { name, member = "", from, to }) => {
    const node = graph.nodes.get(name) as GraphNode;
    const named = node.section === "nodes" ? node.outputs.findIndex((port) => port.name === member) : -1;
    const replacement = replace(node, Math.max(named, 0));
    return replacement === undefined ? text : text.slice(0, from) + replacement + text.slice(named < 0 ? to : to + 1 + member.length);
  }, expression);
}

/** Changes the expressions of some nodes, and if asked those of the view and the stage. */
export function rewrite(text: string, nodes: GraphNode[], settings: Graph["settings"], change: (expression: string) => string): string {
  const apply = (path: Path, expression: string, isBare = false) => {
    const changed = change(expression);
    if (changed !== expression) text = set(text, path, isBare ? { expr: changed } : changed);
  };
  for (const node of nodes) {
    for (const { port, value, expressions } of node.rows) {
      // A texture's port takes an image node's name as it stands, but would read anything else as a file's.
      for (const { path, text: expression } of expressions)
        apply(pathOf(node, path), expression, isText(port) && typeof value === "string");
    }
  }
  for (const { path, text: expression } of settings) apply(path, expression);
  return text;
}
