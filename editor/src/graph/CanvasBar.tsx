import { Fragment, type MouseEvent } from "react";
import type { Position } from "../model/layout";
import { useGraph } from "../state/graph";
import { graphName, leaveTo } from "../state/navigation";
import { useUI } from "../state/ui";
import { Icon } from "../widgets/Icon";
import { IconButton } from "../widgets/IconButton";
import { addFrame, addNote } from "./annotating";
import { arrangeAll } from "./commands";
import { Find } from "./Find";
import { browse } from "./importing";
import { groupSelected } from "./subgraphs";

interface Props {
  onAdd(event: MouseEvent): void;
  onFrame(all?: boolean): void;
  /** Where a new thing goes on the canvas. */
  middle(): Position;
}

export function CanvasBar({ onAdd, onFrame, middle }: Props) {
  const trail = useUI((ui) => ui.trail);
  const unreadable = useGraph((state) => state.unreadable);
  const arrange = () => {
    arrangeAll();
    setTimeout(() => onFrame(true));
  };
  return (
    <header className="bar">
      <button className="button" title="Add a node (Shift A)" onClick={onAdd}>
        <Icon name="plus" /> Add
      </button>
      <IconButton icon="folder" label="Import a model, a texture or a volume" onClick={() => browse(middle())} />
      <IconButton icon="group" label="Group the selection into a subgraph" keys="Ctrl G" onClick={groupSelected} />
      <IconButton icon="frame" label="Add a frame" keys="Shift F" onClick={() => addFrame(middle())} />
      <IconButton icon="note" label="Add a note" keys="Shift N" onClick={() => addNote(middle())} />
      <nav className="trail" aria-label="Subgraphs">
        {trail.map(({ file, node }, depth) => (
          <Fragment key={depth}>
            {depth > 0 && <Icon name="right" />}
            <button title={file} disabled={depth === trail.length - 1} onClick={() => leaveTo(depth)}>
              {node ?? graphName(file)}
            </button>
          </Fragment>
        ))}
      </nav>
      {unreadable && <span className="badge error">The text has a syntax error; this is its last good state</span>}
      <span className="spacer" />
      <Find />
      <IconButton icon="arrange" label="Lay out automatically" onClick={arrange} />
      <IconButton icon="fit" label="Frame the selection, or all" keys="F" onClick={() => onFrame()} />
    </header>
  );
}
