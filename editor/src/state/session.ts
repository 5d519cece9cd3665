// What the server has told the page.
import { create } from "zustand";
import type { Backup, Checked, Hello, Messages, PreviewImage, Problem, Registry, Spreadsheet, Status } from "../protocol";

interface Session extends Partial<Pick<Messages, "handles" | "picked" | "thumbnail" | "progress">> {
  connected?: boolean;
  /** The server has said hello, and the first graph has been opened. */
  started?: boolean;
  /** The preview is playing, or has not caught up with the page. */
  busy?: boolean;
  hello?: Hello;
  files: string[];
  /** The unsaved work that closed pages have left, newest first. */
  backups: Backup[];
  checked?: Checked;
  problems: Problem[];
  status?: Status;
  preview?: PreviewImage;
  bitmap?: ImageBitmap;
  spreadsheet?: Spreadsheet;
}

export const useSession = create<Session>(() => ({ files: [], backups: [], problems: [] }));

/** The node types and the rest of the language. The editor is shown only after they have arrived. */
export function registry(): Registry {
  const { hello } = useSession.getState();
  if (!hello) throw new Error("the server has not said hello");
  return hello.registry;
}
