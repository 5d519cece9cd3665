import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import type { ProcgenView } from "procgen";
import { beforeAll, expect, test } from "vitest";
import { inCheckout, procgen } from "./browser.js";
import { decode, difference, folder, manual, open, write } from "./support.js";

const size = "--size=240x136";

function on<T, A>(page: Page, act: (view: ProcgenView, argument: A) => T | Promise<T>, argument?: A): Promise<T> {
  return page.locator("procgen-view").evaluate(act as never, argument);
}

const image = async (page: Page) => decode(await on(page, async (view) => [...new Uint8Array(await (await view.toBlob()).arrayBuffer())]));

function rendered(...args: string[]) {
  procgen(folder, "render", size, "-o", "native.png", ...args);
  return decode(readFileSync(join(folder, "native.png")));
}

const markup = "<img src=x onerror=alert(1)>";

beforeAll(() => {
  write({
    "toy/ring.module": `return { inputs = { count = { type = "int", default = 7 } }, outputs = { points = "geometry" }, run = function(given)
      local points = {}
      for i = 1, given.count do points[i] = vec3(math.cos(i), 0.3 + math.random(), math.sin(i)) end
      return { points = { positions = points } }
    end }`,
    "toy/toy.procGraph": {
      procGraph: 1,
      doc: markup,
      inputs: { radius: { type: "float", default: 0.2, min: 0.05, max: 1, doc: markup } },
      nodes: {
        ring: { type: "script.module", module: "ring" },
        ball: { type: "mesh.sphere", radius: "$radius" },
        rough: { type: "attribute.set", geometry: "ball", set: { P: "@P * (1 + 0.3 * perlin(@P * 9))" } },
        balls: { type: "geometry.instance", geometry: "ring.points", mesh: "rough" },
        spray: { type: "particles.emit", rate: 50, lifetime: 1, speed: 3 },
        falling: { type: "particles.gravity", particles: "spray" },
        drops: { type: "particles.simulate", particles: "falling" },
      },
      outputs: { balls: { geometry: "balls" }, drops: { geometry: "drops" } },
    },
  });
  procgen(folder, "publish", "toy/toy.procGraph", size, "-o", "site");
});

test("the runtime is at most 4 MB", () => {
  const sizes = ["procgen.js", "procgen.wasm.bin"].map((name) => statSync(inCheckout(`hosts/web/dist/${name}`)).size);
  expect(sizes.reduce((a, b) => a + b)).toBeLessThanOrEqual(4_000_000);
});

test.each([
  ["impact", 0.1, 1],
  ["arcane_rift", 1, 0],
])("a published %s looks as procgen render draws it", async (name, time, otherTime) => {
  procgen(folder, "publish", name, "--size=16x9", "--time=0", "-o", name);
  const page = await open(`${name}/`);
  await on(page, (view, time: number) => view.seek(time), time);
  const drawn = await image(page);
  const error = difference(drawn, rendered(name, `--time=${time}`));
  expect(error).toBeLessThan(1.5);
  expect(error).toBeLessThan(difference(drawn, rendered(name, `--time=${otherTime}`)) / 4);

  const shown = await on(page, async (view) => {
    const canvas = view.shadowRoot?.querySelector("canvas") as HTMLCanvasElement;
    const copy = new OffscreenCanvas(canvas.width, canvas.height);
    copy.getContext("2d")?.drawImage(canvas, 0, 0);
    return [...new Uint8Array(await (await copy.convertToBlob()).arrayBuffer())];
  });
  expect(difference(decode(shown), drawn)).toBe(0);
});

test("a published volume looks as procgen render draws it", async () => {
  const set = { density: "8 - 10 * length(@P)", temperature: "-1.5 * @P.y" };
  write({
    "puff/puff.procGraph": {
      procGraph: 1,
      view: { eye: [0, 1, 3] },
      stage: { groundHeight: -1 },
      inputs: { density: { type: "float", default: 1 } },
      nodes: { puff: { type: "volume.create", resolution: 16, set } },
      outputs: { puff: { volume: "puff", density: "$density" } },
    },
  });
  procgen(folder, "publish", "puff/puff.procGraph", "--size=16x9", "-o", "puff-site");
  const page = await open("puff-site/");
  await on(page, (view) => view.seek(0));
  const drawn = await image(page);
  const error = difference(drawn, rendered("puff/puff.procGraph"));
  expect(error).toBeLessThan(1.5);
  expect(error).toBeLessThan(difference(drawn, rendered("puff/puff.procGraph", "--set=density=0")) / 4);
});

test("a page follows its controls and its size, and gives the native results", async () => {
  const page = await open("site/");
  await on(page, (view) => view.seek(0.5));
  const native = (...args: string[]) =>
    JSON.parse(procgen(folder, "eval", "toy/toy.procGraph", "--backend=cpu", "--dump", "--time=0.5", ...args));
  expect(await on(page, (view) => view.dump())).toEqual(native());
  expect(difference(await image(page), rendered("toy/toy.procGraph", "--time=0.5"))).toBeLessThan(1.5);

  await page.getByRole("button", { name: "Inputs" }).dispatchEvent("click");
  expect(await page.getByText(markup, { exact: true }).count()).toBe(2);
  await page.getByLabel("radius value").evaluate((field: HTMLInputElement) => {
    field.value = "0.4";
    field.dispatchEvent(new Event("change"));
  });
  await expect.poll(() => on(page, (view) => view.dump())).toEqual(native("--set=radius=0.4"));
  await expect(on(page, (view) => view.set("radius", 5))).rejects.toThrow("radius");
  expect(await page.getByRole("alert").innerText()).toContain("radius");
  const before = await image(page);
  expect(await on(page, (view) => view.dump())).toEqual(native("--set=radius=0.4"));
  await page.getByRole("button", { name: "Inputs" }).dispatchEvent("click");

  await page.mouse.move(60, 30);
  await page.mouse.down();
  await page.mouse.move(160, 40);
  await page.mouse.up();
  expect(difference(await image(page), before)).toBeGreaterThan(1);
  await page.getByRole("button", { name: "Reset the view" }).dispatchEvent("click");
  expect(difference(await image(page), before)).toBe(0);

  await page.getByRole("slider", { name: "Time" }).fill("0.25");
  await expect.poll(() => on(page, (view) => view.currentTime)).toBe(0.25);

  const devTools = await page.context().newCDPSession(page);
  await devTools.send("Emulation.setDeviceMetricsOverride", { width: 100, height: 60, deviceScaleFactor: 2, mobile: false });
  await expect.poll(() => page.locator("canvas").evaluate(({ width, height }: HTMLCanvasElement) => [width, height])).toEqual([200, 120]);
});

test("a page rests out of sight, and recovers from a lost device", async () => {
  const page = await open("site/", { reducedMotion: "no-preference" });
  const time = () => on(page, (view) => view.currentTime);
  await expect.poll(time).toBeGreaterThan(0);
  await on(page, async (view) => {
    view.style.marginTop = "2000px";
    await new Promise<void>((resolve) => new IntersectionObserver(([seen]) => seen?.isIntersecting || resolve()).observe(view));
    await new Promise(requestAnimationFrame);
    await view.toBlob(); // This waits for a frame that was under way.
  });
  const rested = await time();
  await on(page, async (view) => {
    for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
    await view.toBlob();
  });
  expect(await time()).toBe(rested);
  await on(page, (view) => void (view.style.marginTop = ""));
  await expect.poll(time).toBeGreaterThan(rested);

  await on(page, (view) => view.set("radius", 0.3).then(() => view.seek(0.5)));
  const [before, [worker]] = [await image(page), page.workers()];
  await worker?.evaluate(() => {
    const create = GPUDevice.prototype.createCommandEncoder;
    GPUDevice.prototype.createCommandEncoder = function () {
      this.destroy();
      return create.call(this);
    };
  });
  expect(difference(await image(page), before)).toBe(0);
  expect(page.workers()).not.toContain(worker);
});

test("a browser without WebGPU shows a message over the still image", async () => {
  const page = await open("site/", { before: () => Reflect.deleteProperty(Navigator.prototype, "gpu") });
  expect(await on(page, (view) => view.ready.catch((error) => error.code))).toBe("no-webgpu");
  expect(await page.getByRole("alert").innerText()).toContain("WebGPU");
  expect(await page.locator("img").evaluate((poster: HTMLImageElement) => poster.checkVisibility() && poster.naturalWidth)).toBe(240);
});

test("a graph file plays from its folder, and a mistake in its shader is located", async () => {
  write({
    "site/loose/bad.shader": "fn fragment(f: Fragment) -> vec4f {\n  return vec4f(missing);\n}",
    "site/loose/a graph.procGraph": {
      procGraph: 1,
      nodes: { box: { type: "mesh.box" }, paint: { type: "material", shader: "bad" } },
      outputs: { box: { geometry: "box", material: "paint" } },
    },
  });
  write({ "site/own.html": manual("html") });
  const page = await open("site/own.html");
  const failure = (src: string) => on(page, (view, src: string) => ((view.src = src), view.ready.catch((error) => error.message)), src);
  expect(await failure("loose/a graph.procGraph")).toMatch(/bad\.shader:2:16.*missing/);
  expect(await failure("absent.zip")).toContain("There is no graph at");
  expect(await failure("poster.jpg")).toContain("not an archive");
});
