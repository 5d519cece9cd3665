// Which of the files that a user brings belong together, and the nodes that read them.
import type { JsonObject, Port, Registry } from "../protocol";

/** A file, with its path among those that were dropped or chosen. */
export interface Brought {
  path: string;
  blob: Blob;
}

/** A model, a texture or a volume, and then the files that it names, at the paths where it looks for them. */
export interface Bundle {
  files: [Brought, ...Brought[]];
  /** The names of the files that it needs and that were not brought. */
  missing: string[];
}

const images = [".png", ".jpg", ".jpeg"];
export const importExtensions = [".glb", ".gltf", ".obj", ".ply", ".vdb", ...images];
export const companionExtensions = [".bin", ".mtl", ...images];
export const maxImport = 32 * 2 ** 20; // bytes: the server's limit on a request

const lastPart = (path: string) => path.slice(path.lastIndexOf("/") + 1);
export const extensionOf = (path: string) => /\.[^./]*$/.exec(path)?.[0].toLowerCase() ?? "";
export const stemOf = (path: string) => lastPart(path).replace(/\.[^.]*$/, "");
export const takesFile = (port: Port, path: string) => port.extensions?.includes(extensionOf(path)) ?? false;
export const takesImport = (port: Port) => importExtensions.some((extension) => takesFile(port, extension));

/** A name in a file as a path from the first file's folder. It starts with .. if it leads above that. */
function pathFrom(file: string, name: string): string {
  const steps = file.split("/").slice(0, -1);
  for (const step of name.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "." && step !== "") steps.push(step);
  }
  return steps.join("/");
}

function urisIn(json: string): string[] {
  // It is not parsed, so that a damaged file still reaches the node, which says what is wrong.
  const uris = [...json.matchAll(/"uri"\s*:\s*("(?!data:)(?:[^"\\]|\\["\\/]|\\u[\da-f]{4})*")/gi)].map(
    ([, uri = ""]) => JSON.parse(uri) as string,
  );
  return uris.map((uri) => new URLSearchParams(`=${uri.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? uri);
}

const mapOptions = /^(?:(?:-[ost](?:\s+[-+]?[\d.]+(?:e[-+]?\d+)?){1,3}|-mm(?:\s+[-+]?[\d.]+){1,2}|-\w+\s+\S+)\s+)*/i;

async function namesIn({ path, blob }: Brought): Promise<string[]> {
  const statements = async (pattern: RegExp) => [...(await blob.text()).matchAll(pattern)].map(([, rest = ""]) => rest.trim());
  // A tool that writes OBJ often names a path of its own machine. The engine then looks beside the file.
  const portable = (name: string) => {
    const slashed = name.trim().replaceAll('"', "").replaceAll("\\", "/");
    return /^(\/|\w:|\.\.\/)/.test(slashed) ? lastPart(slashed) : slashed;
  };
  switch (extensionOf(path)) {
    case ".gltf":
      return urisIn(await blob.text());
    case ".glb": {
      const length = blob.size < 20 ? 0 : new DataView(await blob.slice(12, 16).arrayBuffer()).getUint32(0, true);
      return urisIn(await blob.slice(20, 20 + length).text());
    }
    case ".obj":
      return (await statements(/^[ \t]*mtllib[ \t](.*)/gm)).flatMap((names) => names.match(/\S.*?\.mtl"?(?=\s|$)/gi) ?? []).map(portable);
    case ".mtl":
      return (await statements(/^[ \t]*(?:map_\w+|bump|norm|disp)[ \t](.*)/gim)).map((rest) => portable(rest.replace(mapOptions, "")));
  }
  return [];
}

async function bundleOf(main: Brought, brought: Brought[], used: Set<Brought>): Promise<Bundle> {
  const name = lastPart(main.path);
  const placed = new Map([[name, main]]);
  const missing = new Set<string>();
  for (const [path, file] of placed) {
    for (const named of file.blob.size > maxImport ? [] : await namesIn(file)) {
      if (!companionExtensions.includes(extensionOf(named))) continue;
      const found =
        brought.find((other) => other.path === pathFrom(file.path, named)) ??
        brought.find((other) => lastPart(other.path).toLowerCase() === lastPart(named).toLowerCase());
      if (found) placed.set(pathFrom(path, named), found);
      else missing.add(lastPart(named));
    }
  }
  for (const file of placed.values()) if (file !== main) used.add(file);
  // The model goes as deep in its folder as its names lead upward.
  const depth = Math.max(...[...placed.keys()].map((path) => path.split("/").filter((step) => step === "..").length));
  const files = [...placed].map(([path, { blob }]) => ({ path: pathFrom("model/".repeat(depth), path), blob }));
  return { files: files as Bundle["files"], missing: [...missing] };
}

/** Sorts files into bundles. An image that a model names goes with that model, and is no texture of its own. */
export async function bundlesOf(brought: Brought[]): Promise<Bundle[]> {
  const used = new Set<Brought>();
  const mains = brought.filter(({ path }) => importExtensions.includes(extensionOf(path)));
  const bundles = await Promise.all(mains.map((main) => bundleOf(main, brought, used)));
  return bundles.filter((_, i) => !used.has(mains[i] as Brought));
}

/** A node that reads a file. A texture gets a material. */
export function nodeFor(path: string, registry: Registry): JsonObject {
  if (images.includes(extensionOf(path))) return { type: "material", properties: { base_color_texture: path } };
  for (const { type, inputs } of registry.types.filter(({ type }) => type.endsWith(".import"))) {
    const port = inputs.find((input) => takesFile(input, path));
    if (port?.name) return { type, [port.name]: path };
  }
  throw new Error(`${path} is in the package now, but no node reads it.`);
}
