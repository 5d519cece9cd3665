import { Fragment } from "react";
import { Dialog } from "../widgets/Dialog";
import { NumberField } from "../widgets/NumberField";
import { Select } from "../widgets/Select";
import { produce } from "./produce";
import { useBakeSettings, useTimeRange } from "./settings";
import { TimeField } from "./TimeField";

const count = { type: "int", range: { min: 1, max: 16384 } };
const allPasses = { emission: "Emission", motion: "Motion vectors", normal: "Normals", depth: "Depth", sixway: "Six-way lighting" };
const set = useBakeSettings.setState;

export function BakeDialog() {
  const { format, width, height, ...flipbook } = useBakeSettings();
  const [{ start, duration }, setRange] = useTimeRange("bake");
  const { frames, passes, framing, loop } = flipbook;
  const toggle = (pass: string) => set({ passes: passes.includes(pass) ? passes.filter((other) => other !== pass) : [...passes, pass] });
  const bake = (signal: AbortSignal) => produce({ format, width, height, start, duration: duration ?? 0, flipbook }, signal);
  return (
    <Dialog title="Bake a flipbook" action="Bake" onSubmit={bake}>
      <div className="form">
        Format <Select label="Format" value={format} choices={["png", "exr"]} onChange={(format) => set({ format })} />
        Size of a frame
        <div className="across joined">
          <NumberField label="Width" port={count} value={width} onChange={(width) => set({ width: Math.round(width) })} />
          <NumberField label="Height" port={count} value={height} onChange={(height) => set({ height: Math.round(height) })} />
        </div>
        Frames <NumberField label="Frames" port={count} value={frames} onChange={(frames) => set({ frames: Math.round(frames) })} />
        <TimeField label="Start" value={start} onChange={(start) => setRange({ start })} />
        <TimeField label="Seconds" value={duration} onChange={(duration) => setRange({ duration })} />
        Framing <Select label="Framing" value={framing} choices={["fit", "view"]} onChange={(framing) => set({ framing })} />
        Make it loop <input type="checkbox" aria-label="Make it loop" checked={loop} onChange={() => set({ loop: !loop })} />
        {Object.entries(allPasses).map(([pass, label]) => (
          <Fragment key={pass}>
            {label} <input type="checkbox" aria-label={label} checked={passes.includes(pass)} onChange={() => toggle(pass)} />
          </Fragment>
        ))}
      </div>
      <p className="muted">
        {framing === "fit"
          ? "The effect is seen from the viewport's direction, and fills the frames."
          : "The frames use the viewport's camera."}{" "}
        Without a start and a length, they cover one loop or the whole of a one-shot effect.
      </p>
    </Dialog>
  );
}
