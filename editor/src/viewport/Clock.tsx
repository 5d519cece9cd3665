import { useSession } from "../state/session";
import { graphTiming } from "../state/sync";
import { NumberField } from "../widgets/NumberField";
import { passOf, seekWithin, usePlayhead } from "./transport";

const seconds = { type: "float", default: 0, range: { min: 0 } };
const passes = { type: "int", default: 1, range: { min: 1 } };

/** The playhead's time, and for a looping graph its pass, which is counted from 1. */
export function Clock() {
  const time = usePlayhead();
  const pass = useSession(({ preview }) => passOf(preview));
  const toPass = (n: number) => seekWithin(time, Math.max(Math.round(n) - 1, 0));
  return (
    <>
      {graphTiming().loop && <NumberField label="Pass" caption="pass" port={passes} value={pass + 1} onChange={toPass} />}
      <NumberField label="Time" port={seconds} value={time} places={2} onChange={(to) => seekWithin(to)} />
    </>
  );
}
