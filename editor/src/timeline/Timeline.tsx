import { useState, type WheelEvent } from "react";
import { isTrack, timelineLength } from "../model/tracks";
import { useGraph } from "../state/graph";
import { Playhead } from "../viewport/Playhead";
import { scrub, usePreviewLength } from "../viewport/transport";
import { clamp, ticks } from "../widgets/drag";
import { Icon } from "../widgets/Icon";
import { useSize } from "../widgets/useSize";
import { addTrack } from "./commands";
import { Track } from "./Track";

/** The graph's emitters along the effect's time. The wheel over the ruler zooms. */
export function Timeline() {
  const graph = useGraph((state) => state.graph);
  const played = usePreviewLength();
  const [ruler, { width }] = useSize();
  const [zoom, setZoom] = useState(1);
  const [held, setHeld] = useState<number>(); // the scale is fixed during a drag
  if (!graph) return null;
  const tracks = [...graph.nodes.values()].filter(isTrack);
  const length = held ?? timelineLength(tracks, played);
  const end = Math.min(played, (typeof graph.top.length === "number" && graph.top.length) || played);
  const hold = () => {
    setHeld(length);
    addEventListener("pointerup", () => setHeld(undefined), { once: true });
  };
  const at = (time: number) => ({ left: `${(100 * time) / length}%` });
  const marks = ticks(0, length * 0.98, (56 * length) / width);
  const wheel = ({ deltaY }: WheelEvent) => setZoom(clamp(zoom * (deltaY < 0 ? 1.25 : 0.8), 1, 20));
  return (
    <div className="scroll timeline" onPointerDownCapture={({ button }) => button === 0 && hold()}>
      <div className="tracks" style={{ width: `${100 * zoom}%` }}>
        <div className="track-row ruler">
          <div className="head">
            <button className="add" onClick={addTrack}>
              <Icon name="plus" /> Add a track
            </button>
          </div>
          <div ref={ruler} className="lane" onPointerDown={(press) => scrub(press, length)} onWheel={wheel}>
            {marks.map((time) => (
              <span key={time} className="mark" style={at(time)}>
                {time}
              </span>
            ))}
            <Playhead length={length} />
          </div>
        </div>
        {tracks.map((track, i) => (
          <Track key={track.id} graph={graph} track={track} index={i} length={length} />
        ))}
        {tracks.length === 0 && <p className="empty">Each particle emitter is a track. This graph has none.</p>}
        <div className="guides">
          {marks.map((time) => (
            <i key={time} style={at(time)} />
          ))}
          {end < length && <span className="after-end" style={at(end)} />}
          <Playhead length={length} />
        </div>
      </div>
    </div>
  );
}
