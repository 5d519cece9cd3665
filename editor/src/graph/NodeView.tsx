import { useUpdateNodeInternals, type NodeProps } from "@xyflow/react";
import { memo, useEffect, useRef } from "react";
import { pathOf } from "../model/graph";
import { canEnter, enter, toggleSolo } from "../state/navigation";
import { useProblemsOf } from "../state/problems";
import { useUI } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import { NodeFooter } from "./NodeFooter";
import { familyColor } from "./colors";
import { outputHandle, type FlowNode } from "./elements";
import { RowValue } from "./RowValue";
import { Socket } from "./Socket";
import { useFar } from "./useFar";

export const NodeView = memo(function NodeView({ id, data: { node } }: NodeProps<FlowNode>) {
  const far = useFar();
  const solo = useUI((ui) => node.section === "nodes" && ui.solo === node.name);
  const [problem] = useProblemsOf(node.id);
  useMeasuredSockets(id, `${far} ${node.outputs.length} ${node.rows.map((row) => row.id)}`, far);
  const className = ["node", far && "far", node.value.bypass === true && "bypassed", solo && "solo", problem?.severity]
    .filter(Boolean)
    .join(" ");
  if (far) {
    return (
      <div className={className} style={{ background: familyColor(node.type) }}>
        {node.name}
      </div>
    );
  }
  return (
    <div className={className}>
      <header style={{ background: familyColor(node.type) }} title={typeof node.value.doc === "string" ? node.value.doc : node.doc}>
        <span className="name" title={node.name.length > 18 ? node.name : undefined}>
          {node.section === "inputs" ? node.id : node.name}
        </span>
        {canEnter(node) && (
          <IconButton
            icon="enter"
            label={node.inline === undefined ? `Open the file of ${node.name}` : `Enter ${node.name}`}
            keys="Tab"
            onClick={() => enter(node)}
          />
        )}
        {node.section === "nodes" && (
          <IconButton icon="eye" label={`View ${node.name} alone`} keys="V" pressed={solo} onClick={() => toggleSolo(node)} />
        )}
      </header>
      {node.outputs.map((port, i) => (
        <div key={port.name} className="row output" title={port.doc}>
          <span className="label">{port.name}</span>
          <Socket id={outputHandle(i)} port={port} output />
        </div>
      ))}
      {node.rows.map((row) => (
        <div key={row.id} className="row" data-port={row.label} title={row.port.doc}>
          {node.section !== "inputs" && <Socket id={row.id} port={row.port} />}
          <RowValue row={row} path={pathOf(node, row.path)} />
        </div>
      ))}
      <NodeFooter node={node} />
    </div>
  );
});

/** Tells xyflow when a node's sockets have changed. */
function useMeasuredSockets(id: string, sockets: string, far: boolean) {
  const update = useUpdateNodeInternals();
  const measured = useRef(sockets);
  useEffect(() => {
    if (measured.current !== sockets && !far) update(id);
    measured.current = sockets;
  }, [id, sockets, far, update]);
}
