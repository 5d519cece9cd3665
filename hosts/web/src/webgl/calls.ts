// Reads the draw calls that pack in cmd/procgen-wasm/draw.go writes. docs/hosts.md describes them.
// They point into the module's memory, and so are valid only until the engine's next request.

export interface Binding {
  name: string;
  kind: "uniform" | "data" | "image" | "depthBuffer" | "sceneColor";
  sampler: "" | "repeatSampler" | "clampSampler";
  version: number;
  srgb: boolean;
  width: number;
  height: number;
  data: Uint8Array<ArrayBuffer>;
}

export type Factor = "zero" | "one" | "src" | "one-minus-src" | "one-minus-src-alpha";

export interface Call {
  version: number;
  /** The shaders' texts, in UTF-8. */
  vertex: Uint8Array;
  fragment: Uint8Array;
  cull: "back" | "front" | "none";
  lines: boolean;
  depthWrite: boolean;
  readsDepth: boolean;
  readsColor: boolean;
  vertices: number;
  instances: number;
  /** The source and destination factors of colour, and then of alpha. */
  blend?: [Factor, Factor, Factor, Factor];
  bindings: Binding[];
}

export function readCalls(memory: ArrayBuffer, address: number): Call[] {
  const words = new Uint32Array(memory, address);
  let at = 0;
  const word = () => words[at++] ?? 0;
  const bytes = () => new Uint8Array(memory, word(), word());
  const name = <Name extends string>() => String.fromCharCode.apply(null, bytes() as unknown as number[]) as Name; // in ASCII
  const version = () => word() + (word() & 0x1fffff) * 2 ** 32; // as much of it as a number holds
  const binding = (): Binding => ({
    name: name(),
    kind: name(),
    sampler: name(),
    version: version(),
    srgb: word() > 0,
    width: word(),
    height: word(),
    data: bytes(),
  });
  const call = (): Call => {
    const shader = { version: version(), vertex: bytes(), fragment: bytes(), cull: name<Call["cull"]>() };
    const flags = word();
    const flag = (bit: number) => (flags & (1 << bit)) > 0;
    return {
      ...shader,
      lines: flag(0),
      depthWrite: flag(1),
      readsDepth: flag(2),
      readsColor: flag(3),
      vertices: word(),
      instances: word(),
      blend: flag(4) ? [name(), name(), name(), name()] : undefined,
      bindings: Array.from({ length: word() }, binding),
    };
  };
  return Array.from({ length: word() }, call);
}
