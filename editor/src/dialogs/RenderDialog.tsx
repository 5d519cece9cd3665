import { useState } from "react";
import { previewLength } from "../state/sync";
import { Dialog } from "../widgets/Dialog";
import { NumberField } from "../widgets/NumberField";
import { Select } from "../widgets/Select";
import { produce } from "./produce";

const pixels = { type: "int", range: { min: 1, max: 16384 } };
const seconds = { type: "float", range: { min: 0 } };

export function RenderDialog() {
  const [job, setJob] = useState({ format: "png", width: 1280, height: 720, duration: previewLength(), transparent: false });
  const still = job.format === "png";
  const render = (signal: AbortSignal) =>
    produce({ ...job, duration: still ? 0 : job.duration, transparent: still && job.transparent }, signal);
  return (
    <Dialog title="Render" action="Render" onSubmit={render}>
      <div className="form">
        Format{" "}
        <Select label="Format" value={job.format} choices={["png", "gif", "mp4"]} onChange={(format) => setJob({ ...job, format })} />
        Size
        <div className="across joined">
          <NumberField label="Width" port={pixels} value={job.width} onChange={(width) => setJob({ ...job, width: Math.round(width) })} />
          <NumberField
            label="Height"
            port={pixels}
            value={job.height}
            onChange={(height) => setJob({ ...job, height: Math.round(height) })}
          />
        </div>
        {still ? "Transparent" : "Seconds"}
        {still ? (
          <input
            type="checkbox"
            aria-label="Transparent"
            checked={job.transparent}
            onChange={() => setJob({ ...job, transparent: !job.transparent })}
          />
        ) : (
          <NumberField label="Seconds" port={seconds} value={job.duration} onChange={(duration) => setJob({ ...job, duration })} />
        )}
      </div>
      <p className="muted">From the viewport's camera, {still ? "at the playhead" : "from time 0, at 30 frames a second"}.</p>
    </Dialog>
  );
}
