// The state of the viewport's tools, and selection by a click.
import { create } from "zustand";
import type { Handle } from "../protocol";
import { useGraph } from "../state/graph";
import { useSession } from "../state/session";
import { select, useUI } from "../state/ui";
import { directionOf } from "./outlines";
import { projection, type Pixel } from "./projection";

export type Tool = "move" | "rotate" | "scale";

interface Tools {
  tool: Tool;
  snapping: boolean;
  outlines: boolean;
  /** Which of the selection's points has the gizmo. */
  pivot: number;
}

export const useTools = create<Tools>(() => ({ tool: "move", snapping: false, outlines: true, pivot: 0 }));

export function toolsOf(handle: Handle): Tool[] {
  const able = {
    move: handle.position,
    rotate: handle.rotation ?? directionOf(handle),
    scale: handle.size ?? handle.radius ?? handle.height,
  };
  return (["move", "rotate", "scale"] as const).filter((tool) => able[tool]);
}

const reach = 5; // pixels within which a click hits a point or a curve
let last = { at: [NaN, NaN] as Pixel, again: false, adds: false, outlined: [] as string[] };

/** Asks the server what is under a click. The outlines that are there come before its answer. */
export function pickAt({ clientX, clientY, shiftKey }: { clientX: number; clientY: number; shiftKey: boolean }, box: DOMRect): void {
  const camera = useSession.getState().preview?.camera;
  if (!camera) return;
  const at: Pixel = [clientX - box.left, clientY - box.top];
  const outlined = document.elementsFromPoint(clientX, clientY).flatMap((e) => e.closest(".outline")?.getAttribute("data-node") ?? []);
  last = { at, again: Math.hypot(at[0] - last.at[0], at[1] - last.at[1]) < reach, adds: shiftKey, outlined };
  const view = projection(camera, box.width, box.height);
  const [radius, spread] = camera.orthoHeight > 0 ? [reach * view.pixelAtOne, 0] : [0, reach * view.pixelAtOne];
  useUI.setState(({ pick }) => ({ pick: { ...view.lineOfSight(at), radius, spread, serial: pick.serial + 1 } }));
}

/** Selects the first node under the click. Another click in the same place selects the next. */
function receivePicks(nodes: string[]): void {
  const { selected } = useUI.getState();
  const ids = [...new Set([...last.outlined, ...nodes])].filter((id) => useGraph.getState().graph?.nodes.has(id));
  const id = ids[last.again ? (ids.indexOf(selected.at(-1) ?? "") + 1) % ids.length : 0];
  const kept = last.adds ? selected.filter((other) => other !== id) : [];
  if (id === undefined) select(kept);
  else select([...kept, id], { reveal: { id } });
}

useSession.subscribe(({ picked }, before) => {
  // A new connection answers the last click again.
  if (picked && picked.serial !== before.picked?.serial && picked.serial === useUI.getState().pick.serial) receivePicks(picked.nodes);
});

useUI.subscribe(({ selected }, before) => selected.at(-1) !== before.selected.at(-1) && useTools.setState({ pivot: 0 }));
