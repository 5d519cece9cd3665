import type { KeyboardEvent } from "react";
import { chord, isTyping } from "../shell/keys";
import { useUI } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import { Axes } from "./Axes";
import { Overlay } from "./Overlay";
import { PreviewCanvas } from "./PreviewCanvas";
import { Thumbnail } from "./Thumbnail";
import { ToolBar, toolKeys } from "./ToolBar";
import { useTools } from "./tools";
import { TransportBar } from "./TransportBar";

const frameAll = () => useUI.setState(({ fit }) => ({ camera: null, fit: fit + 1 }));

function onKey(event: KeyboardEvent): void {
  const key = isTyping(event) ? "" : chord(event);
  if (key === "f") frameAll();
  if (key === "h") useTools.setState(({ outlines }) => ({ outlines: !outlines }));
  if (toolKeys[key]) useTools.setState({ tool: toolKeys[key], outlines: true });
}

export function Viewport() {
  return (
    <section className="area viewport" aria-label="Viewport" tabIndex={-1} onKeyDown={onKey}>
      <ToolBar />
      <div className="stage">
        <PreviewCanvas />
        <Overlay />
        <Thumbnail />
        <div className="tools">
          <Axes />
          <IconButton icon="camera" label="The graph's own view" onClick={() => useUI.setState({ camera: null, fit: 0 })} />
          <IconButton icon="fit" label="Frame all that is shown" keys="F" onClick={frameAll} />
        </div>
      </div>
      <TransportBar />
    </section>
  );
}
