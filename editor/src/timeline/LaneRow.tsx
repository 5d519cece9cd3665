import { useState } from "react";
import { CurveEditor } from "../curves/CurveEditor";
import { looksLikeColor, timeSpan, type Span } from "../curves/drawing";
import { GradientBar } from "../curves/GradientBar";
import { KeyFields } from "../curves/KeyFields";
import { readRamp } from "../model/ramp";
import type { Lane } from "../model/tracks";
import type { Json } from "../protocol";
import { setValue } from "../state/graph";
import { IconButton } from "../widgets/IconButton";
import { removeLane } from "./commands";

/** A curve under its track: over the effect's time, on the timeline's axis, or else over one particle's life. */
export function LaneRow({ lane, length }: { lane: Lane; length: number }) {
  const [selected, onSelect] = useState<number>();
  const ramp = readRamp(lane.value);
  const span: Span = lane.timed ? [0, length] : timeSpan(ramp);
  const colored = lane.isColor && looksLikeColor(ramp);
  const onChange = (next: Json, typed?: boolean) => setValue(lane.path, next, typed);
  const shared = { label: lane.label, ramp, span, selected, onSelect, onChange };
  return (
    <div className={`track-row automation ${lane.timed ? "" : "over-life"}`}>
      <div className="head stack">
        <div className="across">
          <span className="name">
            {lane.label} <span className="muted">{lane.timed ? "over time" : "over life"}</span>
          </span>
          {lane.timed && <IconButton icon="close" label={`Remove the ${lane.label} lane`} onClick={() => removeLane(lane)} />}
        </div>
        {selected !== undefined && <KeyFields label={lane.label} ramp={ramp} index={selected} isColor={colored} onChange={onChange} />}
      </div>
      <div className="lane">{colored ? <GradientBar {...shared} /> : <CurveEditor {...shared} height={92} inset={0} />}</div>
    </div>
  );
}
