import { readRamp } from "../model/ramp";
import type { Json } from "../protocol";
import { channelColor, curvePaths, gradient, looksLikeColor, timeSpan, valueSpan } from "./drawing";

export function RampThumbnail({ value }: { value: Json }) {
  const ramp = readRamp(value);
  if (looksLikeColor(ramp)) {
    return (
      <span className="thumbnail chequered">
        <span style={{ background: gradient(ramp) }} />
      </span>
    );
  }
  const span = timeSpan(ramp);
  const [low, high] = valueSpan(ramp, span);
  const paths = curvePaths(
    ramp,
    span,
    (t) => (100 * (t - span[0])) / (span[1] - span[0]),
    (v) => 90 - (80 * (v - low)) / (high - low),
  );
  return (
    <svg className="thumbnail" viewBox="0 0 100 100" preserveAspectRatio="none">
      {paths.map((d, i) => (
        <path key={i} d={d} stroke={channelColor(ramp.width, i)} />
      ))}
    </svg>
  );
}
