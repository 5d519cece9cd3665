import type { Path } from "../json/tree";
import { freeName, isIdentifier } from "../model/references";
import type { Port } from "../protocol";
import { useFiles } from "../state/files";
import { setValue } from "../state/graph";
import { beginGesture, commit } from "../state/history";
import { baseName, openCode } from "../state/navigation";
import { useSession } from "../state/session";
import { editedFile } from "../state/ui";
import solver from "./starters/starter.computeShader?raw";
import shader from "./starters/starter.shader?raw";

const starters = new Map([
  [".shader", shader],
  [".computeShader", solver],
]);

/** Returns a command that creates an unsaved file beside the graph and sets a port to it, if that kind of file has a template. */
export function newFileFor(port: Port, path: Path): (() => void) | undefined {
  const extension = port.extensions?.find((candidate) => starters.has(candidate));
  if (!extension) return undefined;
  return () => {
    const taken = [...useSession.getState().files, ...useFiles.getState().buffers.keys()].map(baseName);
    const name = freeName(isIdentifier(String(path[1])) ? String(path[1]) : "untitled", (n) => taken.includes(n + extension));
    const file = editedFile().replace(/[^/]*$/, name + extension);
    const finish = beginGesture(); // undoing the port's change also removes the file
    commit([[file, { text: starters.get(extension) ?? "" }]]);
    setValue(path, name);
    finish();
    openCode(file);
  };
}
