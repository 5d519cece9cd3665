package meshes

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// Smooth moves each vertex toward the mean of its neighbours along edges, by its strength from 0 to 1, for a number of
// iterations. Open borders do not move. With keepVolume, each pass is followed by a slightly larger one in the opposite direction
// (Taubin, "A Signal Processing Approach to Fair Surface Design", 1995).
func Smooth(b table.Budget, g geometry.Geometry, strength []float32, passes int, keepVolume bool) (geometry.Geometry, error) {
	if err := b.Reserve(64*float64(g.Count) + 8*float64(len(g.Triangles))); err != nil || len(g.Triangles) == 0 {
		return g, err
	}
	m, err := topology.OfSimple(b, g)
	if err != nil {
		return geometry.Geometry{}, err
	}
	pinned, neighbours := make([]bool, g.Count), make([][]int32, g.Count)
	for _, edge := range m.Edges {
		ends := [2]int32{m.From(edge.Corner), m.To(edge.Corner)}
		for k, end := range ends {
			neighbours[end], pinned[end] = append(neighbours[end], ends[1-k]), pinned[end] || edge.Faces == 1
		}
	}
	factors := []float32{0.5}
	if keepVolume {
		factors = append(factors, -0.53)
	}
	before, after := slices.Clone(g.Positions()), make([]vec.Vec3, g.Count)
	for pass := range passes * len(factors) {
		if err := b.Reserve(0); err != nil {
			return geometry.Geometry{}, err
		}
		parallel.For(g.Count, table.Grain/4, func(start, end int) {
			for i := start; i < end; i++ {
				if after[i] = before[i]; pinned[i] || len(neighbours[i]) == 0 {
					continue
				}
				var offset vec.Vec3
				for _, other := range neighbours[i] {
					offset = offset.Add(before[other].Sub(before[i]))
				}
				after[i] = before[i].Add(offset.Scale(factors[pass%len(factors)] * strength[i] / float32(len(neighbours[i]))))
			}
		})
		before, after = after, before
	}
	for i, k := range m.Vertex { // only the first point of a vertex has neighbours
		before[i] = before[k]
	}
	return CuspNormals(b, g.With("P", geometry.ColumnOf(before)), math.Pi)
}

// Rejoin closes the seams that a deformation opened. Points that shared a position in before are set to their mean position in
// moved.
func Rejoin(before, moved []vec.Vec3) []vec.Vec3 {
	first := table.Coincident(before)
	out, counts := make([]vec.Vec3, len(moved)), make([]float32, len(moved))
	for i, k := range first {
		counts[k]++
		out[k] = out[k].Lerp(moved[i], 1/counts[k])
	}
	for i, k := range first {
		out[i] = out[k]
	}
	return out
}
