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
let serial = 0; // of the last wish that was sent
let settled: number | undefined; // and of the last that the server has fully met

const noteProgress = () => useSession.setState({ busy: scheduled || settled !== serial });

/** Sends the parts of the wish that have changed. */
function wishSoon(): void {
  if (scheduled) return;
  scheduled = true;
  noteProgress();
  setTimeout(() => {
    const wish = currentWish();
    const changed = (Object.keys(wish) as (keyof Wish)[]).filter((key) => JSON.stringify(wish[key]) !== sent[key]);
    const parts = Object.fromEntries(changed.map((key) => [key, wish[key]]));
    if (wish.graph && changed.length > 0 && send("wish", { ...parts, serial: ++serial })) {
      for (const key of changed) sent[key] = JSON.stringify(wish[key]);
    }
    scheduled = false;
    noteProgress();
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
let showing = Promise.resolve(); // pictures are decoded in turn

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
    case "settled":
      return void showing.then(() => {
        settled = body as number;
        noteProgress();
      });
    case "ended":
      return useUI.setState({ playing: false });
  }
}

function show(jpeg: Blob): void {
  const picture = announced;
  const decode = async () => {
    const image = await createImageBitmap(jpeg);
    settled = undefined;
    useSession.setState({ picture, image, busy: true });
  };
  showing = showing
    .then(decode)
    .catch(complain)
    .finally(() => send("shown"));
}

export function start(): void {
  connect({ message: receive, picture: show, closed: () => useSession.setState({ connected: false }) });
  useFiles.subscribe(wishSoon);
  useUI.subscribe(wishSoon);
  document.addEventListener("visibilitychange", wishSoon);
}
