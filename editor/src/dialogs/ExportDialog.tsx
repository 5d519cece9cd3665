import { Dialog } from "../widgets/Dialog";
import { Select } from "../widgets/Select";
import { automaticStart, produce } from "./produce";
import { useExportSettings, useTimeRange } from "./settings";
import { TimeField } from "./TimeField";

const set = useExportSettings.setState;
const imageFormats = ["png", "exr", "r16"];

export function ExportDialog() {
  const job = useExportSettings();
  const [{ start, duration = 0 }, setRange] = useTimeRange("export");
  const glb = job.format === "glb";
  const images = imageFormats.includes(job.format);
  const moves = !images && duration !== 0;
  const what = images ? "image outputs" : job.format === "vdb" ? "volume outputs" : "geometry outputs";
  return (
    <Dialog
      title="Export"
      action="Export"
      onSubmit={(signal) => produce({ ...job, images, start, duration: moves ? duration : 0 }, signal)}
    >
      <div className="form">
        Format{" "}
        <Select
          label="Format"
          value={job.format}
          choices={["glb", "obj", "ply", "vdb", ...imageFormats]}
          onChange={(format) => set({ format })}
        />
        {glb && (
          <>
            Instances
            <Select
              label="Instances"
              value={job.instances}
              choices={["nodes", "gpu", "realize"]}
              onChange={(instances) => set({ instances })}
            />
          </>
        )}
        {!images && <TimeField label="Seconds of motion" value={duration} onChange={(duration) => setRange({ duration })} />}
        {moves && <TimeField label="Start" value={start} onChange={(start) => setRange({ start })} />}
      </div>
      <p className="muted">
        {moves
          ? `The motion is baked${glb ? "" : " to a file for each frame"}. ${automaticStart}`
          : `These are the ${what} at the playhead.`}
        {what === "geometry outputs" && " Sprites face the viewport's camera."}
      </p>
    </Dialog>
  );
}
