import { Dialog } from "../widgets/Dialog";
import { produce } from "./produce";

export function PublishDialog() {
  return (
    <Dialog title="Publish" action="Publish" onSubmit={(signal) => produce({ format: "site", duration: 0 }, signal)}>
      <p>This downloads a zip of a web page that plays the graph. Unpack it into any folder of a web server.</p>
      <p className="muted">
        The page holds the graph with its unsaved changes, and only the files that it can read. Visitors can download those files. While the
        page loads, it shows the graph as it is at the playhead.
      </p>
    </Dialog>
  );
}
