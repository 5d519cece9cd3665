// A reversible filter that makes Go's WebAssembly compress about a sixth better, as xz's BCJ filters do for machine code.
//
// Go can suspend a function at any call. So each call stores its own return address and branches out through the blocks around it,
// and these numbers differ at every call. The filter writes each relative to one that came before, which makes the calls alike.
// A number keeps its length, so the instructions are found in the same places before and after.

/** Reads a WebAssembly module. */
export class Reader {
  constructor(
    readonly bytes: Uint8Array,
    public at = 8,
  ) {}

  byte(): number {
    return this.bytes[this.at++] ?? 0;
  }

  /** Reads an unsigned LEB128 number. */
  number(): number {
    for (let value = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
  }

  /** Moves to the content of a section, and returns where the section starts and ends. */
  find(section: number): [number, number] {
    while (this.at < this.bytes.length) {
      const [start, kind, size] = [this.at, this.byte(), this.number()];
      if (kind === section) return [start, this.at + size];
      this.at += size;
    }
    throw new Error(`The module has no section ${section}.`);
  }
}

enum Op {
  Block = 0x02,
  If = 0x04,
  End = 0x0b,
  Branch = 0x0c,
  BranchIf = 0x0d,
  BranchTable = 0x0e,
  Call = 0x10,
  CallIndirect = 0x11,
  LocalGet = 0x20,
  LocalSet = 0x21,
  GlobalSet = 0x24,
  FirstLoad = 0x28,
  LastStore = 0x3e,
  I32Const = 0x41,
  I64Const = 0x42,
  F32Const = 0x43,
  F64Const = 0x44,
  Extended = 0xfc,
}

const codeSection = 10;

class Filter extends Reader {
  returnAddress = 0;

  constructor(
    bytes: Uint8Array,
    readonly undo: boolean,
  ) {
    super(bytes);
  }

  /** Replaces the next number by base minus it, which a second time undoes. It returns the number of the unfiltered code. */
  flip(base: number): number {
    const start = this.at;
    const old = this.number();
    const length = this.at - start;
    if (length > 5 || old >= 2 ** 31) return base;
    const flipped = (base - old) & (length < 5 ? (1 << (7 * length)) - 1 : 0x7fffffff);
    for (let i = start, rest = flipped; i < this.at; i++, rest >>= 7) this.bytes[i] = (rest & 127) | (i + 1 < this.at ? 128 : 0);
    return this.undo ? flipped : old;
  }

  function(): void {
    const end = this.number() + this.at;
    for (let locals = this.number(); locals > 0; locals--, this.at++) this.number();
    for (let depth = 0, before = 0, last = 0; this.at < end;) {
      const op = this.byte();
      if (op > Op.F64Const) {
        if (op === Op.Extended) this.at += [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 1][this.number()] ?? 0; // memory.copy and memory.fill
      } else if (op === Op.I64Const && last === Op.LocalGet && before === Op.GlobalSet) this.returnAddress = this.flip(this.returnAddress);
      else if (op === Op.I32Const) this.constant();
      else if (op >= Op.F32Const) this.at += op === Op.F32Const ? 4 : 8;
      else if (op === Op.CallIndirect || (op >= Op.FirstLoad && op <= Op.LastStore)) this.skip(2);
      else if (op >= Op.LocalGet || op === Op.Call) this.skip(1);
      else if (op === Op.Branch || op === Op.BranchIf) this.flip(depth);
      else if (op === Op.BranchTable) for (let count = this.number() + 1, label = 0; count > 0; count--) label = this.flip(label);
      else if (op === Op.End) depth--;
      else if (op >= Op.Block && op <= Op.If) {
        depth++;
        this.at++;
      }
      before = last;
      last = op;
    }
    this.at = end;
  }

  skip(numbers: number): void {
    while (numbers > 0) if (this.byte() < 128) numbers--;
  }

  /** A jump sets local 0 to its destination, which is counted like the low bits of a return address. */
  constant(): void {
    const start = this.at;
    this.skip(1);
    if (this.bytes[this.at] !== Op.LocalSet || this.bytes[this.at + 1] !== 0) return;
    this.at = start;
    this.flip(this.returnAddress & 0xffff);
  }
}

/** Filters a module in place, or undoes that. It yields now and then, so that the caller can pause. */
export function* filter(wasm: Uint8Array, undo: boolean): Generator<void> {
  const code = new Filter(wasm, undo);
  code.find(codeSection);
  for (let count = code.number(); count > 0; count--) {
    code.function();
    if (count % 64 === 0) yield;
  }
}
