import { usePlayhead } from "./transport";

export function Playhead({ length }: { length: number }) {
  return <span className="playhead" style={{ left: `${100 * Math.min(usePlayhead() / length, 1)}%` }} />;
}
