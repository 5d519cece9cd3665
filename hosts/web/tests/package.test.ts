// Installs the packed package in a fresh Vite project outside the checkout.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { inCheckout, procgen, run } from "./browser.js";
import type { scenes } from "./project/main.js";
import { folder, manual, open, write } from "./support.js";

type Scenes = typeof scenes;

beforeAll(() => {
  const project = join(folder, "project");
  const ours = JSON.parse(readFileSync(inCheckout("hosts/web/package.json"), "utf8")).devDependencies;
  write({
    "project/package.json": {
      private: true,
      type: "module",
      dependencies: Object.fromEntries(["vite", "typescript", "three", "@types/three"].map((name) => [name, ours[name]])),
    },
    "project/index.html": `<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.ts"></script>`,
    "project/main.ts": readFileSync(inCheckout("hosts/web/tests/project/main.ts"), "utf8"),
    "project/manual.ts": manual("ts"),
    "box.procGraph": { procGraph: 1, nodes: { box: { type: "mesh.box" } }, outputs: { box: { geometry: "box" } } },
    "glow.procGraph": {
      procGraph: 1,
      nodes: {
        one: { type: "particles.emit", bursts: [{ count: 1 }], lifetime: 1, speed: 0, size: 2.4, color: [1, 0, 0, 1] },
        alive: { type: "particles.simulate", particles: "one" },
        sprite: { type: "particles.sprites", geometry: "alive", shape: "square", blend: "additive", soft: 1 },
      },
      outputs: { sprite: { geometry: "sprite" }, died: { events: "alive.deaths" } },
    },
  });
  for (const graph of ["box.procGraph", "glow.procGraph", "arcane_rift"]) {
    procgen(folder, "publish", graph, "--size=16x9", "--time=0", "--script=unused.js", "-o", `project/public/${graph.split(".")[0]}`);
  }
  const packed = run(inCheckout("hosts/web"), "npm", "pack", "--silent", "--pack-destination", folder).trim();
  run(project, "npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", "--silent", join(folder, packed));
  const strict = ["--strict", "--skipLibCheck", "--noEmit", "--target", "es2022", "--moduleResolution", "bundler", "--module", "esnext"];
  run(project, "npx", "tsc", ...strict, "main.ts", "manual.ts");
  run(project, "npx", "vite", "build", "--base=./", "--minify=false", "--logLevel=error");
});

function play<Name extends keyof Scenes>(page: Page, name: Name): Promise<Awaited<ReturnType<Scenes[Name]>>> {
  return page.evaluate((name): unknown => (window as unknown as { scenes: Scenes }).scenes[name as keyof Scenes](), name as string) as never;
}

const [black, green] = [
  [0, 0, 0],
  [0, 255, 0],
];

test("effects take three's camera, depth and lights, with only WebGL 2", async () => {
  const page = await open("project/dist/", { before: () => Reflect.deleteProperty(Navigator.prototype, "gpu") });
  const glow = await play(page, "glow");
  expect(glow.hidden).toEqual({ left: green, right: [255, 0, 0] });
  expect(glow.hdr).toEqual(glow.hidden);
  expect(glow.far.left).toEqual([255, 255, 0]);
  expect(glow.near.left[0]).toBeGreaterThan(0); // A soft particle fades as it nears the wall.
  expect(glow.near.left[0]).toBeLessThan(128);
  expect(glow.tinted.right).toEqual(black);

  const solid = await play(page, "solid");
  expect(solid.dark.right).toEqual(black);
  expect(solid.sunlit.left).toEqual(green);
  expect(solid.sunlit.right.map((x) => x > 100)).toEqual([false, false, true]);
  expect(solid.lamplit.left.map((x) => x > 100)).toEqual([true, false, false]);
  expect([solid.moved.left, solid.moved.right[2] > 100]).toEqual([black, true]);

  expect(await play(page, "pool")).toEqual({ seen: { left: black, right: [255, 0, 0] }, playing: [2, 0], deaths: ["1.2", "1.3"] });
  await expect(play(page, "solver")).rejects.toThrow("WebGPU");
});

test("with WebGPU, a solver plays in three.js, and the element works from a bundle", async () => {
  const page = await open("project/dist/");
  const rift = await play(page, "solver");
  expect(Math.max(...rift.right)).toBeGreaterThan(30);
  expect(await play(page, "element")).toBe("image/png");
});
