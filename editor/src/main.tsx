import "@xyflow/react/dist/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./App";
import { refuseStrayDrop } from "./graph/importing";
import { nodeWidth, footerHeight, headerHeight, rowHeight } from "./model/layout";
import { onKey } from "./shell/keys";
import { start } from "./state/sync";
import "./styles/page.css";
import "./styles/widgets.css";
import "./styles/canvas.css";
import "./styles/annotations.css";
import "./styles/inspector.css";
import "./styles/viewport.css";
import "./styles/handles.css";
import "./styles/timeline.css";
import "./styles/code.css";

for (const [name, pixels] of Object.entries({ nodeWidth, headerHeight, rowHeight, footerHeight })) {
  document.documentElement.style.setProperty(`--${name}`, `${pixels}px`);
}
addEventListener("keydown", onKey);
addEventListener("hashchange", () => location.reload()); // another run's address has been pasted in
// A file that is dropped beside the canvas must not replace the page.
for (const type of ["dragover", "drop"] as const) addEventListener(type, refuseStrayDrop);
start();
createRoot(document.getElementById("root") ?? document.body).render(<App />);
