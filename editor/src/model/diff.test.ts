import { expect, test } from "vitest";
import { changedLines } from "./diff";
import { randomNumbers } from "./fixtures";

function longestShared([x, ...a]: string[], [y, ...b]: string[]): number {
  if (x === undefined || y === undefined) return 0;
  return x === y ? 1 + longestShared(a, b) : Math.max(longestShared([x, ...a], b), longestShared(a, [y, ...b]));
}

test("the lines that are not listed are the longest sequence that both texts share", () => {
  const random = randomNumbers(1);
  for (let i = 0; i < 300; i++) {
    const [a = [], b = []] = [0, 1].map(() => Array.from({ length: 1 + random(7) }, () => "abc".charAt(random(3))));
    const changes = changedLines(a.join("\n"), b.join("\r\n"));
    const kept = (lines: string[], of: string) => lines.filter((_, k) => !changes.some(({ side, line }) => side === of && line === k + 1));
    expect(kept(a, "old")).toEqual(kept(b, "new"));
    expect(kept(a, "old")).toHaveLength(longestShared(a, b));
    for (const { side, line, text } of changes) expect(text).toBe((side === "old" ? a : b)[line - 1]);
  }
});

test("texts too long to compare line by line differ between their first and last change", () => {
  const text = (end: string) => ["same", end, ...Array<string>(5000).fill("middle"), end, "same"].join("\n");
  expect(changedLines(text("a"), text("b"))).toHaveLength(2 * 5002);
});
