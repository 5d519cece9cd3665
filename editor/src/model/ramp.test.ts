import { expect, test } from "vitest";
import { randomNumbers } from "./fixtures";
import { interpolations, readRamp, sample, withNewKey } from "./ramp";

test("each interpolation has its closed form, and the ends are held", () => {
  const values = (how: string) => {
    const ramp = readRamp({
      keys: [
        [0, 0, how, 0, 0],
        [2, 8, "linear", 12],
      ],
    });
    return [-1, 0.5, 3].flatMap((t) => sample(ramp, t));
  };
  expect(values("linear")).toEqual([0, 2, 8]);
  expect(values("constant")).toEqual([0, 0, 8]);
  expect(values("smooth")).toEqual([0, 1.25, 8]);
  expect(values("hermite")).toEqual([0, 0.5 ** 3, 8]);
});

test("a key that is added on a curve leaves its shape as it was", () => {
  const random = randomNumbers(7);
  const how = () => interpolations[random(4)] ?? "";
  const pair = () => [random(9) - 4, random(9) - 4];
  for (let i = 0; i < 200; i++) {
    const keys = [0, 0.3, 0.6, 1].map((t) => (random(3) ? [t, pair(), how(), pair(), pair()] : [t, pair()]));
    const ramp = readRamp({ keys, interpolation: how() });
    const at = (random(100) + 0.5) / 100;
    const { value, index } = withNewKey(ramp, at);
    const added = readRamp(value);
    expect(added.keys[index]?.t).toBe(at);
    for (let t = 0.001; t < 1; t += 0.04) expect(sample(added, t)).toEqual(sample(ramp, t).map((y) => expect.closeTo(y, 3)));
  }
});
