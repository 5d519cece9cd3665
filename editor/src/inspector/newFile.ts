import type { Path } from "../json/tree";
import { emptyGraph } from "../model/operations";
import { freeName, isIdentifier } from "../model/references";
import type { Port } from "../protocol";
import { load, useFiles } from "../state/files";
import { setValue } from "../state/graph";
import { baseName, openCode } from "../state/navigation";
import { useSession } from "../state/session";
import { complain, editedFile } from "../state/ui";
import solver from "./starters/starter.computeShader?raw";
import shader from "./starters/starter.shader?raw";

const starters = new Map([
  [".shader", shader],
  [".computeShader", solver],
  [".procGraph", emptyGraph],
]);

/** If a port takes a kind of file that has a starter, gives what makes one beside the graph, unsaved, and names it there. */
export function newFileFor(port: Port, path: Path): (() => void) | undefined {
  const extension = port.extensions?.find((candidate) => starters.has(candidate));
  if (!extension) return undefined;
  return () => {
    const taken = [...useSession.getState().files, ...useFiles.getState().buffers.keys()].map(baseName);
    const name = freeName(isIdentifier(String(path[1])) ? String(path[1]) : "untitled", (n) => taken.includes(n + extension));
    const file = editedFile().replace(/[^/]*$/, name + extension);
    load(file, starters.get(extension)).then(() => {
      setValue(path, name);
      if (extension !== ".procGraph") openCode(file);
    }, complain);
  };
}
