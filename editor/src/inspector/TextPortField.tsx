import { browse } from "../graph/importing";
import { addSubgraphTo } from "../graph/subgraphs";
import { own } from "../json/tree";
import { takesImport } from "../model/imports";
import { inlineNames } from "../model/inlines";
import { setValue, useGraph } from "../state/graph";
import { baseName, enter } from "../state/navigation";
import { registry, useSession } from "../state/session";
import { IconButton } from "../widgets/IconButton";
import { Select } from "../widgets/Select";
import { TextField } from "../widgets/TextField";
import type { FieldProps } from "./field";
import { newFileFor } from "./newFile";

/** A choice, a name or a file. */
export function TextPortField({ label, port, path, value, signature }: FieldProps) {
  const files = useSession((session) => session.files);
  const node = useGraph(({ graph }) => graph?.nodes.get(String(path[1])));
  const fileText = useGraph((state) => state.graph?.fileText);
  const text = String(value ?? port.default ?? "");
  const set = (typed: string) => setValue(path, typed || undefined);
  if (port.choices?.length) return <Select label={label} value={text} choices={port.choices} onChange={set} />;
  if (port.type !== "file") return <TextField label={label} value={text} onCommit={set} />;
  const fitting = (file: string) => port.extensions?.some((extension) => file.toLowerCase().endsWith(extension.toLowerCase())) ?? true;
  const shortest = (file: string) => (files.filter((other) => baseName(other) === baseName(file)).length > 1 ? file : baseName(file));
  const takesGraph = fitting(".procGraph") && port.extensions !== undefined;
  const suggestions = [
    ...(takesGraph ? inlineNames(fileText ?? "") : []),
    ...files.filter(fitting).map(shortest),
    ...registry()
      .builtinFiles.filter(fitting)
      .map((file) => file.replace(/\.\w+$/, "")),
  ];
  const found = path.length === 3 && ((takesGraph && node?.inline !== undefined) || own(signature?.files, port.name ?? "") !== undefined);
  const create = found ? undefined : takesGraph && node ? () => addSubgraphTo(node) : newFileFor(port, path);
  return (
    <div className="across">
      <TextField label={label} value={text} suggestions={suggestions} onCommit={set} />
      {found && node && <IconButton icon="enter" label={`Open ${text}`} onClick={() => enter(node, port.name)} />}
      {create && <IconButton icon="plus" label={takesGraph ? "New subgraph" : `New ${label} file`} onClick={create} />}
      {takesImport(port) && <IconButton icon="folder" label={`Browse for ${label}`} onClick={() => browse({ port, path })} />}
    </div>
  );
}
