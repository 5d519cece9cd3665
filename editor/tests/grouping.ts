// The page's side of the Go test in internal/tool/editor/group_test.go, which sends a line of JSON for each edit and gets the new text back.
// The first line is the registry.
import { createInterface } from "node:readline";
import { own } from "../src/json/tree";
import { readGraph, type Graph } from "../src/model/graph";
import { group, withNodesBetween } from "../src/model/group";
import { resolvePositions } from "../src/model/layout";
import { ungroup } from "../src/model/ungroup";
import type { Checked, Registry } from "../src/protocol";

interface Task {
  text: string;
  checked: Checked;
  /** The subgraph to edit, in place of the file's own graph. */
  inline?: string;
  /** The node to ungroup. Without it, some nodes are grouped. */
  ungroup?: string;
  seed: number;
}

function edited({ text, checked, inline, seed, ...task }: Task, registry: Registry): { fileText: string; name?: string } {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const read = (scope?: string) => readGraph(text, registry, own(checked.inlines, scope ?? "") ?? checked.signatures, scope) as Graph;
  const graph = read(inline);
  const positions = resolvePositions(graph, undefined);
  const use = graph.nodes.get(task.ungroup ?? "");
  if (use) return ungroup(graph, positions, use, read(use.inline));
  const nodes = [...graph.nodes.values()].filter(({ section }) => section === "nodes");
  const [first, share] = [nodes[Math.floor(random() * nodes.length)], random() ** 2 / 2];
  const selected = nodes.filter((node) => node === first || random() < share);
  return group(graph, positions, withNodesBetween(graph, selected), [], registry);
}

let registry: Registry | undefined;
for await (const line of createInterface({ input: process.stdin })) {
  if (registry) console.log(JSON.stringify(edited(JSON.parse(line) as Task, registry)));
  else registry = JSON.parse(line) as Registry;
}
