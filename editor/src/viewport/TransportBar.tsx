import { set } from "../json/edit";
import { useFiles } from "../state/files";
import { change } from "../state/history";
import { graphTiming } from "../state/sync";
import { seekTo, useUI } from "../state/ui";
import { IconButton } from "../widgets/IconButton";
import { NumberField } from "../widgets/NumberField";
import { Clock } from "./Clock";
import { Playhead } from "./Playhead";
import { scrub, togglePlaying, usePreviewLength } from "./transport";

const seconds = { type: "float", range: { min: 0.1 } };

/** Sets the loop of a looping graph. For any other graph, it sets only the length of the preview. */
function setLength(length: number): void {
  const file = useUI.getState().trail[0]?.file ?? "";
  if (length <= 0) return;
  if (graphTiming().loop) change(file, set(useFiles.getState().buffers.get(file)?.text ?? "", ["loop"], length));
  else useUI.setState({ length });
}

export function TransportBar() {
  const playing = useUI((ui) => ui.playing);
  const loop = useUI((ui) => ui.loop);
  const sweep = useUI((ui) => ui.sweep);
  const length = usePreviewLength();
  return (
    <footer className="bar transport">
      <IconButton icon="start" label="To the start" onClick={() => seekTo(0)} />
      <IconButton icon={playing ? "pause" : "play"} label={playing ? "Pause" : "Play"} keys="Space" onClick={togglePlaying} />
      <Clock />
      <div className="scrubber" aria-label="Scrub" onPointerDown={(press) => scrub(press, length)}>
        <Playhead length={length} />
      </div>
      <NumberField label="Length" caption="of" port={seconds} value={length} onChange={setLength} />
      <IconButton icon="loop" label="Loop" pressed={loop} onClick={() => useUI.setState({ loop: !loop })} />
      <IconButton
        icon="sweep"
        label="Sweep the emitter in a figure of eight"
        pressed={sweep}
        onClick={() => useUI.setState({ sweep: !sweep })}
      />
    </footer>
  );
}
