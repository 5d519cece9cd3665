import { NumberField } from "../widgets/NumberField";

const seconds = { type: "float", range: { min: 0 } };

/** A row of a dialog's form, for a number of seconds that may be left out. */
export function TimeField({ label, value, onChange }: { label: string; value?: number; onChange(seconds?: number): void }) {
  return (
    <>
      {label}
      <NumberField label={label} port={seconds} value={value} onChange={onChange} onClear={() => onChange(undefined)} />
    </>
  );
}
