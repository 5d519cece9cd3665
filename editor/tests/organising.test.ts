import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "jsonc-parser";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { binary, edit, middle, type Editor, type Point } from "./support";

const texture = fileURLToPath(new URL("../../examples/effects/textures/star.png", import.meta.url));

/** Drops a file or a folder at a point of the page, as a file manager does. */
async function drop({ page }: Editor, at: Point, path: string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", { type, ...at, data: { items: [], files: [path], dragOperationsMask: 1 } });
  }
}

async function rename({ inspector, page, node }: Editor, name: string, id = name): Promise<void> {
  await inspector.getByLabel("Name", { exact: true }).fill(name);
  await page.keyboard.press("Enter");
  await node(id).waitFor();
}

const leave = ({ page }: Editor) => page.getByRole("navigation", { name: "Subgraphs" }).getByRole("button").first().click();
const boxOf = async (locator: Locator) => (await locator.boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 };

test("an effect with a collider, a texture and a subgraph is built from an empty folder without typing JSON", async () => {
  const editor = await edit(".");
  const { page, inspector } = editor;
  await editor.button("Take the view from the viewport").click();
  const { x, y } = await middle(page.locator(".flow"));
  const column = (n: number) => ({ x: x - 480 + 195 * n, y: y - 90 });

  await page.mouse.click(column(0).x, column(0).y, { button: "right" });
  await editor.pick("particles.emit");
  await editor.type("speed", "4");
  await editor.type("spread", "1");
  await page.getByText("Right-click to add a clip").click({ button: "right", position: { x: 2, y: 5 } });
  await editor.choose("Add a clip");
  for (const [i, [from, type]] of [
    ["emit", "gravity"],
    ["gravity", "collide"],
    ["collide", "simulate"],
    ["simulate", "sprites"],
  ].entries()) {
    await editor.drag(editor.output(String(from)), column(i + 1));
    await editor.pick(`particles.${type}`);
  }
  await editor.drag(editor.output("sprites"), { x: column(4).x - 200, y: y + 90 });
  await editor.pick("output.geometry");
  await editor.pauseAt(1.2);

  await editor.select("sprites");
  await inspector.getByLabel("blend", { exact: true }).selectOption("additive");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), editor.button("Browse for texture").click()]);
  const textured = await editor.changing(async () => {
    await chooser.setFiles(texture);
    await expect.poll(() => inspector.getByLabel("texture", { exact: true }).inputValue()).toBe("textures/star.png");
  });

  await editor.select("gravity");
  await editor
    .node("collide")
    .locator("header .name")
    .click({ modifiers: ["Shift"] });
  await page.keyboard.press("Control+g");
  await rename(editor, "physics");
  await editor.shows(textured);

  await editor.drag({ x, y: y + 150 }, { dx: 30, dy: -20 });
  const outerView = await boxOf(editor.node("physics"));
  await editor.button("Enter physics").click();
  await editor.select("collide");
  await editor.changing(() => editor.type("bounce", "0.9"));
  await editor.button("Options for bounce").click();
  await editor.choose("Expose as an input");
  await editor.button("View gravity alone").click();
  await expect.poll(() => page.getByLabel("Counts").innerText()).toMatch(/physics\/gravity\s+\d+/);
  await editor.select("$emit");
  await rename(editor, "sparks", "$sparks");
  await leave(editor);
  await editor.input("physics", "sparks").waitFor();
  await editor.input("physics", "bounce").waitFor();
  expect(await boxOf(editor.node("physics"))).toMatchObject({ x: outerView.x, y: outerView.y });

  await editor.save();
  const saved = parse(editor.read("untitled.procGraph"));
  expect(saved.nodes.physics).toEqual({ type: "graph.use", graph: "physics", inputs: { sparks: "emit" } });
  expect(saved.graphs.physics.nodes.collide.bounce).toBe("$bounce");
  execFileSync(binary, ["check", "untitled.procGraph"], { cwd: editor.folder });

  const { hash } = await editor.image();
  await editor.select("physics");
  await page.keyboard.press("Control+Shift+g");
  await editor.node("gravity").waitFor();
  await editor.shows(hash);
});

test("a dropped model is framed and noted, a loop is entered, and a renamed input reaches its callers", async () => {
  const editor = await edit("main.procGraph", {
    "main.procGraph": `{ "procGraph": 1, // mine
  "nodes": { "loop": { "type": "flow.repeat" }, "used": { "type": "graph.use", "graph": "part", "inputs": { "k": 2 } } },
  "layout": { "loop": [0, 0], "used": [1000, 0] } }`,
    "part.procGraph": '{ "procGraph": 1, "inputs": { "k": { "type": "float" } }, "outputs": { "k": { "value": "$k" } } }',
  });
  const { page } = editor;
  const { x, y } = await middle(page.locator(".flow"));
  const obj = "mtllib hut.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
  const kit = join(editor.folder, ".downloads/kit");
  mkdirSync(kit, { recursive: true });
  editor.write(".downloads/kit/hut.obj", obj);
  editor.write(".downloads/kit/hut.mtl", "newmtl red\nKd 1 0 0\n");
  editor.write(".downloads/barn.gltf", '{ "buffers": [{ "uri": "barn.bin" }] }');
  await drop(editor, { x: x - 230, y: y - 90 }, join(kit, "../barn.gltf"));
  await page.getByText("barn.gltf also needs barn.bin").waitFor();
  await drop(editor, { x: x - 230, y: y - 90 }, kit);
  await expect.poll(() => page.getByLabel("Counts").innerText()).toMatch(/hut\s+1 triangle/);
  expect(editor.read("models/hut/hut.obj")).toBe(obj);
  await drop(editor, { x: x + 200, y: y + 80 }, texture);
  await editor.input("star", "base_color_texture").waitFor();

  await editor.select("hut");
  await page.keyboard.press("Shift+f");
  await page.getByLabel("Title").fill("Model");
  await page.keyboard.press("Enter");
  const before = await boxOf(editor.node("hut"));
  await editor.drag(page.getByText("Model", { exact: true }), { dx: 0, dy: 100 });
  expect((await boxOf(editor.node("hut"))).y).toBeGreaterThan(before.y + 50);
  const frame = editor.node("annotations.frame");
  const { width } = await boxOf(frame);
  await editor.drag(frame.locator(".handle.top.left"), { dx: -30, dy: -10 });
  expect((await boxOf(frame)).width).toBeGreaterThan(width + 15);
  await page.keyboard.press("Control+z");
  await expect.poll(async () => (await boxOf(frame)).width).toBe(width);
  await editor.button("Add a note").click();
  await page.getByLabel("Note", { exact: true }).pressSequentially("x <b>\nmarks");
  await editor.select("loop");

  await editor.button("New subgraph").click();
  await editor.select("$geometry");
  await rename(editor, "mesh", "outputs.mesh");
  for (let i = 0; i < 2; i++) await page.keyboard.press("Control+z");
  await editor.node("loop").waitFor();
  await page.keyboard.press("Control+Shift+z");

  await editor.button("Open the file of used").click();
  await editor.select("$k");
  await rename(editor, "size", "$size");
  await editor.save();
  const saved = parse(editor.read("main.procGraph"));
  expect(saved.nodes.used.inputs).toEqual({ size: 2 });
  expect(saved.annotations).toMatchObject({ frame: { text: "Model" }, note: { text: "x <b>\nmarks" } });
  expect(editor.read("main.procGraph")).toContain("// mine");
  execFileSync(binary, ["check", "main.procGraph"], { cwd: editor.folder });
});
