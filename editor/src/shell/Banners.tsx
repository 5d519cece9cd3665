import { useState, type ReactNode } from "react";
import type { Backup, FileContent } from "../protocol";
import { discardBackups, newestOf, restoreBackups } from "../state/backups";
import { closeFile, overwrite, revert } from "../state/disk";
import { isEdited, useFiles } from "../state/files";
import { openGraph, requestClose } from "../state/navigation";
import { useSession } from "../state/session";
import { openGraphFile, showError } from "../state/ui";
import { Difference } from "./Difference";

function Banner({ tone = "warning", text, children }: { tone?: string; text: string; children?: ReactNode }) {
  return (
    <div className={`banner ${tone}`} role="alert">
      <span className="spacer">{text}</span>
      {children}
    </div>
  );
}

function ChangedBanner({ path, disk, text, graph }: { path: string; disk: FileContent; text: string; graph?: string }) {
  const [comparing, setComparing] = useState(false);
  return (
    <Banner text={`${path} has changed on disk since you began to edit it.`}>
      <button className="button" onClick={() => setComparing(!comparing)}>
        {comparing ? "Hide" : "Show"} the difference
      </button>
      <button className="button" title="Discard your changes. You can undo this." onClick={() => revert([path], graph)}>
        Reload from disk
      </button>
      <button className="button" onClick={() => void overwrite(path, disk)}>
        Overwrite it with mine
      </button>
      {comparing && <Difference disk={disk.text} mine={text} />}
    </Banner>
  );
}

function MissingBanner({ path, disk, edited }: { path: string; disk: FileContent; edited: boolean }) {
  const isOpenGraph = path === openGraphFile();
  return (
    <Banner text={`${path} has been deleted or moved${edited ? ", and you have unsaved changes to it" : ""}.`}>
      <button className="button" onClick={() => void overwrite(path, disk)}>
        Save it again
      </button>
      <button className="button" onClick={() => (isOpenGraph ? requestClose() : closeFile(path))}>
        {edited && !isOpenGraph ? "Discard my changes" : "Close it"}
      </button>
    </Banner>
  );
}

function BackupBanner({ graph, backups }: { graph: string; backups: Backup[] }) {
  const time = new Date(backups[0]?.time ?? 0).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const restore = async () => {
    if (graph !== openGraphFile()) await openGraph(graph);
    const left = useSession.getState().backups; // opening the graph may have restored some
    await restoreBackups(backups.filter(({ id }) => left.some((backup) => backup.id === id)));
  };
  return (
    <Banner text={`A page that is now closed left unsaved changes to ${backups.map(({ path }) => path).join(", ")} (${time}).`}>
      <button className="button" title="Replace this page's text. You can undo this." onClick={() => restore().catch(showError)}>
        Restore
      </button>
      <button className="button" onClick={() => discardBackups(backups)}>
        Discard
      </button>
    </Banner>
  );
}

/** Shows whatever needs the user's decision, or stops their work from being saved. */
export function Banners() {
  const buffers = useFiles((state) => state.buffers);
  const connected = useSession((session) => session.connected);
  const backups = useSession((session) => session.backups);
  if (!connected) {
    return <Banner tone="error" text="procgen has stopped. Run procgen edit again and open its address to get your unsaved work back." />;
  }
  return (
    <div className="banners">
      {[...buffers].map(([path, buffer]) =>
        buffer.conflict?.version ? (
          <ChangedBanner key={path} path={path} disk={buffer.conflict} text={buffer.text} graph={buffer.graph} />
        ) : (
          buffer.conflict && <MissingBanner key={path} path={path} disk={buffer.conflict} edited={isEdited(buffer)} />
        ),
      )}
      {[...new Set(backups.map(({ graph }) => graph))].map((graph) => (
        <BackupBanner key={graph} graph={graph} backups={newestOf(backups.filter((backup) => backup.graph === graph))} />
      ))}
    </div>
  );
}
