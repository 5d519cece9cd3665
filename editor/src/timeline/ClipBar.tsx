import type { KeyboardEvent, MouseEvent, PointerEvent } from "react";
import type { GraphNode } from "../model/graph";
import type { Clip } from "../model/tracks";
import { select, showMenu } from "../state/ui";
import { onDeleteKey } from "../widgets/deleteKey";
import { clamp, roundStep, snap, startDrag } from "../widgets/drag";
import { clipMenu, moveClip, removeClip } from "./commands";

export const rowPitch = 26; // pixels
const percent = (share: number) => `${100 * share}%`;

/** A clip or a burst on its track. Its middle drags it, and its ends stretch it; Shift takes finer steps. */
export function ClipBar({ track, clip, row, length }: { track: GraphNode; clip: Clip; row: number; length: number }) {
  const shown = Math.min(clip.length, Math.max(length - clip.start, 0));
  const press = (part: "start" | "middle" | "end") => (event: PointerEvent) => {
    select([track.id]);
    if (event.button !== 0 || clip.computed) return event.stopPropagation();
    const perPixel = length / (event.currentTarget.closest(".lane")?.clientWidth ?? 1);
    startDrag(event, {
      move({ shiftKey }, dx) {
        const step = roundStep(perPixel * (shiftKey ? 0.2 : 2));
        const moved = (time: number) => snap(time + dx * perPixel, step);
        const end = clip.start + clip.length;
        const start = part === "end" ? clip.start : clamp(moved(clip.start), 0, part === "start" ? end - step : length - step);
        const stretched = part === "end" ? Math.max(moved(clip.start + shown) - start, step) : end - start;
        moveClip(clip, start, part === "middle" ? clip.length : snap(stretched, 1e-4));
      },
    });
  };
  const menu = (event: MouseEvent) => {
    event.preventDefault();
    event.stopPropagation();
    showMenu(event, clipMenu(track, clip));
  };
  const key = (event: KeyboardEvent<HTMLElement>) => {
    const direction = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const step = roundStep(length / 200);
    if (direction && !clip.computed) moveClip(clip, Math.max(snap(clip.start + direction * step, step), 0), clip.length);
    onDeleteKey(() => removeClip(clip))(event);
  };
  return (
    <div
      className={`clip ${clip.lengthKey === "lifetime" ? "burst" : ""} ${clip.length > shown ? "open-ended" : ""}`}
      style={{ top: 4 + row * rowPitch, left: percent(clip.start / length), width: percent(shown / length) }}
      role="button"
      tabIndex={0}
      aria-label={`${track.name} ${clip.kind} at ${clip.start}`}
      title={`${clip.label}, from ${clip.start} s${Number.isFinite(clip.length) && clip.length > 0 ? `, ${clip.lengthKey} ${clip.length} s` : ""}`}
      onPointerDown={press("middle")}
      onDoubleClick={(event) => event.stopPropagation()}
      onContextMenu={menu}
      onKeyDown={key}
    >
      <span className="caption">{clip.label}</span>
      {clip.pulses.map((at, i) => (
        <i key={i} className={i > 0 ? "pulse repeat" : "pulse"} style={{ left: shown > 0 ? percent(at / shown) : 0 }} />
      ))}
      {clip.kind !== "burst" && clip.lengthKey === "duration" && <span className="grip start" onPointerDown={press("start")} />}
      {clip.kind !== "burst" && <span className="grip end" onPointerDown={press("end")} />}
    </div>
  );
}
