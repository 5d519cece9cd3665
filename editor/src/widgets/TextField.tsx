import { useId, useState } from "react";

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  suggestions?: string[];
  className?: string;
  autoFocus?: boolean;
  onCommit(text: string): void;
  onLeave?(): void;
}

/** A text that takes effect on Enter, on leaving the field or on picking a suggestion. Escape drops what was typed. */
export function TextField({ label, value, placeholder, suggestions, className = "", autoFocus, onCommit, onLeave }: Props) {
  const [typed, setTyped] = useState<string>();
  const list = useId();
  const finish = (text: string | undefined) => {
    setTyped(undefined);
    if (text !== undefined && text !== value) onCommit(text);
    onLeave?.();
  };
  return (
    <>
      <input
        className={`field nodrag ${className}`}
        aria-label={label}
        value={typed ?? value}
        placeholder={placeholder}
        list={suggestions && list}
        spellCheck={false}
        autoFocus={autoFocus}
        onFocus={(event) => autoFocus && event.target.select()}
        onChange={({ target, nativeEvent }) => {
          const picked = !(nativeEvent instanceof InputEvent) || nativeEvent.inputType === "insertReplacementText";
          if (picked && suggestions?.includes(target.value)) finish(target.value);
          else setTyped(target.value);
        }}
        onBlur={() => finish(typed)}
        onKeyDown={(event) => {
          if (event.key === "Enter") event.currentTarget.blur();
          if (event.key === "Escape") finish(undefined);
        }}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((suggestion) => (
            <option key={suggestion} value={suggestion} />
          ))}
        </datalist>
      )}
    </>
  );
}
