package boolean

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/triangulate"
)

// An outliner fills the loops that some links form in a plane. No two links leave one vertex, or arrive at one.
type outliner struct {
	links          []link
	vertices, best []int32
	u, v           int // the axes of flat
	flat           [][2]float64
	ends           []int
	triangulator   triangulate.Triangulator
}

// trace joins the links into loops, and flattens them. It ignores chains that do not close.
func (o *outliner) trace(normal point, at func(int32) point) {
	slices.SortFunc(o.links, func(a, b link) int { return cmp.Compare(a.from, b.from) })
	o.vertices, o.ends = o.vertices[:0], o.ends[:0]
	for i := range o.links {
		start, to := len(o.vertices), int32(none)
		for k, found := i, true; found && o.links[k].to != none; {
			o.vertices, to, o.links[k].to = append(o.vertices, o.links[k].from), o.links[k].to, none
			k, found = slices.BinarySearchFunc(o.links, to, func(l link, v int32) int { return int(l.from - v) })
		}
		if len(o.vertices) > start && to == o.links[i].from {
			o.ends = append(o.ends, len(o.vertices))
		} else {
			o.vertices = o.vertices[:start]
		}
	}
	o.u, o.v = triangulate.Axes(array(normal))
	o.flatten(at)
}

func (o *outliner) flatten(at func(int32) point) {
	o.flat = o.flat[:0]
	for _, vertex := range o.vertices {
		p := array(at(vertex))
		o.flat = append(o.flat, [2]float64{p[o.u], p[o.v]})
	}
}

// fill returns three vertices for each triangle of the loops, valid until the next call.
//
// Where a mesh touches itself, its loops may cross by a few steps, which can mislead the sweep into folding large triangles
// over. It then tries the true positions, with near ones made equal, and other directions, and takes the least folded.
func (o *outliner) fill(step float64, truly func(int32) point) []int32 {
	if len(o.vertices) == 3 {
		return o.vertices
	}
	least := math.Inf(1)
	for try := 0; try < 8 && least > 0; try++ {
		if try == 4 {
			o.flatten(truly)
			o.snap(shortEdge * step)
		}
		corners := o.triangulator.Loops(o.flat, o.ends)
		if folded := o.folded(corners, step); folded < least {
			least, o.best = folded, o.best[:0]
			for _, i := range corners {
				o.best = append(o.best, o.vertices[i])
			}
		}
		for i, p := range o.flat {
			o.flat[i] = [2]float64{(p[0] - p[1]) * math.Sqrt2 / 2, (p[0] + p[1]) * math.Sqrt2 / 2}
		}
	}
	return o.best
}

// folded returns twice the area of the triangles that face backward and are too wide for tidy to remove.
func (o *outliner) folded(corners []int32, step float64) (total float64) {
	for ; len(corners) > 0; corners = corners[3:] {
		a, b, c := o.flat[corners[0]], o.flat[corners[1]], o.flat[corners[2]]
		ux, uy, vx, vy := b[0]-a[0], b[1]-a[1], c[0]-a[0], c[1]-a[1]
		if area := uy*vx - ux*vy; area > 0 && area*area > reach*reach*step*step*(ux*ux+uy*uy+vx*vx+vy*vy) {
			total += area
		}
	}
	return total
}

// snap moves each point on to an earlier one that is within a distance.
func (o *outliner) snap(distance float64) {
	key := func(i int32) float64 { return 0.8*o.flat[i][0] + 0.6*o.flat[i][1] }
	order := table.Rows(len(o.flat))
	slices.SortStableFunc(order, func(i, j int32) int { return cmp.Compare(key(i), key(j)) })
	for k, i := range order {
		for j := k - 1; j >= 0 && key(i)-key(order[j]) <= 2*distance; j-- {
			if p, q := o.flat[i], o.flat[order[j]]; math.Abs(p[0]-q[0]) <= distance && math.Abs(p[1]-q[1]) <= distance {
				o.flat[i] = q
				break
			}
		}
	}
}
