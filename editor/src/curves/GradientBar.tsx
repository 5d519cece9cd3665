import type { MouseEvent, PointerEvent } from "react";
import { hexOf } from "../model/color";
import { inOrder, withKey, withNewKey, withoutKey, type Key, type Ramp } from "../model/ramp";
import type { Json } from "../protocol";
import { onDeleteKey } from "../widgets/deleteKey";
import { clamp, roundStep, snap, startDrag } from "../widgets/drag";
import { gradient, type Span } from "./drawing";

interface Props {
  label: string;
  ramp: Ramp;
  span: Span;
  selected?: number;
  onSelect(index: number | undefined): void;
  onChange(ramp: Json): void;
}

/** A colour ramp with stops to drag. A double click adds one, and X removes one. */
export function GradientBar({ label, ramp, span, selected, onSelect, onChange }: Props) {
  const length = span[1] - span[0];
  const step = roundStep(length / 500);
  const drag = (event: PointerEvent, key: Key, index: number) => {
    const width = event.currentTarget.parentElement?.clientWidth ?? 1;
    const ordered = inOrder(ramp);
    const [low, high] = [ordered[ordered.indexOf(key) - 1]?.t ?? span[0], ordered[ordered.indexOf(key) + 1]?.t ?? span[1]];
    onSelect(index);
    if (typeof key.written[0] !== "number") return;
    startDrag(event, {
      move: (_, dx) => onChange(withKey(ramp, index, key.written.with(0, clamp(snap(key.t + (length * dx) / width, step), low, high)))),
    });
  };
  const add = (event: MouseEvent) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const added = withNewKey(ramp, snap(span[0] + (length * (event.clientX - left)) / width, step));
    onChange(added.value);
    onSelect(added.index);
  };
  const remove = onDeleteKey(() => {
    const key = ramp.keys[selected ?? -1];
    if (key && ramp.keys.length > 1) onChange(withoutKey(ramp, key));
    onSelect(undefined);
  });
  return (
    <div className="gradient chequered" tabIndex={-1} onDoubleClick={add} onKeyDown={remove}>
      <span style={{ background: gradient(ramp, span) }} />
      {ramp.keys.map((key, i) => (
        <button
          key={i}
          aria-label={`${label} stop ${i + 1}`}
          aria-pressed={i === selected}
          style={{ left: `${(100 * (key.t - span[0])) / length}%`, background: hexOf(key.value) }}
          onPointerDown={(event) => drag(event, key, i)}
          onClick={() => onSelect(i)}
          onDoubleClick={(event) => event.stopPropagation()}
        />
      ))}
    </div>
  );
}
