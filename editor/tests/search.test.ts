import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { search, type Searchable } from "../src/model/search";
import { binary, edit } from "./support";

const run = (...args: string[]) => execFileSync(binary, args, { encoding: "utf8", maxBuffer: 1 << 26 });

test("the palette and the command line rank the node types alike", () => {
  const all = JSON.parse(run("nodes", "--json")) as Searchable[];
  for (const query of ["noise", "texture", "copy to points", "set pos", "Curves", "each"]) {
    expect(search(all, query).map(({ type }) => type)).toEqual(run("nodes", query).match(/^\S+/gm));
  }
});

test("every starter graph is valid", () => {
  const folder = fileURLToPath(new URL("../src/graph/starters/", import.meta.url));
  expect(readdirSync(folder).length).toBeGreaterThan(3);
  run("check", ...readdirSync(folder).map((name) => folder + name));
});

test("a new graph begins from a starter, gains nodes by a newcomer's words, and is searched", async () => {
  const editor = await edit("new.procGraph");
  const { page } = editor;
  await editor.button("Pause").click();
  await editor.button("Scatter").click();
  await editor.node("copies").waitFor();
  for (const [words, type] of [
    ["plane", "mesh.grid"],
    ["noise", "value"],
  ] as const) {
    await editor.button("Add").click();
    await editor.pick(words);
    expect(await editor.inspector.locator(".note b").innerText()).toBe(type);
  }

  const tally = () => page.getByLabel("Matches").innerText();
  await page.keyboard.press("Control+f");
  await page.keyboard.type("mesh.");
  const visited = [];
  for (const key of ["Enter", "Enter", "Enter", "Enter", "Shift+Enter"]) {
    await page.keyboard.press(key);
    visited.push(`${await editor.inspector.getByLabel("Name", { exact: true }).inputValue()}, ${await tally()}`);
  }
  expect(visited).toEqual(["ground, 1 of 3", "cone, 2 of 3", "grid, 3 of 3", "ground, 1 of 3", "grid, 3 of 3"]);
  await page.keyboard.type("xylophone");
  expect(await tally()).toBe("No match");
});
