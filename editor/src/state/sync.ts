// Keeps the server's preview in step with the page, and the page's stores with the server.
import { get, parse } from "../json/tree";
import type { Checked, Hello, Picture, Sheet, Status, Wish } from "../protocol";
import { connect, send } from "./connection";
import { drafts, refresh, restoreDrafts, useFiles } from "./files";
import { openGraph } from "./navigation";
import { useSession } from "./session";
import { complain, editedFile, nodePrefix, useUI } from "./ui";

const defaultLength = 10; // seconds
const aftermath = 1.5; // a one-shot's particles outlive its length

let timing: { text?: string; loop?: number; length?: number } = {};

/** The period of the graph that plays, or its length if it is a one-shot. */
export function graphTiming(): { loop?: number; length?: number } {
  const text = useFiles.getState().buffers.get(useUI.getState().trail[0]?.file ?? "")?.text;
  if (text !== undefined && text !== timing.text && parse(text)) {
    const [loop, length] = ["loop", "length"].map((key) => get(text, [key])).map((x) => (typeof x === "number" && x > 0 ? x : undefined));
    timing = { text, loop, length };
  }
  return timing;
}

export function previewLength(): number {
  const { loop, length } = graphTiming();
  return loop ?? useUI.getState().length ?? (length ? Number((length * aftermath).toPrecision(2)) : defaultLength);
}

export function currentWish(): Wish {
  const { trail, solo, seed, width, height, camera, fit, playing, loop, sweep, seek, sheet } = useUI.getState();
  const view = {
    seed,
    width,
    height,
    camera,
    fit,
    playing: playing && !document.hidden,
    loop,
    sweep,
    seek,
    sheet: { ...sheet, prefix: nodePrefix() },
  };
  return { graph: trail[0]?.file ?? "", editing: editedFile(), drafts: drafts(), solo, end: previewLength(), ...view };
}

let sent: Partial<Record<keyof Wish, string>> = {};
let scheduled = false;

/** Sends the parts of the wish that have changed. */
function wishSoon(): void {
  if (scheduled) return;
  scheduled = true;
  setTimeout(() => {
    scheduled = false;
    const wish = currentWish();
    const changed = (Object.keys(wish) as (keyof Wish)[]).filter((key) => JSON.stringify(wish[key]) !== sent[key]);
    if (!wish.graph || changed.length === 0 || !send("wish", Object.fromEntries(changed.map((key) => [key, wish[key]])))) return;
    for (const key of changed) sent[key] = JSON.stringify(wish[key]);
  });
}

function greet(hello: Hello): void {
  const known = useSession.getState().hello;
  if (known && known.folder !== hello.folder) return location.reload();
  useSession.setState({ connected: true, hello, files: hello.files });
  sent = {};
  if (!known) {
    restoreDrafts();
    const asked = new URLSearchParams(location.hash.slice(1)).get("graph") ?? "";
    openGraph(hello.files.includes(asked) || useFiles.getState().buffers.has(asked) ? asked : hello.open).catch((fault: unknown) => {
      complain(fault);
      useUI.setState({ dialog: "open" });
    });
  }
  void refresh();
  wishSoon();
}

const unlessSame = <T>(old: T, next: T) => (JSON.stringify(old) === JSON.stringify(next) ? old : next);
let announced: Picture | undefined;

function receive(kind: string, body: unknown): void {
  const session = useSession.getState();
  switch (kind) {
    case "hello":
      return greet(body as Hello);
    case "files":
      useSession.setState({ files: unlessSame(session.files, body as string[]) });
      return void refresh();
    case "checked":
      return useSession.setState({ checked: unlessSame(session.checked, body as Checked) });
    case "status":
      return useSession.setState({ status: body as Status, problems: unlessSame(session.problems, (body as Status).problems) });
    case "sheet":
      return useSession.setState({ sheet: body as Sheet });
    case "picture":
      announced = body as Picture;
      return;
    case "ended":
      return useUI.setState({ playing: false });
  }
}

async function show(jpeg: Blob): Promise<void> {
  const picture = announced;
  try {
    useSession.setState({ picture, image: await createImageBitmap(jpeg) });
  } finally {
    send("shown");
  }
}

export function start(): void {
  connect({ message: receive, picture: (jpeg) => void show(jpeg), closed: () => useSession.setState({ connected: false }) });
  useFiles.subscribe(wishSoon);
  useUI.subscribe(wishSoon);
  document.addEventListener("visibilitychange", wishSoon);
}
