// Builds dist/ from src/ and from build/procgen.wasm, which scripts/build.sh makes.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { shrink } from "./shrink.js";
import { assembleKernels } from "./simd.js";

/** Compresses the module, unless that has been done. It returns a hash of the module. */
function compress(): string {
  const wasm = readFileSync("build/procgen.wasm");
  const preset = process.env.PROCGEN_XZ_PRESET ?? "6"; // 0 is ten times as fast, for development
  const recipe = preset + readFileSync("tools/shrink.ts") + readFileSync("src/runtime/filter.ts");
  const hash = createHash("sha256").update(wasm).update(recipe).digest("hex").slice(0, 12);
  if (!existsSync(`build/${hash}.xz`)) {
    for (const old of readdirSync("build")) if (old.endsWith(".xz")) rmSync(`build/${old}`);
    const options = ["--threads=1", "--check=crc32", `--lzma2=preset=${preset},pb=0,lc=4`];
    writeFileSync(`build/${hash}.xz`, execFileSync("xz", options, { input: shrink(wasm), maxBuffer: 1 << 30 }));
  }
  writeFileSync("dist/procgen.wasm.bin", readFileSync(`build/${hash}.xz`));
  return hash;
}

/** Supplies the modules that src/generated.d.ts declares. */
function generated(modules: Record<string, string>): Plugin {
  return {
    name: "generated",
    setup(plugin) {
      plugin.onResolve({ filter: /^(generated:|stream\/web$)/ }, ({ path }) => ({ path, namespace: "generated" }));
      plugin.onLoad({ filter: /./, namespace: "generated" }, ({ path }) => ({ contents: modules[path] ?? "" }));
    },
  };
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");

// Go's own script must match the compiler. It gets a global object of its own, on which it defines fs, process and Go.
const goRoot = execFileSync("go", ["env", "GOROOT"], { encoding: "utf8" }).trim();
const goScript = readFileSync(`${goRoot}/lib/wasm/wasm_exec.js`, "utf8");
const modules: Record<string, string> = {
  "generated:go": `/*! Includes Go's runtime. Copyright The Go Authors. BSD licence: https://go.dev/LICENSE */
    export default function (globalThis) { ${goScript}; const fs = globalThis.fs; return new globalThis.Go(); }`,
  "generated:simd": `export default new Uint8Array([${await assembleKernels()}]);`,
  "generated:hash": `export default "${compress()}";`,
};
const options: BuildOptions = { bundle: true, minify: true, target: "es2022", loader: { ".css": "text" }, plugins: [generated(modules)] };

// The worker is carried as text, so that it needs no bundler's help and can come from another origin.
const worker = await build({ ...options, entryPoints: ["src/view/worker.ts"], write: false });
modules["generated:worker"] = `export default ${JSON.stringify(worker.outputFiles[0]?.text)};`;

await build({
  ...options,
  entryPoints: { index: "src/index.ts", three: "src/three/index.ts" },
  format: "esm",
  splitting: true,
  external: ["three"],
  outdir: "dist",
});
await build({
  ...options,
  entryPoints: ["src/index.ts"],
  globalName: "procgen",
  define: { "import.meta.url": "procgenScript" },
  banner: { js: "{const procgenScript = document.currentScript.src;" },
  footer: { js: "}" },
  outfile: "dist/procgen.js",
});
