import { reveal } from "../state/navigation";
import { useSession } from "../state/session";
import { useUI } from "../state/ui";
import { Icon } from "../widgets/Icon";

const mostCounts = 10;

/** What is written over the picture: live counts, and whatever the artist should know about it. */
export function Overlay() {
  const status = useSession((session) => session.status);
  const pictured = useSession((session) => session.picture !== undefined);
  const solo = useUI((ui) => ui.solo);
  return (
    <>
      <dl className="counts" aria-label="Counts">
        {status?.counts.slice(0, mostCounts).map(({ output, count, unit }) => (
          <div key={output}>
            <dt>{output}</dt>
            <dd>{`${count.toLocaleString("en")} ${count === 1 ? unit.slice(0, -1) : unit}`}</dd>
          </div>
        ))}
      </dl>
      <div className="notices">
        {solo && (
          <button className="badge" onClick={() => useUI.setState({ solo: "" })}>
            <Icon name="eye" /> {solo} alone <Icon name="close" />
          </button>
        )}
        {status?.shortPools.map((track) => (
          <button key={track} className="badge warning" onClick={() => reveal(track.split("/")[0] ?? "")}>
            <Icon name="warning" /> The pool of {track} is short: births are dropped
          </button>
        ))}
        {status?.stale && (
          <button className="badge error" onClick={() => useUI.setState({ tab: "problems" })}>
            <Icon name="warning" /> {pictured ? "Errors: this is the last good picture" : "Errors: nothing to show yet"}
          </button>
        )}
      </div>
      {!status && <p className="empty over">Starting the renderer…</p>}
    </>
  );
}
