import { create } from "zustand";
import type { Problem } from "../protocol";
import { useGraph } from "./graph";
import { nodeOf } from "./navigation";
import { useSession } from "./session";
import { nodePrefix } from "./ui";

const useByNode = create<Map<string, Problem[]>>(() => new Map());
const none: Problem[] = [];

useSession.subscribe((now, before) => now.problems !== before.problems && sort());
useGraph.subscribe((now, before) => now.key !== before.key && sort());

function sort(): void {
  const byNode = new Map<string, Problem[]>();
  for (const problem of useSession.getState().problems) {
    const id = nodeOf(problem, nodePrefix())?.id;
    if (id !== undefined) byNode.set(id, [...(byNode.get(id) ?? []), problem]);
  }
  useByNode.setState(byNode, true);
}

export const useProblemsOf = (id: string) => useByNode((byNode) => byNode.get(id) ?? none);
export const problemText = ({ message, hint }: Problem) => (hint ? `${message}: ${hint}` : message);
