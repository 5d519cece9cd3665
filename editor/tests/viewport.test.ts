import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { edit, middle, type Editor } from "./support";

// The camera looks along -Z without perspective, so a metre is a known number of pixels.
const metresHigh = 6;
const yard = `{
  "procGraph": 1,
  "view": { "eye": [0, 0, 10], "orthoHeight": ${metresHigh} },
  "stage": { "ground": false },
  "inputs": { "lift": { "type": "float", "default": 0 } },
  "nodes": {
    "box":   { "type": "mesh.box" },
    "moved": { "type": "geometry.transform", "geometry": "box", "translate": [0, "$lift", 0] }, // kept
    "path":  { "type": "curve.polyline", "positions": [[-1, 0, 0], [-1, 1, 0]] },
    "twice": { "type": "geometry.transform", "geometry": "path", "scale": 2 },
    "emit":  { "type": "particles.emit" },
    "floor": { "type": "particles.collide", "particles": "emit", "shape": "box", "center": [0, -2, 0], "size": [2, 0.5, 2] },
    "run":   { "type": "particles.simulate", "particles": "floor" }
  },
  "outputs": { "solid": { "geometry": "moved" }, "line": { "geometry": "twice" }, "dots": { "geometry": "run" },
    "map": { "image": "box", "value": "@uv.x", "size": [16, 16] } }
}`;

async function openYard() {
  const editor = await edit("yard.procGraph", { "yard.procGraph": yard });
  await editor.pauseAt(0);
  await editor.image();
  const preview = editor.page.getByRole("img", { name: "Preview" });
  const [center, metre] = [await middle(preview), ((await preview.boundingBox())?.height ?? 0) / metresHigh];
  const at = (x: number, y: number) => ({ x: center.x + x * metre, y: center.y - y * metre });
  return { editor, metre, at, click: (x: number, y: number) => editor.page.mouse.click(at(x, y).x, at(x, y).y) };
}

const selects = (editor: Editor, name: string) => expect.poll(() => editor.inspector.getByLabel("Name").first().inputValue()).toBe(name);

async function saved(editor: Editor) {
  await editor.save();
  return parse(editor.read("yard.procGraph")).nodes;
}

test("a click selects a thing's node, whose handles move, rotate and scale it in one undo step each and spare its expression", async () => {
  const { editor, metre, at, click } = await openYard();
  const { page } = editor;
  await click(-0.35, -0.35);
  await selects(editor, "moved");
  await editor.changing(() => editor.drag(editor.button("Move along X"), { dx: 1.5 * metre, dy: 9 }));
  expect((await saved(editor)).moved.translate).toEqual([expect.closeTo(1.5, 1), "$lift", 0]);

  await editor.drag(editor.button("Move along Y"), { dx: 0, dy: -metre });
  await page.getByText("moved's translate is an expression").last().waitFor();
  expect(await editor.button("Save").isDisabled()).toBe(true);
  await page.keyboard.press("Control+z");
  await editor.save();
  expect(editor.read("yard.procGraph")).toBe(yard);

  await editor.button("Rotate").click();
  await page.keyboard.down("Control");
  await editor.drag({ x: at(0, 0).x + 45, y: at(0, 0).y - 45 }, { x: at(0, 0).x - 42, y: at(0, 0).y - 48 });
  await page.keyboard.up("Control");
  await page.keyboard.press("r");
  await editor.drag(editor.button("Scale along X").locator("rect"), { dx: 0, dy: -64 }); // its X now points up
  expect((await saved(editor)).moved).toMatchObject({ rotate: [0, 0, 1.5708], scale: [expect.closeTo(2, 1), 1, 1] });

  await click(-0.35, -0.8);
  await click(-0.35, -0.8);
  await selects(editor, "box");
});

test("a collider is selected by its outline, a curve's point is dragged under a transform, and other views and images show", async () => {
  const { editor, metre, at, click } = await openYard();
  const { page } = editor;
  await page.getByLabel("Find a node").fill("map");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.getByAltText("Baked image").evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(16);
  await click(0.7, -2.25);
  await selects(editor, "floor");
  await editor.button("Snap").click();
  await editor.drag(editor.button("Move across the view"), at(1.02, -0.98));
  await editor.button("Snap").click();
  await click(-2, 1);
  await selects(editor, "twice");
  await click(-2, 1);
  await selects(editor, "path");
  await editor.drag(editor.button("Move point 2"), { dx: metre, dy: 0 });
  const { floor, path } = await saved(editor);
  expect(floor.center).toEqual([1, -1, 0]);
  expect(path.positions).toEqual([
    [-1, 0, 0],
    [expect.closeTo(-0.5, 1), 1, 0],
  ]);

  for (const mode of ["Wireframe", "UVs", "Attribute"]) await editor.changing(() => page.getByLabel("View mode").selectOption(mode));
  await editor.changing(() => page.getByLabel("Attribute", { exact: true }).selectOption("uv"));
  expect(await page.getByLabel("Range").innerText()).toBe("0 to 1");

  await click(-0.35, -0.35);
  await editor.tab("Spreadsheet");
  await page.getByLabel("Rows").selectOption("faces");
  await expect.poll(() => page.getByRole("table", { name: "Attributes" }).locator("tbody tr").count()).toBe(6);
});

test("a flipbook with a pass is baked from its dialog, and an image output is exported", async () => {
  const { editor } = await openYard();
  const dialog = editor.page.getByRole("dialog");
  const submit = async (action: string) => {
    const [download] = await Promise.all([editor.page.waitForEvent("download"), dialog.getByRole("button", { name: action }).click()]);
    await dialog.waitFor({ state: "detached" });
    return readFileSync(await download.path());
  };
  await editor.button("Bake").click();
  for (const [label, text] of Object.entries({ Width: "16", Height: "16", Frames: "4" })) await editor.type(label, text, dialog);
  await dialog.getByLabel("Normals").check();
  const names = (await submit("Bake")).toString("latin1");
  for (const name of ["yard.png", "yard.normal.png", "yard.json"]) expect(names).toContain(name);

  await editor.button("Export").click();
  await dialog.getByLabel("Format").selectOption("r16");
  expect((await submit("Export")).length).toBe(2 * 16 * 16);
});
