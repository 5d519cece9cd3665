import { CopyDialog } from "./dialogs/CopyDialog";
import { ExportDialog } from "./dialogs/ExportDialog";
import { KeysDialog } from "./dialogs/KeysDialog";
import { NewDialog } from "./dialogs/NewDialog";
import { OpenDialog } from "./dialogs/OpenDialog";
import { RenderDialog } from "./dialogs/RenderDialog";
import { GraphArea } from "./graph/GraphArea";
import { Inspector } from "./inspector/Inspector";
import { Panels } from "./panels/Panels";
import { Banners } from "./shell/Banners";
import { Guard } from "./shell/Guard";
import { Notice } from "./shell/Notice";
import { StatusBar } from "./shell/StatusBar";
import { TopBar } from "./shell/TopBar";
import { useSession } from "./state/session";
import { useUI } from "./state/ui";
import { Viewport } from "./viewport/Viewport";
import { Menu } from "./widgets/Menu";
import { Split } from "./widgets/Split";

const dialogs = {
  open: <OpenDialog />,
  new: <NewDialog />,
  copy: <CopyDialog />,
  export: <ExportDialog />,
  render: <RenderDialog />,
  keys: <KeysDialog />,
};

export function App() {
  const greeted = useSession((session) => session.hello !== undefined);
  const refused = useSession((session) => session.connected === false);
  const dialog = useUI((ui) => ui.dialog);
  if (!greeted)
    return (
      <p className="empty">{refused ? "Open the whole address that procgen edit printed: its token is new on each run." : "Connecting…"}</p>
    );
  return (
    <>
      <TopBar />
      <Banners />
      <main>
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
      <StatusBar />
      {dialog && dialogs[dialog]}
      <Menu />
      <Notice />
    </>
  );
}
