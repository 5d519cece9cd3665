// Reads a list of cases from standard input, and prints the area that Manifold's CrossSection gives for the offset of each.
import { readFileSync } from "node:fs";
import loadManifold from "manifold-3d";

const library = await loadManifold();
library.setup();

function judge({ loops, distance, corners }) {
  const region = new library.CrossSection(loops, "Positive");
  const offset = region.offset(distance, corners, 10, 256);
  const area = offset.area();
  region.delete();
  offset.delete();
  return area;
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(judge)));
