import { baseName, goTo } from "../state/navigation";
import { problemText } from "../state/problems";
import { useSession } from "../state/session";
import { nodePrefix } from "../state/ui";

export function ProblemList() {
  const problems = useSession((session) => session.problems);
  if (problems.length === 0) return <p className="empty">No problems.</p>;
  return (
    <div className="scroll">
      {problems.map((problem, i) => (
        <button key={i} className={`problem ${problem.severity}`} onClick={() => goTo(problem, nodePrefix())}>
          {problemText(problem)}
          <span className="muted">
            {[problem.node, problem.file && baseName(problem.file) + (problem.line ? `:${problem.line}` : ""), ...(problem.notes ?? [])]
              .filter(Boolean)
              .join(" · ")}
          </span>
        </button>
      ))}
    </div>
  );
}
