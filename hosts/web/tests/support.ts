import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { PNG } from "pngjs";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { inCheckout, launch, serve } from "./browser.js";

let browser: Browser;
let server: Awaited<ReturnType<typeof serve>>;

/** A folder outside the checkout, which the server serves. */
export const folder = mkdtempSync(join(tmpdir(), "procgen-web-"));

beforeAll(async () => {
  [browser, server] = await Promise.all([launch(), serve(folder)]);
});
afterAll(async () => {
  await browser.close();
  server.close();
  rmSync(folder, { recursive: true });
});

export function write(files: Record<string, string | object>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
}

/** Opens a page of the folder. The test fails if the page logs an error, or asks for anything outside its own folder. */
export async function open(path: string, options: BrowserContextOptions & { before?: () => void } = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 240, height: 136 }, reducedMotion: "reduce", ...options });
  const [page, problems] = [await context.newPage(), [] as string[]];
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  page.setDefaultTimeout(300_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    if ((message.type() === "error" && !message.text().includes("404")) || /GL_INVALID|WebGL: /.test(message.text()))
      problems.push(message.text());
  });
  page.on(
    "request",
    (request) =>
      request.url().startsWith(new URL(".", server.url + path).href) || /^(blob|data):/.test(request.url()) || problems.push(request.url()),
  );
  if (options.before) await page.addInitScript(options.before);
  await page.goto(server.url + path);
  return page;
}

/** The manual's pieces of code in a language, end to end. */
export function manual(language: string): string {
  const pieces = readFileSync(inCheckout("docs/web.md"), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...pieces].flatMap(([, fence, code]) => (fence === language ? [code] : [])).join("");
}

export const decode = (bytes: Uint8Array | number[]) => PNG.sync.read(Buffer.from(bytes));

/** The mean absolute difference of two images' colours, from 0 to 255. */
export function difference(a: PNG, b: PNG): number {
  expect([a.width, a.height]).toEqual([b.width, b.height]);
  return a.data.reduce((sum, x, i) => sum + Math.abs(x - b.data.readUInt8(i)), 0) / (3 * a.width * a.height);
}
