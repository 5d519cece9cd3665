// A file's colours are linear and may exceed 1; a page's are sRGB.

const encode = (x: number) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055);
const decode = (x: number) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4);
const tidy = (x: number) => Number(x.toPrecision(3));

/** How far a colour exceeds white; 1 if it does not. */
const intensityOf = (color: number[]) => Math.max(1, ...color.slice(0, 3));

/** The colour's hue at an intensity of at most 1, as #rrggbb. */
export function hexOf(color: number[]): string {
  const byte = (i: number) => Math.round(255 * encode(Math.max(0, color[i] ?? 0) / intensityOf(color)));
  return "#" + [0, 1, 2].map((i) => byte(i).toString(16).padStart(2, "0")).join("");
}

export const cssOf = (color: number[]) =>
  `color-mix(in srgb, ${hexOf(color)} ${100 * Math.min(Math.max(color[3] ?? 1, 0), 1)}%, transparent)`;

/** The colour with a picked hue, and its own intensity and alpha. */
export function withHex(color: number[], hex: string): number[] {
  const picked = [1, 3, 5].map((at) => tidy(decode(parseInt(hex.slice(at, at + 2), 16) / 255) * intensityOf(color)));
  return [...picked, ...color.slice(3)];
}

export const brightness = (color: number[]) => Math.max(0, ...color.slice(0, 3));

export function withBrightness(color: number[], value: number): number[] {
  const old = brightness(color);
  return color.map((x, i) => (i > 2 ? x : tidy(old > 0 ? (x * value) / old : value)));
}
