import source from "generated:worker";
import { ProcgenError, type ErrorCode, type Progress } from "../types.js";
import type { Player } from "./player.js";

type Method = "open" | "draw" | "png" | "dump";

export interface Request {
  method: Method;
  argument: unknown;
}

export type Answer = { result: unknown } | { error: { message: string; code: ErrorCode } } | { progress: Progress };

let workerURL: string | undefined;

/** A Player in a worker of its own. It takes one request at a time. */
export class Connection {
  #worker = new Worker((workerURL ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }))), { name: "procgen" });
  #pending?: { resolve(result: unknown): void; reject(error: unknown): void };
  #failure?: Error;

  constructor(report: (progress: Progress) => void) {
    this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      if ("progress" in data) report(data.progress);
      else if ("error" in data) this.#pending?.reject(new ProcgenError(data.error.message, data.error.code));
      else this.#pending?.resolve(data.result);
    };
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.close(new ProcgenError(`The engine's worker has failed. ${event.message ?? "The page may not allow blob: workers."}`, "lost"));
    };
  }

  call<M extends Method>(method: M, argument?: Parameters<Player[M]>[0]): ReturnType<Player[M]> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      this.#pending = { resolve, reject };
      this.#worker.postMessage({ method, argument } satisfies Request);
    }) as ReturnType<Player[M]>;
  }

  /** Ends a long seek where it has got to. */
  interrupt(): void {
    this.#worker.postMessage("interrupt");
  }

  /** Ends the worker at once, which frees its memory and its GPU device. */
  close(reason: Error): void {
    this.#failure ??= reason;
    this.#worker.terminate();
    this.#pending?.reject(reason);
  }
}
