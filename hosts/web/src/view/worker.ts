// The entry point of the element's worker. Connection is the other end.
import { ProcgenError } from "../types.js";
import type { Answer, Request } from "./connection.js";
import { Player } from "./player.js";

const send = (answer: Answer, transfer: Transferable[] = []) => postMessage(answer, { transfer });
const player = new Player((progress) => send({ progress }));

onmessage = async ({ data }: MessageEvent<Request | "interrupt">) => {
  if (data === "interrupt") {
    player.interrupted = true;
    return;
  }
  try {
    const result: unknown = await player[data.method](data.argument as never);
    send({ result }, data.method === "draw" ? [(result as { image: ImageBitmap }).image] : []);
  } catch (error) {
    send({
      error: error instanceof ProcgenError ? { message: error.message, code: error.code } : { message: String(error), code: "lost" },
    });
  }
};
