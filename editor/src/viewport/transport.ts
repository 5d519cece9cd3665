import type { PointerEvent } from "react";
import { useFiles } from "../state/files";
import { useSession } from "../state/session";
import { graphTiming, previewLength } from "../state/sync";
import { seekTo, useUI } from "../state/ui";
import { clamp, startDrag } from "../widgets/drag";

export function togglePlaying(): void {
  const { playing, loop } = useUI.getState();
  if (!playing && !loop && (useSession.getState().preview?.time ?? 0) >= previewLength() - 0.02) seekTo(0);
  useUI.setState({ playing: !playing });
}

export function usePreviewLength(): number {
  useUI((ui) => ui.length);
  useUI((ui) => ui.trail);
  return useFiles(() => previewLength());
}

/** Where the playhead is to be drawn: at the pointer during a scrub, and otherwise at the image's time. */
export function usePlayhead(): number {
  const scrubbed = useUI((ui) => ui.scrubbed);
  const time = useSession((session) => session.preview?.time ?? 0);
  return scrubbed ?? time;
}

/** Which pass of its loop an image shows, from 0. Each pass has its own random values, and inherits particles from the one before. */
export function passOf(image = useSession.getState().preview): number {
  const { loop } = graphTiming();
  return loop && image ? Math.round((image.clock - image.time) / loop) : 0;
}

const justBefore = 0.002; // seconds; a loop's very end is the start of its next pass

/** Seeks to a time, which for a looping graph is within one pass. */
export function seekWithin(time: number, pass = passOf()): void {
  const { loop } = graphTiming();
  seekTo(loop ? pass * loop + Math.min(Math.max(time, 0), loop - justBefore) : time);
}

/** Moves the playhead with a pointer that has been pressed on an element that spans some seconds. */
export function scrub(press: PointerEvent, span: number): void {
  const pass = passOf();
  const { left, width } = press.currentTarget.getBoundingClientRect();
  const { playing } = useUI.getState();
  const move = ({ clientX }: { clientX: number }) => {
    const time = clamp((span * (clientX - left)) / width, 0, previewLength());
    useUI.setState({ playing: false, scrubbed: time });
    seekWithin(time, pass);
  };
  move(press);
  startDrag(press, { move, end: () => useUI.setState({ playing, scrubbed: undefined }) });
}
