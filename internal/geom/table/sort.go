package table

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/geometry"
)

// Sort returns g with its points stably sorted by ascending key. Points keep their ids and triangles. A curve moves as a whole,
// by its first point's key.
func Sort(b Budget, g geometry.Geometry, keys []float32) (geometry.Geometry, error) {
	if err := (Size{Points: float64(g.Count), Triangles: float64(len(g.Triangles) / 3), PointBytes: PointBytes(g.Attributes) + 24}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	type entry struct {
		key float32
		row int32
	}
	entries := make([]entry, g.Count)
	for i, key := range keys {
		entries[i] = entry{key, int32(i)}
	}
	for _, c := range g.Curves {
		for i := range c.Count {
			entries[c.Start+i].key = keys[c.Start]
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), int(a.row-b.row)) })
	rows, moved := make([]int32, g.Count), make([]int32, g.Count)
	for to, e := range entries {
		rows[to], moved[e.row] = e.row, int32(to)
	}
	out := Gather(Store(g, "id"), rows)
	out.Triangles, out.Vertices = wholeTriangles(g.Triangles, moved), GatherVertices(g, rows)
	out.Faces, out.FaceAttributes = g.Faces, g.FaceAttributes
	for _, c := range g.Curves {
		if c.Count > 0 {
			c.Start = moved[c.Start]
			out.Curves = append(out.Curves, c)
		}
	}
	slices.SortFunc(out.Curves, func(a, b geometry.Curve) int { return int(a.Start - b.Start) })
	return out, nil
}
