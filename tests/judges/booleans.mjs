// Reads a list of cases from standard input, and prints the volume and area that Manifold gives for each.
// A case is a list of steps. Each step has an operation, and the shells whose union it applies to the result so far.
import { readFileSync } from "node:fs";
import loadManifold from "manifold-3d";

const library = await loadManifold();
library.setup();
const { Manifold, Mesh } = library;

function judge(steps) {
  const made = [];
  const keep = (solid) => (made.push(solid), solid);
  const shell = ({ positions, triangles }) =>
    keep(new Manifold(new Mesh({ numProp: 3, vertProperties: new Float32Array(positions.flat()), triVerts: new Uint32Array(triangles) })));
  let result;
  for (const { operation, shells } of steps) {
    const other = keep(Manifold.union(shells.map(shell)));
    result = result ? keep(Manifold[operation](result, other)) : other;
  }
  const facts = { volume: result.volume(), area: result.surfaceArea() };
  made.forEach((solid) => solid.delete());
  return facts;
}

console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map(judge)));
