// The page's one line to the server. It reconnects by itself.
import type { Calls } from "../protocol";

export const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";

export interface Listeners {
  message(kind: string, body: unknown): void;
  picture(jpeg: Blob): void;
  closed(): void;
}

let socket: WebSocket | undefined;
let lastId = 0;
const waiting = new Map<number, { resolve(body: unknown): void; reject(error: Error): void }>();

export function connect(listeners: Listeners): void {
  socket = new WebSocket(`ws://${location.host}/api/session?token=${encodeURIComponent(token)}`);
  socket.onmessage = ({ data }: MessageEvent<string | Blob>) => {
    if (typeof data !== "string") return listeners.picture(data);
    const { kind, id = 0, body, error } = JSON.parse(data) as { kind: string; id?: number; body: unknown; error?: string };
    const caller = waiting.get(id);
    waiting.delete(id);
    if (!caller) listeners.message(kind, body);
    else if (error) caller.reject(new Error(error));
    else caller.resolve(body);
  };
  socket.onclose = () => {
    for (const caller of waiting.values()) caller.reject(new Error("The connection to procgen was lost."));
    waiting.clear();
    listeners.closed();
    setTimeout(() => connect(listeners), 1000);
  };
}

export function send(kind: string, body?: unknown, id?: number): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify({ kind, id, body }));
  return true;
}

export function call<K extends keyof Calls>(kind: K, body: Calls[K][0]): Promise<Calls[K][1]> {
  return new Promise((resolve, reject) => {
    if (send(kind, body, ++lastId)) waiting.set(lastId, { resolve, reject });
    else reject(new Error("procgen is not running."));
  });
}
