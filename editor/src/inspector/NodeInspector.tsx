import { familyColor } from "../graph/colors";
import { bypassSelected, removeSelected } from "../graph/commands";
import { loadCallers, renameEverywhere } from "../graph/subgraphs";
import { nodeId, pathOf, type GraphNode } from "../model/graph";
import { nameError } from "../model/operations";
import { widthOf } from "../model/ports";
import { outputNamedAfter } from "../model/tracks";
import type { Port } from "../protocol";
import { useGraph } from "../state/graph";
import { beginGesture } from "../state/history";
import { goTo, toggleSolo } from "../state/navigation";
import { problemText, useProblemsOf } from "../state/problems";
import { registry } from "../state/session";
import { showError, nodePrefix, select, useUI } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import { TextField } from "../widgets/TextField";
import { Group } from "./Group";
import { MemberFields } from "./MemberFields";

const notes: Port[] = [
  { name: "doc", type: "text", doc: "A note for the reader." },
  { name: "seedName", type: "text", doc: "Seeds the node's random values instead of its name." },
];

/** Only a text input has choices, and only a numeric one has a range. */
function suitsInput(key: string, { value }: GraphNode): boolean {
  if (key === "choices") return value.type === "text";
  return key in value || !["min", "max", "slider"].includes(key) || widthOf(String(value.type)) > 0;
}

async function renameNode(node: GraphNode, name: string): Promise<void> {
  const { graph } = useGraph.getState();
  const failure = graph && nameError(graph, node, name, registry().clock);
  if (failure) return showError(failure);
  const output = graph && outputNamedAfter(graph, node);
  const callers = node.section === "nodes" && !output ? new Map() : await loadCallers();
  const finish = beginGesture();
  renameEverywhere(node, name, callers);
  if (output && !graph.nodes.has(nodeId("outputs", name))) renameEverywhere(output, name, callers);
  finish();
  const { solo } = useUI.getState();
  select([nodeId(node.section, name)], { solo: solo === node.id ? name : solo });
}

export function NodeInspector({ node }: { node: GraphNode }) {
  const problems = useProblemsOf(node.id);
  const solo = useUI((ui) => ui.solo === node.id);
  const isNode = node.section === "nodes";
  const isInput = node.section === "inputs";
  const field = { path: pathOf(node), value: node.value, signature: node.signature, plain: isInput };
  return (
    <>
      <header className="bar" style={{ background: familyColor(node.type) }}>
        <TextField
          label="Name"
          className="bare title"
          value={node.name}
          onCommit={(name) => renameNode(node, name.trim()).catch(showError)}
        />
        {isNode && <IconButton icon="eye" label="View alone" keys="V" pressed={solo} onClick={() => toggleSolo(node)} />}
        {isNode && <IconButton icon="bypass" label="Bypass" keys="M" pressed={node.value.bypass === true} onClick={bypassSelected} />}
        <IconButton icon="trash" label="Delete" keys="X" onClick={() => removeSelected()} />
      </header>
      <div className="scroll">
        <p className="note">
          <b>{node.type}</b> {node.doc}
        </p>
        <MemberFields {...field} ports={node.ports} />
        {isInput && <MemberFields {...field} ports={registry().parts.input.filter(({ name = "" }) => suitsInput(name, node))} />}
        {isNode && (
          <Group title="Notes" open={node.value.doc !== undefined}>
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
