import { brightness, withBrightness } from "../model/color";
import { NumberField } from "./NumberField";
import { Swatch } from "./Swatch";

interface Props {
  label: string;
  color: number[];
  onChange(color: number[], picked?: boolean): void;
}

const open = { type: "float", default: 1, range: { min: 0 } };
const unit = { type: "float", default: 1, slider: { min: 0, max: 1 } };

/** A linear colour, which may be brighter than white. */
export function ColorField({ label, color, onChange }: Props) {
  const channels = ["R", "G", "B", "A"].slice(0, color.length);
  return (
    <div className="stack">
      <div className="across">
        <Swatch label={label} color={color} onChange={(picked) => onChange(picked, true)} />
        <NumberField
          label={`${label} brightness`}
          caption="×"
          port={open}
          value={brightness(color)}
          onChange={(x) => onChange(withBrightness(color, x))}
        />
      </div>
      <div className="across joined">
        {channels.map((name, i) => (
          <NumberField
            key={name}
            label={`${label} ${name}`}
            port={i < 3 ? open : unit}
            value={color[i]}
            onChange={(x) => onChange(color.with(i, x))}
          />
        ))}
      </div>
    </div>
  );
}
