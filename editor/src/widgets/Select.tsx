interface Props {
  label: string;
  value: string;
  choices: string[];
  onChange(choice: string): void;
}

export function Select({ label, value, choices, onChange }: Props) {
  return (
    <select className="field nodrag" aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {[...new Set([...choices, value])].map((choice) => (
        <option key={choice} value={choice}>
          {choice || "auto"}
        </option>
      ))}
    </select>
  );
}
