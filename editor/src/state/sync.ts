// Keeps the server's preview in step with the page, and the page's stores with the server.
import { get, parse } from "../json/tree";
import type { Hello, PreviewImage, PreviewRequest } from "../protocol";
import { backUpAll, noteFailedBackup, receiveBackups, startBackups } from "./backups";
import { connect, send, type Notification } from "./connection";
import { refresh } from "./disk";
import { bufferOf, drafts, useFiles } from "./files";
import { openFromAddress } from "./navigation";
import { useSession } from "./session";
import { showError, editedFile, inlinePrefix, nodePrefix, openGraphFile, showDialog, useUI } from "./ui";

const defaultLength = 10; // seconds
const tailFactor = 1.5; // a one-shot's particles outlive its length

let timing: { text?: string; loop?: number; length?: number } = {};

/** The period of the graph that plays, or its length if it is a one-shot. */
export function graphTiming(): { loop?: number; length?: number } {
  const text = bufferOf(openGraphFile())?.text;
  if (text !== undefined && text !== timing.text && parse(text)) {
    const [loop, length] = ["loop", "length"].map((key) => get(text, [key])).map((x) => (typeof x === "number" && x > 0 ? x : undefined));
    timing = { text, loop, length };
  }
  return timing;
}

export function previewLength(): number {
  const { loop, length } = graphTiming();
  return loop ?? useUI.getState().length ?? (length ? Number((length * tailFactor).toPrecision(2)) : defaultLength);
}

type Wanted = Omit<PreviewRequest, "serial">;

export function previewRequest(): Wanted {
  const { solo, seed, width, height, camera, fit, playing, loop, sweep, seek, spreadsheet, mode, attribute, pick, selected } =
    useUI.getState();
  const within = inlinePrefix();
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
    mode,
    attribute,
    pick,
    within,
    selected: selected.at(-1) ?? "",
    sheet: { ...spreadsheet, prefix: nodePrefix().slice(0, -within.length || undefined) },
  };
  return { graph: openGraphFile(), editing: editedFile(), drafts: drafts(), solo: solo && within + solo, end: previewLength(), ...view };
}

let sent: Partial<Record<keyof Wanted, string>> = {};
let scheduled = false;
let serial = 0; // of the last request that was sent
let settled: number | undefined; // the serial of the last request that the server has finished

const noteProgress = () => useSession.setState({ busy: scheduled || settled !== serial });

/** Sends the parts of the request that have changed. */
function schedulePreview(): void {
  if (scheduled) return;
  scheduled = true;
  noteProgress();
  setTimeout(() => {
    const request = previewRequest();
    const changed = (Object.keys(request) as (keyof Wanted)[]).filter((key) => JSON.stringify(request[key]) !== sent[key]);
    const parts = Object.fromEntries(changed.map((key) => [key, request[key]]));
    if (changed.length > 0 && send("wish", { ...parts, serial: ++serial })) {
      for (const key of changed) sent[key] = JSON.stringify(request[key]);
    }
    scheduled = false;
    noteProgress();
  });
}

function receiveFiles(files: string[]): void {
  const known = useSession.getState().files;
  const before = new Set(known);
  useSession.setState({ files: reuseIfEqual(known, files) });
  void refresh(files.filter((path) => !before.has(path)));
}

function receiveHello(hello: Hello): void {
  const known = useSession.getState().hello;
  if (known && known.folder !== hello.folder) return location.reload();
  useSession.setState({ connected: true, hello });
  sent = {};
  backUpAll();
  receiveBackups(hello.backups);
  receiveFiles(hello.files);
  if (!known) {
    openFromAddress(hello.open)
      .catch((error: unknown) => {
        showError(error);
        showDialog("open");
      })
      .finally(() => useSession.setState({ started: true }));
  }
  schedulePreview();
}

const reuseIfEqual = <T>(old: T, next: T) => (JSON.stringify(old) === JSON.stringify(next) ? old : next);
let announced: PreviewImage | undefined;
let decoding = Promise.resolve(); // images are decoded in order

function receive({ kind, body, error }: Notification): void {
  const session = useSession.getState();
  switch (kind) {
    case "hello":
      return receiveHello(body);
    case "files":
      return receiveFiles(body);
    case "backups":
      return receiveBackups(body);
    case "checked":
      return useSession.setState({ checked: reuseIfEqual(session.checked, body) });
    case "status":
      return useSession.setState({ status: body, problems: reuseIfEqual(session.problems, body.problems) });
    case "sheet":
      return useSession.setState({ spreadsheet: body });
    case "handles":
    case "picked":
    case "thumbnail":
    case "progress":
      return useSession.setState({ [kind]: body });
    case "picture":
      announced = body;
      return;
    case "settled":
      return void decoding.then(() => {
        settled = body;
        noteProgress();
      });
    case "ended":
      return useUI.setState({ playing: false });
    case "error":
      noteFailedBackup(); // backups are written after their requests are answered, so their errors arrive here
      return showError(error);
  }
}

function receiveImage(jpeg: Blob): void {
  const preview = announced;
  const decode = async () => {
    const bitmap = await createImageBitmap(jpeg);
    settled = undefined;
    useSession.setState({ preview, bitmap, busy: true });
  };
  decoding = decoding
    .then(decode)
    .catch(showError)
    .finally(() => send("shown", null));
}

export function start(): void {
  connect({ message: receive, image: receiveImage, closed: () => useSession.setState({ connected: false }) });
  startBackups();
  useFiles.subscribe(schedulePreview);
  useUI.subscribe(schedulePreview);
  document.addEventListener("visibilitychange", schedulePreview);
}
