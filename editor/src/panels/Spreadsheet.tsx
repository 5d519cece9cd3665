import { useEffect, useState } from "react";
import { socketColor } from "../graph/colors";
import { useActiveNode } from "../state/graph";
import { useSession } from "../state/session";
import { useUI } from "../state/ui";
import { Select } from "../widgets/Select";
import { useSize } from "../widgets/useSize";

const rowHeight = 20;
const tallest = 8_000_000; // pixels: browsers cannot scroll much further

/** The attributes of the selected node's points, faces or cells. Only the visible rows are fetched. */
export function Spreadsheet() {
  const node = useActiveNode();
  const received = useSession((session) => session.spreadsheet);
  const [box, { height }] = useSize();
  const [scrolled, setScrolled] = useState(0);
  const [chosen, setChosen] = useState("");
  const [domain, setDomain] = useState("points");
  const faces = domain === "faces";
  const outputs = node?.outputs.map(({ name = "" }) => name) ?? [];
  const output = outputs.includes(chosen) ? chosen : (outputs[0] ?? "");
  const source = !node || node.section === "inputs" ? "" : output === (outputs[0] ?? "") ? node.id : `${node.name}.${output}`;
  const shown = received?.node === source ? received : undefined;
  const rows = Math.max(Math.floor(height / rowHeight) - 1, 1);
  const hidden = Math.max((shown?.total ?? 0) - rows, 0);
  const travel = Math.min(hidden * rowHeight, tallest);
  const first = travel > 0 ? Math.round(Math.min(scrolled / travel, 1) * hidden) : 0;
  useEffect(() => useUI.setState({ spreadsheet: { node: source, first, rows, faces } }), [source, first, rows, faces]);
  useEffect(() => () => useUI.setState({ spreadsheet: { node: "", first: 0, rows: 0, faces: false } }), []);

  if (!source) return <p className="empty">Select a node to see its attributes.</p>;
  const columns = shown?.columns ?? [];
  return (
    <>
      <div className="strip">
        <b>{node?.name}</b>
        {outputs.length > 1 && <Select label="Output" value={output} choices={outputs} onChange={setChosen} />}
        {shown?.hasFaces && <Select label="Rows" value={domain} choices={["points", "faces"]} onChange={setDomain} />}
        <span className="muted">{shown?.summary}</span>
      </div>
      <div ref={box} className="spreadsheet" onScroll={(event) => setScrolled(event.currentTarget.scrollTop)}>
        <div style={{ height: `calc(100% + ${travel}px)` }}>
          <table aria-label="Attributes">
            <thead>
              <tr>
                {columns.length > 0 && <th>#</th>}
                {columns.map(({ name, type, values }) => (
                  <th key={name} colSpan={values[0]?.length} title={type}>
                    <i className="dot" style={{ background: socketColor(type) }} /> {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {columns[0]?.values.map((_, row) => (
                <tr key={row}>
                  <th>{(shown?.first ?? 0) + row}</th>
                  {columns.flatMap(({ name, values }) =>
                    values[row]?.map((text, k) => (
                      <td key={`${k} ${name}`} className={`${k === 0 ? "first" : ""} ${/NaN|Inf/.test(text) ? "not-finite" : ""}`}>
                        {text}
                      </td>
                    )),
                  )}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
    </>
  );
}
