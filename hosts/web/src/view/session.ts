import { engineModule } from "../runtime/download.js";
import { fetchSource } from "../runtime/files.js";
import type { Backend, Loaded } from "../runtime/protocol.js";
import { ProcgenError, type Progress } from "../types.js";
import { Connection } from "./connection.js";
import type { Drawn, Opening, Shot } from "./player.js";

/** A device that is lost more often than this in a minute is given up. */
const mostLosses = 3;

/** One graph, from its download until the element lets go of it. It survives the loss of the GPU device by starting a new worker. */
export class Session {
  readonly opened: Promise<Loaded>;
  #opening?: Opening;
  #connection?: Connection;
  #closing = new AbortController();
  #queue: Promise<unknown>;
  /** Gives the last image again. */
  #last?: Shot;
  #losses: number[] = [];

  constructor(
    src: string,
    backend: Backend,
    private readonly report: (progress: Progress) => void,
  ) {
    this.#queue = this.opened = this.#open(src, backend);
  }

  get closed(): boolean {
    return this.#closing.signal.aborted;
  }

  async #open(src: string, backend: Backend): Promise<Loaded> {
    this.report({ stage: "download", fraction: 0 });
    if (!(await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" }))) {
      const reason = isSecureContext
        ? "which this browser does not offer"
        : "which browsers offer only to pages that are served over HTTPS";
      throw new ProcgenError(`Playing this needs WebGPU, ${reason}.`, "no-webgpu");
    }
    const [module, source] = await Promise.all([
      engineModule((fraction) => this.report({ stage: "download", fraction })),
      fetchSource(src, this.#closing.signal),
    ]);
    this.#opening = { module, source, backend };
    return this.#connect();
  }

  #connect(): Promise<Loaded> {
    this.#closing.signal.throwIfAborted();
    this.report({ stage: "build" });
    this.#connection = new Connection(this.report);
    return this.#connection.call("open", this.#opening);
  }

  /** Runs some work after all that was asked before it. If the device is lost, it runs the work again in a new worker. */
  #enqueue<T>(work: (connection: Connection, fresh: boolean) => Promise<T>): Promise<T> {
    const attempt = async (fresh: boolean): Promise<T> => {
      try {
        if (fresh) await this.#connect();
        return await work(this.#connection as Connection, fresh);
      } catch (error) {
        if (!(error instanceof ProcgenError) || error.code !== "lost") throw error;
        this.#connection?.close(error);
        console.warn(`procgen is starting again. ${error.message}`);
        this.#losses = [...this.#losses.filter((time) => time > Date.now() - 60_000), Date.now()];
        if (this.#losses.length > mostLosses) throw error;
        await new Promise((resolve) => setTimeout(resolve, 250 * this.#losses.length ** 2)); // The browser may be restarting its GPU process.
        return attempt(true);
      }
    };
    const done = this.#queue.catch(() => this.opened).then(() => attempt(false));
    this.#queue = done;
    return done;
  }

  /** Draws the shot that plan returns when its turn comes. */
  draw(plan: () => Shot): Promise<Drawn> {
    let shot: Shot | undefined;
    return this.#enqueue(async (connection, fresh) => {
      shot ??= plan();
      const drawn = await connection.call("draw", fresh ? { ...shot, seek: shot.seek ?? this.#last?.seek } : shot);
      this.#last = { ...shot, seek: drawn.time, advance: 0, view: drawn.view };
      return drawn;
    });
  }

  /** Asks about the last image that was drawn. */
  #about<T>(ask: (connection: Connection) => Promise<T>): Promise<T> {
    return this.#enqueue(async (connection, fresh) => {
      if (fresh) (await connection.call("draw", this.#last)).image.close();
      return ask(connection);
    });
  }

  png = () => this.#about((connection) => connection.call("png", this.#last));
  dump = () => this.#about((connection) => connection.call("dump"));
  interrupt = () => this.#connection?.interrupt();

  close(): void {
    this.#closing.abort();
    this.#connection?.close(this.#closing.signal.reason);
  }
}
