import { familyColor } from "../graph/colors";
import { bypassSelected, removeSelected } from "../graph/commands";
import { cardId, pathOf, type Card } from "../model/graph";
import { nameFault, rename } from "../model/operations";
import type { Port } from "../protocol";
import { editGraph, useGraph } from "../state/graph";
import { goTo, toggleSolo } from "../state/navigation";
import { problemText, useProblemsOf } from "../state/problems";
import { registry } from "../state/session";
import { complain, nodePrefix, useUI } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import { TextField } from "../widgets/TextField";
import { Group } from "./Group";
import { MemberFields } from "./MemberFields";

const notes: Port[] = [
  { name: "doc", type: "text", doc: "A note for the reader." },
  { name: "seedName", type: "text", doc: "Stands in for the node's name in its random values." },
];

function renameCard(card: Card, name: string): void {
  const { graph } = useGraph.getState();
  const fault = graph && nameFault(graph, card, name);
  if (fault) return complain(fault);
  editGraph((current) => rename(current, card, name));
  useUI.setState(({ solo }) => ({ selected: [cardId(card.section, name)], solo: solo === card.id ? name : solo }));
}

export function CardInspector({ card }: { card: Card }) {
  const problems = useProblemsOf(card.id);
  const solo = useUI((ui) => ui.solo === card.id);
  const isNode = card.section === "nodes";
  const isInput = card.section === "inputs";
  const field = { path: pathOf(card), value: card.value, signature: card.signature, plain: isInput };
  return (
    <>
      <header className="bar" style={{ background: familyColor(card.type) }}>
        <TextField label="Name" className="bare title" value={card.name} onCommit={(name) => renameCard(card, name.trim())} />
        {isNode && <IconButton icon="eye" label="View alone" keys="V" pressed={solo} onClick={() => toggleSolo(card)} />}
        {isNode && <IconButton icon="bypass" label="Bypass" keys="M" pressed={card.value.bypass === true} onClick={bypassSelected} />}
        <IconButton icon="trash" label="Delete" keys="X" onClick={() => removeSelected()} />
      </header>
      <div className="scroll">
        <p className="note">
          <b>{card.type}</b> {card.doc}
        </p>
        <MemberFields {...field} ports={card.ports} />
        {isInput && (
          <MemberFields {...field} ports={registry().parts.input.filter(({ name }) => name !== "choices" || card.value.type === "text")} />
        )}
        {isNode && (
          <Group title="Notes" open={card.value.doc !== undefined}>
            <MemberFields {...field} ports={notes} plain />
          </Group>
        )}
      </div>
      {problems.slice(0, 3).map((problem, i) => (
        <button key={i} className={`problem ${problem.severity}`} onClick={() => goTo(problem, nodePrefix())}>
          {problemText(problem)}
        </button>
      ))}
    </>
  );
}
