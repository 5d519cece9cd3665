import { useEffect } from "react";
import { isDirty, redo, undo, useFiles } from "../state/files";
import { baseName } from "../state/navigation";
import { useSession } from "../state/session";
import { useUI } from "../state/ui";
import { Icon } from "../widgets/Icon";
import { IconButton } from "../widgets/IconButton";
import logo from "./icon.svg";
import { save } from "./keys";

const opens = (dialog: "open" | "new" | "export" | "render" | "keys") => () => useUI.setState({ dialog });

export function TopBar() {
  const file = useUI((ui) => ui.trail[0]?.file ?? "");
  const folder = useSession((session) => session.hello?.folder);
  const dirty = useFiles(({ buffers }) => [...buffers].flatMap(([path, buffer]) => (isDirty(buffer) ? baseName(path) : [])).join(", "));
  const canUndo = useFiles(({ past }) => past.length > 0);
  const canRedo = useFiles(({ future }) => future.length > 0);
  useEffect(() => {
    document.title = `${dirty ? "• " : ""}${baseName(file)} – procgen`;
  }, [dirty, file]);
  return (
    <header className="top bar">
      <img src={logo} alt="" />
      <h1>procgen</h1>
      <button className="button" title="Open a graph of this package (Ctrl O)" onClick={opens("open")}>
        <Icon name="folder" /> {file || "Open"}
      </button>
      <IconButton icon="plus" label="New graph" onClick={opens("new")} />
      <IconButton icon="undo" label="Undo" keys="Ctrl Z" disabled={!canUndo} onClick={undo} />
      <IconButton icon="redo" label="Redo" keys="Ctrl Shift Z" disabled={!canRedo} onClick={redo} />
      <span className="muted spacer" role="status">
        {dirty ? `Unsaved: ${dirty}` : folder ? "" : "The showcase. Change anything; copy it to disk to keep it."}
      </span>
      <IconButton icon="keys" label="Keys" onClick={opens("keys")} />
      <button className="button" onClick={opens("export")}>
        Export
      </button>
      <button className="button" onClick={opens("render")}>
        Render
      </button>
      <button className="button primary" title="Ctrl S" disabled={Boolean(folder) && !dirty} onClick={save}>
        {folder ? "Save" : "Copy to disk"}
      </button>
    </header>
  );
}
