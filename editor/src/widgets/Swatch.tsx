import { cssOf, hexOf, withHex } from "../model/color";

export function Swatch({ label, color, onChange }: { label: string; color: number[]; onChange(color: number[]): void }) {
  return (
    <label className="swatch chequered nodrag">
      <span style={{ background: `linear-gradient(90deg, ${hexOf(color)} 50%, ${cssOf(color)} 50%)` }} />
      <input type="color" aria-label={label} value={hexOf(color)} onChange={(event) => onChange(withHex(color, event.target.value))} />
    </label>
  );
}
