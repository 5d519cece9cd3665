import { adopt, overwrite, useFiles } from "../state/files";
import { useSession } from "../state/session";

/** What needs the artist's decision, or keeps their work from being saved. */
export function Banners() {
  const buffers = useFiles((state) => state.buffers);
  const connected = useSession((session) => session.connected);
  return (
    <>
      {!connected && (
        <div className="banner error" role="alert">
          procgen has stopped. Run procgen edit again and open the address that it prints; this browser keeps your unsaved work.
        </div>
      )}
      {[...buffers].map(
        ([path, { conflict }]) =>
          conflict && (
            <div key={path} className="banner warning" role="alert">
              <span className="spacer">
                {path} has {conflict.version ? "changed on" : "gone from"} disk, and you have unsaved changes to it.
              </span>
              {conflict.version && (
                <button className="button" title="This can be undone" onClick={() => adopt(path, conflict)}>
                  Load the disk's
                </button>
              )}
              <button className="button" onClick={() => void overwrite(path, conflict)}>
                {conflict.version ? "Overwrite it with mine" : "Save mine"}
              </button>
            </div>
          ),
      )}
    </>
  );
}
