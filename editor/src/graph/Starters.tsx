import { get } from "../json/tree";
import type { Graph } from "../model/graph";
import { emptyGraph } from "../model/operations";
import { editGraph } from "../state/graph";
import { graphName } from "../state/navigation";
import { seekTo } from "../state/ui";

const starters = import.meta.glob<string>("./starters/*.procGraph", { query: "?raw", import: "default", eager: true });

/** Offers small, working graphs in place of a new one. */
export function Starters({ graph, onPick }: { graph: Graph; onPick(): void }) {
  if (graph.text !== emptyGraph) return null;
  const pick = (text: string) => {
    editGraph(() => text);
    seekTo(0);
    setTimeout(onPick);
  };
  return (
    <nav className="starters" aria-label="Starter graphs">
      <span className="muted">Or start from</span>
      {Object.entries(starters).map(([path, text]) => (
        <button key={path} className="button" title={String(get(text, ["doc"]))} onClick={() => pick(text)}>
          {graphName(path)}
        </button>
      ))}
    </nav>
  );
}
