import { useMemo } from "react";
import { changedLines } from "../model/diff";

const maxLines = 500;

/** The lines in which a file on disk differs from the page's text. */
export function Difference({ disk, mine }: { disk: string; mine: string }) {
  const changes = useMemo(() => changedLines(disk, mine), [disk, mine]);
  return (
    <div className="difference" aria-label="Difference">
      {changes.slice(0, maxLines).map(({ side, line, text }, i) => (
        <div key={i} className={side}>
          <span className="muted">{`${side === "old" ? "disk" : "mine"} ${line}`}</span>
          {text}
        </div>
      ))}
      {changes.length > maxLines && `${changes.length - maxLines} more lines differ.`}
      {changes.length === 0 && "Only the line endings differ."}
    </div>
  );
}
