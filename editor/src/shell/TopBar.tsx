import { useEffect } from "react";
import { revert } from "../state/disk";
import { editedFiles, editedWith, filesToSave, useFiles } from "../state/files";
import { historyOf, redo, undo, useHistory } from "../state/history";
import { baseName, requestClose } from "../state/navigation";
import { useSession } from "../state/session";
import { notify, openGraphFile, showDialog, useUI } from "../state/ui";
import { Icon } from "../widgets/Icon";
import { IconButton } from "../widgets/IconButton";
import logo from "./icon.svg";
import { save } from "./keys";

function revertGraph(): void {
  const paths = editedWith(openGraphFile());
  revert(paths);
  notify(`Reverted ${paths.join(", ")}. Ctrl Z brings your changes back.`);
}

/** Says which files are unsaved, or else the latest news about the open graph. */
function SaveStatus({ file, edited }: { file: string; edited: string }) {
  const folder = useSession((session) => session.hello?.folder);
  const diskNews = useUI((ui) => ui.diskNews);
  const isNew = useFiles(({ buffers }) => buffers.get(file)?.base.version === "");
  const source = useFiles(({ buffers }) => buffers.get(file)?.source);
  const origin = source ? `Converted from ${baseName(source)}, and not saved yet.` : "This graph is new and empty.";
  const idle = !folder ? "This is the showcase. Copy it to disk to save your changes." : isNew ? origin : "";
  return (
    <span className="muted spacer" role="status">
      {edited && (
        <button className="link" title="Show, save or discard each file" onClick={() => showDialog("unsaved")}>
          Unsaved: {edited}
        </button>
      )}
      {diskNews ?? (edited ? "" : idle)}
    </span>
  );
}

export function TopBar() {
  const file = useUI(openGraphFile);
  const folder = useSession((session) => session.hello?.folder);
  const edited = useFiles(() => editedFiles().map(baseName).join(", "));
  const canSave = useFiles(() => filesToSave().length > 0);
  const canRevert = useFiles(() => editedWith(file).length > 0);
  const canUndo = useHistory((all) => historyOf(file, all).past.length > 0);
  const canRedo = useHistory((all) => historyOf(file, all).future.length > 0);
  useEffect(() => {
    document.title = `${edited ? "• " : ""}${file && `${baseName(file)} – `}procgen`;
  }, [edited, file]);
  return (
    <header className="top bar">
      <img src={logo} alt="" />
      <h1>procgen</h1>
      <button className="button" title="Open a graph of this package (Ctrl O)" onClick={() => showDialog("open")}>
        <Icon name="folder" /> {file || "Open"}
      </button>
      <IconButton icon="close" label="Close the graph" disabled={!file} onClick={requestClose} />
      <IconButton icon="plus" label="New graph" onClick={() => showDialog("new")} />
      <IconButton icon="undo" label="Undo" keys="Ctrl Z" disabled={!canUndo} onClick={undo} />
      <IconButton icon="redo" label="Redo" keys="Ctrl Shift Z" disabled={!canRedo} onClick={redo} />
      <SaveStatus file={file} edited={edited} />
      <IconButton icon="keys" label="Keys" onClick={() => showDialog("keys")} />
      <button className="button" disabled={!file} onClick={() => showDialog("export")}>
        Export
      </button>
      <button className="button" disabled={!file} onClick={() => showDialog("render")}>
        Render
      </button>
      <button className="button" title="Bake a flipbook for a game engine" disabled={!file} onClick={() => showDialog("bake")}>
        Bake
      </button>
      <button className="button" title="Make a web page that plays this graph" disabled={!file} onClick={() => showDialog("publish")}>
        Publish
      </button>
      <button className="button" title="Go back to the saved version of this graph" disabled={!canRevert} onClick={revertGraph}>
        Revert
      </button>
      <button className="button primary" title="Ctrl S" disabled={Boolean(folder) && !canSave} onClick={save}>
        {folder ? "Save" : "Copy to disk"}
      </button>
    </header>
  );
}
