// Compresses with meshoptimizer. "streams" prints streams of every mode and filter, with what they decode to, as JSON.
// "pack IN.glb OUT.glb" compresses each buffer view of a GLB that has an accessor to itself, and requires EXT_meshopt_compression.
import { readFileSync, writeFileSync } from "node:fs";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const below = (n) => Math.floor(random() * n);
const bytesOf = (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
const padded = (bytes, fill) => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3, fill)]);

function sample(Mode, Filter, Stride, array) {
  const Count = array.byteLength / Stride;
  const data = MeshoptEncoder.encodeGltfBuffer(bytesOf(array), Count, Stride, Mode);
  const decoded = new Uint8Array(array.byteLength);
  MeshoptDecoder.decodeGltfBuffer(decoded, Count, Stride, data, Mode, Filter);
  return { Mode, Filter, Count, Stride, Data: Buffer.from(data).toString("base64"), Decoded: Buffer.from(decoded).toString("base64") };
}

// Vectors of four numbers, whose first few have length 1.
function units(count, width) {
  return Float32Array.from(
    Array.from({ length: count }, () => {
      const v = [0, 0, 0, 0].map(() => 2 * random() - 1);
      return v.map((x, k) => (k < width ? x / Math.hypot(...v.slice(0, width)) : Math.sign(x)));
    }).flat(),
  );
}

function triangleLists() {
  const grid = [];
  for (let i = 0; i < 380; i++) if (i % 20 < 19) grid.push(i, i + 1, i + 20, i + 20, i + 1, i + 21);
  const ordered = Uint32Array.from(grid);
  MeshoptEncoder.reorderMesh(ordered, true, true);
  const scattered = (span) => Array.from({ length: 900 }, () => below(span));
  const restarted = [...ordered, ...ordered];
  return [[0, 1, 2], grid, grid.toReversed(), ordered, restarted, scattered(24), scattered(60000)];
}

function* streams() {
  for (const stride of [4, 12, 36, 64, 256]) {
    for (const count of [1, 16, 17, 256, 601]) {
      // Each byte of an element has its own amount of noise, so that deltas of every width occur.
      const noise = (k) => (random() < 0.03 * (k % 3) ? below(256) : below([1, 2, 7, 256][k % 4]));
      yield sample("ATTRIBUTES", "NONE", stride, Uint8Array.from({ length: count * stride }, (_, i) => 100 + noise(i % stride)));
    }
  }
  for (const [stride, bits] of [[4, 5], [4, 8], [8, 10], [8, 16]]) {
    yield sample("ATTRIBUTES", "OCTAHEDRAL", stride, MeshoptEncoder.encodeFilterOct(units(200, 3), 200, stride, bits));
  }
  for (const bits of [4, 12, 16]) {
    yield sample("ATTRIBUTES", "QUATERNION", 8, MeshoptEncoder.encodeFilterQuat(units(200, 4), 200, 8, bits));
    const floats = Float32Array.from({ length: 300 }, () => (random() - 0.5) * 10 ** (below(20) - 10));
    yield sample("ATTRIBUTES", "EXPONENTIAL", 12, MeshoptEncoder.encodeFilterExp(floats, 100, 12, bits, "Separate"));
  }
  for (const list of triangleLists()) {
    for (const mode of ["TRIANGLES", "INDICES"]) {
      yield sample(mode, "NONE", 2, Uint16Array.from(list));
      yield sample(mode, "NONE", 4, Uint32Array.from(list));
      yield sample(mode, "NONE", 4, Uint32Array.from(list, (i) => i * 4099));
    }
  }
}

function pack(from, to) {
  const file = readFileSync(from);
  const end = 20 + file.readUInt32LE(12);
  const json = JSON.parse(file.subarray(20, end));
  let binary = file.subarray(end + 8, end + 8);
  for (const [i, view] of json.bufferViews.entries()) {
    let data = Uint8Array.from(file.subarray(end + 8 + (view.byteOffset ?? 0)).subarray(0, view.byteLength));
    const users = json.accessors.filter((a) => a.bufferView === i);
    const place = { buffer: 0, byteOffset: binary.length };
    if (users.length === 1) {
      const { count, type } = users[0];
      const byteStride = view.byteLength / count;
      const mode = view.target === 34963 ? "TRIANGLES" : "ATTRIBUTES";
      const filter = type === "VEC3" ? "EXPONENTIAL" : "NONE";
      if (filter !== "NONE") data = MeshoptEncoder.encodeFilterExp(new Float32Array(data.buffer), count, byteStride, 22);
      data = MeshoptEncoder.encodeGltfBuffer(data, count, byteStride, mode);
      const compressed = { ...place, byteLength: data.length, byteStride, count, mode, filter };
      Object.assign(view, { buffer: 1, extensions: { EXT_meshopt_compression: compressed } });
    } else {
      Object.assign(view, place);
    }
    binary = padded(Buffer.concat([binary, data]), 0);
  }
  json.buffers = [{ byteLength: binary.length }, { ...json.buffers[0], extensions: { EXT_meshopt_compression: { fallback: true } } }];
  for (const list of ["extensionsUsed", "extensionsRequired"]) json[list] = [...(json[list] ?? []), "EXT_meshopt_compression"];
  const text = padded(Buffer.from(JSON.stringify(json)), " ");
  const word = (n) => bytesOf(Uint32Array.of(n));
  const header = [Buffer.from("glTF"), word(2), word(28 + text.length + binary.length)];
  writeFileSync(to, Buffer.concat([...header, word(text.length), Buffer.from("JSON"), text, word(binary.length), Buffer.from("BIN\0"), binary]));
}

if (process.argv[2] === "pack") pack(process.argv[3], process.argv[4]);
else console.log(JSON.stringify([...streams()]));
