import type { MouseEvent, ReactNode } from "react";
import { socketColor } from "../graph/colors";
import { isCompound, isRamp } from "../model/ports";
import { showMenu, type MenuItem } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import type { FieldProps } from "./field";
import { Group } from "./Group";
import { portMenu } from "./portMenu";
import { ValueField } from "./ValueField";

interface Props extends FieldProps {
  /** In place of the label. */
  heading?: ReactNode;
  extras?: MenuItem[];
}

/** One port: its name, its widget and its menu. */
export function PortField({ heading, extras = [], ...field }: Props) {
  const { label, port, value } = field;
  const open = (event: MouseEvent) => {
    event.preventDefault();
    event.stopPropagation();
    showMenu(event, [...portMenu(field), ...extras], label);
  };
  const menu = <IconButton icon="more" label={`Options for ${label}`} onClick={open} />;
  if (isCompound(port)) {
    return (
      <Group title={label} doc={port.doc} open={value !== undefined || port.type === "table"} tools={menu}>
        <ValueField {...field} />
      </Group>
    );
  }
  const wide =
    isRamp(value ?? port.default) ||
    (typeof value === "string" && value.length > 22) ||
    (Array.isArray(value) && value.some((x) => typeof x === "string"));
  return (
    <div className={`port ${value === undefined ? "unset" : ""} ${wide ? "wide" : ""}`} onContextMenu={open}>
      <span className="name" title={[`${label} (${port.type})`, port.doc].filter(Boolean).join("\n")}>
        <i className={port.field ? "dot diamond" : "dot"} style={{ background: socketColor(port.type) }} />
        {heading ?? <span>{label.split(/(?=\p{Lu})|(?<=_)/u).flatMap((word, i) => [<wbr key={i} />, word])}</span>}
      </span>
      <div className="value">
        <ValueField {...field} />
      </div>
      {menu}
    </div>
  );
}
