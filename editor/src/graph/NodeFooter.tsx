import { own } from "../json/tree";
import type { GraphNode } from "../model/graph";
import { problemText, useProblemsOf } from "../state/problems";
import { useSession } from "../state/session";
import { inlinePrefix, nodePrefix, useUI } from "../state/ui";

const milliseconds = (ms: number) => (ms < 0.01 ? "<0.01" : ms < 10 ? ms.toFixed(2) : ms.toFixed(0));

/** A node's type, and where and for how long it ran; or else what is wrong with it. */
export function NodeFooter({ node }: { node: GraphNode }) {
  const [problem] = useProblemsOf(node.id);
  const prefix = useUI((ui) => (ui.solo ? inlinePrefix(ui) : nodePrefix(ui)));
  const ran = useSession(({ status }) => {
    const run = node.section === "nodes" ? own(status?.nodes, prefix + node.name) : undefined;
    if (!run) return "";
    if (run.place === "cached") return "cached";
    return `${run.place}|${run.fused ? "fused" : `${milliseconds(run.ms)} ms`}${run.stepped ? " ↻" : ""}${run.readsBack ? " ⇣" : ""}`;
  });
  const [ranOn, time] = ran.split("|");
  return (
    <footer>
      <span className="type">{node.type}</span>
      {ran && (
        <span className="ran" title="Time on the host. ↻ runs on every step; ⇣ waits for data from the GPU; fused work joins one kernel.">
          {time} <b className={ranOn}>{ranOn}</b>
        </span>
      )}
      {problem && (
        <div className={`node-problem ${problem.severity}`} role="alert">
          {problemText(problem)}
        </div>
      )}
    </footer>
  );
}
