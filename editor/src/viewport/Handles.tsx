import type { GraphNode } from "../model/graph";
import type { Handle } from "../protocol";
import { useGraph } from "../state/graph";
import { useSession } from "../state/session";
import { Arrow, Gizmo, Part, Stroke } from "./Gizmo";
import { withWrittenValues } from "./handlePorts";
import { arrowTip, move, type Subject } from "./manipulation";
import { centerOf, outlineOf } from "./outlines";
import { projection } from "./projection";
import { toolsOf, useTools } from "./tools";
import { axisNumbers } from "./vectors";

type Shown = Subject & { node: GraphNode };

const guideArrow = 36; // pixels
const diamond = "M-5 0L0-5 5 0 0 5z";
const lamp = "M-4 0a4 4 0 108 0 4 4 0 10-8 0M0-7v-3M0 7v3M-7 0h-3M7 0h3M5 5l2 2M-5 5l-2 2M5-5l2-2M-5-5l-2-2";

const pointsOf = (handle: Handle) => handle.points?.map((_, i) => i) ?? [0];
const isAhead = ({ handle, point, view }: Subject) => view.isAhead(centerOf(handle, point));

function Outline({ shown }: { shown: Shown }) {
  const { handle, view } = shown;
  const lines = outlineOf(handle);
  const marked = handle.shape === "light" || (lines.length === 0 && !handle.active);
  const tip = handle.active || !isAhead(shown) ? undefined : arrowTip(shown, guideArrow);
  return (
    <g className={`outline ${handle.active ? "active" : ""}`} data-node={handle.node}>
      <title>{shown.node.name}</title>
      <Stroke path={lines.map(view.path).join("")} />
      {tip && <Arrow from={view.pixel(centerOf(handle))} to={view.pixel(tip)} />}
      {pointsOf(handle)
        .filter((point) => marked && isAhead({ ...shown, point }))
        .map((point) => (
          <g key={point} transform={`translate(${view.pixel(centerOf(handle, point))})`}>
            <Stroke path={handle.shape === "light" ? lamp : diamond} />
          </g>
        ))}
    </g>
  );
}

/** The outlines of what the image does not show, and the selected node's handles. They are drawn with the image's camera. */
export function Handles({ width, height }: { width: number; height: number }) {
  const camera = useSession((session) => session.preview?.camera);
  const handles = useSession((session) => session.handles);
  const graph = useGraph(({ graph }) => graph);
  const { tool, outlines, pivot } = useTools();
  if (!camera || !handles || !outlines || height === 0) return null;

  const all = handles.flatMap((handle): Shown[] => {
    const [node, view] = [graph?.nodes.get(handle.node), projection(camera, width, height, handle.space)];
    return node && view.handedness !== 0 ? [{ handle: withWrittenValues(handle, node.value), point: 0, view, node }] : [];
  });
  const active = all.filter(({ handle }) => handle.active);
  const pivots = active.flatMap((shown) => (shown.handle.position ? pointsOf(shown.handle).map((point) => ({ ...shown, point })) : []));
  // The gizmo is that of the chosen tool if anything has it, and otherwise the first that there is.
  const able = [...pivots.slice(pivot, pivot + 1), ...active].filter(({ handle }) => toolsOf(handle).length > 0);
  const held = able.find(({ handle }) => toolsOf(handle).includes(tool)) ?? able[0];
  const heldTool = held && toolsOf(held.handle).includes(tool) ? tool : held && toolsOf(held.handle)[0];
  return (
    <svg className="handles" aria-label="Handles">
      {all.map((shown, i) => (
        <Outline key={i} shown={shown} />
      ))}
      {held && heldTool && isAhead(held) && <Gizmo subject={held} node={held.node} tool={heldTool} />}
      {pivots.map((shown, i) => {
        if (!isAhead(shown) || (i === pivot && heldTool === "scale")) return null;
        const [x, y] = shown.view.pixel(centerOf(shown.handle, shown.point));
        const several = pivots.length > 1;
        return (
          <Part
            key={i}
            subject={shown}
            node={shown.node}
            label={several ? `Move point ${i + 1}` : "Move across the view"}
            className={i === pivot ? "" : "aim"}
            does={move(shown, axisNumbers)}
            onPress={several ? () => useTools.setState({ pivot: i }) : undefined}
          >
            <circle className="solid" cx={x} cy={y} r={5} />
          </Part>
        );
      })}
    </svg>
  );
}
