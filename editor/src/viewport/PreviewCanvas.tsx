import { useEffect, useRef, type PointerEvent, type WheelEvent } from "react";
import { useSession } from "../state/session";
import { useUI } from "../state/ui";
import { startDrag } from "../widgets/drag";
import { useSize } from "../widgets/useSize";
import { orbit, pan, zoom } from "./camera";
import { Handles } from "./Handles";
import { pickAt } from "./tools";

const currentCamera = () => useUI.getState().camera ?? useSession.getState().preview?.camera;

function press(event: PointerEvent) {
  const from = currentCamera();
  const box = event.currentTarget.getBoundingClientRect();
  const pans = event.shiftKey || event.button === 2;
  if (!from) return;
  startDrag(event, {
    move: (_, dx, dy) => useUI.setState({ camera: pans ? pan(from, dx / box.height, dy / box.height) : orbit(from, dx, dy) }),
    end: (moved) => moved || event.button !== 0 || pickAt(event, box),
  });
}

function wheel({ deltaY, deltaMode }: WheelEvent) {
  const from = currentCamera();
  if (from) useUI.setState({ camera: zoom(from, Math.exp(deltaY * (deltaMode === 0 ? 0.0012 : 0.04))) });
}

/** The engine's images, stretched to fill the area whatever their size. */
export function PreviewCanvas() {
  const [box, { width, height }] = useSize();
  const busy = useSession((session) => session.busy ?? true);
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(
    () => useUI.setState({ width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) }),
    [width, height],
  );
  useEffect(
    () =>
      useSession.subscribe(({ bitmap }, before) => {
        if (!bitmap || bitmap === before.bitmap || !canvas.current) return;
        Object.assign(canvas.current, { width: bitmap.width, height: bitmap.height });
        canvas.current.getContext("2d")?.drawImage(bitmap, 0, 0);
        before.bitmap?.close();
      }),
    [],
  );
  return (
    <div ref={box} className="preview" onPointerDown={press} onWheel={wheel} onContextMenu={(event) => event.preventDefault()}>
      <canvas ref={canvas} role="img" aria-label="Preview" aria-busy={busy} />
      <Handles width={width} height={height} />
    </div>
  );
}
