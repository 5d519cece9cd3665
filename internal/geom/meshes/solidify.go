package meshes

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
)

// Solidify returns a shell with a thickness for each face, of which the fraction behind lies behind the surface. It is a backed
// extrusion of the whole surface, so corners are mitred.
func (f *Faces) Solidify(b table.Budget, thickness []float32, behind float32) (geometry.Geometry, error) {
	if err := b.Reserve(48*float64(len(f.twins)) + 12*float64(f.mesh.Count)); err != nil {
		return geometry.Geometry{}, err
	}
	e := Extrusion{Selected: slices.Repeat([]int32{1}, len(thickness)), Depth: make([]float32, len(thickness)), Back: true}
	for i, t := range thickness {
		e.Depth[i] = max(t, -t)
	}
	leader, moves := f.moves(&e)
	old := f.mesh.Positions()
	back, positions := *f, slices.Clone(old)
	for corner, point := range f.mesh.Triangles {
		positions[f.vertex[point]] = old[point].Sub(moves[leader[corner]].Scale(behind))
	}
	for point, vertex := range f.vertex {
		positions[point] = positions[vertex]
	}
	back.mesh = f.mesh.With("P", geometry.ColumnOf(positions))
	return back.Extrude(b, e)
}
