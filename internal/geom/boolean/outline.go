package boolean

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/internal/geom/triangulate"
)

// An outliner fills the loops that some links form in a plane. No two links leave one vertex, or arrive at one.
type outliner struct {
	links        []link
	vertices     []int32
	flat         [][2]float64
	ends         []int
	triangulator triangulate.Triangulator
}

// trace joins the links into loops, and flattens them. It ignores chains that do not close.
func (o *outliner) trace(normal point, at func(int32) point) {
	slices.SortFunc(o.links, func(a, b link) int { return cmp.Compare(a.from, b.from) })
	o.vertices, o.flat, o.ends = o.vertices[:0], o.flat[:0], o.ends[:0]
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
	u, v := triangulate.Axes(array(normal))
	for _, vertex := range o.vertices {
		p := array(at(vertex))
		o.flat = append(o.flat, [2]float64{p[u], p[v]})
	}
}

// fill returns three vertices for each triangle of the loops, valid until the next call.
func (o *outliner) fill() []int32 {
	if len(o.vertices) == 3 {
		return o.vertices
	}
	corners := o.triangulator.Loops(o.flat, o.ends)
	for k, i := range corners {
		corners[k] = o.vertices[i]
	}
	return corners
}
