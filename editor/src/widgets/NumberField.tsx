import { useState, type KeyboardEvent, type PointerEvent } from "react";
import type { Port } from "../protocol";
import { showError } from "../state/ui";
import { clamp, roundStep, snap, startDrag } from "./drag";
import { TextField } from "./TextField";

interface Props {
  label: string;
  /** Shown within the field. */
  caption?: string;
  port: Port;
  value: number | undefined;
  /** Decimal places to show, for a number that is always changing. */
  places?: number;
  onChange(value: number): void;
  /** Takes typed text that is not a number. */
  onExpression?(text: string): void;
  /** Takes an emptied field, which otherwise gets the port's default, or else keeps its number. */
  onClear?(): void;
}

export const isNumeral = (text: string) => /^\s*-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i.test(text) && Number.isFinite(Number(text));
export const shortNumber = (x: number) => String(Number.isInteger(x) ? x : Number(x.toPrecision(4)));

/** A slider: drag it, with Shift for fine steps, or click it and type. Only dragging is limited to the range. */
export function NumberField({ label, caption, port, value, places, onChange, onExpression, onClear }: Props) {
  const [typing, setTyping] = useState(false);
  const { min = port.range?.min, max = port.range?.max } = port.slider ?? {};
  const span = min !== undefined && max !== undefined && max > min && max - min <= 10_000 ? max - min : undefined;
  const from = value ?? min ?? 0;
  const whole = port.type === "int";
  const perPixel = (width: number) => (span ? span / Math.max(width, 120) : Math.max(Math.abs(from), whole ? 10 : 1) / 100);
  const stepFor = (least: number) => Math.max(10 ** Math.floor(Math.log10(least)), whole ? 1 : 0);
  const slide = (to: number, step: number) => onChange(clamp(snap(to, step), min && Math.min(min, from), max && Math.max(max, from)));

  const press = (event: PointerEvent) => {
    if (event.button !== 0) return;
    const rate = perPixel(event.currentTarget.getBoundingClientRect().width);
    let [reached, before] = [from, 0];
    startDrag(event, {
      move({ shiftKey }, dx) {
        const pace = shiftKey ? rate / 10 : rate;
        [reached, before] = [reached + (dx - before) * pace, dx];
        slide(reached, stepFor(pace));
      },
      end: (moved) => setTyping(!moved),
    });
  };
  const key = (event: KeyboardEvent) => {
    const direction = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const step = Math.max(roundStep(perPixel(100)), whole ? 1 : 0);
    if (direction) slide(from + direction * step, stepFor(step));
    else if (event.key === "Enter") setTyping(true);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const clear = onClear ?? (() => typeof port.default === "number" && onChange(port.default));
  const commit = (text: string) => {
    if (text.trim() === "") clear();
    else if (isNumeral(text)) onChange(Number(text));
    else if (onExpression) onExpression(text);
    else showError(`${label} takes a number such as ${whole ? 2 : 1.5}, not "${text}".`);
  };

  if (typing)
    return (
      <TextField
        label={label}
        value={String(value ?? "")}
        className="typing"
        autoFocus
        onCommit={commit}
        onLeave={() => setTyping(false)}
      />
    );
  return (
    <div
      className="field number nodrag"
      role="slider"
      tabIndex={0}
      aria-label={label}
      aria-valuenow={value}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={press}
      onKeyDown={key}
    >
      {span !== undefined && value !== undefined && (
        <span className="fill" style={{ width: `${100 * clamp((value - (min ?? 0)) / span, 0, 1)}%` }} />
      )}
      {caption && <span className="caption">{caption}</span>}
      <span className="amount">{value === undefined ? "auto" : places ? value.toFixed(places) : shortNumber(value)}</span>
    </div>
  );
}
