package topology

import (
	"github.com/procgen/procgen/internal/geom/triangulate"
	"github.com/procgen/procgen/vec"
)

// A Triangulator splits faces into triangles. The zero value is ready for use.
type Triangulator struct {
	Triangles []uint32

	planar triangulate.Triangulator
	points []uint32
	flat   [][2]float64
	ends   []int
}

// Add appends the triangles of a face, which may be concave and need not be quite flat. Loops that run the way of the face as
// a whole are outlines, and the others are holes.
func (t *Triangulator) Add(position func(point uint32) vec.Vec3, loops ...[]uint32) {
	if len(loops) == 1 {
		t.Triangles = t.planar.Polygon(t.Triangles, loops[0], position)
		return
	}
	var normal vec.Vec3
	t.points, t.flat, t.ends = t.points[:0], t.flat[:0], t.ends[:0]
	for _, loop := range loops {
		for i := 2; i < len(loop); i++ {
			origin := position(loop[0])
			normal = normal.Add(position(loop[i-1]).Sub(origin).Cross(position(loop[i]).Sub(origin)))
		}
		t.points = append(t.points, loop...)
		t.ends = append(t.ends, len(t.points))
	}
	u, v := triangulate.Axes([3]float64{float64(normal[0]), float64(normal[1]), float64(normal[2])})
	for _, point := range t.points {
		p := position(point)
		t.flat = append(t.flat, [2]float64{float64(p[u]), float64(p[v])})
	}
	for _, corner := range t.planar.Loops(t.flat, t.ends) {
		t.Triangles = append(t.Triangles, t.points[corner])
	}
}
