import { useState } from "react";
import type { Path } from "../json/tree";
import { readRamp } from "../model/ramp";
import type { Json } from "../protocol";
import { setValue } from "../state/graph";
import { CurveEditor } from "./CurveEditor";
import { looksLikeColor, timeSpan } from "./drawing";
import { GradientBar } from "./GradientBar";
import { KeyFields } from "./KeyFields";

/** A ramp in the inspector: its curves, its gradient if it is of colours, and the numbers of one key. */
export function RampField({ label, path, value, isColor }: { label: string; path: Path; value: Json | undefined; isColor?: boolean }) {
  const [selected, onSelect] = useState<number | undefined>(0);
  const ramp = readRamp(value);
  const colored = ramp.width >= 3 && (isColor ?? looksLikeColor(ramp));
  const onChange = (next: Json, typed?: boolean) => setValue(path, next, typed);
  const shared = { label, ramp, span: timeSpan(ramp), selected, onSelect, onChange };
  return (
    <div className="stack ramp">
      <CurveEditor {...shared} height={colored ? 104 : 132} inset={8} />
      {colored && <GradientBar {...shared} />}
      <KeyFields label={label} ramp={ramp} index={Math.min(selected ?? 0, ramp.keys.length - 1)} isColor={colored} onChange={onChange} />
    </div>
  );
}
