import { useMemo, useState, type KeyboardEvent } from "react";
import type { Position } from "../model/layout";
import { search } from "../model/search";
import { clamp } from "../widgets/drag";
import { Popover } from "../widgets/Popover";
import { addToGraph, additions, fits, type Addition, type LooseEnd } from "./additions";
import { familyColor, familyOf, socketColor } from "./colors";

export interface PaletteRequest {
  x: number;
  y: number;
  at: Position;
  end?: LooseEnd;
}

const keepInView = (item: HTMLElement | null) => item?.scrollIntoView({ block: "nearest" });

export function Palette({ request: { x, y, at, end }, onClose }: { request: PaletteRequest; onClose(): void }) {
  const [query, setQuery] = useState("");
  const [index, setIndex] = useState(0);
  const offered = useMemo(() => additions().filter((addition) => !end || fits(addition, end)), [end]);
  const found = search(offered, query);
  const active = found[index];
  const pick = (addition: Addition) => {
    onClose();
    addToGraph(addition, at, end);
  };
  const key = (event: KeyboardEvent) => {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (direction) setIndex(clamp(index + direction, 0, Math.max(found.length - 1, 0)));
    else if (event.key === "Enter" && active) pick(active);
    else return;
    event.preventDefault();
  };
  return (
    <Popover x={x} y={y} className="palette" onClose={onClose}>
      <input
        className="field"
        aria-label="Search nodes"
        placeholder={end ? "Search the nodes that fit this wire" : "Search nodes"}
        value={query}
        onKeyDown={key}
        onChange={(event) => {
          setQuery(event.target.value);
          setIndex(0);
        }}
      />
      <ul role="listbox" aria-label="Nodes">
        {found.map((addition, i) => (
          <li
            key={addition.type}
            role="option"
            aria-selected={i === index}
            ref={i === index ? keepInView : undefined}
            onPointerMove={() => setIndex(i)}
            onClick={() => pick(addition)}
          >
            <i style={{ background: familyColor(addition.type) }} />
            <span className="muted">{addition.type.includes(".") && `${familyOf(addition.type)}.`}</span>
            {addition.type.slice(addition.type.indexOf(".") + 1)}
          </li>
        ))}
      </ul>
      <aside>
        <h3>{active?.type ?? "Nothing matches"}</h3>
        <p>{active?.doc}</p>
        {active?.keywords && <p>Also found by: {active.keywords.join(", ")}.</p>}
        {active?.inputs.map((port) => (
          <span key={port.name} className="chip">
            <i style={{ background: socketColor(port.element?.type ?? port.type) }} />
            {port.name}
          </span>
        ))}
      </aside>
    </Popover>
  );
}
