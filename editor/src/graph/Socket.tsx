import { Handle, Position } from "@xyflow/react";
import type { Port } from "../protocol";
import { socketColor } from "./colors";

/** A diamond takes a field, which may differ from element to element. */
export function Socket({ id, port, output = false }: { id: string; port: Port; output?: boolean }) {
  return (
    <Handle
      id={id}
      type={output ? "source" : "target"}
      position={output ? Position.Right : Position.Left}
      className={port.field ? "socket diamond" : "socket"}
      style={{ color: socketColor(port.type) }}
      title={port.field ? `${port.type} field` : port.type}
    />
  );
}
