import { reveal } from "../state/navigation";
import { useSession } from "../state/session";
import { useUI } from "../state/ui";
import { Icon } from "../widgets/Icon";

const maxCounts = 10;

/** Shows live counts and warnings over the preview. */
export function Overlay() {
  const status = useSession((session) => session.status);
  const hasImage = useSession((session) => session.preview !== undefined);
  const progress = useSession((session) => session.progress);
  const solo = useUI((ui) => ui.solo);
  return (
    <>
      <dl className="counts" aria-label="Counts">
        {status?.counts.slice(0, maxCounts).map(({ output, count, unit }) => (
          <div key={output}>
            <dt>{output}</dt>
            <dd>{`${count.toLocaleString("en")} ${count === 1 ? unit.slice(0, -1) : unit}`}</dd>
          </div>
        ))}
      </dl>
      <div className="notices">
        {progress && progress.time < progress.goal && (
          <span className="badge" role="progressbar">{`Simulating: ${progress.time.toFixed(1)} of ${progress.goal.toFixed(1)} s`}</span>
        )}
        {solo && (
          <button className="badge" onClick={() => useUI.setState({ solo: "" })}>
            <Icon name="eye" /> {solo} alone <Icon name="close" />
          </button>
        )}
        {status?.shortPools.map((track) => (
          <button key={track} className="badge warning" onClick={() => reveal(track.split("/")[0] ?? "")}>
            <Icon name="warning" /> {track} is at capacity and drops new particles
          </button>
        ))}
        {status?.stale && (
          <button className="badge error" onClick={() => useUI.setState({ tab: "problems" })}>
            <Icon name="warning" /> {hasImage ? "Errors: this is the last good image" : "Errors: nothing to show yet"}
          </button>
        )}
      </div>
      {!status && <p className="empty over">Starting the renderer…</p>}
    </>
  );
}
