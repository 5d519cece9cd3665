// Rewrites the module that Go has linked, so that it compresses better.
import { filter, Reader } from "../src/runtime/filter.js";

const [dataSection, i32Const, end] = [11, 0x41, 0x0b];

/** Writes a LEB128 number in five bytes, which reads the same whether it is signed or not. */
const number = (value: number) => Buffer.from([0, 7, 14, 21, 28].map((shift) => ((value >>> shift) & 127) | (shift < 28 ? 128 : 0)));

/** Go splits its data into 100,000 segments, to leave out zeros. Their addresses compress far worse than the zeros do. */
function joinSegments(reader: Reader): { base: number; memory: Buffer } {
  const segments = Array.from({ length: reader.number() }, () => {
    reader.at += 2;
    const [address, , length] = [reader.number(), reader.byte(), reader.number()];
    return { address, data: reader.bytes.subarray(reader.at, (reader.at += length)) };
  });
  const base = segments[0]?.address ?? 0;
  const memory = Buffer.alloc(segments.reduce((most, { address, data }) => Math.max(most, address + data.length), 0) - base);
  for (const { address, data } of segments) memory.set(data, address - base);
  return { base, memory };
}

/**
 * Clears the tables of source files and lines, which only stack traces read. A trace still names its functions.
 * The layouts are those of pcHeader and _func in Go's runtime. Go changes the magic number whenever it changes them.
 */
function dropLineNumbers(memory: Buffer): void {
  const header = memory.indexOf(Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]));
  if (header < 0) throw new Error("This version of Go has a new layout of its function table, which dropLineNumbers must learn.");
  const word = (at: number) => memory.readUInt32LE(at);
  const [count, tables, functions] = [word(header + 8), header + word(header + 56), header + word(header + 64)];
  const old = Buffer.from(memory.subarray(tables, functions));
  memory.fill(0, tables, functions);
  const keep = (offset: number) => {
    if (offset === 0) return;
    const table = new Reader(old, offset);
    for (table.number(), table.number(); table.number() !== 0;) table.number(); // pairs of a value and a length, until a value of 0
    old.copy(memory, tables + offset, offset, table.at);
  };
  for (let i = 0; i < count; i++) {
    const at = functions + word(functions + 8 * i + 4);
    keep(word(at + 16)); // pcsp
    for (let k = 0; k < word(at + 28); k++) keep(word(at + 44 + 4 * k)); // pcdata
    memory.fill(0, at + 20, at + 28).fill(0, at + 32, at + 40); // pcfile and pcln; cuOffset and startLine
  }
}

export function shrink(wasm: Buffer): Buffer {
  const reader = new Reader(wasm);
  const [start, after] = reader.find(dataSection);
  const { base, memory } = joinSegments(reader);
  dropLineNumbers(memory);
  const data = Buffer.concat([Buffer.from([1, 0, i32Const]), number(base), Buffer.from([end]), number(memory.length), memory]);
  const joined = Buffer.concat([wasm.subarray(0, start + 1), number(data.length), data, wasm.subarray(after)]);
  const filtered = Buffer.from(joined);
  Array.from(filter(filtered, false));
  const restored = Buffer.from(filtered);
  Array.from(filter(restored, true));
  if (!restored.equals(joined)) throw new Error("The filter cannot be undone.");
  return filtered;
}
