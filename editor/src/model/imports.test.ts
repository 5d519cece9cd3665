import { expect, test } from "vitest";
import { bundlesOf } from "./imports";

async function sorted(files: Record<string, string>) {
  const bundles = await bundlesOf(Object.entries(files).map(([path, text]) => ({ path, blob: new Blob([text]) })));
  return bundles.map(({ files, missing }) => [...files.map(({ path }) => path), ...missing.map((name) => `no ${name}`)]);
}

test("an OBJ brings its materials and their maps, and other images stay textures", async () => {
  const mtl = "newmtl a\r\nmap_Kd -s 2 2 -clamp on maps\\old wall.png\r\nmap_Ke C:\\art\\glow.JPG\r\nmap_d gone.png\r\nbump b.tga";
  const files = {
    "hut.obj": "mtllib my hut.mtl\r\nv 0 0 0",
    "my hut.mtl": mtl,
    "old wall.png": "",
    "glow.jpg": "",
    "spark.png": "",
    "a.txt": "",
  };
  expect(await sorted(files)).toEqual([["hut.obj", "my hut.mtl", "maps/old wall.png", "glow.JPG", "no gone.png"], ["spark.png"]]);
});

test("a glTF file lies as deep as its names lead upward", async () => {
  const gltf = JSON.stringify({ buffers: [{ uri: "a%20b+c.bin" }, { uri: "data:;base64,a.bin" }], images: [{ uri: "../maps/a.png" }] });
  const files = { "kit/scenes/a.gltf": gltf, "kit/scenes/a b+c.bin": "", "kit/maps/a.png": "" };
  expect(await sorted(files)).toEqual([["model/a.gltf", "model/a b+c.bin", "maps/a.png"]]);
});
