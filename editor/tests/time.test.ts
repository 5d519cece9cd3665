// The transport, the timeline, and the dialogs that render and export.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { edit, middle, type Editor } from "./support";

const effect = (clips: object[], view: object = {}) => ({
  "a.procGraph": JSON.stringify({
    procGraph: 1,
    loop: 1,
    view: { eye: [0, 1, 4], target: [0, 1, 0], ...view },
    nodes: {
      jet: { type: "particles.emit", clips, speed: 2, spread: 1, size: 0.4, lifetime: 0.8, color: [4, 0, 0, 1] },
      simulate: { type: "particles.simulate", particles: "jet" },
      sprites: { type: "particles.sprites", geometry: "simulate", shape: "disc" },
    },
    outputs: { jet: { geometry: "sprites" } },
  }),
});
const stream = [{ start: 0, duration: 1, rate: 20 }];

async function download({ page }: Editor, action: string): Promise<string> {
  const started = page.waitForEvent("download");
  await page.getByRole("dialog").getByRole("button", { name: action }).click();
  return (await started).path();
}

/** The share of red pixels in each frame of an image or a clip. */
function redShares(file: Buffer): number[] {
  const size = 64;
  const pixels = execFileSync("ffmpeg", `-v error -i - -s ${size}x${size} -f rawvideo -pix_fmt rgb24 -`.split(" "), { input: file });
  const shares = Array<number>(pixels.length / (3 * size * size)).fill(0);
  for (let i = 0; i < pixels.length; i += 3) {
    const frame = Math.floor(i / (3 * size * size));
    if (pixels.readUint8(i) > pixels.readUint8(i + 2) + 60) shares[frame] = (shares[frame] ?? 0) + 1 / (size * size);
  }
  return shares;
}

test("a loop's pass and time give one image, which Render repeats, and its GIF has no empty frame", async () => {
  const editor = await edit("a.procGraph", effect(stream, { fov: 0.3, orthoHeight: 9 }));
  const { page } = editor;
  const clock = async () =>
    Promise.all(["Pass", "Time"].map((name) => page.getByRole("slider", { name, exact: true }).locator(".amount").innerText()));
  await editor.pauseAt(0.53);
  await editor.type("Pass", "2", page);
  const second = (await editor.image()).hash;
  const scrubber = await middle(page.getByLabel("Scrub"));
  await editor.drag(scrubber, { dx: 300, dy: 0 });
  await expect.poll(clock).toEqual(["2", "0.98"]);
  await editor.type("Time", "0.53", page);
  await editor.shows(second);
  await editor.changing(() => editor.type("Pass", "1", page));

  await editor.changing(() => editor.button("Frame all that is shown").click());
  const canvas = page.getByRole("img", { name: "Preview" });
  const shown = await canvas.evaluate((c: HTMLCanvasElement) => ({ url: c.toDataURL(), width: c.width, height: c.height }));
  const dialog = page.getByRole("dialog");
  await editor.button("Render").click();
  await editor.type("Width", String(Math.round((90 * shown.width) / shown.height)), dialog);
  await editor.type("Height", "90", dialog);
  const [rendered = 0] = redShares(readFileSync(await download(editor, "Render")));
  const [previewed = 0] = redShares(Buffer.from(shown.url.split(",")[1] ?? "", "base64"));
  expect(rendered / previewed).toBeCloseTo(1, 0);

  await editor.button("Render").click();
  expect(await dialog.getByLabel("Height").innerText()).toBe("90");
  await dialog.getByLabel("Format").selectOption("gif");
  for (const [seconds, message] of [
    ["0", "more than 0 seconds"],
    ["1e6", "choose fewer seconds"],
  ] as const) {
    await editor.type("Seconds", seconds, dialog);
    await dialog.getByRole("button", { name: "Render" }).click();
    expect(await dialog.getByText(message).innerText()).not.toContain("--");
  }
  await editor.type("Seconds", "0.1", dialog);
  expect(Math.min(...redShares(readFileSync(await download(editor, "Render"))))).toBeGreaterThan(rendered / 2);
  await editor.button("Render").click();
  await editor.type("Start", "0", dialog);
  expect(redShares(readFileSync(await download(editor, "Render")))[0]).toBe(0);

  await editor.button("To the start").click();
  await expect.poll(clock).toEqual(["1", "0.00"]);
  await editor.button("Export").click();
  await download(editor, "Export");
  await page.getByText("so the file is empty").waitFor();
});

test("every clip can be grabbed, and a track is renamed and deleted with its output", async () => {
  const editor = await edit(
    "a.procGraph",
    effect([
      { start: 0.2, duration: 0.3, rate: 5 },
      { start: 0.1, count: 1 },
      { start: 2, count: 1 },
    ]),
  );
  const { page } = editor;
  await editor.button("Pause").click();
  await editor.drag(editor.button("jet clip at 0.2"), { dx: 20, dy: 0 });
  await editor.button("jet clip at 2").click();
  await page.keyboard.press("x");
  await editor.inspector.getByLabel("Name", { exact: true }).fill("spray");
  await page.keyboard.press("Enter");
  await editor.save();
  const { nodes, outputs } = parse(editor.read("a.procGraph"));
  expect(nodes.spray.clips.map(({ start }: { start: number }) => start)).toEqual([expect.toSatisfy((start) => start > 0.25), 0.1]);
  expect(Object.keys(outputs)).toEqual(["spray"]);

  await editor.button("Delete spray").click();
  await expect.poll(() => page.locator(".react-flow__node").count()).toBe(0);
  await page.keyboard.press("Control+z");
  await editor.node("outputs.spray").waitFor();
});
