import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { binary, edit, middle } from "./support";

const glow = "#property tint color [1, 0, 0, 1]\r\nfn fragment(f: Fragment) -> vec4f {\r\n    return props.tint;\r\n}\r\n";
const box = `\ufeff// A box.
{
  "procGraph": 1,
  "view": { "eye": [2, 2, 3] },
  "nodes": {
    "box":   { "type": "mesh.box", "doc": "<img src=x onerror=alert(1)>" }, // one metre
    "paint": { "type": "material", "shader": "glow" },
    "ball":  { "type": "mesh.icosphere", "radius": 0.5, },
  },
  "outputs": { "solid": { "geometry": "box", "material": "paint" } }
}
`.replaceAll("\n", "\r\n");
const boxPackage = { "box.procGraph": box, "glow.shader": glow };

test("a spark effect is built from an empty graph, timed, shaped, undone, saved and reopened", async () => {
  const editor = await edit("sparks.procGraph");
  const { page, inspector } = editor;
  const empty = await editor.image();
  await editor.button("Take the view from the viewport").click();
  const { x, y } = await middle(page.locator(".flow"));
  const column = (n: number) => ({ x: x - 470 + 230 * n, y: y - 110 });

  await page.mouse.click(column(0).x, column(0).y, { button: "right" });
  await editor.pick("emit");
  await editor.type("speed", "4");
  await editor.type("spread", "1");
  await editor.drag(editor.output("emit"), column(1));
  await editor.pick("simulate");
  await editor.drag(editor.output("simulate"), column(2));
  await editor.pick("sprites");
  await inspector.getByLabel("shape", { exact: true }).selectOption("spark");
  await inspector.getByLabel("blend", { exact: true }).selectOption("additive");
  await page.mouse.click(column(3).x, column(3).y, { button: "right" });
  await editor.pick("output.geometry");
  await editor.drag(editor.output("simulate"), editor.input("outputs.result", "material")); // of another type, so refused
  await page.keyboard.press("Escape");
  await editor.drag(editor.output("sprites"), editor.input("outputs.result", "geometry"));

  await page.getByText("Right-click to add a clip").click({ button: "right" });
  await editor.choose("Add a clip");
  const clip = page.getByRole("button", { name: /^emit clip/ });
  await editor.drag(clip, { dx: -300, dy: 0 });
  await editor.pauseAt(1.5);
  await expect.poll(() => page.getByLabel("Counts").innerText()).toMatch(/result\s+(99|100|101) instances/);
  expect((await editor.image()).color[0]).toBeGreaterThan(empty.color[0] ?? 0);

  const early = (await editor.image()).hash;
  await editor.changing(() => editor.drag(clip, { dx: 40, dy: 0 }));
  await page.keyboard.press("Control+z");
  await editor.shows(early);
  await editor.drag(clip.locator(".grip.end"), { dx: 40, dy: 0 });

  await editor.button("Add to emit").click();
  await editor.choose("Automate speed");
  const timeline = page.getByRole("region", { name: "Timeline" });
  await timeline.getByLabel("speed key 1").click();
  const bent = await editor.changing(() => editor.drag(timeline.getByLabel("speed tangent out"), { dx: -10, dy: 25 }));

  await editor.changing(() => editor.button("Mute emit").click());
  await page.keyboard.press("Control+z");
  await editor.shows(bent);
  await editor.save();
  const saved = parse(editor.read("sparks.procGraph"));
  expect(saved.outputs).toEqual({ result: { geometry: "sprites" } });
  expect(saved.nodes.emit.clips[0].start).toBe(0);
  expect(saved.nodes.emit.clips[0].duration).toBeGreaterThan(2.5);
  expect(saved.nodes.emit.lanes.speed.keys[0]).toEqual([0, 1, "hermite", expect.any(Number), expect.toSatisfy((slope) => slope < 0)]);
  execFileSync(binary, ["check", "sparks.procGraph"], { cwd: editor.folder });

  await page.reload();
  await editor.pauseAt(1.5);
  await editor.shows(bent);
  await editor.button("Copy emit").click();
  await expect.poll(() => page.getByLabel("Counts").innerText()).toMatch(/result2\s+\d+ instances/);
  await editor.type("capacity", "5");
  await page.getByText("emit2 is at capacity").waitFor();
});

test("a time is typed while the effect plays, and text that is not a number is refused", async () => {
  const nodes = { ball: { type: "mesh.icosphere", radius: "1 + 0.1 * sin($time)" } };
  const editor = await edit("ball.procGraph", {
    "ball.procGraph": JSON.stringify({ procGraph: 1, nodes, outputs: { all: { geometry: "ball" } } }),
  });
  const { page } = editor;
  const playhead = () => page.getByLabel("Scrub").locator(".playhead").getAttribute("style");
  const clock = page.getByRole("slider", { name: "Time", exact: true });
  await clock.click();
  const opened = await playhead();
  await expect.poll(playhead).not.toBe(opened);
  await page.keyboard.type("1.5");
  expect(await page.getByRole("textbox", { name: "Time", exact: true }).inputValue()).toBe("1.5");
  await editor.button("Pause").click();

  await editor.type("Time", "2", page);
  await expect.poll(() => clock.innerText()).toBe("2.00");
  await clock.click();
  await editor.button("To the start").dispatchEvent("click"); // which moves the playhead, and leaves the field open
  await expect.poll(playhead).toBe("left: 0%;");
  await page.keyboard.type("2");
  await page.keyboard.press("Enter");
  await expect.poll(() => clock.innerText()).toBe("2.00");
  await editor.type("Time", "1,5", page);
  expect(await page.getByRole("alert").innerText()).toBe('Time takes a number such as 1.5, not "1,5".');
  expect(await clock.innerText()).toBe("2.00");
});

test("a broken shader keeps the last good image, shows its error on its line and its node, and is fixed", async () => {
  const editor = await edit("box.procGraph", boxPackage);
  const { page } = editor;
  const red = await editor.image();
  await editor.button("Open the file of paint").click();
  await page.locator(".cm-line", { hasText: "return props.tint" }).click();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.insertText(".bgrz");
  const message = page.locator(".cm-line[data-message]:has-text('props.tint')");
  await message.waitFor();
  await editor.node("paint").getByRole("alert").waitFor();
  await page.getByText("this is the last good image").waitFor();
  expect((await editor.image()).hash).toBe(red.hash);

  await editor.changing(async () => {
    await page.keyboard.press("Backspace");
    await page.keyboard.insertText("a");
    await message.waitFor({ state: "detached" });
    await expect.poll(async () => (await editor.image()).color[2]).toBeGreaterThan((red.color[2] ?? 0) + 5);
  });
  await editor.save();
  expect(editor.read("glow.shader")).toBe(glow.replace("props.tint", "props.tint.bgra"));

  editor.write("glow.shader", glow);
  await editor.shows(red.hash);
});

test("one changed value is a one-line diff, which survives a reload and never overwrites another's change", async () => {
  const editor = await edit("box.procGraph", boxPackage);
  const { page } = editor;
  await editor.select("box");
  expect(await editor.inspector.getByLabel("doc", { exact: true }).inputValue()).toContain("<img");
  expect(await page.locator("main img").count()).toBe(0);

  await editor.type("ball radius", "0.75", editor.node("ball"));
  await page.reload();
  await page.getByText("Unsaved: box.procGraph").waitFor();
  await editor.save();
  expect(editor.read("box.procGraph")).toBe(box.replace("0.5", "0.75"));

  await editor.type("ball radius", "2", editor.node("ball"));
  const theirs = box.replace("one metre", "theirs");
  editor.write("box.procGraph", theirs);
  await page.getByText("box.procGraph has changed on disk").waitFor();
  await page.keyboard.press("Control+s");
  await page.getByText("Not saved").waitFor();
  expect(editor.read("box.procGraph")).toBe(theirs);
  await editor.button("Overwrite it with mine").click();
  await expect.poll(() => editor.read("box.procGraph")).toBe(box.replace("0.5", "2.0"));
});

test("nodes are viewed alone, tabulated, completed, exposed, renamed, copied, bypassed, entered and exported", async () => {
  const outer = `{ "procGraph": 1, "nodes": { "used": { "type": "graph.use", "graph": "box" } }, "outputs": { "all": { "geometry": "used" } } }`;
  const editor = await edit("outer.procGraph", { ...boxPackage, "outer.procGraph": outer });
  const { page, inspector } = editor;
  await editor.button("Open the file of used").click();
  await editor.select("ball");
  const whole = (await editor.image()).hash;
  await editor.changing(() => page.keyboard.press("v"));
  await page.keyboard.press("v");
  await editor.shows(whole);
  await editor.tab("Spreadsheet");
  await page.getByText("320 triangles").waitFor();
  await page.getByRole("columnheader", { name: "uv" }).waitFor();

  await editor.button("Options for radius").click();
  await editor.choose("Expose as an input");
  await inspector.getByRole("textbox", { name: "radius" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type(" + $loopT");
  await page.getByRole("option", { name: "$loopTime" }).click();
  await editor.select("box");
  await inspector.getByLabel("Name", { exact: true }).fill("crate");
  await page.keyboard.press("Enter");
  await editor.select("crate");
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await editor.node("crate2").waitFor();
  await page.keyboard.press("m");
  await editor.save();
  const { inputs, nodes, outputs } = parse(editor.read("box.procGraph").slice(1));
  expect(inputs.radius).toMatchObject({ type: "float", default: 0.5 });
  expect(nodes.ball.radius).toBe("$radius + $loopTime");
  expect(nodes.crate2).toEqual({ ...nodes.crate, bypass: true });
  expect(outputs.solid.geometry).toBe("crate");

  for (const [action, magic] of [
    ["Export", "glTF"],
    ["Render", "PNG"],
    ["Publish", "PK"],
  ] as const) {
    await editor.button(action).click();
    if (action === "Render") await editor.type("Height", "36", page.getByRole("dialog"));
    const download = page.waitForEvent("download");
    await page.getByRole("dialog").getByRole("button", { name: action }).click();
    expect(readFileSync(await (await download).path(), "latin1").slice(0, 4)).toContain(magic);
  }
});

test("nodes with odd names are wired from any output, moved and selected", async () => {
  const [source, target] = ['the "jet" \\ 100%', "a.b[0] 'é'"];
  const nodes = {
    emit: { type: "particles.emit", rate: 10, lifetime: 0.1 },
    [source]: { type: "particles.simulate", particles: "emit" },
    [target]: { type: "geometry.transform" },
  };
  const layout = { emit: [0, 0], [source]: [260, 0], [target]: [520, 0], "outputs.all": [780, 0] };
  const editor = await edit("odd.procGraph", { "odd.procGraph": JSON.stringify({ procGraph: 1, nodes, outputs: { all: {} }, layout }) });
  await editor.drag(editor.node(source).locator(".output .socket").last(), editor.input(target, "geometry"));
  await editor.drag(editor.output(target), editor.input("outputs.all", "geometry"));
  await editor.drag(editor.node(source).locator("header .name"), { dx: 0, dy: 40 });
  await editor.select(source);
  expect(await editor.inspector.getByLabel("Name", { exact: true }).inputValue()).toBe(source);
  expect(await editor.page.locator(".react-flow__edge").count()).toBe(3);
  await editor.save();
  const saved = parse(editor.read("odd.procGraph"));
  expect([saved.nodes[target].geometry, saved.outputs.all.geometry]).toEqual([`${source}.deaths`, target]);
  expect(saved.layout[source][1]).toBeGreaterThan(20);
  execFileSync(binary, ["check", "odd.procGraph"], { cwd: editor.folder });
});

test("a .vfx.ron opens as a graph on the timeline, where a track is added and given a curve", async () => {
  const effect = `(name: "Puff", lifetime: 1.0, playback: Looping, tracks: [(name: "Smoke",
    clips: [(start: 0.25, end: 0.75, emit: Some(Rate(rate: 20.0)))])])`;
  const editor = await edit("puff.vfx.ron", { "puff.vfx.ron": effect });
  await editor.page.getByRole("button", { name: /smoke.* clip at 0.25/i }).waitFor();
  await editor.pauseAt(0.5);
  await editor.changing(() => editor.button("Add a track").click());
  await editor.button("Options for size").click();
  await editor.choose("Curve over life");
  await editor.changing(() => editor.drag(editor.inspector.getByLabel("size key 2"), { dx: 0, dy: 60 }));
  await editor.save();
  const { loop, nodes } = parse(editor.read("puff.procGraph"));
  expect(loop).toBe(1);
  expect(nodes.track.size.keys[1][1]).toBeLessThan(0.1);
  expect(editor.read("puff.vfx.ron")).toBe(effect);
});

test("on the rift a slider compiles no shader, the camera orbits, and the showcase is copied to disk", async () => {
  const editor = await edit(undefined);
  const { page } = editor;
  const compiled = () => page.getByLabel("Shaders compiled").innerText();
  await editor.pauseAt(0.5);
  await editor.changing(() => editor.drag(page.getByRole("img", { name: "Preview" }), { dx: 30, dy: 0 }));
  const before = await compiled();
  await editor.changing(() => editor.drag(editor.inspector.getByRole("slider", { name: "intensity" }), { dx: 20, dy: 0 }));
  expect(await compiled()).toBe(before);

  await editor.button("Copy to disk").click();
  await editor.button("Copy").click();
  await editor.button("Save").waitFor();
  expect(parse(editor.read("effects/rift/arcane_rift.procGraph")).inputs.intensity.default).toBeGreaterThan(2);
});

test("a graph of 500 nodes keeps only the visible nodes, and pans without redrawing one or asking the engine for anything", async () => {
  const node = (i: number) =>
    i % 25 ? { type: "geometry.transform", geometry: `n${i - 1}`, translate: [0.01, 0, 0] } : { type: "mesh.box" };
  const nodes = Object.fromEntries(Array.from({ length: 500 }, (_, i) => [`n${i}`, node(i)]));
  const editor = await edit("big.procGraph", {
    "big.procGraph": JSON.stringify({ procGraph: 1, nodes, outputs: { all: { geometry: "n499" } } }),
  });
  const { page } = editor;
  await editor.image();
  const drawn = page.locator(".react-flow__node");
  expect(await drawn.count()).toBeLessThan(40);
  await editor.button("Frame the selection, or all").click();
  await expect.poll(() => drawn.count()).toBe(501);
  await editor.node("n0").hover(); // which waits for the view to stand still
  const changes = await page.evaluateHandle(() => {
    const seen = { inside: 0, moves: 0 };
    const viewport = document.querySelector(".react-flow__viewport");
    const count = (records: MutationRecord[]) => records.forEach(({ target }) => (target === viewport ? seen.moves++ : seen.inside++));
    if (viewport) new MutationObserver(count).observe(viewport, { subtree: true, attributes: true, childList: true, characterData: true });
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (data) {
      seen.inside++;
      send.call(this, data);
    };
    return seen;
  });
  const corner = await page.locator(".flow").boundingBox();
  await editor.drag({ x: (corner?.x ?? 0) + 10, y: (corner?.y ?? 0) + 10 }, { dx: 300, dy: 100 });
  expect(await changes.jsonValue()).toEqual({ inside: 0, moves: expect.toSatisfy((moves) => moves >= 4) });
});
