// Installs the packed package in a fresh Vite project outside the checkout.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { beforeAll, expect, test } from "vitest";
import { inCheckout, procgen, run } from "./browser.js";
import type { scenes } from "./project/main.js";
import { folder, manual, open, write } from "./support.js";

type Scenes = typeof scenes;

/** Uses every vector kernel, on ordinary numbers and on the edges of each range. */
const maths = (() => {
  const floats =
    "@a + @b; @a - @b; @a * @b; @a / @b; min(@a, @b); max(@a, @b); -@a; abs(@a); sqrt(@a); floor(@a); ceil(@a); trunc(@a); round(@a)";
  const choices = "@a < @b; @a <= @b; @a == @b; @i < @j; @i == @j; @a < 1 ? @a : @b; @a < 1 ? @i : @j; float(@i); int(@a); rand(1)";
  const integers = "@i & @j; @i | @j; @i ^ @j; @i + @j; @i - @j; @i * @j; min(@i, @j); max(@i, @j); sample(once, @a); sample(again, @a)";
  const edges = (n: string) => `${n} == 0 ? sqrt(-1 - @index) : ${n} == 1 ? 3e9 : ${n} == 2 ? -3e9 : ${n} < 7 ? ${n} - 4.5`;
  const keys = [
    [-3, [1, 2, 3, 4]],
    [-1, [0, 5, 1, 2], "constant"],
    [0, [7, 1, 0, 3], "smooth"],
    [1.5, [2, 2, 9, 0], "hermite", [1, 2, 3, 4], [4, -3, 2, 1]],
    [4, [3, 0, 1, 8], "hermite", [-2, 1, 0, 5], [0, 0, 0, 0]],
  ];
  const given = {
    a: `${edges("@index % 13")} : 10 * rand(2) - 5`,
    b: `${edges("@index % 11")} : 10 * rand(3) - 5`,
    i: "@index % 5 == 0 ? 7 : @index * 918273645",
    j: "@index % 3 == 0 ? 7 : @index * 192837465",
  };
  const results = [floats, choices, integers]
    .flatMap((list) => list.split("; "))
    .map((text, n) => [`r${n}`, text.replace(/once|again/, "$$$&")]);
  return {
    procGraph: 1,
    inputs: { once: { type: "ramp", default: { keys } }, again: { type: "ramp", default: { keys, repeat: true } } },
    nodes: {
      points: { type: "mesh.sphere" },
      given: { type: "attribute.set", geometry: "points", set: given },
      results: { type: "attribute.set", geometry: "given", set: Object.fromEntries(results) },
    },
    outputs: { results: { geometry: "results" } },
  };
})();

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
    "maths.procGraph": maths,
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
  for (const graph of ["box.procGraph", "glow.procGraph", "maths.procGraph", "arcane_rift"]) {
    procgen(folder, "publish", graph, "--size=16x9", "--time=0", "--script=unused.js", "-o", `project/public/${graph.split(".")[0]}`);
  }
  const packed = run(inCheckout("hosts/web"), "npm", "pack", "--silent", "--pack-destination", folder).trim();
  run(project, "npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", "--silent", join(folder, packed));
  const strict = ["--strict", "--skipLibCheck", "--noEmit", "--target", "es2022", "--moduleResolution", "bundler", "--module", "esnext"];
  run(project, "npx", "tsc", ...strict, "main.ts", "manual.ts");
  run(project, "npx", "vite", "build", "--base=./", "--minify=false", "--logLevel=error");
});

function play<Name extends keyof Scenes>(page: Page, name: Name): Promise<Awaited<ReturnType<Scenes[Name]>>> {
  return page.evaluate(
    (name): unknown => (window as unknown as { scenes: Scenes }).scenes[name as keyof Scenes](),
    name as string,
  ) as never;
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

test("the vector kernels give the native results", async () => {
  const native = JSON.parse(procgen(folder, "eval", "maths.procGraph", "--backend=cpu", "--dump"));
  expect(await play(await open("project/dist/"), "maths")).toEqual(native);
});

test("with WebGPU, a solver plays in three.js, and the element works from a bundle", async () => {
  const page = await open("project/dist/");
  const rift = await play(page, "solver");
  expect(Math.max(...rift.right)).toBeGreaterThan(30);
  expect(await play(page, "element")).toBe("image/png");
});
