import hash from "generated:hash";
import { XzReadableStream } from "xz-decompress";
import { ProcgenError } from "../types.js";
import { find } from "./files.js";
import { filter } from "./filter.js";
import { pause } from "./pause.js";

type Listener = (fraction: number | undefined) => void;

let compiled: Promise<WebAssembly.Module> | undefined;
const listeners = new Set<Listener>();

/** Returns the engine's module. It is downloaded and compiled once for the whole page. */
export function engineModule(listener: Listener): Promise<WebAssembly.Module> {
  listeners.add(listener);
  compiled ??= download().catch((error: unknown) => {
    compiled = undefined;
    throw error;
  });
  return compiled.finally(() => listeners.delete(listener));
}

// The file is compressed with xz, which is far smaller than a server's gzip, and needs nothing of the server.
async function download(): Promise<WebAssembly.Module> {
  const url = new URL("./procgen.wasm.bin", import.meta.url); // Bundlers look for exactly this form.
  url.searchParams.set("v", hash);
  const response = await find(url);
  if (!response?.body) {
    throw new ProcgenError(`The engine is not at ${url.pathname}. With Vite, add "procgen" to optimizeDeps.exclude.`, "network");
  }
  const size = Number(response.headers.get("Content-Length"));
  let received = 0;
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      received += chunk.length;
      for (const listener of listeners) listener(size ? Math.min(received / size, 1) : undefined);
      output.enqueue(chunk);
    },
  });
  try {
    return await WebAssembly.compile(await unpack(response.body.pipeThrough(counted)));
  } catch (cause) {
    throw new ProcgenError(`The engine at ${url.pathname} could not be loaded. ${cause}`, "network");
  }
}

/** Undoes what tools/shrink.ts has done, in slices that keep the page responsive. */
async function unpack(packed: ReadableStream<Uint8Array>): Promise<Uint8Array<ArrayBuffer>> {
  let began = performance.now();
  const rest = async () => {
    if (performance.now() - began < 12) return;
    await pause();
    began = performance.now();
  };
  const chunks: Uint8Array[] = [];
  await new XzReadableStream(packed).pipeTo(new WritableStream({ write: (chunk) => (chunks.push(chunk), rest()) }));
  const wasm = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  chunks.reduce((at, chunk) => (wasm.set(chunk, at), at + chunk.length), 0);
  for (const slices = filter(wasm, true); !slices.next().done;) await rest();
  return wasm;
}
