import { isObject } from "../json/tree";
import { pathOf, type Graph } from "../model/graph";
import { tidy } from "../model/ramp";
import { setValue } from "../state/graph";
import { reveal } from "../state/navigation";
import { registry, useSession } from "../state/session";
import { useUI } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import { NumberField } from "../widgets/NumberField";
import { Group } from "./Group";
import { MemberFields } from "./MemberFields";
import { PortField } from "./PortField";

const seedPort = { type: "int", range: { min: -(2 ** 31), max: 2 ** 31 - 1 } };

/** With nothing selected: the graph's inputs, timing, camera and stage. */
export function GraphInspector({ graph }: { graph: Graph }) {
  const { parts } = registry();
  const inputs = [...graph.nodes.values()].filter((node) => node.section === "inputs" && node.ports.length > 0);
  return (
    <>
      <header className="bar">
        <h2>{graph.inline === undefined ? "Graph" : `Subgraph ${graph.inline}`}</h2>
      </header>
      <div className="scroll">
        <Group title="Inputs">
          {inputs.map((node) => (
            <PortField
              key={node.id}
              label={node.name}
              port={{ type: "any", ...node.ports[0], doc: String(node.value.doc ?? "") }}
              path={pathOf(node, ["default"])}
              value={node.value.default}
              plain
              extras={[{ label: "Edit its name and range", run: () => reveal(node.id) }]}
            />
          ))}
          {inputs.length === 0 && <p className="note">None yet. Any port's menu can expose it as one.</p>}
        </Group>
        {graph.inline !== undefined ? (
          <MemberFields ports={parts.settings.filter(({ name }) => name === "doc")} path={[]} value={graph.top} plain />
        ) : (
          <FileSettings graph={graph} />
        )}
      </div>
    </>
  );
}

/** The settings that only a whole file has. */
function FileSettings({ graph }: { graph: Graph }) {
  const { parts } = registry();
  const seed = useUI((ui) => ui.seed);
  const keepView = () => {
    const camera = useSession.getState().preview?.camera;
    const rest = isObject(graph.top.view) ? graph.top.view : {};
    if (!camera) return;
    const lens = (["fov", "orthoHeight"] as const).flatMap((key) => (key in rest ? [[key, tidy(camera[key])]] : []));
    const [eye, target] = [camera.eye, camera.target].map((point) => point.map((x) => tidy(x, 2)));
    setValue(["view"], { ...rest, ...Object.fromEntries(lens), eye, target });
  };
  return (
    <>
      <Group title="Settings">
        <MemberFields
          ports={parts.settings.filter(({ name }) => name !== "procGraph" && name !== "$schema")}
          path={[]}
          value={graph.top}
          plain
        />
        <div className="port">
          <span className="name" title="For the preview, renders and exports. It is not saved: a host chooses the seed.">
            <i className="dot" />
            <span>preview seed</span>
          </span>
          <div className="value">
            <NumberField label="preview seed" port={seedPort} value={seed} onChange={(x) => useUI.setState({ seed: x | 0 })} />
          </div>
        </div>
      </Group>
      <Group title="View" tools={<IconButton icon="camera" label="Take the view from the viewport" onClick={keepView} />}>
        {graph.top.view ? (
          <MemberFields ports={parts.view} path={["view"]} value={graph.top.view} />
        ) : (
          <p className="note">None, so the bounds are framed.</p>
        )}
      </Group>
      <Group title="Stage">
        <MemberFields ports={parts.stage} path={["stage"]} value={graph.top.stage} />
      </Group>
    </>
  );
}
