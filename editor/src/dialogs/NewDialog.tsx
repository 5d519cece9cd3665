import { useState } from "react";
import { isGraphFile, openGraph } from "../state/navigation";
import { useSession } from "../state/session";
import { Dialog } from "../widgets/Dialog";

export function NewDialog() {
  const [name, setName] = useState("untitled");
  const create = async () => {
    const path = isGraphFile(name.trim()) ? name.trim() : `${name.trim()}.procGraph`;
    if (useSession.getState().files.includes(path)) throw new Error(`${path} exists already.`);
    await openGraph(path);
  };
  return (
    <Dialog title="New graph" action="Create" onSubmit={create}>
      <input className="field" aria-label="Name" required value={name} onChange={(event) => setName(event.target.value)} />
      <p className="muted">
        This is its path within the package. The file is written when you save your first change. The empty canvas offers starter graphs.
      </p>
    </Dialog>
  );
}
