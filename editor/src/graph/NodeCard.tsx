import { useUpdateNodeInternals, type NodeProps } from "@xyflow/react";
import { memo, useEffect, useRef } from "react";
import { pathOf } from "../model/graph";
import { enter, toggleSolo } from "../state/navigation";
import { useProblemsOf } from "../state/problems";
import { useUI } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import { CardFooter } from "./CardFooter";
import { familyColor } from "./colors";
import { outputHandle, type CardNode } from "./elements";
import { RowValue } from "./RowValue";
import { Socket } from "./Socket";
import { useFar } from "./useFar";

export const NodeCard = memo(function NodeCard({ id, data: { card } }: NodeProps<CardNode>) {
  const far = useFar();
  const solo = useUI((ui) => card.section === "nodes" && ui.solo === card.name);
  const [problem] = useProblemsOf(card.id);
  useMeasuredSockets(id, `${far} ${card.outputs.length} ${card.rows.map((row) => row.id)}`, far);
  const className = ["card", far && "far", card.value.bypass === true && "bypassed", solo && "solo", problem?.severity]
    .filter(Boolean)
    .join(" ");
  if (far) {
    return (
      <div className={className} style={{ background: familyColor(card.type) }}>
        {card.name}
      </div>
    );
  }
  return (
    <div className={className}>
      <header style={{ background: familyColor(card.type) }} title={typeof card.value.doc === "string" ? card.value.doc : card.doc}>
        <span className="name">{card.section === "inputs" ? card.id : card.name}</span>
        {card.signature?.files && (
          <IconButton icon="enter" label={`Open the file of ${card.name}`} keys="Tab" onClick={() => enter(card)} />
        )}
        {card.section === "nodes" && (
          <IconButton icon="eye" label={`View ${card.name} alone`} keys="V" pressed={solo} onClick={() => toggleSolo(card)} />
        )}
      </header>
      {card.outputs.map((port, i) => (
        <div key={port.name} className="row output" title={port.doc}>
          <span className="label">{port.name}</span>
          <Socket id={outputHandle(i)} port={port} output />
        </div>
      ))}
      {card.rows.map((row) => (
        <div key={row.id} className="row" data-port={row.label} title={row.port.doc}>
          <Socket id={row.id} port={row.port} />
          <RowValue row={row} path={pathOf(card, row.path)} />
        </div>
      ))}
      <CardFooter card={card} />
    </div>
  );
});

/** Tells xyflow when a card's sockets have changed. */
function useMeasuredSockets(id: string, sockets: string, far: boolean) {
  const update = useUpdateNodeInternals();
  const measured = useRef(sockets);
  useEffect(() => {
    if (measured.current !== sockets && !far) update(id);
    measured.current = sockets;
  }, [id, sockets, far, update]);
}
