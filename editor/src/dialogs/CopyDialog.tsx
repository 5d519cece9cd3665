import { useState } from "react";
import { call } from "../state/connection";
import { keepDraft } from "../state/drafts";
import { drafts } from "../state/files";
import { Dialog } from "../widgets/Dialog";

export function CopyDialog() {
  const [path, setPath] = useState("effects");
  const copy = async () => {
    const copied = drafts();
    await call("copy", { path, drafts: copied });
    for (const file of Object.keys(copied)) keepDraft(file, undefined);
  };
  return (
    <Dialog title="Copy the showcase to disk" action="Copy" onSubmit={copy}>
      <input className="field" aria-label="Folder" required value={path} onChange={(event) => setPath(event.target.value)} />
      <p className="muted">
        A new folder, within the one where procgen was started. It gets the whole showcase with your changes, and the editor goes on there.
      </p>
    </Dialog>
  );
}
