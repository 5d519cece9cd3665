// tools/build.ts supplies these modules.

declare module "generated:go" {
  /** Returns Go's runtime, which sees the given object as JavaScript's global one. */
  export default function (global: object): { importObject: WebAssembly.Imports; run(instance: WebAssembly.Instance): Promise<void> };
}

declare module "generated:hash" {
  /** A hash of the WebAssembly module. */
  const hash: string;
  export default hash;
}

declare module "generated:simd" {
  /** The module that tools/simd.ts assembles. */
  const kernels: Uint8Array<ArrayBuffer>;
  export default kernels;
}

declare module "generated:worker" {
  /** The bundled text of view/worker.ts. */
  const source: string;
  export default source;
}

declare module "*.css" {
  const text: string;
  export default text;
}
