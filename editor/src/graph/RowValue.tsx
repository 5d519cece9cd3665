import { RampThumbnail } from "../curves/RampThumbnail";
import { print } from "../json/edit";
import { isNumbers, isObject, type Path } from "../json/tree";
import type { Row } from "../model/graph";
import { clearedValue, isRamp, isText, widthOf } from "../model/ports";
import { setValue } from "../state/graph";
import { NumberField, shortNumber } from "../widgets/NumberField";
import { Swatch } from "../widgets/Swatch";

/** A port on a node: its name, and its value as a small widget or a summary. */
export function RowValue({ row, path }: { row: Row; path: Path }) {
  const { label, port } = row;
  const value = row.value ?? port.default;
  const name = (
    <span className={port.required && value === undefined ? "label missing" : "label"}>{label || <i className="muted">add…</i>}</span>
  );
  if (row.wired || value === undefined) return name;
  if (typeof value === "number" && port.type !== "list") {
    const set = (x: number | string) => setValue(path, x);
    const clear = () => setValue(path, clearedValue(port, path));
    return (
      <NumberField
        label={`${path[1]} ${label}`}
        caption={label}
        port={port}
        value={value}
        onChange={set}
        onExpression={set}
        onClear={clear}
      />
    );
  }
  const widget = () => {
    if (typeof value === "boolean") {
      return (
        <input
          type="checkbox"
          className="nodrag"
          aria-label={`${path[1]} ${label}`}
          checked={value}
          onChange={() => setValue(path, !value)}
        />
      );
    }
    if (isRamp(value)) return <RampThumbnail value={value} />;
    if (port.type === "color" && isNumbers(value)) {
      return <Swatch label={`${path[1]} ${label}`} color={value} onChange={(color) => setValue(path, color, true)} />;
    }
    if (port.type === "list" && Array.isArray(value))
      return <span className="summary">{value.length === 1 ? "1 item" : `${value.length} items`}</span>;
    if (isNumbers(value) && (widthOf(port.type) || port.type === "any"))
      return <span className="summary">{value.map(shortNumber).join(", ")}</span>;
    if (isObject(value) && typeof value.min === "number" && typeof value.max === "number")
      return <span className="summary">{`${value.min} to ${value.max}`}</span>;
    const text =
      typeof value === "string" ? value : port.type === "object" && isObject(value) ? summaryOf(value) : print(value).replaceAll('"', "");
    return (
      <span className={isText(port) || port.type === "object" ? "summary" : "summary formula"} title={text}>
        {text}
      </span>
    );
  };
  return (
    <>
      {name}
      {widget()}
    </>
  );
}

const summaryOf = (object: object) =>
  Object.entries(object)
    .map(([key, item]) => (typeof item === "string" ? item : key))
    .join(", ");
