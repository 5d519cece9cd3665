import { useActiveCard, useGraph } from "../state/graph";
import { CardInspector } from "./CardInspector";
import { GraphInspector } from "./GraphInspector";

export function Inspector() {
  const card = useActiveCard();
  const graph = useGraph((state) => state.graph);
  return (
    <aside className="area inspector" aria-label="Inspector" tabIndex={-1}>
      {card ? <CardInspector key={card.id} card={card} /> : graph && <GraphInspector graph={graph} />}
    </aside>
  );
}
