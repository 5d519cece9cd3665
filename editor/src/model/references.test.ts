import { expect, test } from "vitest";
import { freeName, renamedIn } from "./references";

test("a rename changes only the names that mean the node", () => {
  const renamed = renamedIn("sin + sin(sin.x) + @sin + $sin + 'sin' + a.sin + sine", new Map([["sin", "b"]]));
  expect(renamed).toBe("b + sin(b.x) + @sin + $sin + 'sin' + a.sin + sine");
});

test("a free name counts up from the name without its number", () => {
  expect(freeName("box2", (name) => ["box2", "box3"].includes(name))).toBe("box4");
});
