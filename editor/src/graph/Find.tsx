import { useState, type KeyboardEvent } from "react";
import { findNodes } from "../model/search";
import { useGraph } from "../state/graph";
import { reveal } from "../state/navigation";
import { useUI } from "../state/ui";

/** Finds nodes by name or by type. Enter steps to the next match, and Shift Enter to the one before. */
export function Find() {
  const [text, setText] = useState("");
  const graph = useGraph((state) => state.graph);
  const active = useUI((ui) => ui.selected.at(-1));
  const found = graph ? findNodes(graph, text) : [];
  const at = found.indexOf(active ?? "");
  const key = ({ key, shiftKey, currentTarget }: KeyboardEvent) => {
    const next = found.at(shiftKey ? Math.max(at, 0) - 1 : (at + 1) % found.length);
    if (key === "Enter" && next !== undefined) reveal(next);
    if (key !== "Escape") return;
    setText("");
    currentTarget.closest<HTMLElement>(".canvas")?.focus();
  };
  const tally = found.length === 0 ? "No match" : at < 0 ? `${found.length} found` : `${at + 1} of ${found.length}`;
  return (
    <>
      <span className="muted" aria-label="Matches" aria-live="polite">
        {text.trim() && tally}
      </span>
      <input
        className="field find"
        aria-label="Find a node"
        placeholder="Find by name or type"
        title="Enter steps through the matches (Ctrl F)"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={key}
      />
    </>
  );
}
