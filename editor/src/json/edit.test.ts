import { parse as parseValue } from "jsonc-parser";
import { expect, test } from "vitest";
import type { Json } from "../protocol";
import { remove, set, setAll } from "./edit";
import { withChange } from "./lines";
import { get, isObject, type Path } from "./tree";

test.each<[string, Path, Json | undefined, string]>([
  ['{ "a": [1,  2.50, 3] } // c', ["a"], [1, 2.5, 4], '{ "a": [1,  2.50, 4] } // c'],
  ['{ "a": 1.5 }', ["a"], 2, '{ "a": 2.0 }'],
  ['{ "a": 1 }', ["b", "c"], "x", '{ "a": 1, "b": { "c": "x" } }'],
  ['{\r\n\t"a": 1 // one\r\n}', ["b"], 2, '{\r\n\t"a": 1, // one\r\n\t"b": 2\r\n}'],
  ['{\n  "a": 1,\n}', ["b"], 2, '{\n  "a": 1,\n  "b": 2,\n}'],
  ['{\n  "nodes": {}\n}', ["nodes", "n"], { type: "t" }, '{\n  "nodes": {\n    "n": { "type": "t" }\n  }\n}'],
  ['{ "list": "a" }', ["list", 1], "b", '{ "list": ["a", "b"] }'],
  [
    '{ "k": [[0, 0], /* end */ [1, 1]] }',
    ["k"],
    [
      [0, 0],
      [0.5, 2],
      [1, 1],
    ],
    '{ "k": [[0, 0], /* end */ [0.5, 2], [1, 1]] }',
  ],
  ['{\n  // why\n  "a": 1,\n  "b": 2\n}', ["a"], undefined, '{\n  // why\n  "b": 2\n}'],
  ['{\n  "a": 1, // one\n  "b": 2\n}', ["b"], undefined, '{\n  "a": 1 // one\n}'],
  ['{ "a": 1, "b": 2 }', ["b"], undefined, '{ "a": 1 }'],
  [
    '{ "graphs": { "g": { "nodes": { "n": 1 } } }, "nodes": { "n": 1 } }',
    ["nodes", "n"],
    2,
    '{ "graphs": { "g": { "nodes": { "n": 1 } } }, "nodes": { "n": 2 } }',
  ],
])("%j with %j set to %j", (text, path, value, wanted) => expect(set(text, path, value)).toBe(wanted));

test("any series of edits gives the value asked for, and keeps the comments and line endings", () => {
  let seed = 1;
  const below = (n: number) => (seed = (seed * 48271) % 2147483647) % n;
  const any = (depth: number): Json => {
    const kind = below(depth > 0 ? 5 : 3);
    const items = () => Array.from({ length: below(4) }, () => any(depth - 1));
    return kind < 3
      ? ([below(9) / 2, 'a "//" b', true][kind] ?? 0)
      : kind === 3
        ? items()
        : Object.fromEntries(items().map((v) => ["pqr"[below(3)], v]));
  };
  for (let round = 0; round < 300; round++) {
    let text =
      '// top\r\n{ /* first */\r\n  "p": { "q": [1, 2,], // q\r\n    "r": 3 }, // p\r\n  "q": [\r\n    1, // one\r\n    2\r\n  ], "r": {}\r\n  // last\r\n}';
    const model = parseValue(text);
    for (let step = 0; step < 8; step++) {
      const [key, value] = ["pqr"[below(3)] ?? "", below(5) > 0 ? any(2) : undefined];
      text = value === undefined ? remove(text, [key]) : below(4) > 0 ? set(text, [key], value) : setAll(text, [], [[key, value]]);
      model[key] = value;
      const read = get(text, []);
      expect(isObject(read) && JSON.parse(JSON.stringify(read)), text).toEqual(model);
    }
    expect(text).toMatch(/top[^]*first[^]*\/\/ p[^]*last/);
    expect(text).not.toMatch(/[^\r]\n/);
  }
});

test("typing keeps each line's own ending", () => {
  expect(withChange("a\r\nb\nc\r\n", "a\nb\nc\nd\n")).toBe("a\r\nb\nc\r\nd\r\n");
});
