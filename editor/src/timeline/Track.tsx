import { useState, type MouseEvent } from "react";
import { pathOf, type GraphNode, type Graph } from "../model/graph";
import { clipRows, clipsOf, lanesOf } from "../model/tracks";
import { setValue } from "../state/graph";
import { reveal } from "../state/navigation";
import { useSession } from "../state/session";
import { nodePrefix, showMenu, useUI } from "../state/ui";
import { Icon } from "../widgets/Icon";
import { IconButton } from "../widgets/IconButton";
import { ClipBar, rowPitch } from "./ClipBar";
import { additionsTo, copyTrack, removeTrack } from "./commands";
import { LaneRow } from "./LaneRow";

const hues = [28, 200, 275, 150, 345, 55];

export function Track({ graph, track, index, length }: { graph: Graph; track: GraphNode; index: number; length: number }) {
  const [chosen, setChosen] = useState<boolean>();
  const selected = useUI((ui) => ui.selected.includes(track.id));
  const full = useSession(({ status }) => status?.shortPools.includes(nodePrefix() + track.name));
  const muted = track.value.mute === true;
  const clips = clipsOf(track);
  const rows = clipRows(clips, length / 50);
  const lanes = lanesOf(graph, track);
  const open = chosen ?? (lanes.length > 0 && (lanes.length <= 2 || lanes.some((lane) => lane.timed)));
  const offerAt = (event: MouseEvent) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    event.preventDefault();
    showMenu(event, additionsTo(track, Math.max(0, ((event.clientX - left) / width) * length), length));
  };
  return (
    <section
      className={`track ${muted ? "muted-track" : ""} ${selected ? "selected" : ""}`}
      style={{ color: `hsl(${hues[index % hues.length]} 62% 58%)` }}
      aria-label={`Track ${track.name}`}
    >
      <div className="track-row">
        <div className="head across">
          <IconButton
            icon={open ? "down" : "right"}
            label={`Curves of ${track.name}`}
            disabled={lanes.length === 0}
            onClick={() => setChosen(!open)}
          />
          <button className="name" onClick={() => reveal(track.id)}>
            {track.name}
          </button>
          {full && (
            <span className="short" title="This emitter drops new particles. Raise its capacity.">
              <Icon name="warning" />
            </span>
          )}
          <IconButton
            icon="plus"
            label={`Add to ${track.name}`}
            onClick={(event) => showMenu(event, additionsTo(track, useSession.getState().preview?.time ?? 0, length))}
          />
          <IconButton icon="copy" label={`Copy ${track.name}`} onClick={() => copyTrack(track)} />
          <IconButton
            icon={muted ? "mute" : "eye"}
            label={`${muted ? "Unmute" : "Mute"} ${track.name}`}
            onClick={() => setValue(pathOf(track, ["mute"]), muted ? undefined : true)}
          />
          <IconButton icon="trash" label={`Delete ${track.name}`} onClick={() => removeTrack(track)} />
        </div>
        <div
          className="lane"
          style={{ minHeight: 5 + rowPitch * (1 + Math.max(0, ...rows.values())) }}
          onContextMenu={offerAt}
          onDoubleClick={offerAt}
        >
          {clips.map((clip) => (
            <ClipBar key={clip.path.join()} track={track} clip={clip} row={rows.get(clip) ?? 0} length={length} />
          ))}
          {clips.length === 0 && (
            <span className="hint">{track.value.from ? `spawns from ${track.value.from}` : "Right-click to add a clip"}</span>
          )}
        </div>
      </div>
      {open && lanes.map((lane) => <LaneRow key={lane.path.join()} lane={lane} length={length} />)}
    </section>
  );
}
