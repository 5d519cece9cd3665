import { Fragment } from "react";
import { Dialog } from "../widgets/Dialog";

const keys = [
  ["Shift A, right-click", "Add a node"],
  ["Drag from a socket", "Wire it to a socket, a node, or a new node"],
  ["Drag a wire's end", "Move it, or drop it to cut it"],
  ["Shift drag", "Select with a box"],
  ["Ctrl C, X, V, A", "Copy, cut, paste, select all"],
  ["Shift D", "Duplicate"],
  ["Ctrl G, Ctrl Shift G", "Group into a subgraph, ungroup"],
  ["Shift F, Shift N", "Put a frame around the selection, add a note"],
  ["X, Delete", "Delete"],
  ["M", "Bypass"],
  ["V", "View the node alone"],
  ["Tab, double-click", "Enter a subgraph or open a shader; Tab also leaves"],
  ["F", "Frame"],
  ["Ctrl F", "Find nodes by name or type; Enter steps through them"],
  ["Space", "Play or pause"],
  ["Ctrl Z, Ctrl Shift Z", "Undo, redo"],
  ["Ctrl S, Ctrl O", "Save, open"],
  ["In the viewport", "Drag orbits, Shift or right drag pans, the wheel zooms"],
  ["Click in the viewport", "Select the node that made the thing; click again for the next"],
  ["W, E, R, H", "In the viewport: move, rotate, scale, hide handles; Ctrl snaps"],
  ["On a number", "Drag it, with Shift for fine steps, or click and type"],
  ["On a curve", "Double-click adds a key; X removes it; Alt drags one tangent alone"],
];

export function KeysDialog() {
  return (
    <Dialog title="Keys">
      <div className="form">
        {keys.map(([key, action]) => (
          <Fragment key={key}>
            <b>{key}</b> <span className="muted">{action}</span>
          </Fragment>
        ))}
      </div>
    </Dialog>
  );
}
