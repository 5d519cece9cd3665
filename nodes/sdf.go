package nodes

import (
	"math"
	"slices"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/sdf"
	"github.com/procgen/procgen/vec"
)

type sdfMeshIn struct {
	Distance   field.Float `port:"distance" default:"\"sdSphere(@P, 0.9)\"" doc:"Gives the signed distance at @P, which is negative inside. Build it from sdSphere, sdBox, sdMesh, smoothUnion and similar functions, with any noise."`
	Size       vec.Vec3    `port:"size" default:"[2, 2, 2]" range:"0.." slider:"0..20" doc:"Sets the size of the box to mesh, in metres. The shape is clipped and capped at the box's sides."`
	Center     vec.Vec3    `port:"center" default:"[0, 0, 0]" doc:"Sets the centre of that box."`
	Resolution int         `port:"resolution" default:"48" range:"1..65536" slider:"8..256" doc:"Sets the number of cells along the box's longest side. Features thinner than a cell may be lost."`
	Steepness  float32     `port:"steepness" default:"1.5" range:"1.." slider:"1..10" doc:"Gives the most that the distance changes per metre, which lets the node skip empty space. Raise it if small islands go missing. A field that samples a volume skips nothing."`
}

var _ = add(graph.WithHandles(graph.Define("sdf.mesh", "Converts a signed distance field into a closed mesh, with normals from the field. With sdMesh in the field, it can subtract and join meshes.",
	func(c *graph.Context, in sdfMeshIn) (geometryOut, error) {
		lattice := sdf.Lattice{Cell: slices.Max(in.Size[:]) / float32(in.Resolution)}
		box := field.Call("sdBox", field.Sub(field.P, field.Const(in.Center)), field.Const(in.Size))
		cut := field.Call("max", in.Distance, box)
		guide, err := field.Sampler(cut)
		if err != nil || !(slices.Min(in.Size[:]) > 0 && lattice.Cell > 0 && lattice.Cell < math.MaxFloat32) {
			return geometryOut{}, err
		}
		// Away from its sides the box is left out, since it would flatten a steep field and so shift the surface.
		f, err := field.Sampler(field.Call("?:", field.Call("<", box, field.Const(-lattice.Cell)), in.Distance, cut))
		if err != nil {
			return geometryOut{}, err
		}
		for axis, size := range in.Size {
			lattice.Cells[axis] = int32(math.Ceil(float64(size/lattice.Cell)-0.01)) + 1
			lattice.Origin[axis] = in.Center[axis] - lattice.Cell*float32(lattice.Cells[axis])/2
		}
		if field.SamplesVolume(in.Distance) { // A grid need not hold a distance, so no space can be skipped.
			in.Steepness = float32(math.Inf(1))
		}
		return geometryResult(sdf.Mesh(c, f, guide, lattice, in.Steepness))
	}),
	graph.Handle{Shape: "box", Position: "center", Size: "size"}),
	"volume to mesh", "grid to mesh", "convert vdb", "isosurface", "marching cubes", "remesh", "metaballs", "implicit")
