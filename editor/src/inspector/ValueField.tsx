import { RampField } from "../curves/RampField";
import { isNumbers, isObject } from "../json/tree";
import { clearedValue, isRamp, isText, isWireOnly, startingValue, widthOf } from "../model/ports";
import { setValue } from "../state/graph";
import { ColorField } from "../widgets/ColorField";
import { ExpressionField } from "../widgets/ExpressionField";
import { isNumeral, NumberField } from "../widgets/NumberField";
import { Select } from "../widgets/Select";
import type { FieldProps } from "./field";
import { ListField } from "./ListField";
import { MemberFields } from "./MemberFields";
import { TableField } from "./TableField";
import { TextPortField } from "./TextPortField";

/** The widget for a port, chosen by its type and by how its value is written. */
export function ValueField(field: FieldProps) {
  const { label, port, path, plain } = field;
  const value = field.value ?? port.default;
  if (port.type === "list") return <ListField {...field} />;
  if (port.type === "table") return <TableField {...field} />;
  if (port.type === "object") return <MemberFields {...field} ports={port.members ?? []} />;
  if (isText(port) && !isObject(value)) return <TextPortField {...field} />;
  if (isRamp(value)) return <RampField label={label} path={path} value={value} isColor={port.type === "color" || undefined} />;
  if (isObject(value) && value.expr === undefined) {
    return <MemberFields {...field} ports={["min", "max"].map((name) => ({ ...port, name, required: true, default: undefined }))} />;
  }
  if (typeof value === "string" || isObject(value) || (!widthOf(port.type) && value === undefined) || isWireOnly(port)) {
    const at = isObject(value) ? [...path, "expr"] : path;
    const text = String((isObject(value) ? value.expr : value) ?? "");
    // An expression that is a plain number, or empty, is converted only when the field loses the focus.
    const leave = () => {
      if (field.value === undefined) return;
      if (text === "" && typeof path.at(-1) === "string") setValue(path, undefined, true);
      else if (isNumeral(text) && !isObject(value)) setValue(path, Number(text), true);
    };
    const hint = isWireOnly(port) ? `a ${port.type} node` : "expression";
    return <ExpressionField label={label} text={text} hint={hint} onChange={(typed) => setValue(at, typed, true)} onLeave={leave} />;
  }
  if (port.type === "bool" && port.default === undefined && !plain) {
    // Left out, such a port is neither on nor off: the node decides.
    const choose = (choice: string) => setValue(path, choice ? choice === "on" : undefined);
    return <Select label={label} value={value === undefined ? "" : value ? "on" : "off"} choices={["", "on", "off"]} onChange={choose} />;
  }
  if (typeof value === "boolean" || port.type === "bool") {
    return <input type="checkbox" aria-label={label} checked={Boolean(value)} onChange={(event) => setValue(path, event.target.checked)} />;
  }
  const parts = Array.isArray(value)
    ? value
    : port.type === "color" || (widthOf(port.type) > 1 && value === undefined)
      ? [value ?? startingValue(port)].flat()
      : undefined;
  if (!parts) {
    const set = (x: number | string) => setValue(path, x);
    return (
      <NumberField
        label={label}
        port={port}
        value={typeof value === "number" ? value : undefined}
        onChange={set}
        onExpression={plain ? undefined : set}
        onClear={() => setValue(path, clearedValue(port, path))}
      />
    );
  }
  const all = parts.length === 1 ? Array.from({ length: widthOf(port.type) }, () => parts[0] ?? 0) : parts;
  if (port.type === "color" && isNumbers(all))
    return <ColorField label={label} color={all} onChange={(color, picked) => setValue(path, color, picked)} />;
  const usual = [port.default ?? startingValue(port)].flat();
  return (
    <div className={isNumbers(all) ? "across joined" : "components"}>
      {all.map((part, i) => {
        const component = { ...port, type: "float", default: usual[i] ?? usual[0] };
        const name = `${label} ${"xyzw"[i] ?? i}`;
        const set = (x: number | string) => setValue(path, all.with(i, x));
        if (typeof part !== "number") return <ValueField key={i} label={name} port={component} path={[...path, i]} value={part} />;
        return <NumberField key={i} label={name} port={component} value={part} onChange={set} onExpression={plain ? undefined : set} />;
      })}
    </div>
  );
}
