import { print } from "../json/edit";
import { interpolations, packed, withKey, withoutKey, type Ramp } from "../model/ramp";
import type { Json } from "../protocol";
import { ColorField } from "../widgets/ColorField";
import { IconButton } from "../widgets/IconButton";
import { isNumeral, NumberField } from "../widgets/NumberField";
import { Select } from "../widgets/Select";
import { TextField } from "../widgets/TextField";

interface Props {
  label: string;
  ramp: Ramp;
  index: number;
  isColor: boolean;
  onChange(ramp: Json, typed?: boolean): void;
}

const float = { type: "float" };

/** The numbers of one key. */
export function KeyFields({ label, ramp, index, isColor, onChange }: Props) {
  const key = ramp.keys[index];
  if (!key) return null;
  const change = (item: number, value: Json, typed?: boolean) =>
    onChange(withKey(ramp, index, key.written.toSpliced(item, 1, value)), typed);
  const remove = () => onChange(withoutKey(ramp, key));
  const [, written = 0] = key.written;
  const value = () => {
    if (key.computed) {
      const text = typeof written === "string" ? written : print(written).replaceAll('"', "");
      return <TextField label={`${label} value`} value={text} onCommit={(typed) => change(1, isNumeral(typed) ? Number(typed) : typed)} />;
    }
    if (isColor && ramp.width >= 3)
      return <ColorField label={`${label} value`} color={key.value} onChange={(color, picked) => change(1, packed(color), picked)} />;
    return (
      <div className="across joined">
        {key.value.map((x, i) => (
          <NumberField
            key={i}
            label={`${label} value`}
            caption={ramp.width > 1 ? undefined : "value"}
            port={float}
            value={x}
            onChange={(v) => change(1, packed(key.value.with(i, v)))}
            onExpression={(text) => change(1, ramp.width > 1 ? (key.value as Json[]).with(i, text) : text)}
          />
        ))}
      </div>
    );
  };
  return (
    <div className="stack">
      <div className="across">
        <NumberField label={`${label} time`} caption="at" port={float} value={key.t} onChange={(t) => change(0, t)} />
        <Select label={`${label} interpolation`} value={key.interpolation} choices={interpolations} onChange={(how) => change(2, how)} />
        <IconButton icon="trash" label={`Remove the key of ${label}`} disabled={ramp.keys.length < 2} onClick={remove} />
      </div>
      {value()}
    </div>
  );
}
