// A ramp as the curve editor holds it. It is evaluated here only to be drawn.
import { isNumbers, isObject } from "../json/tree";
import type { Json, JsonObject } from "../protocol";

export const interpolations = ["linear", "smooth", "hermite", "constant"];

export interface Key {
  t: number;
  value: number[];
  /** Of the segment to its right. */
  interpolation: string;
  in: number[];
  out: number[];
  /** It is written with an expression, so its true position is not known. */
  computed: boolean;
  written: Json[];
}

export interface Ramp {
  written: JsonObject;
  width: number;
  /** In the order written, which need not be that of time. */
  keys: Key[];
}

export function readRamp(value: Json | undefined): Ramp {
  const written = isObject(value) ? value : {};
  const items = (Array.isArray(written.keys) ? written.keys : []).map((key) => (Array.isArray(key) ? key : []));
  const width = Math.max(1, ...items.map(([, v]) => (Array.isArray(v) ? v.length : 1)));
  const spread = (v: Json | undefined, alpha: number) =>
    Array.from({ length: width }, (_, i) => {
      const x = Array.isArray(v) ? (v[i] ?? alpha) : v;
      return typeof x === "number" ? x : 0;
    });
  const keys = items.map((item): Key => {
    const [t, v, how = written.interpolation ?? "linear", slopeIn, slopeOut = slopeIn] = item;
    const computed = typeof t !== "number" || !isNumbers([v].flat());
    return {
      t: typeof t === "number" ? t : 0,
      value: spread(v, 1),
      interpolation: String(how),
      in: spread(slopeIn, 0),
      out: spread(slopeOut, 0),
      computed,
      written: item,
    };
  });
  return { written, width, keys };
}

export const inOrder = (ramp: Ramp) => ramp.keys.toSorted((a, b) => a.t - b.t);
export const tidy = (x: number, places = 3) => Number(x.toFixed(places));
export const packed = (numbers: number[]): Json => (numbers.length === 1 ? tidy(numbers[0] ?? 0, 4) : numbers.map((x) => tidy(x, 4)));

export function sample(ramp: Ramp, t: number): number[] {
  const keys = inOrder(ramp);
  const after = keys.findIndex((key) => key.t > t);
  const [a, b] = [keys[after < 0 ? keys.length - 1 : after - 1], keys[after]];
  if (!a || !b) return (a ?? b)?.value ?? Array<number>(ramp.width).fill(0);
  const span = b.t - a.t;
  const u = (t - a.t) / span;
  return a.value.map((from, i) => {
    const to = b.value[i] ?? 0;
    if (a.interpolation === "linear") return from + (to - from) * u;
    if (a.interpolation === "constant" || a.interpolation === "step") return from;
    const eased = from + (to - from) * u * u * (3 - 2 * u);
    return a.interpolation === "hermite" ? eased + span * u * (1 - u) * ((a.out[i] ?? 0) * (1 - u) - (b.in[i] ?? 0) * u) : eased;
  });
}

/** The slopes with which the curve, as it is drawn, reaches and leaves a key. */
export function slopesAt(ramp: Ramp, key: Key): Record<"in" | "out", number[]> {
  const keys = inOrder(ramp);
  const [before, after] = [keys[keys.indexOf(key) - 1], keys[keys.indexOf(key) + 1]];
  const along = (a: Key | undefined, b: Key | undefined, written: number[]) => {
    if (!a || !b || a.interpolation === "hermite") return written;
    return a.value.map((from, i) => (a.interpolation === "linear" && b.t > a.t ? ((b.value[i] ?? 0) - from) / (b.t - a.t) : 0));
  };
  return { in: along(before, key, key.in), out: along(key, after, key.out) };
}

const withKeys = (ramp: Ramp, keys: Json[]): JsonObject => ({ ...ramp.written, keys });

export function withKey(ramp: Ramp, index: number, item: Json[]): JsonObject {
  return withKeys(
    ramp,
    ramp.keys.map((key, i) => (i === index ? item : key.written)),
  );
}

export const withoutKey = (ramp: Ramp, key: Key) =>
  withKeys(
    ramp,
    ramp.keys.filter((k) => k !== key).map((k) => k.written),
  );

/** Adds a key, and says which it is. It continues the segment that it splits, so on the curve it leaves the shape as it was. */
export function withNewKey(ramp: Ramp, t: number, value = sample(ramp, t)): { value: JsonObject; index: number } {
  const index = ramp.keys.filter((key) => key.t <= t).length;
  const [before, after] = [inOrder(ramp)[index - 1], inOrder(ramp)[index]];
  const how = before && before.interpolation !== (ramp.written.interpolation ?? "linear") ? [before.interpolation] : [];
  const keys = ramp.keys.map((key) => key.written);
  const added = readRamp(withKeys(ramp, keys.toSpliced(index, 0, [t, packed(value), ...how])));
  const key = added.keys[index];
  if (!key || !before || !after || !["smooth", "hermite"].includes(before.interpolation)) return { value: added.written, index };
  const [from, to] = [Math.max(t - 1e-6, before.t), Math.min(t + 1e-6, after.t)];
  const slope = sample(ramp, to).map((y, i) => (y - (sample(ramp, from)[i] ?? 0)) / (to - from));
  return { value: withSlopes(added, key, { in: slope, out: slope }), index };
}

/** Gives a key new slopes. The segments on those sides become Hermite, and their far ends keep the slopes that they had. */
export function withSlopes(ramp: Ramp, key: Key, slopes: Partial<Record<"in" | "out", number[]>>): JsonObject {
  const keys = inOrder(ramp);
  const at = keys.indexOf(key);
  const [before, after] = [slopes.in && keys[at - 1], slopes.out && keys[at + 1]];
  const items = ramp.keys.map((k) => {
    if (k !== key && k !== before && k !== after) return k.written;
    const own = { ...slopesAt(ramp, k), ...(k === key ? slopes : {}) };
    const bent = k === before || (k === key && after);
    return [...k.written.slice(0, 2), bent ? "hermite" : k.interpolation, packed(own.in), packed(own.out)];
  });
  return withKeys(ramp, items);
}
