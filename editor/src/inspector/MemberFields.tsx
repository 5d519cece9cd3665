import { isObject, own } from "../json/tree";
import type { Port } from "../protocol";
import type { FieldProps } from "./field";
import { PortField } from "./PortField";

/** The ports of a node, or of an object within one. */
export function MemberFields({ ports, path, value, signature, plain }: Omit<FieldProps, "label" | "port"> & { ports: Port[] }) {
  return ports.map((port) => {
    const { name = "" } = port;
    return (
      <PortField
        key={name}
        label={name}
        port={port}
        path={[...path, name]}
        value={isObject(value) ? own(value, name) : undefined}
        signature={signature}
        plain={plain}
      />
    );
  });
}
