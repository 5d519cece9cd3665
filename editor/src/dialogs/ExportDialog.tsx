import { Dialog } from "../widgets/Dialog";
import { Select } from "../widgets/Select";
import { automaticStart, produce } from "./produce";
import { useExportSettings, useTimeRange } from "./settings";
import { TimeField } from "./TimeField";

const set = useExportSettings.setState;

export function ExportDialog() {
  const job = useExportSettings();
  const [{ start, duration = 0 }, setRange] = useTimeRange("export");
  const glb = job.format === "glb";
  const moves = glb && duration !== 0;
  return (
    <Dialog title="Export" action="Export" onSubmit={(signal) => produce({ ...job, start, duration: moves ? duration : 0 }, signal)}>
      <div className="form">
        Format <Select label="Format" value={job.format} choices={["glb", "obj", "ply"]} onChange={(format) => set({ format })} />
        {glb && (
          <>
            Instances
            <Select
              label="Instances"
              value={job.instances}
              choices={["nodes", "gpu", "realize"]}
              onChange={(instances) => set({ instances })}
            />
            <TimeField label="Seconds of motion" value={duration} onChange={(duration) => setRange({ duration })} />
          </>
        )}
        {moves && <TimeField label="Start" value={start} onChange={(start) => setRange({ start })} />}
      </div>
      <p className="muted">
        {moves ? `The motion is baked. ${automaticStart}` : "This is the geometry as it is at the playhead."} Sprites face the viewport's
        camera.
      </p>
    </Dialog>
  );
}
