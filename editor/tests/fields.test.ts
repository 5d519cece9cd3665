// The canvas, the inspector's fields and the curve editors.
import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { readRamp, sample } from "../src/model/ramp";
import { edit, middle } from "./support";

const graph = (nodes: object, outputs: object) => JSON.stringify({ procGraph: 1, nodes, outputs }, null, 1);

test("a large graph opens with nodes in view", async () => {
  const tree = parse(readFileSync(new URL("../../examples/tree.procGraph", import.meta.url), "utf8"));
  tree.inputs.leaves.default = tree.inputs.forks.default = 0; // only the canvas matters here
  const { page } = await edit("tree.procGraph", { "tree.procGraph": JSON.stringify(tree) });
  await expect.poll(() => page.locator(".react-flow__node").count()).toBeGreaterThan(2); // only those in view are drawn
});

test("renaming, clearing, exposing and wiring lose nothing and surprise no one", async () => {
  const nodes = { ball: { type: "mesh.sphere", radius: 0.7, sides: 5, rings: "2 + 1" }, many: { type: "value", value: 4 } };
  const editor = await edit("a.procGraph", { "a.procGraph": graph(nodes, { all: { geometry: "ball" } }) });
  const { page, inspector } = editor;
  const rename = async (name: string) => {
    await inspector.getByLabel("Name", { exact: true }).fill(name);
    await page.keyboard.press("Enter");
  };
  const place = await middle(editor.node("ball"));
  await editor.drag(editor.node("ball").locator("header .name"), { dx: 3, dy: 1 }); // a click that slips
  await rename("orb");
  await page.keyboard.press("Backspace");
  expect(await middle(editor.node("orb"))).toEqual(place);
  await editor.type("orb sides", "", editor.node("orb"));
  await page.keyboard.press("Backspace");
  await editor.drag(editor.output("many"), editor.input("orb", "rings"));
  await page.getByText("The wire replaced the expression 2 + 1 in rings.").waitFor();

  await editor.button("Options for radius").click();
  await editor.choose("Expose as an input");
  await editor.button("Frame the selection, or all").click();
  await page.getByLabel("Find a node").fill("$radius");
  await page.keyboard.press("Enter");
  await editor.type("default", "9");
  await rename("time");
  await page.getByText("$time is built in").waitFor();

  await page.getByLabel("Find a node").fill("all");
  await page.keyboard.press("Enter");
  const shadows = inspector.getByLabel("castShadows", { exact: true });
  expect(await shadows.locator("option:checked").innerText()).toBe("auto");
  await shadows.selectOption("off");
  const cutOff = await inspector.locator(".name > span").evaluateAll((all) => all.filter((e) => e.scrollWidth > e.clientWidth).length);
  expect(cutOff).toBe(0);

  await editor.save();
  const saved = parse(editor.read("a.procGraph"));
  expect(saved.nodes.orb).toEqual({ type: "mesh.sphere", radius: "$radius", rings: "many" });
  expect([saved.inputs.radius.default, saved.inputs.radius.max, saved.layout]).toEqual([9, undefined, undefined]);
  expect(saved.outputs.all.castShadows).toBe(false);
  await editor.image();
  expect(await page.getByText("Errors:").count()).toBe(0);

  await shadows.selectOption("on");
  editor.write("a.procGraph", editor.read("a.procGraph").replace('"value": 4', '"value": 6'));
  await editor.button("Show the difference").click();
  const lines = await page.getByLabel("Difference", { exact: true }).locator("div").allInnerTexts();
  expect(lines.map((line) => line.replace(/\d+\s+/, ""))).toEqual([
    'disk "value": 6',
    'mine "value": 4',
    'disk "castShadows": false',
    'mine "castShadows": true',
  ]);
});

test("a new key keeps a curve's bend, and X removes a gradient's stop but never the node", async () => {
  const size = {
    keys: [
      [0, 0, "hermite", 0, 3],
      [1, 1, "linear", 0],
    ],
  };
  const color = {
    keys: [
      [0, [1, 0, 0, 1]],
      [1, [0, 0, 1, 1]],
    ],
  };
  const editor = await edit("a.procGraph", { "a.procGraph": graph({ emit: { type: "particles.emit", size, color } }, {}) });
  const timeline = editor.page.getByRole("region", { name: "Timeline" });
  await editor.select("emit");
  const [start, end] = [await middle(timeline.getByLabel("size key 1")), await middle(timeline.getByLabel("size key 2"))];
  await editor.page.mouse.dblclick((start.x + end.x) / 2, start.y + 0.875 * (end.y - start.y) + 2);
  await timeline.getByLabel("color stop 2").click();
  for (let i = 0; i < 2; i++) await editor.page.keyboard.press("x");
  await editor.save();
  const { emit } = parse(editor.read("a.procGraph")).nodes;
  expect([emit.size.keys.length, emit.color.keys.length]).toEqual([3, 1]);
  for (const t of [0.2, 0.5, 0.8]) expect(sample(readRamp(emit.size), t)[0]).toBeCloseTo(1 - (1 - t) ** 3, 3);
});
