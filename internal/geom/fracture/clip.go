package fracture

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/vec"
)

type point = spatial.Point

// A corner stores its barycentric location on its polygon's source triangle, as table.Mix does.
type corner struct {
	point
	u, v float64
}

// A polygon is what remains of a source triangle or of a cut. A cut takes its attributes from a triangle that it crossed.
type polygon struct {
	corners []corner // never written, since solids share them
	source  int32
	cut     vec.Vec3 // a cut's normal, or zero
	site    int32    // for a cut, the site beyond it
}

func (f *polygon) middle() (mean point) {
	for _, c := range f.corners {
		mean = mean.Add(c.Scale(1 / float64(len(f.corners))))
	}
	return mean
}

// A solid is closed if its polygons' edges pair off exactly by position, and clip keeps it so.
type solid []polygon

// A plane keeps the side on which normal·p ≤ offset. A point within slack of it counts as on it.
type plane struct {
	normal        point
	offset, slack float64
	site          int32
}

func (p *plane) height(at point) float64 {
	if h := p.normal.Dot(at) - p.offset; h > p.slack || h < -p.slack {
		return h
	}
	return 0
}

// crossing works from the kept end, so both polygons at an edge get the same point.
func (p *plane) crossing(kept, lost corner) corner {
	below := p.height(kept.point)
	t := below / (below - p.height(lost.point))
	return corner{kept.Add(lost.Sub(kept.point).Scale(t)), kept.u + (lost.u-kept.u)*t, kept.v + (lost.v-kept.v)*t}
}

// clip returns the part of s that a plane keeps, closed by a polygon for each loop of the cut. It reuses s.
func (s solid) clip(p *plane) solid {
	out := s[:0]
	rim := make([][2]point, 0, 16)
	var source int32
	for _, face := range s {
		lost := 0
		for _, c := range face.corners {
			if p.height(c.point) > 0 {
				lost++
			}
		}
		if lost == len(face.corners) {
			continue
		}
		if lost > 0 {
			face.corners, rim = p.split(face.corners, rim)
			source = face.source
		}
		if len(face.corners) > 2 {
			out = append(out, face)
		}
	}
	for _, loop := range loops(rim) {
		out = append(out, polygon{loop, source, p.normal.Narrow(), p.site})
	}
	return out
}

// split returns the kept part of a polygon that has corners on both sides, and adds to rim the reverse of each new edge.
func (p *plane) split(corners []corner, rim [][2]point) ([]corner, [][2]point) {
	first := slices.IndexFunc(corners, func(c corner) bool { return !(p.height(c.point) > 0) })
	kept := make([]corner, 0, len(corners)+2)
	var exit corner
	for k := range corners {
		a, b := corners[(first+k)%len(corners)], corners[(first+k+1)%len(corners)]
		switch lostA, lostB := p.height(a.point) > 0, p.height(b.point) > 0; {
		case !lostA && lostB:
			exit = p.crossing(a, b)
			kept = append(kept, a, exit)
		case !lostA:
			kept = append(kept, a)
		case !lostB:
			entry := p.crossing(b, a)
			if kept = append(kept, entry); entry.point != exit.point {
				rim = append(rim, [2]point{entry.point, exit.point})
			}
		}
	}
	kept = slices.CompactFunc(kept, func(a, b corner) bool { return a.point == b.point })
	if last := len(kept) - 1; kept[last].point == kept[0].point {
		kept = kept[:last]
	}
	return kept, rim
}

// loops joins edges end to start.
func loops(rim [][2]point) (all [][]corner) {
	if len(rim) == 0 {
		return nil
	}
	// The edges are sorted by the X of their start, and the later of equals first.
	order, used := make([]int32, len(rim)), make([]bool, len(rim))
	for k := range order {
		order[k] = int32(k)
	}
	slices.SortFunc(order, func(i, j int32) int {
		return cmp.Or(cmp.Compare(rim[i][0].X, rim[j][0].X), cmp.Compare(rim[i][0].Y, rim[j][0].Y), int(j-i))
	})
	leaving := func(at point) int32 {
		first := sort.Search(len(order), func(k int) bool { p := &rim[order[k]][0]; return p.X > at.X || p.X == at.X && p.Y >= at.Y })
		for _, k := range order[first:] {
			if p := rim[k][0]; p == at && !used[k] {
				return k
			} else if p.X != at.X || p.Y != at.Y {
				break
			}
		}
		return -1
	}
	corners := make([]corner, 0, len(rim))
	for i, edge := range rim {
		if used[i] {
			continue
		}
		for k := leaving(edge[0]); k >= 0; k = leaving(rim[k][1]) {
			corners, used[k] = append(corners, corner{rim[k][0], 1.0 / 3, 1.0 / 3}), true
		}
		if len(corners) > 2 {
			all = append(all, slices.Clip(corners))
		}
		corners = corners[len(corners):]
	}
	return all
}

// tetrahedra calls visit with the signed volume and the base of each tetrahedron in a fan from an apex.
func (s solid) tetrahedra(apex point, visit func(volume float64, a, b, c point)) {
	for _, face := range s {
		for k := 2; k < len(face.corners); k++ {
			a, b, c := face.corners[0].point, face.corners[k-1].point, face.corners[k].point
			visit(a.Sub(apex).Dot(b.Sub(apex).Cross(c.Sub(apex)))/6, a, b, c)
		}
	}
}

// mass returns the volume and its centre.
func (s solid) mass() (volume float64, centre point) {
	if len(s) == 0 {
		return 0, point{}
	}
	apex := s[0].corners[0].point
	s.tetrahedra(apex, func(v float64, a, b, c point) {
		volume, centre = volume+v, centre.Add(apex.Add(a).Add(b).Add(c).Scale(v/4))
	})
	return volume, centre.Scale(1 / volume)
}

// reach returns the distance to the farthest corner.
func (s solid) reach(from point) float64 {
	most := 0.0
	for _, face := range s {
		for _, c := range face.corners {
			if d := c.Sub(from); d.Dot(d) > most {
				most = d.Dot(d)
			}
		}
	}
	return math.Sqrt(most)
}
