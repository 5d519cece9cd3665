import { seekTo } from "../state/ui";
import { NumberField } from "../widgets/NumberField";
import { usePlayhead } from "./transport";

const seconds = { type: "float", range: { min: 0 } };

export function Clock() {
  return <NumberField label="Time" port={seconds} value={usePlayhead()} places={2} onChange={seekTo} />;
}
