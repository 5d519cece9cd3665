// Keeps the nodes that run a subgraph in step with its inputs and outputs.
import { remove, renameKey } from "../json/edit";
import { nodeId, pathOf, type Graph, type GraphNode } from "./graph";
import { fileWith, scopesOf, type Reader } from "./inlines";
import { referencesIn } from "./references";
import { rewrite } from "./rewiring";

export type IsCaller = (node: GraphNode) => boolean;

/** Whether a name in one file means another file. It follows the engine: beside the first, from the top, and then anywhere. */
export function namesFile(name: string, from: string, target: string, files: string[]): boolean {
  const plain = (path: string) => path.replaceAll("\\", "/").replace(/\.procGraph$/i, "");
  const beside: string[] = [];
  for (const step of [...from.split("/").slice(0, -1), ...plain(name).split("/")]) {
    if (step === "..") beside.pop();
    else if (step !== ".") beside.push(step);
  }
  const at = (path: string) => files.find((file) => plain(file) === path);
  return (at(beside.join("/")) ?? at(plain(name)) ?? files.find((file) => plain(file).endsWith(`/${plain(name)}`))) === target;
}

export function callersIn(fileText: string, read: Reader, isCaller: IsCaller): GraphNode[] {
  return scopesOf(fileText).flatMap((scope) => [...(read(fileText, scope)?.nodes.values() ?? [])].filter(isCaller));
}

function editCallers(fileText: string, read: Reader, isCaller: IsCaller, edit: (graph: Graph, callers: GraphNode[]) => string): string {
  return scopesOf(fileText).reduce<string>((text, scope) => {
    const graph = read(text, scope);
    return graph ? fileWith(graph, edit(graph, [...graph.nodes.values()].filter(isCaller))) : text;
  }, fileText);
}

/** Follows a subgraph's input or output to its new name, throughout a file. */
export function renameInCallers(fileText: string, read: Reader, isCaller: IsCaller, port: GraphNode, name: string): string {
  return editCallers(fileText, read, isCaller, (graph, callers) => {
    if (port.section === "inputs")
      return callers.reduce((text, node) => renameKey(text, pathOf(node, ["inputs", port.name]), name), graph.text);
    return rewrite(graph.text, [...graph.nodes.values()], graph.settings, (expression) =>
      referencesIn(expression, (id) => callers.some((node) => node.id === id))
        .filter(({ member }) => member === port.name)
        .reduceRight((text, { to }) => text.slice(0, to + 1) + name + text.slice(to + 1 + port.name.length), expression),
    );
  });
}

/** Removes the values that a file's nodes give to some inputs of a subgraph. */
export const removeFromCallers = (fileText: string, read: Reader, isCaller: IsCaller, inputs: string[]) =>
  editCallers(fileText, read, isCaller, ({ text }, callers) =>
    callers.flatMap((node) => inputs.map((input) => pathOf(node, ["inputs", input]))).reduce(remove, text),
  );

/** The output that a loop or a zone feeds back into an input, or that input. Their shared name is what joins them. */
export function feedbackTwin(graph: Graph, port: GraphNode, callers: GraphNode[]): GraphNode | undefined {
  const feedsBack = callers.some(({ type }) => type === "flow.repeat" || type === "flow.simulate");
  return feedsBack ? graph.nodes.get(nodeId(port.section === "inputs" ? "outputs" : "inputs", port.name)) : undefined;
}
