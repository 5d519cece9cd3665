import { useState } from "react";
import { anyPort, itemsOf, startingValue } from "../model/ports";
import { setValue } from "../state/graph";
import { Icon } from "../widgets/Icon";
import type { FieldProps } from "./field";
import { PortField } from "./PortField";

const page = 40;

export function ListField({ label, port, path, value, signature, plain }: FieldProps) {
  const [shown, setShown] = useState(page);
  const element = port.element ?? anyPort;
  const items = itemsOf(value ?? port.default);
  const alone = value !== undefined && !Array.isArray(value);
  const next = element.type.startsWith("vec") ? (items.at(-1) ?? startingValue(element)) : startingValue(element);
  return (
    <>
      {value === undefined && items.length > 0 ? (
        <button className="add" onClick={() => setValue(path, items)}>
          Edit the default's {items.length} items
        </button>
      ) : (
        items.slice(0, shown).map((item, i) => (
          <PortField
            key={i}
            label={alone ? label : `${label} ${i + 1}`}
            port={element}
            path={alone ? path : [...path, i]}
            value={item}
            signature={signature}
            plain={plain}
            extras={[
              { label: "Duplicate", run: () => setValue(path, items.toSpliced(i, 0, item)) },
              { label: "Move up", disabled: i === 0, run: () => setValue(path, items.toSpliced(i - 1, 2, item, items[i - 1] ?? item)) },
            ]}
          />
        ))
      )}
      {items.length > shown && (
        <button className="add" onClick={() => setShown(shown + page)}>
          Show more of {items.length}
        </button>
      )}
      <button className="add" aria-label={`Add to ${label}`} onClick={() => setValue(path, [...items, next])}>
        <Icon name="plus" /> Add
      </button>
    </>
  );
}
