// Package triangulate splits polygons, which may be concave and have holes, into triangles.
//
// A line sweeps across the polygon and cuts off triangles behind it, which is the monotone method (de Berg and others,
// "Computational Geometry", chapter 3) in one pass. Edge flips then make the result a constrained Delaunay triangulation.
package triangulate

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/exact"
	"github.com/procgen/procgen/vec"
)

// A Triangulator keeps its memory from one polygon to the next. The zero value is ready to use.
type Triangulator struct {
	points        [][2]float64
	before, after []int32 // each corner's neighbours in its loop
	events        []event
	rank          []int32
	owner         []int32 // the region beside the edge that leaves each corner
	regions       []region
	active        []int32 // the regions that the sweep line crosses, from left to right
	nodes         []node
	waiting       []int32 // for each diagonal, the first half-edge that was made along it
	corners, twin []int32 // for each half-edge
	stack         []int32
	flat          [][2]float64
}

// Loops returns the counter-clockwise triangles that fill some loops, as indices into points. The result is valid until
// the next call. Loop k is points[ends[k-1]:ends[k]], and nil ends means one loop. Outlines run counter-clockwise and holes
// clockwise, in any order and nested to any depth. Loops may touch, and may repeat points or have them in line.
//
// No point is added or left out, and each edge of a loop is an edge of exactly one triangle, so a closed mesh stays closed.
// That holds even for loops that cross, though their triangles overlap. Loops of fewer than three points are ignored.
func (t *Triangulator) Loops(points [][2]float64, ends []int) []int32 {
	n := len(points)
	t.points, t.corners, t.twin = points, t.corners[:0], t.twin[:0]
	t.before, t.after, t.rank, t.owner = sized(t.before, n), sized(t.after, n), sized(t.rank, n), sized(t.owner, n)
	t.events, t.regions, t.active, t.nodes, t.waiting = t.events[:0], t.regions[:0], t.active[:0], t.nodes[:0], t.waiting[:0]
	if ends == nil {
		t.link(0, int32(n))
	}
	start := 0
	for _, end := range ends {
		t.link(int32(start), int32(end))
		start = end
	}
	slices.SortFunc(t.events, func(a, b event) int {
		if c := compare(points[a.corner], points[b.corner]); c != 0 {
			return c
		}
		return cmp.Or(int(a.kind-b.kind), int(a.corner-b.corner))
	})
	for k, e := range t.events {
		t.rank[e.corner] = int32(k)
	}
	for _, e := range t.events {
		t.visit(e)
	}
	t.improve()
	return t.corners
}

// Polygon appends the n − 2 triangles of a polygon of n corners in space, which need not be quite flat.
// They face the same way as the polygon. A convex quad is split from its first corner to its third.
func (t *Triangulator) Polygon(triangles, corners []uint32, position func(point uint32) vec.Vec3) []uint32 {
	if len(corners) < 3 {
		return triangles
	}
	if len(corners) == 3 {
		return append(triangles, corners...)
	}
	var normal [3]float64
	origin, last := position(corners[0]), [3]float64{}
	for _, corner := range corners[1:] {
		p := position(corner)
		d := [3]float64{float64(p[0]) - float64(origin[0]), float64(p[1]) - float64(origin[1]), float64(p[2]) - float64(origin[2])}
		for k := range 3 {
			normal[k] += last[(k+1)%3]*d[(k+2)%3] - last[(k+2)%3]*d[(k+1)%3]
		}
		last = d
	}
	u, v := Axes(normal)
	f := t.flat[:0]
	for _, corner := range corners {
		p := position(corner)
		f = append(f, [2]float64{float64(p[u]), float64(p[v])})
	}
	t.flat = f
	if len(f) == 4 && exact.Orient2(f[0], f[1], f[2]) > 0 && exact.Orient2(f[0], f[2], f[3]) > 0 {
		return append(triangles, corners[0], corners[1], corners[2], corners[0], corners[2], corners[3])
	}
	made := t.Loops(f, nil)
	if len(made) != 3*(len(corners)-2) { // the polygon crosses itself, so a fan is as good as anything
		for k := 2; k < len(corners); k++ {
			triangles = append(triangles, corners[0], corners[k-1], corners[k])
		}
		return triangles
	}
	for _, k := range made {
		triangles = append(triangles, corners[k])
	}
	return triangles
}

// Axes returns the two coordinates that best show a plane with this normal, in the order that keeps its winding.
func Axes(normal [3]float64) (u, v int) {
	up := 0
	for k, x := range normal {
		if math.Abs(x) > math.Abs(normal[up]) {
			up = k
		}
	}
	if normal[up] < 0 {
		return (up + 2) % 3, (up + 1) % 3
	}
	return (up + 1) % 3, (up + 2) % 3
}

func sized(s []int32, n int) []int32 { return slices.Grow(s[:0], n)[:n] }

// compare orders points as the sweep meets them: upward, and then to the right.
func compare(a, b [2]float64) int {
	switch {
	case a[1] < b[1]:
		return -1
	case a[1] > b[1]:
		return 1
	}
	return cmp.Compare(a[0], b[0])
}

// An event is a corner that the sweep will meet. Its kind orders corners that are at the same place.
type event struct{ corner, kind int32 }

const (
	ending = iota
	passing
	opening   // the lowest corner of a part of the polygon
	spike     // both edges leave in the same direction
	splitting // the lowest corner of a hole or a notch
)

// link joins one loop's corners and lists their events. A repeated point is cut off at once, as a triangle with no area.
func (t *Triangulator) link(start, end int32) {
	left := end - start
	if left < 3 {
		return
	}
	for i := start; i < end; i++ {
		t.before[i], t.after[i] = i-1, i+1
	}
	t.before[start], t.after[end-1] = end-1, start
	for i := start; i < end; i++ {
		if a, c := t.before[i], t.after[i]; left > 3 && t.points[i] == t.points[c] {
			t.emit(a, i, c, outline, outline, outline)
			t.after[a], t.before[c], t.after[i] = c, a, -1
			left--
		}
	}
	for i := start; i < end; i++ {
		a, c := t.before[i], t.after[i]
		if c < 0 {
			continue
		}
		e := event{i, passing}
		switch p := t.points; compare(p[a], p[i]) + compare(p[c], p[i]) {
		case -2:
			e.kind = ending
		case 2:
			e.kind = spike - int32(cmp.Compare(t.orient(a, i, c), 0))
		}
		t.events = append(t.events, e)
	}
}

func (t *Triangulator) orient(a, b, c int32) float64 {
	return exact.Orient2(t.points[a], t.points[b], t.points[c])
}
