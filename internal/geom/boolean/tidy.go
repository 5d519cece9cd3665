package boolean

import (
	"math"
	"slices"
)

// A tidier removes what a cut leaves behind: triangles with no area, vertices that shape nothing, and poor diagonals.
// It only edits edges, so it cannot open the mesh.
type tidier struct {
	editor
	inputs inputs
	step   float64 // the least distance that means anything; see roundoff
	stack  []int32
	around []int32
}

// Lengths in steps.
const (
	shortEdge = 2  // an edge up to this long is collapsed
	smallFold = 64 // a triangle up to this wide that faces backward is a result of rounding
)

// flipsPerTriangle bounds the flips, which rounding could otherwise send round in a circle.
const flipsPerTriangle = 32

// tidy cleans up round some vertices, and round the vertices that the mesh gains meanwhile.
func tidy(m *mesh, from inputs, step float64, touched []bool) {
	t := tidier{editor: editor{mesh: m}, inputs: from, step: step}
	active := func(v int32) bool { return int(v) >= len(touched) || touched[v] }
	var triangles []int32
	for k := range int32(len(m.origins)) {
		if c := m.corners[3*k:]; active(c[0]) || active(c[1]) || active(c[2]) {
			triangles = append(triangles, k)
		}
	}
	t.stack = append(t.stack, triangles...)
	t.repair(0)
	t.stack = append(t.stack, triangles...)
	t.repair(flipsPerTriangle * len(triangles))
	var waiting []int32
	for v := range int32(len(m.edge)) {
		if m.made[v] && m.edge[v] != none && active(v) {
			waiting = append(waiting, v)
		}
	}
	for before := len(waiting) + 1; len(waiting) < before; { // one that is blocked may be freed by its neighbours
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, t.dissolve)
	}
	t.delaunay(triangles)
}

// repair removes the stack's triangles that have no area, with at most so many flips.
func (t *tidier) repair(flips int) {
	for len(t.stack) > 0 {
		first := 3 * t.stack[len(t.stack)-1]
		t.stack = t.stack[:len(t.stack)-1]
		if t.corners[first] == none || t.origins[first/3].triangle == none {
			continue
		}
		a, b, c := t.triangle(first)
		sides := [3]float64{squaredDistance(a, b), squaredDistance(b, c), squaredDistance(c, a)}
		least, most := 0, 0
		for k, s := range sides {
			if s < sides[least] {
				least = k
			}
			if s > sides[most] {
				most = k
			}
		}
		if sides[least] <= shortEdge*shortEdge*t.step*t.step {
			t.weld(first + int32(least))
			continue
		}
		if flips == 0 {
			continue
		}
		n := areaVector(a, b, c)
		width := length(n) / math.Sqrt(sides[most])
		if width > smallFold*t.step {
			continue
		}
		if n.Dot(t.inputs.normal(t.origins[first/3], t.step)) < 0 {
			width = -width
		}
		switch {
		case width > t.step:
		case t.absorb(first+int32(most), width):
			flips--
		case width <= 0 && sides[least] <= smallFold*smallFold*t.step*t.step:
			t.weld(first + int32(least))
		}
	}
}

// weld collapses an edge on to the end that came from an input, or else the older end.
func (t *tidier) weld(h int32) {
	if u, v := t.corners[h], t.target(h); t.made[u] == t.made[v] && u < v || !t.made[u] && t.made[v] {
		h = t.twin[h]
	}
	for g := range t.fan(h) {
		t.stack = append(t.stack, g/3)
	}
	t.stack = append(t.stack, t.twin[next(h)]/3, t.twin[previous(t.twin[h])]/3)
	t.collapse(h)
}

// absorb removes a sliver by flipping its long edge h, which splits the triangle beyond. It reports whether that helped.
func (t *tidier) absorb(h int32, width float64) bool {
	g := t.twin[h]
	apex := t.corners[previous(h)]
	if apex == t.corners[previous(g)] || t.origins[g/3].triangle == none {
		return false
	}
	a, b, c := t.triangle(h)
	d := t.at(t.corners[previous(g)])
	if n := areaVector(b, a, d); length(n) > t.step*span(a, b, d) {
		if !(min(widthAlong(n, a, d, c), widthAlong(n, b, c, d)) > max(width, 0)) {
			return false
		}
	} else if long := squaredDistance(a, b); max(squaredDistance(a, d), squaredDistance(b, d)) > long || squaredDistance(c, d) >= long {
		return false // the other sliver goes first, and comes back to this one
	}
	t.origins[h/3] = t.origins[g/3]
	t.flip(h)
	t.stack = append(t.stack, t.twin[h]/3, t.twin[next(h)]/3, t.twin[g]/3, t.twin[next(g)]/3, h/3, g/3)
	t.separate(apex)
	return true
}

// widthAlong is a triangle's least height when seen along a normal, and is negative if it faces away.
func widthAlong(normal, a, b, c point) float64 {
	return areaVector(a, b, c).Dot(normal) / (length(normal) * span(a, b, c))
}

// sound reports whether a triangle faces along a normal, and is more than about a step wide.
func (t *tidier) sound(normal, a, b, c point) bool {
	u, v := b.Sub(a), c.Sub(a)
	facing := u.Cross(v).Dot(normal)
	return facing > 0 && facing*facing > t.step*t.step*normal.Dot(normal)*(u.Dot(u)+v.Dot(v))
}

// inner reports whether both triangles of an edge lie in one plane of one face, so that it may be moved unseen.
func (t *tidier) inner(h int32) bool {
	a, b := t.origins[h/3], t.origins[t.twin[h]/3]
	return a.flipped == b.flipped && a.hidden == b.hidden && a.triangle != none && b.triangle != none &&
		(a.triangle == b.triangle || t.inputs.sameFlatFace(a.triangle, b.triangle))
}

// flippable reports whether an inner edge's other diagonal makes two sound triangles.
func (t *tidier) flippable(h int32) bool {
	u, v := t.corners[previous(h)], t.corners[previous(t.twin[h])]
	a, b, c := t.triangle(h)
	d := t.at(v)
	n := areaVector(a, d, c).Add(areaVector(b, c, d))
	return u != v && t.sound(n, a, d, c) && t.sound(n, b, c, d) && !t.joined(u, v)
}

// dissolve removes a vertex that is within a flat face, or on the straight border of two, which cuts make where they cross
// a polygon's diagonals. It returns false if the vertex is such a one, but cannot be removed yet.
func (t *tidier) dissolve(v int32) bool {
	for t.edge[v] != none {
		ways := t.around[:0]
		for h := range t.fan(t.edge[v]) {
			if !t.inner(h) {
				if ways = append(ways, h); len(ways) > 2 {
					return true
				}
			}
		}
		switch p := t.at(v); len(ways) {
		case 0:
			ways = slices.AppendSeq(ways, t.fan(t.edge[v]))
		case 1:
			return true
		default:
			a, b := t.at(t.target(ways[0])), t.at(t.target(ways[1]))
			if !(a.Sub(p).Dot(b.Sub(p)) < 0 && length(areaVector(a, b, p)) <= t.step*length(b.Sub(a))) {
				return true
			}
			if squaredDistance(p, b) < squaredDistance(p, a) {
				slices.Reverse(ways)
			}
		}
		t.around = ways
		for _, h := range ways {
			if t.slides(h) {
				t.collapse(h)
				return true
			}
		}
		spoke := int32(none)
		for h := range t.fan(t.edge[v]) {
			if t.inner(h) && t.flippable(h) {
				spoke = h
				break
			}
		}
		if spoke == none {
			return false
		}
		t.flip(spoke)
	}
	return true
}

// slides reports whether collapsing h leaves every triangle facing as it did, and pinches nothing.
func (t *tidier) slides(h int32) bool {
	v, last := t.target(h), t.corners[previous(t.twin[h])]
	to := t.at(v)
	for g := range t.fan(h) {
		if g == h || t.target(g) == last {
			continue
		}
		a, b, c := t.triangle(g)
		if !t.sound(areaVector(a, b, c), to, b, c) {
			return false
		}
	}
	for g := range t.fan(h) {
		if w := t.target(g); g != h && w != last && w != t.corners[previous(h)] && t.joined(v, w) {
			return false
		}
	}
	return true
}

// delaunay flips the inner edges of some triangles until the two angles that face each add up to half a turn or less.
func (t *tidier) delaunay(triangles []int32) {
	const margin = 1e-3 // so that rounding does not flip a rectangle's diagonal
	for _, k := range triangles {
		for h := 3 * k; h < 3*k+3 && t.corners[h] != none; h++ {
			if t.twin[h] > h {
				t.stack = append(t.stack, h)
			}
		}
	}
	for flips := flipsPerTriangle * len(triangles); len(t.stack) > 0 && flips > 0; {
		h := t.stack[len(t.stack)-1]
		t.stack = t.stack[:len(t.stack)-1]
		if !t.inner(h) {
			continue
		}
		g := t.twin[h]
		a, b, c := t.triangle(h)
		d := t.at(t.corners[previous(g)])
		cotangents := a.Sub(c).Dot(b.Sub(c))/length(areaVector(a, b, c)) + a.Sub(d).Dot(b.Sub(d))/length(areaVector(b, a, d))
		if cotangents < -margin && t.flippable(h) {
			t.flip(h)
			t.stack = append(t.stack, h, next(h), g, next(g))
			flips--
		}
	}
}
