import type { PreviewRequest } from "../protocol";
import { useSession } from "../state/session";
import { useUI } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import { Select } from "../widgets/Select";
import { useTools, type Tool } from "./tools";

export const toolKeys: Record<string, Tool> = { w: "move", e: "rotate", r: "scale" };
const toolLabels = { move: "Move", rotate: "Rotate", scale: "Scale" };
const modes: Record<string, PreviewRequest["mode"]> = {
  Shaded: "",
  Wireframe: "wireframe",
  Normals: "normals",
  UVs: "uv",
  Attribute: "attribute",
};

function AttributeLegend() {
  const attribute = useUI((ui) => ui.attribute);
  const legend = useSession((session) => session.preview?.legend);
  const [low, high] = legend?.range?.map((x) => Number(x.toPrecision(3))) ?? [];
  return (
    <>
      <Select
        label="Attribute"
        value={attribute}
        choices={legend?.attributes ?? []}
        onChange={(attribute) => useUI.setState({ attribute })}
      />
      {low !== undefined && (
        <span className="legend" aria-label="Range">
          {low} {legend?.vector ? "to" : <i />} {high}
        </span>
      )}
    </>
  );
}

/** Chooses the gizmo and the view mode. */
export function ToolBar() {
  const { tool, snapping, outlines } = useTools();
  const mode = useUI((ui) => ui.mode);
  return (
    <div className="bar toolbar" role="toolbar" aria-label="Viewport tools">
      {Object.entries(toolKeys).map(([key, name]) => (
        <IconButton
          key={key}
          icon={name}
          label={toolLabels[name]}
          keys={key.toUpperCase()}
          pressed={tool === name}
          onClick={() => useTools.setState({ tool: name, outlines: true })}
        />
      ))}
      <IconButton icon="snap" label="Snap" keys="hold Ctrl" pressed={snapping} onClick={() => useTools.setState({ snapping: !snapping })} />
      <IconButton
        icon="outlines"
        label="Show outlines and handles"
        keys="H"
        pressed={outlines}
        onClick={() => useTools.setState({ outlines: !outlines })}
      />
      <span className="spacer" />
      {mode === "attribute" && <AttributeLegend />}
      <Select
        label="View mode"
        value={Object.keys(modes).find((name) => modes[name] === mode) ?? ""}
        choices={Object.keys(modes)}
        onChange={(name) => useUI.setState({ mode: modes[name] ?? "" })}
      />
    </div>
  );
}
