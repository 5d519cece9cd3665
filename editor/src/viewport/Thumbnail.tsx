import { useState } from "react";
import { useSession } from "../state/session";
import { useUI } from "../state/ui";

/** The image that the selected node or output bakes. It fills the viewport after a click, or while the node is viewed alone. */
export function Thumbnail() {
  const thumbnail = useSession((session) => session.thumbnail);
  const selected = useUI((ui) => ui.selected.at(-1));
  const solo = useUI((ui) => ui.solo);
  const [toggled, setToggled] = useState(false);
  if (!thumbnail || thumbnail.node !== selected) return null;
  return (
    <button
      className={`baked ${toggled !== (solo === selected) ? "large" : ""}`}
      title="Enlarge or shrink"
      onClick={() => setToggled(!toggled)}
    >
      {thumbnail.url && <img src={thumbnail.url} alt="Baked image" />}
      <span>{thumbnail.summary}</span>
    </button>
  );
}
