import { create } from "zustand";
import type { Problem } from "../protocol";
import { useGraph } from "./graph";
import { cardOf } from "./navigation";
import { useSession } from "./session";
import { nodePrefix } from "./ui";

const useByCard = create<Map<string, Problem[]>>(() => new Map());
const none: Problem[] = [];

useSession.subscribe((now, before) => now.problems !== before.problems && sort());
useGraph.subscribe((now, before) => now.file !== before.file && sort());

function sort(): void {
  const byCard = new Map<string, Problem[]>();
  for (const problem of useSession.getState().problems) {
    const id = cardOf(problem, nodePrefix())?.id;
    if (id !== undefined) byCard.set(id, [...(byCard.get(id) ?? []), problem]);
  }
  useByCard.setState(byCard, true);
}

export const useProblemsOf = (id: string) => useByCard((byCard) => byCard.get(id) ?? none);
export const problemText = ({ message, hint }: Problem) => (hint ? `${message}: ${hint}` : message);
