package triangulate

import (
	"math"
	"slices"
	"sort"
)

// A region is an interval of the sweep line that is inside the polygon. Its front is the chain of corners below the line
// that still need triangles, from the foot of its left edge to the foot of its right edge.
type region struct{ left, right, newest int32 }

// A node is a corner on a front. Its edge leads to the next node, and is a diagonal's number or outline.
type node struct{ corner, previous, next, edge int32 }

const outline = -1

// visit moves the sweep past one corner. Which edges meet there decides what happens to the regions, and positions only
// choose among steps that all keep the triangles joined. That is why loops that cross still give a sound result.
func (t *Triangulator) visit(e event) {
	v := e.corner
	a, c := t.before[v], t.after[v]
	switch fromBelow, toBelow := t.rank[a] < t.rank[v], t.rank[c] < t.rank[v]; {
	case fromBelow && toBelow:
		t.end(v, t.owner[a], t.owner[v])
	case fromBelow:
		t.owner[v] = t.owner[a]
		r := &t.regions[t.owner[v]]
		t.growRight(r, v, outline, r.newest)
	case toBelow:
		t.owner[a] = t.owner[v]
		r := &t.regions[t.owner[v]]
		t.growLeft(r, v, outline, r.newest)
	default:
		t.begin(v, e.kind)
	}
}

// side is positive where corner v is left of the rising edge from low to high. On the edge, its neighbours decide.
func (t *Triangulator) side(low, high, v int32) float64 {
	if d := t.orient(low, high, v); d != 0 {
		return d
	}
	return t.orient(low, high, t.before[v]) + t.orient(low, high, t.after[v])
}

// locate returns the place of the first active region whose right edge is not left of v.
func (t *Triangulator) locate(v int32) int {
	return sort.Search(len(t.active), func(k int) bool {
		foot := t.nodes[t.regions[t.active[k]].right].corner
		return t.side(foot, t.after[foot], v) >= 0
	})
}

// begin starts a region at v, or splits the one that holds it.
func (t *Triangulator) begin(v, kind int32) {
	at, made := t.locate(v), int32(len(t.regions))
	inside := false
	if kind != opening && at < len(t.active) {
		foot := t.nodes[t.regions[t.active[at]].left].corner
		inside = t.side(foot, t.before[foot], v) <= 0
	}
	if !inside && kind == splitting && len(t.active) > 0 { // rounding has put a hole just outside its outline
		at, inside = t.nearest(v, at), true
	}
	if !inside {
		n := t.node(node{v, -1, -1, outline})
		t.regions, t.active = append(t.regions, region{n, n, n}), slices.Insert(t.active, at, made)
		t.owner[v], t.owner[t.before[v]] = made, made
		return
	}
	old := t.active[at]
	r := t.regions[old]
	twin := t.node(t.nodes[r.newest])
	right := region{twin, r.right, twin}
	if r.right == r.newest {
		right.right = twin
	} else {
		t.nodes[t.nodes[twin].next].previous = twin
	}
	t.owner[t.nodes[r.right].corner] = made
	t.owner[v], t.owner[t.before[v]] = old, made
	r.right = r.newest
	diagonal := t.diagonal()
	t.growRight(&r, v, diagonal, r.right)
	t.growLeft(&right, v, diagonal, twin)
	t.regions[old] = r
	t.regions, t.active = append(t.regions, right), slices.Insert(t.active, at+1, made)
}

// nearest returns whichever of the active regions at and at − 1 is closer to v, which lies between them.
func (t *Triangulator) nearest(v int32, at int) int {
	if at == 0 || at == len(t.active) {
		return max(at-1, 0)
	}
	distance := func(a, b int32) float64 {
		p, q := t.points[a], t.points[b]
		return math.Abs(t.orient(a, b, v)) / (math.Abs(p[0]-q[0]) + math.Abs(p[1]-q[1]))
	}
	a, b := t.nodes[t.regions[t.active[at-1]].right].corner, t.nodes[t.regions[t.active[at]].left].corner
	if distance(a, t.after[a]) < distance(b, t.before[b]) {
		return at - 1
	}
	return at
}

// end closes a region at v, or joins the two that meet there.
func (t *Triangulator) end(v, left, right int32) {
	at := t.locate(v)
	from := max(at-2, 0)
	if k := slices.Index(t.active[from:], right); k >= 0 {
		at = from + k
	} else {
		at = slices.Index(t.active, right)
	}
	t.active = slices.Delete(t.active, at, at+1)
	l, r := &t.regions[left], &t.regions[right]
	if left == right {
		for n, edge := l.left, int32(outline); n != l.right; n = t.nodes[n].next {
			here, far := t.nodes[n], int32(outline)
			if here.next != l.right {
				far = t.diagonal()
			}
			t.emit(v, here.corner, t.nodes[here.next].corner, edge, here.edge, far)
			edge = far
		}
		return
	}
	t.growRight(l, v, outline, l.newest)
	t.growLeft(r, v, outline, r.newest)
	joint := &t.nodes[l.right]
	joint.next, joint.edge = t.nodes[r.left].next, t.nodes[r.left].edge
	t.nodes[joint.next].previous = l.right
	l.right = r.right
	t.owner[t.nodes[r.right].corner] = left
}

// ear reports whether the front may be cut across b.
func (t *Triangulator) ear(a, b, c int32) bool {
	return t.orient(a, b, c) > 0 || t.points[a] == t.points[b] || t.points[b] == t.points[c]
}

// growLeft puts v at the left end of a front, and cuts off the triangles that it sees. It sees at least as far as the node seen.
func (t *Triangulator) growLeft(r *region, v, edge, seen int32) {
	n := r.left
	for sure := true; n != r.right; n = t.nodes[n].next {
		here := t.nodes[n]
		next := t.nodes[here.next].corner
		if sure = sure && n != seen; !sure && !t.ear(v, here.corner, next) {
			break
		}
		far := t.diagonal()
		t.emit(v, here.corner, next, edge, here.edge, far)
		edge = far
	}
	r.left = t.node(node{v, -1, n, edge})
	t.nodes[n].previous, r.newest = r.left, r.left
}

// growRight is the mirror image of growLeft.
func (t *Triangulator) growRight(r *region, v, edge, seen int32) {
	n := r.right
	for sure := true; n != r.left; n = t.nodes[n].previous {
		corner, previous := t.nodes[n].corner, t.nodes[t.nodes[n].previous]
		if sure = sure && n != seen; !sure && !t.ear(previous.corner, corner, v) {
			break
		}
		far := t.diagonal()
		t.emit(previous.corner, corner, v, previous.edge, edge, far)
		edge = far
	}
	r.right = t.node(node{v, n, -1, outline})
	t.nodes[n].next, t.nodes[n].edge, r.newest = r.right, edge, r.right
}

func (t *Triangulator) node(n node) int32 {
	t.nodes = append(t.nodes, n)
	return int32(len(t.nodes) - 1)
}

func (t *Triangulator) diagonal() int32 {
	t.waiting = append(t.waiting, -1)
	return int32(len(t.waiting) - 1)
}

// emit adds a triangle, and joins it to the triangles that are already across its three edges.
func (t *Triangulator) emit(a, b, c, ab, bc, ca int32) {
	first := int32(len(t.corners))
	t.corners, t.twin = append(t.corners, a, b, c), append(t.twin, -1, -1, -1)
	for k, edge := range [3]int32{ab, bc, ca} {
		if h := first + int32(k); edge != outline {
			if other := t.waiting[edge]; other >= 0 {
				t.twin[h], t.twin[other] = other, h
			}
			t.waiting[edge] = h
		}
	}
}
