import { own } from "../json/tree";
import type { Card } from "../model/graph";
import { problemText, useProblemsOf } from "../state/problems";
import { useSession } from "../state/session";
import { nodePrefix, useUI } from "../state/ui";

const milliseconds = (ms: number) => (ms < 0.01 ? "<0.01" : ms < 10 ? ms.toFixed(2) : ms.toFixed(0));

/** A node's type, and where and for how long it ran; or else what is wrong with it. */
export function CardFooter({ card }: { card: Card }) {
  const [problem] = useProblemsOf(card.id);
  const prefix = useUI((ui) => (ui.solo ? "" : nodePrefix(ui)));
  const ran = useSession(({ status }) => {
    const node = card.section === "nodes" ? own(status?.nodes, prefix + card.name) : undefined;
    if (!node) return "";
    if (node.place === "cached") return "cached";
    return `${node.place}|${node.fused ? "fused" : `${milliseconds(node.ms)} ms`}${node.stepped ? " ↻" : ""}${node.readsBack ? " ⇣" : ""}`;
  });
  const [place, time] = ran.split("|");
  return (
    <footer>
      <span className="type">{card.type}</span>
      {ran && (
        <span className="ran" title="Time on the host. ↻ runs on every step; ⇣ waits for data from the GPU; fused work joins one kernel.">
          {time} <b className={place}>{place}</b>
        </span>
      )}
      {problem && (
        <div className={`card-problem ${problem.severity}`} role="alert">
          {problemText(problem)}
        </div>
      )}
    </footer>
  );
}
