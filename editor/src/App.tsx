import { BakeDialog } from "./dialogs/BakeDialog";
import { CloseDialog } from "./dialogs/CloseDialog";
import { CopyDialog } from "./dialogs/CopyDialog";
import { ExportDialog } from "./dialogs/ExportDialog";
import { KeysDialog } from "./dialogs/KeysDialog";
import { NewDialog } from "./dialogs/NewDialog";
import { OpenDialog } from "./dialogs/OpenDialog";
import { PublishDialog } from "./dialogs/PublishDialog";
import { RenderDialog } from "./dialogs/RenderDialog";
import { UnsavedDialog } from "./dialogs/UnsavedDialog";
import { GraphArea } from "./graph/GraphArea";
import { Inspector } from "./inspector/Inspector";
import { Panels } from "./panels/Panels";
import { Banners } from "./shell/Banners";
import { Guard } from "./shell/Guard";
import { Notice } from "./shell/Notice";
import { StatusBar } from "./shell/StatusBar";
import { TopBar } from "./shell/TopBar";
import { useSession } from "./state/session";
import { showDialog, useUI } from "./state/ui";
import { Viewport } from "./viewport/Viewport";
import { Menu } from "./widgets/Menu";
import { Split } from "./widgets/Split";

const dialogs = {
  open: <OpenDialog />,
  new: <NewDialog />,
  copy: <CopyDialog />,
  export: <ExportDialog />,
  bake: <BakeDialog />,
  publish: <PublishDialog />,
  render: <RenderDialog />,
  keys: <KeysDialog />,
  unsaved: <UnsavedDialog />,
  close: <CloseDialog />,
};

function NoGraph() {
  return (
    <main className="empty">
      No graph is open.
      <button className="button" onClick={() => showDialog("open")}>
        Open a graph
      </button>
      <button className="button" onClick={() => showDialog("new")}>
        Create a graph
      </button>
    </main>
  );
}

export function App() {
  const started = useSession((session) => session.started);
  const isOpen = useUI((ui) => ui.trail.length > 0);
  const offline = useSession((session) => session.connected === false);
  const dialog = useUI((ui) => ui.dialog);
  if (!started)
    return (
      <p className="empty">{offline ? "Open the whole address that procgen edit printed: its token is new on each run." : "Connecting…"}</p>
    );
  return (
    <>
      <TopBar />
      <Banners />
      {!isOpen ? (
        <NoGraph />
      ) : (
        <main inert={offline}>
          <Split name="inspector" direction="row" share={0.79}>
            <Split name="graph" direction="column" share={0.48}>
              <Split name="viewport" direction="row" share={0.53}>
                <Viewport />
                <Guard>
                  <Panels />
                </Guard>
              </Split>
              <Guard>
                <GraphArea />
              </Guard>
            </Split>
            <Guard>
              <Inspector />
            </Guard>
          </Split>
        </main>
      )}
      <StatusBar />
      {dialog && dialogs[dialog]}
      <Menu />
      <Notice />
    </>
  );
}
