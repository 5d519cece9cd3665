import { useState } from "react";
import { Dialog } from "../widgets/Dialog";
import { NumberField } from "../widgets/NumberField";
import { Select } from "../widgets/Select";
import { produce } from "./produce";

const seconds = { type: "float", range: { min: 0 } };

export function ExportDialog() {
  const [job, setJob] = useState({ format: "glb", instances: "nodes", duration: 0 });
  const glb = job.format === "glb";
  return (
    <Dialog title="Export" action="Export" onSubmit={(signal) => produce({ ...job, duration: glb ? job.duration : 0 }, signal)}>
      <div className="form">
        Format{" "}
        <Select label="Format" value={job.format} choices={["glb", "obj", "ply"]} onChange={(format) => setJob({ ...job, format })} />
        {glb && (
          <>
            Instances{" "}
            <Select
              label="Instances"
              value={job.instances}
              choices={["nodes", "gpu", "realize"]}
              onChange={(instances) => setJob({ ...job, instances })}
            />
            Seconds of motion{" "}
            <NumberField
              label="Seconds of motion"
              port={seconds}
              value={job.duration}
              onChange={(duration) => setJob({ ...job, duration })}
            />
          </>
        )}
      </div>
      <p className="muted">
        {glb && job.duration > 0 ? "The motion is baked from time 0." : "The geometry as it is at the playhead."}
      </p>
    </Dialog>
  );
}
