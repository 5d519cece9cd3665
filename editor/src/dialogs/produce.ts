import { token } from "../state/connection";
import { graphName } from "../state/navigation";
import { useSession } from "../state/session";
import { previewRequest } from "../state/sync";
import { notify } from "../state/ui";

export interface Job {
  format: string;
  /** Of a clip. Without it, the server chooses. */
  start?: number;
  duration: number;
  width?: number;
  height?: number;
  transparent?: boolean;
  instances?: string;
  images?: boolean;
  flipbook?: { frames: number; passes: string[]; framing: string; loop: boolean };
}

export const automaticStart = "The automatic start is 0, or for a loop the first pass in which its particles have built up.";

/** Asks the server to render or export what the viewport shows, unsaved changes included, and downloads the result. */
export async function produce({ start, ...job }: Job, signal: AbortSignal): Promise<void> {
  const { graph, editing, solo, drafts, seed } = previewRequest();
  const { preview } = useSession.getState();
  const timing = job.duration === 0 && !job.flipbook ? { time: preview?.clock ?? 0 } : { time: start ?? 0, autoStart: start === undefined };
  const body = JSON.stringify({ graph: solo ? editing : graph, node: solo, drafts, seed, ...timing, camera: preview?.camera, ...job });
  const response = await fetch("/api/produce", { method: "POST", headers: { Authorization: `Bearer ${token}` }, body, signal });
  if (!response.ok) throw new Error(await response.text());
  const file = await response.blob();
  const download = `${graphName(graph)}.${file.type === "application/zip" ? "zip" : job.format}`;
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download });
  link.click();
  const warnings = response.headers.get("Procgen-Warnings");
  if (warnings) notify(decodeURIComponent(warnings));
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
