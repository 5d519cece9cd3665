import { previewLength } from "../state/sync";
import { Dialog } from "../widgets/Dialog";
import { NumberField } from "../widgets/NumberField";
import { Select } from "../widgets/Select";
import { automaticStart, produce } from "./produce";
import { useRenderSettings, useTimeRange } from "./settings";
import { TimeField } from "./TimeField";

const pixels = { type: "int", range: { min: 1, max: 16384 } };
const set = useRenderSettings.setState;

export function RenderDialog() {
  const job = useRenderSettings();
  const [{ start, duration = previewLength() }, setRange] = useTimeRange("render");
  const still = job.format === "png";
  const render = (signal: AbortSignal) =>
    produce(still ? { ...job, duration: 0 } : { ...job, start, duration, transparent: false }, signal);
  return (
    <Dialog title="Render" action="Render" onSubmit={render}>
      <div className="form">
        Format <Select label="Format" value={job.format} choices={["png", "gif", "mp4"]} onChange={(format) => set({ format })} />
        Size
        <div className="across joined">
          <NumberField label="Width" port={pixels} value={job.width} onChange={(width) => set({ width: Math.round(width) })} />
          <NumberField label="Height" port={pixels} value={job.height} onChange={(height) => set({ height: Math.round(height) })} />
        </div>
        {still ? (
          <>
            Transparent
            <input
              type="checkbox"
              aria-label="Transparent"
              checked={job.transparent}
              onChange={() => set({ transparent: !job.transparent })}
            />
          </>
        ) : (
          <>
            <TimeField label="Start" value={start} onChange={(start) => setRange({ start })} />
            <TimeField label="Seconds" value={duration} onChange={(duration) => setRange({ duration })} />
          </>
        )}
      </div>
      <p className="muted">From the viewport's camera, {still ? "at the playhead." : `at 30 frames a second. ${automaticStart}`}</p>
    </Dialog>
  );
}
