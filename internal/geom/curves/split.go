package curves

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
)

// Bends returns the angle by which the curve turns at each of g's points. It is 0 at the ends of an open curve.
func Bends(g geometry.Geometry) []float32 {
	bends := make([]float32, g.Count)
	for _, c := range atLeast(g.Curves, 3) {
		p, n := g.Positions()[c.Start:][:c.Count], int(c.Count)
		for i := range p {
			if c.Closed || i > 0 && i < n-1 {
				in, out := p[i].Sub(p[(i+n-1)%n]), p[(i+1)%n].Sub(p[i])
				bends[int(c.Start)+i] = float32(math.Atan2(float64(in.Cross(out).Length()), float64(in.Dot(out))))
			}
		}
	}
	return bends
}

// Split cuts g's curves at the points whose entry in cuts is not zero. Such a point ends one open curve and starts the next.
// The parts are measured afresh, and ids are renumbered.
func Split(b table.Budget, g geometry.Geometry, cuts []int32) (geometry.Geometry, error) {
	if err := (table.Size{Points: 2 * float64(g.Count), Curves: float64(g.Count), PointBytes: table.PointBytes(g.Attributes)}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	var rows []int32
	var parts []geometry.Curve
	for _, c := range atLeast(g.Curves, 1) {
		first, count := int32(0), c.Count
		for i := int32(0); c.Closed && i < c.Count; i++ {
			if cuts[c.Start+i] != 0 {
				first, count, c.Closed = i, c.Count+1, false
			}
		}
		parts = append(parts, geometry.Curve{Start: int32(len(rows)), Closed: c.Closed})
		for i := range count {
			point := c.Start + (first+i)%c.Count
			rows = append(rows, point)
			parts[len(parts)-1].Count++
			if cuts[point] != 0 && i > 0 && i < count-1 {
				parts = append(parts, geometry.Curve{Start: int32(len(rows)), Count: 1})
				rows = append(rows, point)
			}
		}
	}
	out := table.Gather(table.Only(g, "id", "u", "curve"), rows)
	out.Curves = parts
	return out, nil
}
