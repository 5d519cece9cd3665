// Chromium, a plain static server and the procgen binary, for the tests and the benchmark.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** A path in the checkout. */
export const inCheckout = (path: string) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

export function run(folder: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 });
}

export const procgen = (folder: string, ...args: string[]) => run(folder, inCheckout("bin/procgen"), ...args);

/** Starts Chromium, with WebGPU and WebGL on its software renderer unless hardware is asked for. */
export function launch(hardware = false) {
  const executablePath = process.env.CHROMIUM ?? run(".", "sh", "-c", "command -v chromium").trim();
  const software = ["--use-webgpu-adapter=swiftshader", "--use-vulkan=swiftshader", "--use-angle=swiftshader", "--disable-gpu-watchdog"];
  return chromium.launch({ executablePath, args: ["--enable-unsafe-webgpu", "--enable-features=Vulkan", ...(hardware ? [] : software)] });
}

const types: Record<string, string> = { ".html": "text/html", ".js": "text/javascript" };

/** Serves a folder under a subfolder's address, as the plainest of servers would. */
export async function serve(folder: string) {
  const prefix = "/some one/fx/";
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url ?? "", "http://host").pathname).replace(/\/$/, "/index.html");
    const data = path.startsWith(prefix) && (await readFile(join(folder, path.slice(prefix.length))).catch(() => undefined));
    if (data) response.setHeader("Content-Type", types[extname(path)] ?? "application/octet-stream").end(data);
    else response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  return { url: new URL(prefix, `http://127.0.0.1:${(server.address() as AddressInfo).port}`).href, close };
}
