import { useState, type MouseEvent, type PointerEvent } from "react";
import { inOrder, packed, sample, slopesAt, withKey, withoutKey, withNewKey, withSlopes, type Key, type Ramp } from "../model/ramp";
import type { Json } from "../protocol";
import { onDeleteKey } from "../widgets/deleteKey";
import { clamp, roundStep, snap, startDrag, ticks } from "../widgets/drag";
import { useSize } from "../widgets/useSize";
import { channelColor, curvePaths, valueSpan, type Span } from "./drawing";

interface Props {
  label: string;
  ramp: Ramp;
  span: Span;
  height: number;
  /** Pixels left free at each side. */
  inset: number;
  selected?: number;
  onSelect(index: number | undefined): void;
  onChange(ramp: Json): void;
}

const handleLength = 38; // pixels
const nearCurve = 8;
const margin = 14;

/** Drag a key or a tangent; Alt moves one tangent alone. A double click adds a key, and Delete removes one. */
export function CurveEditor({ label, ramp, span, height, inset, selected, onSelect, onChange }: Props) {
  const [box, { width }] = useSize();
  const [held, setHeld] = useState<Span>(); // the range is fixed during a drag
  const [channel, setChannel] = useState(0);
  const [low, high] = held ?? valueSpan(ramp, span);
  const across = Math.max(width - 2 * inset, 1) / (span[1] - span[0]);
  const up = (height - 2 * margin) / (high - low);
  const x = (t: number) => inset + (t - span[0]) * across;
  const y = (value: number) => height - margin - (value - low) * up;
  const [timeStep, valueStep] = [roundStep(0.4 / across), roundStep(0.4 / up)];
  const ordered = inOrder(ramp);
  const key = selected === undefined ? undefined : ramp.keys[selected];
  const lane = Math.min(channel, ramp.width - 1);

  const drag = (event: PointerEvent, move: (event: globalThis.PointerEvent, dx: number, dy: number) => Json | undefined) => {
    setHeld([low, high]);
    startDrag(event, {
      move(...moved) {
        const next = move(...moved);
        if (next) onChange(next);
      },
      end: () => setHeld(undefined),
    });
  };
  const dragKey = (event: PointerEvent, index: number, from: Key, i: number) => {
    onSelect(index);
    setChannel(i);
    const at = ordered.indexOf(from);
    drag(event, ({ shiftKey }, dx, dy) => {
      // Shift keeps to the axis along which the pointer has gone further.
      const [sideways, upright] = [!shiftKey || Math.abs(dx) > Math.abs(dy), !shiftKey || Math.abs(dx) <= Math.abs(dy)];
      const t = sideways
        ? clamp(snap(from.t + dx / across, timeStep), ordered[at - 1]?.t ?? span[0], ordered[at + 1]?.t ?? span[1])
        : from.t;
      const value = from.value.map((v, k) => (k === i && upright ? snap(v - dy / up, valueStep) : v));
      return from.computed ? undefined : withKey(ramp, index, [t, packed(value), ...from.written.slice(2)]);
    });
  };
  const tangent = (of: Key, side: "in" | "out") => {
    const slopes = slopesAt(ramp, of);
    const sign = side === "in" ? -1 : 1;
    const angle = Math.atan2((slopes[side][lane] ?? 0) * up, across);
    const [reach, rise] = [sign * handleLength * Math.cos(angle), sign * handleLength * Math.sin(angle)];
    const [kx, ky] = [x(of.t), y(of.value[lane] ?? 0)];
    const press = (event: PointerEvent) =>
      drag(event, ({ altKey }, dx, dy) => {
        const slope = Number((((sign * (rise - dy)) / up / Math.max(sign * (reach + dx), 2)) * across).toPrecision(3));
        const turned = (s: "in" | "out") => (altKey && s !== side ? [] : [[s, slopes[s].with(lane, slope)]]);
        return withSlopes(ramp, of, Object.fromEntries([...turned("in"), ...turned("out")]));
      });
    return (
      <g className="tangent">
        <line x1={kx} y1={ky} x2={kx + reach} y2={ky - rise} />
        <circle cx={kx + reach} cy={ky - rise} r={3.5} aria-label={`${label} tangent ${side}`} onPointerDown={press} />
      </g>
    );
  };
  const addKey = (event: MouseEvent) => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const t = clamp(snap(span[0] + (event.clientX - left - inset) / across, timeStep), ...span);
    const value = snap(low + (height - margin - (event.clientY - top)) / up, valueStep);
    const onCurve = ramp.width > 1 || Math.abs(y(sample(ramp, t)[0] ?? 0) - y(value)) < nearCurve;
    const added = withNewKey(ramp, t, onCurve ? undefined : [value]);
    onChange(added.value);
    onSelect(added.index);
  };
  const removeKey = onDeleteKey(() => {
    if (key && ramp.keys.length > 1) onChange(withoutKey(ramp, key));
    onSelect(undefined);
  });

  return (
    <svg
      ref={box}
      className="curve"
      height={height}
      tabIndex={0}
      role="application"
      aria-label={`${label} curve`}
      onDoubleClick={addKey}
      onKeyDown={removeKey}
    >
      {ticks(...span, 60 / across).map((t) => (
        <line key={t} className="rule" x1={x(t)} x2={x(t)} y1={0} y2={height} />
      ))}
      {ticks(low, high, 24 / up).map((value) => (
        <g key={value}>
          <line className={value === 0 ? "rule zero" : "rule"} x1={0} x2={width} y1={y(value)} y2={y(value)} />
          <text x={width - 3} y={y(value) - 3}>
            {value}
          </text>
        </g>
      ))}
      {curvePaths(ramp, span, x, y).map((d, i) => (
        <g key={i} color={channelColor(ramp.width, i)}>
          {ramp.width === 1 && <path className="under" d={`${d}V${y(0)}H${x(span[0])}z`} />}
          <path d={d} />
        </g>
      ))}
      {key && key !== ordered[0] && tangent(key, "in")}
      {key && key !== ordered.at(-1) && tangent(key, "out")}
      {ramp.keys.flatMap((k, index) =>
        k.value.map((value, i) => (
          <circle
            key={`${index} ${i}`}
            className={`key ${k === key && i === lane ? "selected" : ""} ${k.computed ? "computed" : ""}`}
            aria-label={`${label} key ${index + 1}`}
            cx={x(k.t)}
            cy={y(value)}
            r={4}
            color={channelColor(ramp.width, i)}
            onPointerDown={(event) => dragKey(event, index, k, i)}
            onDoubleClick={(event) => event.stopPropagation()}
          />
        )),
      )}
    </svg>
  );
}
