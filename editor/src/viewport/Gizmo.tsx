import type { PointerEvent, ReactNode } from "react";
import { pathOf, type GraphNode } from "../model/graph";
import type { Vec3 } from "../protocol";
import { setValue } from "../state/graph";
import { notify } from "../state/ui";
import { startDrag } from "../widgets/drag";
import { editOf, isFree, targetOf } from "./handlePorts";
import { aim, arrowTip, facing, gizmoRadius, move, scale, turn, type Manipulation, type Subject } from "./manipulation";
import { axesOf, centerOf, extendedAxes, otherAxes, ring } from "./outlines";
import type { Pixel } from "./projection";
import { pickAt, useTools, type Tool } from "./tools";
import { axisNumbers, identity, plus, times } from "./vectors";

const axisNames = ["X", "Y", "Z"] as const;

interface PartProps {
  subject: Subject;
  node: GraphNode;
  label: string;
  className?: string;
  does: Manipulation;
  /** Called on a press. Without it, a press that does not move is a click on what lies behind. */
  onPress?(): void;
  children: ReactNode;
}

/** One part that can be dragged. It is locked while the ports that it would change hold expressions. */
export function Part({ subject: { handle, point }, node, label, className = "", does, onPress, children }: PartProps) {
  const all = does.roles.flatMap((role) => targetOf(handle, role, node.value, point) ?? []);
  const targets = all.filter((target) => does.axes[does.whole ? "every" : "some"]((axis) => isFree(target, axis)));
  const reason = `${node.name}'s ${all[0]?.path.join(".")} is an expression, so its handle is locked. Make it a constant to drag it.`;
  const press = (event: PointerEvent<SVGElement>) => {
    const box = event.currentTarget.ownerSVGElement?.getBoundingClientRect();
    if (event.button !== 0 || !box) return;
    const from: Pixel = [event.clientX - box.left, event.clientY - box.top];
    onPress?.();
    startDrag(event, {
      move({ ctrlKey, metaKey }, dx, dy) {
        if (targets.length === 0) return notify(reason);
        const change = does.follow(from, [from[0] + dx, from[1] + dy], useTools.getState().snapping !== (ctrlKey || metaKey));
        for (const target of targets) {
          const next = change?.(target.value);
          const edit = next?.every(Number.isFinite) && editOf(target, next);
          if (edit) setValue(pathOf(node, edit[0]), edit[1]);
        }
      },
      end: (moved) => moved || onPress || pickAt(event, box),
    });
  };
  return (
    <g className={`part ${className}`} role="button" aria-label={label} aria-disabled={targets.length === 0} onPointerDown={press}>
      <title>{targets.length > 0 ? label : reason}</title>
      {children}
    </g>
  );
}

/** A line, with a wider one under it for the pointer. */
export function Stroke({ path }: { path: string }) {
  return (
    <>
      <path className="reach" d={path} />
      <path className="line" d={path} />
    </>
  );
}

export function Arrow({ from, to }: { from: Pixel; to: Pixel }) {
  const degrees = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
  return (
    <>
      <Stroke path={`M${from}L${to}`} />
      <path className="solid" d="M7 0L-6 4.5V-4.5z" transform={`translate(${to}) rotate(${degrees})`} />
    </>
  );
}

const Square = ({ at: [x, y] }: { at: Pixel }) => <rect className="solid" x={x - 5} y={y - 5} width={10} height={10} />;

/** The arrows, rings or boxes of a tool, at a constant size on the screen. */
export function Gizmo({ subject, node, tool }: { subject: Subject; node: GraphNode; tool: Tool }) {
  const { handle, point, view } = subject;
  const center = centerOf(handle, point);
  const arm = (direction: Vec3, share = 1) => times(direction, share * gizmoRadius * view.perPixel(center, direction));
  const end = (direction: Vec3, share = 1) => view.pixel(plus(center, arm(direction, share)));
  const part = (label: string, className: string, does: Manipulation, children: ReactNode) => (
    <Part key={label} {...{ subject, node, label, className, does }}>
      {children}
    </Part>
  );
  const inView = (direction: Vec3) => facing(subject, direction) < 0.97;

  const planes = () =>
    axisNumbers
      .filter((k) => facing(subject, identity[k]) > 0.15)
      .map((k) => {
        const [u, v] = otherAxes(k);
        const corner = (a: number, b: number) => view.pixel(plus(plus(center, arm(identity[u], a)), arm(identity[v], b)));
        const square = (
          <path className="face" d={`M${corner(0.3, 0.3)}L${corner(0.55, 0.3)} ${corner(0.55, 0.55)} ${corner(0.3, 0.55)}z`} />
        );
        return part(`Move in ${axisNames.filter((_, other) => other !== k).join("")}`, axisNames[k], move(subject, [u, v]), square);
      });
  const arrows = () =>
    axisNumbers
      .filter((k) => inView(identity[k]))
      .map((k) =>
        part(`Move along ${axisNames[k]}`, axisNames[k], move(subject, [k]), <Arrow from={end(identity[k], 0.2)} to={end(identity[k])} />),
      );
  const rings = () =>
    axisNumbers.map((k) => {
      const [u, v] = otherAxes(k);
      const path = view.path(ring(center, arm(identity[u]), arm(identity[v])));
      return part(`Rotate about ${axisNames[k]}`, axisNames[k], turn(subject, k), <Stroke path={path} />);
    });
  const boxes = (axes = axesOf(handle)) => [
    ...extendedAxes(handle)
      .filter((k) => inView(axes[k]))
      .map((k) =>
        part(
          `Scale along ${axisNames[k]}`,
          axisNames[k],
          scale(subject, k),
          <>
            <Stroke path={`M${end(axes[k], 0.2)}L${end(axes[k])}`} />
            <Square at={end(axes[k])} />
          </>,
        ),
      ),
    part("Scale evenly", "", scale(subject), <Square at={view.pixel(center)} />),
  ];

  const tip = arrowTip(subject);
  return (
    <g className="gizmo">
      {tip &&
        view.isAhead(tip) &&
        part(`Aim ${handle.direction?.path.join(".")}`, "aim", aim(subject), <Arrow from={view.pixel(center)} to={view.pixel(tip)} />)}
      {tool === "move" ? [...planes(), ...arrows()] : tool === "rotate" ? rings() : boxes()}
    </g>
  );
}
