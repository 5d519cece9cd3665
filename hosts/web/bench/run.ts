// npm run bench [-- cone | GRAPH...] measures cone beside three.quarks, and the time to a published page's first image.
// Set HARDWARE=1 to use the machine's GPU instead of Chromium's software renderer.
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import type { Progress } from "procgen";
import { inCheckout, launch, procgen, serve } from "../tests/browser.js";
import type { advance } from "./cone.js";

const folder = mkdtempSync(join(tmpdir(), "procgen-bench-"));
const server = await serve(folder);
const hardware = Boolean(process.env.HARDWARE);
const median = (values: number[]) => [...values].sort((a, b) => a - b)[values.length >> 1] ?? NaN;

async function cone() {
  procgen(folder, "publish", inCheckout("internal/tool/bench/workloads/cone.procGraph"), "--size=16x9", "--time=0", "-o", "cone");
  const dist = (name: string) => inCheckout(`hosts/web/dist/${name}`);
  const alias = { "procgen/three": dist("three.js") };
  await build({ entryPoints: [inCheckout("hosts/web/bench/cone.ts")], bundle: true, format: "esm", alias, outdir: folder });
  copyFileSync(dist("procgen.wasm.bin"), join(folder, "procgen.wasm.bin"));
  writeFileSync(join(folder, "index.html"), `<script type="module" src="cone.js"></script>`);

  const browser = await launch(hardware);
  const page = await browser.newPage();
  await page.goto(server.url);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Performance.enable");
  // The main thread's own time does not depend on what else the machine is doing.
  const clock = async () => (await devTools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN;
  const take = (...args: Parameters<typeof advance>) =>
    page.evaluate((args) => (window as unknown as { advance: typeof advance }).advance(...args), args);
  const names = ["procgen", "three.quarks"] as const;
  for (const name of names) await take(name, 240); // two lifetimes, so that births balance deaths
  const [runs, steps] = [5, 20];
  const results = names.map((name) => ({ name, particles: 0, times: [] as number[] }));
  for (let n = 0; n < runs; n++) {
    for (const result of results) {
      const began = await clock();
      result.particles = await take(result.name, steps);
      result.times.push((1000 * ((await clock()) - began)) / steps);
    }
  }
  await browser.close();
  for (const { name, particles, times } of results) console.log(`${name}: ${median(times).toFixed(2)} ms a step, ${particles} particles`);
  const [ours = NaN, theirs = NaN] = results.map(({ times }) => median(times));
  console.log(`ratio: ${(theirs / ours).toFixed(2)}`);
}

/** Each graph gets a new browser, so that nothing is cached. The times are from the start of navigation. */
async function firstImage(graph: string) {
  procgen(folder, "publish", graph, "--size=16x9", "--time=0", "-o", graph);
  const browser = await launch(hardware);
  const page = await browser.newPage({ viewport: { width: 640, height: 360 }, reducedMotion: "reduce" });
  const devTools = await browser.newBrowserCDPSession();
  const spent = async () => {
    const { processInfo } = await devTools.send("SystemInfo.getProcessInfo");
    return ["renderer", "GPU"].map((kind) => processInfo.reduce((sum, { type, cpuTime }) => (type === kind ? sum + cpuTime : sum), 0));
  };
  const before = await spent();
  await page.goto(`${server.url}${graph}/`, { waitUntil: "domcontentloaded" });
  const times = await page.evaluate(async () => {
    const view = document.querySelector("procgen-view");
    const began: Record<string, number> = {};
    let longestTask = 0;
    const observer = new PerformanceObserver(
      (list) => (longestTask = Math.max(longestTask, ...list.getEntries().map((task) => task.duration))),
    );
    observer.observe({ type: "longtask", buffered: true });
    view?.addEventListener("progress", (event) => (began[(event as unknown as CustomEvent<Progress>).detail.stage] ??= performance.now()));
    await view?.ready;
    return { engine: began.build, built: began.compile, image: performance.now(), longestTask };
  });
  const [pageTime, gpuTime] = (await spent()).map((seconds, i) => (seconds - (before[i] ?? 0)).toFixed(1));
  await browser.close();
  const stages = Object.entries(times).map(([name, ms]) => `${name} ${ms?.toFixed(0)} ms`);
  console.log(`${graph}: ${stages.join(", ")}; CPU time ${pageTime} s in the page and ${gpuTime} s in the GPU process`);
}

const asked = process.argv.slice(2);
for (const name of asked.length ? asked : ["cone", "impact", "arcane_rift", "tower"]) await (name === "cone" ? cone() : firstImage(name));
server.close();
rmSync(folder, { recursive: true });
