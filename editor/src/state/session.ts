// What the server has told the page.
import { create } from "zustand";
import type { Checked, Hello, Picture, Problem, Registry, Sheet, Status } from "../protocol";

interface Session {
  connected?: boolean;
  /** The preview is playing, or has yet to catch up with the page. */
  busy?: boolean;
  hello?: Hello;
  files: string[];
  checked?: Checked;
  problems: Problem[];
  status?: Status;
  picture?: Picture;
  image?: ImageBitmap;
  sheet?: Sheet;
}

export const useSession = create<Session>(() => ({ files: [], problems: [] }));

/** The node types and the rest of the language. The editor is shown only once they have come. */
export function registry(): Registry {
  const { hello } = useSession.getState();
  if (!hello) throw new Error("the server has not said hello");
  return hello.registry;
}
