// Compares the TANGENT of each primitive in the GLBs named with MikkTSpace's. A difference, or a missing TANGENT, makes the status 1.
const { readFileSync } = require("node:fs");
const { generateTangents } = require("mikktspace");

const arrays = { 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };

for (const name of process.argv.slice(2)) {
  const file = new Uint8Array(readFileSync(name));
  const length = new DataView(file.buffer).getUint32(12, true);
  const gltf = JSON.parse(new TextDecoder().decode(file.subarray(20, 20 + length)));
  const read = (index) => {
    const accessor = gltf.accessors[index];
    const view = gltf.bufferViews[accessor.bufferView];
    const start = 28 + length + (view.byteOffset ?? 0);
    return new arrays[accessor.componentType](file.buffer.slice(start, start + view.byteLength));
  };
  for (const mesh of gltf.meshes) {
    for (const { attributes, indices } of mesh.primitives) {
      const corners = read(indices);
      const unindexed = (semantic, width) => {
        const values = read(attributes[semantic]);
        return Float32Array.from({ length: corners.length * width }, (_, i) => values[corners[Math.floor(i / width)] * width + (i % width)]);
      };
      const got = unindexed("TANGENT", 4);
      const want = generateTangents(unindexed("POSITION", 3), unindexed("NORMAL", 3), unindexed("TEXCOORD_0", 2));
      // glTF's v runs downward, which reverses w.
      const wrong = got.filter((x, i) => !(Math.abs(x - (i % 4 === 3 ? -want[i] : want[i])) < 1e-3)).length;
      if (wrong > 0) {
        console.log(`${name}: ${mesh.name}: ${wrong} of ${got.length} numbers differ`);
        process.exitCode = 1;
      }
    }
  }
}
