// The editor must neither lose the user's work nor write what they did not change.
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { edit, middle, type Editor } from "./support";

const ball = (radius: number, doc = "") =>
  `{ "procGraph": 1, "doc": "${doc}", "nodes": { "ball": { "type": "mesh.icosphere", "radius": ${radius} } }, "outputs": { "all": { "geometry": "ball" } } }`;
const setRadius = (editor: Editor, radius: number) => editor.type("ball radius", String(radius), editor.node("ball"));
const showsRadius = (editor: Editor, radius: number) =>
  expect
    .poll(async () => Number(await editor.page.getByRole("slider", { name: "ball radius" }).getAttribute("aria-valuenow")))
    .toBe(radius);

const glow = "fn fragment(f: Fragment) -> vec4f {\n    let a = 1.0;\n    let b = 2.0;\n    return vec4f(a, b, 0.0, 1.0);\n}\n";
const painted = JSON.stringify({
  procGraph: 1,
  nodes: { box: { type: "mesh.box" }, paint: { type: "material", shader: "glow" } },
  outputs: { all: { geometry: "box", material: "paint" } },
});

test("typing on a line with an error message changes only that line, and undo shows the file that it changes", async () => {
  const editor = await edit("a.procGraph", { "a.procGraph": painted, "glow.shader": glow });
  const { page } = editor;
  await editor.button("Open the file of paint").click();
  await page.locator(".cm-line", { hasText: "let a" }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.type(" + x");
  await page.locator(".cm-line[data-message*='unknown name']").waitFor();
  await page.keyboard.press("End");
  await page.keyboard.type(" // fix", { delay: 50 });
  await page.keyboard.press("Enter");
  await page.keyboard.type("// next");
  await editor.save();
  expect(editor.read("glow.shader")).toBe(glow.replace("1.0;", "1.0 + x; // fix\n    // next"));

  await editor.tab("Timeline");
  await page.keyboard.press("Control+z");
  await page.locator(".cm-line", { hasText: "let a" }).waitFor();
  expect(await editor.status()).toBe("Unsaved: glow.shader");
});

test("undo cannot erase an outside change, or reach a graph that is not open", async () => {
  const editor = await edit("a.procGraph", { "a.procGraph": ball(1), "b.procGraph": ball(5) });
  const { page } = editor;
  await setRadius(editor, 2);
  await editor.save();
  editor.write("a.procGraph", ball(2, "theirs"));
  await expect.poll(editor.status).toBe("a.procGraph changed on disk and was reloaded.");
  await page.keyboard.press("Control+z");
  expect(await editor.button("Undo").isDisabled()).toBe(true);
  expect(await editor.inspector.getByLabel("doc", { exact: true }).inputValue()).toBe("theirs");
  await editor.save();
  expect(editor.read("a.procGraph")).toBe(ball(2, "theirs"));

  // Undoing a reload that the user chose brings the conflict back with the text.
  await setRadius(editor, 3);
  editor.write("a.procGraph", ball(4, "again"));
  await editor.button("Reload from disk").click();
  await showsRadius(editor, 4);
  await page.keyboard.press("Control+z");
  await showsRadius(editor, 3);
  await page.keyboard.press("Control+s");
  await page.getByText("Not saved").waitFor();
  expect(editor.read("a.procGraph")).toBe(ball(4, "again"));
  await page.keyboard.press("Control+Shift+z");

  await setRadius(editor, 6);
  await editor.save();
  await editor.open("b.procGraph");
  expect(await editor.button("Undo").isDisabled()).toBe(true);
  await page.keyboard.press("Control+z");
  await editor.save();
  expect([editor.read("a.procGraph"), editor.read("b.procGraph")]).toEqual([ball(6, "again"), ball(5)]);
  await editor.open("a.procGraph");
  await page.keyboard.press("Control+z");
  await showsRadius(editor, 4);
});

test("Delete removes only the selection that is shown", async () => {
  const move = (geometry: string) => ({ type: "geometry.transform", geometry });
  const nodes = { a: { type: "mesh.box" }, b: move("a"), c: move("b"), spare: { type: "mesh.box" } };
  const outputs = { all: { geometry: "c" } };
  const layout = { a: [0, 0], b: [260, 0], c: [520, 0], "outputs.all": [900, 0], spare: [900, 200] };
  const editor = await edit("a.procGraph", { "a.procGraph": JSON.stringify({ procGraph: 1, nodes, outputs, layout }) });
  const { page } = editor;
  const boxSelect = async () => {
    const [first, last] = [await editor.node("a").boundingBox(), await middle(editor.node("c"))];
    await page.keyboard.down("Shift");
    await page.locator(".react-flow__pane.selection").waitFor();
    await editor.drag({ x: (first?.x ?? 0) + 50, y: (first?.y ?? 0) - 12 }, last);
    await page.keyboard.up("Shift");
    await expect.poll(() => page.locator(".react-flow__node.selected").count()).toBe(3);
  };
  await boxSelect();
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await editor.node("a2").waitFor();
  await page.keyboard.press("Delete");

  const wire = page.getByLabel("b to c", { exact: true });
  await boxSelect();
  await wire.dispatchEvent("click");
  await page.getByLabel("Find a node").fill("spa");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Delete");
  await editor.save();
  expect(parse(editor.read("a.procGraph"))).toMatchObject({ nodes: { a: nodes.a, b: nodes.b, c: nodes.c }, outputs });
  expect(Object.keys(parse(editor.read("a.procGraph")).nodes)).toEqual(["a", "b", "c"]);

  await editor.button("Frame the selection, or all").click();
  await wire.dispatchEvent("click");
  await page.keyboard.press("Delete");
  await editor.save();
  expect(parse(editor.read("a.procGraph")).nodes.c).toEqual({ type: "geometry.transform" });
});

test("unsaved work survives another tab, a closed tab and a restart on another port", async () => {
  const first = await edit("a.procGraph", { "a.procGraph": ball(1), "b.procGraph": ball(5) });
  await setRadius(first, 2);
  const second = await first.newTab();
  await setRadius(second, 3);
  await second.button("Revert").click();
  await showsRadius(second, 1);
  await first.page.close();
  await second.page.getByText("left unsaved changes to a.procGraph").waitFor();
  await second.button("Restore").click();
  await showsRadius(second, 2);
  await second.open("b.procGraph");
  await setRadius(second, 6);
  await second.image(); // by now the server has had the edit

  await second.server.stop();
  await second.page.getByText("procgen has stopped").waitFor();
  second.write("b.procGraph", ball(7));
  const third = await second.newServer("a.procGraph");
  await showsRadius(third, 2);
  await third.page.getByText("left unsaved changes to b.procGraph").waitFor();
  await third.save();
  expect([third.read("a.procGraph"), third.read("b.procGraph")]).toEqual([ball(2), ball(7)]);
  await third.button("Restore").click();
  await showsRadius(third, 6);
  await third.page.getByText("b.procGraph has changed on disk").waitFor();
  await third.button("Reload from disk").click();
  await third.page.reload();
  await showsRadius(third, 7);
  expect(await third.page.locator(".banner").count()).toBe(0);
});

test("Save writes only what the user changed, and follows a renamed file", async () => {
  const effect = `(name: "Puff", lifetime: 1.0, tracks: [])`;
  const unpainted = painted.replace(',"shader":"glow"', "");
  const editor = await edit("puff.vfx.ron", { "puff.vfx.ron": effect, "a.procGraph": ball(1), "box.procGraph": unpainted });
  const { page } = editor;
  await editor.button("New graph").click();
  await editor.button("Create").click();
  await editor.button("Add a track").click();
  await page.keyboard.press("Control+z");
  await editor.save();

  await editor.open("box.procGraph");
  await editor.select("paint");
  await editor.button("New shader file").click();
  await expect.poll(editor.status).toBe("Unsaved: box.procGraph, paint.shader");
  await editor.button("Undo").click();

  await editor.open("a.procGraph");
  await setRadius(editor, 2);
  renameSync(join(editor.folder, "a.procGraph"), join(editor.folder, "b.procGraph"));
  await editor.button("b.procGraph").waitFor();
  await editor.save();
  expect(editor.list()).toEqual(["b.procGraph", "box.procGraph", "puff.vfx.ron"]);
  expect([editor.read("b.procGraph"), editor.read("box.procGraph")]).toEqual([ball(2), unpainted]);

  rmSync(join(editor.folder, "b.procGraph"));
  await page.getByText("b.procGraph has been deleted or moved").waitFor();
  await editor.open("puff.vfx.ron");
  await editor.save();
  expect(editor.list()).toEqual(["box.procGraph", "puff.procGraph", "puff.vfx.ron"]);
});

test("changes are reverted, discarded file by file, and saved or discarded on closing", async () => {
  const editor = await edit("a.procGraph", { "a.procGraph": ball(1), "b.procGraph": ball(5) });
  const { page } = editor;
  await setRadius(editor, 2);
  await editor.button("Revert").click();
  await showsRadius(editor, 1);
  await page.keyboard.press("Control+z");
  await showsRadius(editor, 2);

  await editor.open("b.procGraph");
  await setRadius(editor, 6);
  await editor.button("Unsaved: a.procGraph, b.procGraph").click();
  await page.getByRole("group", { name: "a.procGraph" }).getByRole("button", { name: "Discard" }).click();
  await page.keyboard.press("Escape");
  await expect.poll(editor.status).toBe("Unsaved: b.procGraph");

  await editor.button("Close the graph").click();
  await editor.button("Cancel").click();
  await editor.button("Close the graph").click();
  await editor.button("Save and close").click();
  await page.getByText("No graph is open").waitFor();
  expect([editor.read("a.procGraph"), editor.read("b.procGraph")]).toEqual([ball(1), ball(6)]);

  await editor.open("b.procGraph");
  await editor.image();
  await setRadius(editor, 7);
  await editor.button("Close the graph").click();
  await editor.button("Discard changes").click();
  await editor.open("b.procGraph");
  await showsRadius(editor, 6);
  expect(await editor.status()).toBe("");
});
