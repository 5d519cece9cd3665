// The engine's inner loops in WebAssembly's vector instructions, which Go cannot emit. They stand where x86-64 has AVX2 kernels,
// and give the same bits as Go's own loops. The files named *_wasm.go call them.
import wabt from "wabt";

const get = (name: string) => `(local.get $${name})`;
const int = (value: number) => `(i32.const ${value})`;
const ints = (value: number) => `(i32x4.splat ${int(value)})`;
const step = (name: string, by: string) => `(local.set $${name} (i32.add ${get(name)} ${by}))`;
const params = (names: string) => names.replace(/\w+/g, "(param $$$& i32)");
const locals = (type: string, names: string) => names.replace(/\w+/g, `(local $$$& ${type})`);

/** Runs a body for $i from 0 up to $n elements of four bytes, which must be above 0. $i counts bytes. */
const loop = (bytes: number, body: string) => `
  (local.set $n (i32.shl ${get("n")} ${int(2)}))
  (loop $next ${body} (br_if $next (i32.lt_u (local.tee $i (i32.add ${get("i")} ${int(bytes)})) ${get("n")})))`;
const at = (name: string) => `(i32.add ${get(name)} ${get("i")})`;

/** The arguments of an elementwise kernel. Each has a mask for $i, which is 0 if the argument is uniform. */
const [a, b, c] = ["a", "b", "c"].map((name) => `(v128.load (i32.add ${get(name)} (i32.and ${get("i")} ${get(`${name}Mask`)})))`);
const unary = (op: string) => `(${op} ${a})`;
const binary = (op: string) => `(${op} ${a} ${b})`;
const truth = (op: string) => `(i32x4.neg ${binary(op)})`;
const select = `(v128.bitselect ${b} ${a} (i32x4.neg ${c}))`;
const fold = (x: string, shift: number) => `(v128.xor (local.tee $x ${x}) (i32x4.shr_u ${get("x")} ${int(shift)}))`;
const hash = (x: string) => fold(`(i32x4.mul ${fold(`(i32x4.mul ${fold(x, 16)} ${ints(0x7feb352d)})`, 15)} ${ints(0x846ca68b)})`, 16);

/** In the order of vectorOps in internal/expr/scalar/fast_wasm.go. */
const kernels = [
  ...["add", "sub", "mul", "div", "pmin", "pmax"].map((op) => binary(`f32x4.${op}`)),
  ...["neg", "abs", "sqrt", "floor", "ceil", "trunc", "nearest", "convert_i32x4_s"].map((op) => unary(`f32x4.${op}`)),
  unary("i32x4.trunc_sat_f32x4_s"),
  ...["f32x4.lt", "f32x4.le", "f32x4.eq", "i32x4.lt_s", "i32x4.eq"].map(truth),
  select,
  select,
  ...["v128.and", "v128.or", "v128.xor", "i32x4.add", "i32x4.sub", "i32x4.mul", "i32x4.min_s", "i32x4.max_s"].map(binary),
  hash(`(v128.xor ${hash(`(i32x4.add ${b} ${ints(0x9e3779b9)})`)} ${a})`),
  `(f32x4.mul (f32x4.convert_i32x4_s (i32x4.shr_u ${a} ${int(8)})) (f32x4.splat (f32.const 0x1p-24)))`,
  ...["add", "sub"].map((op) => `(f32x4.${op} ${c} ${binary("f32x4.mul")})`),
];

const elementwise = `
  (type $kernel (func (param i32 i32 i32 i32 i32 i32 i32 i32)))
  ${kernels.map((value, k) => `(func $k${k} ${params("out a b c n aMask bMask cMask")} (local $i i32) (local $x v128) ${loop(16, `(v128.store ${at("out")} ${value})`)})`).join("\n")}
  (table funcref (elem ${kernels.map((_, k) => `$k${k}`).join(" ")}))
  (func (export "elementwise") ${params("kernel out a b c n aStep bStep cStep")}
    (call_indirect (type $kernel) ${["out", "a", "b", "c", "n"].map(get).join(" ")}
      ${["aStep", "bStep", "cStep"].map((name) => `(select ${int(-1)} ${int(0)} ${get(name)})`).join(" ")} ${get("kernel")}))`;

/** Takes four of the eight lanes of two vectors. */
const shuffle = (x: string, y: string, lanes: number[]) =>
  `(i8x16.shuffle ${lanes.flatMap((lane) => [0, 1, 2, 3].map((byte) => 4 * lane + byte)).join(" ")} ${x} ${y})`;

const plane = (name: string) => `(v128.load ${at(name)})`;

/** Transposes two elements of the four planes, and stores each in its record. */
const weavePair = (first: number) => `
  (local.set $ab ${shuffle(plane("a"), plane("b"), [first, first + 4, first + 1, first + 5])})
  (local.set $cd ${shuffle(plane("c"), plane("d"), [first, first + 4, first + 1, first + 5])})
  ${[0, 1]
    .map((k) => {
      const record = `(i32.add ${get("records")} (i32.mul (i32.load offset=${4 * (first + k)} ${at("rows")}) ${get("stride")}))`;
      return `(v128.store ${record} ${shuffle(get("ab"), get("cd"), [2 * k, 2 * k + 1, 2 * k + 4, 2 * k + 5])})`;
    })
    .join("\n")}`;

const strideInBytes = `(local.set $stride (i32.shl ${get("stride")} ${int(2)}))`;

const weave = `
  (func (export "weave") ${params("records stride rows a b c d n")} (local $i i32) ${locals("v128", "ab cd")}
    ${strideInBytes} ${loop(16, weavePair(0) + weavePair(2))})`;

// pmin and pmax keep their first operand if the second is a NaN.
const extremes = `
  (func (export "extremes") ${params("bounds words stride n")} (local $i i32) ${locals("v128", "least most")}
    ${strideInBytes}
    (local.set $least (v128.load ${get("bounds")}))
    (local.set $most (v128.load offset=16 ${get("bounds")}))
    ${loop(
      4,
      `(local.set $least (f32x4.pmin ${get("least")} (v128.load ${get("words")})))
       (local.set $most (f32x4.pmax ${get("most")} (v128.load ${get("words")})))
       ${step("words", get("stride"))}`,
    )}
    (v128.store ${get("bounds")} ${get("least")})
    (v128.store offset=16 ${get("bounds")} ${get("most")}))`;

/** The offsets in an expr.RampKey, and the values of expr.Interpolation. */
const key = { value: 4, interpolation: 20, in: 24, out: 40, size: 56 };
const [linear, hermite] = [0, 3];
const smoothed = `(i32.ge_u ${get("kind")} ${int(2)})`;

const time = (address: string, offset = 0) => `(f32.load offset=${offset} ${address})`;
const vector = (name: string, offset: number) => `(v128.load offset=${offset} ${get(name)})`;
const times = (v: string, scalar: string) => `(f32x4.mul ${v} (f32x4.splat ${scalar}))`;
const [t, u] = [get("t"), get("u")];
const rest = `(f32.sub (f32.const 1) ${u})`;

/** Ramp.sample in internal/expr/sample.go, with a lane for each component. It leaves the result in $value. */
const sample = `
  (local.set $t (f32.load ${at("times")}))
  (if ${get("repeat")} (then
    (local.set $t (f32.sub ${t} (f32.mul ${get("span")} (f32.floor (f32.div (f32.sub ${t} ${time(get("first"))}) ${get("span")})))))))
  (block $done
    (local.set $value ${vector("last", key.value)})
    (br_if $done (f32.ge ${t} ${time(get("last"))}))
    (local.set $value ${vector("first", key.value)})
    (br_if $done (i32.eqz (f32.ge ${t} ${time(get("first"))})))
    (local.set $left ${get("first")})
    (local.set $segments (i32.sub ${get("count")} ${int(1)}))
    (block $found (loop $halve
      (br_if $found (i32.le_u ${get("segments")} ${int(1)}))
      (local.set $half (i32.shr_u ${get("segments")} ${int(1)}))
      (local.set $middle (i32.add ${get("left")} (i32.mul ${get("half")} ${int(key.size)})))
      (local.set $left (select ${get("middle")} ${get("left")} (f32.ge ${t} ${time(get("middle"))})))
      (local.set $segments (i32.sub ${get("segments")} ${get("half")}))
      (br $halve)))
    (local.set $width (f32.sub ${time(get("left"), key.size)} ${time(get("left"))}))
    (local.set $u (f32.div (f32.sub ${t} ${time(get("left"))}) ${get("width")}))
    (local.set $kind (i32.load8_u offset=${key.interpolation} ${get("left")}))
    (local.set $share (select ${u} (f32.const 0) (i32.eq ${get("kind")} ${int(linear)})))
    (if ${smoothed} (then (local.set $share (f32.mul (f32.mul ${u} ${u}) (f32.sub (f32.const 3) (f32.mul (f32.const 2) ${u}))))))
    (local.set $value ${vector("left", key.value)})
    (local.set $value (f32x4.add ${get("value")} ${times(`(f32x4.sub ${vector("left", key.size + key.value)} ${get("value")})`, get("share"))}))
    (br_if $done (i32.ne ${get("kind")} ${int(hermite)}))
    (local.set $slopes (f32x4.sub ${times(vector("left", key.out), rest)} ${times(vector("left", key.size + key.in), u)}))
    (local.set $value (f32x4.add ${get("value")} ${times(get("slopes"), `(f32.mul (f32.mul ${get("width")} ${u}) ${rest})`)})))`;

const sampleRamp = `
  (func (export "sampleRamp") ${params("x y z w times n first count repeat")}
    ${locals("i32", "i last left middle segments half kind")} ${locals("f32", "t u span width share")} ${locals("v128", "value slopes")}
    (local.set $last (i32.add ${get("first")} (i32.mul (i32.sub ${get("count")} ${int(1)}) ${int(key.size)})))
    (local.set $span (f32.sub ${time(get("last"))} ${time(get("first"))}))
    (local.set $repeat (i32.and ${get("repeat")} (f32.gt ${get("span")} (f32.const 0))))
    ${loop(4, sample + ["x", "y", "z", "w"].map((name, lane) => `(v128.store32_lane ${lane} ${at(name)} ${get("value")})`).join(""))})`;

/** Returns the module, which imports the engine's memory. */
export async function assembleKernels(): Promise<Uint8Array> {
  const text = `(module (import "engine" "memory" (memory 0)) ${elementwise} ${weave} ${extremes} ${sampleRamp})`;
  const module = (await wabt()).parseWat("simd.wat", text, { simd: true });
  module.validate();
  return module.toBinary({}).buffer;
}
