package topology

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/procgen/procgen/vec"
)

// A Triangulator splits polygons into triangles by clipping ears (Meisters, "Polygons Have Ears", 1975). It first joins each
// hole to the outline by a bridge (Eberly, "Triangulation by Ear Clipping", 2002). The zero value is ready for use.
type Triangulator struct {
	Triangles []uint32

	nodes          []node
	reflex         []int32 // the nodes that were not convex at first, as a k-d tree
	tests, corners int
}

// A node is a corner in a ring, flattened on to a plane.
type node struct {
	at            [2]float64
	point         uint32
	before, after int32 // before is −1 once it is clipped
	joined        bool  // whether it is on an outline, or on a hole that has been bridged to one
}

// Ear clipping is quadratic at worst, so a Triangulator may spend only freeTests tests, plus testsPerCorner for each corner.
const freeTests, testsPerCorner = 100_000_000, 200

// Add appends the triangles of a polygon, which may be concave and need not be quite flat. Loops that run the way of the
// polygon as a whole are outlines, and the others are holes. Every corner is used, and a convex polygon becomes a fan from its
// first corner. A polygon that crosses itself is filled in some way that keeps its edges.
func (t *Triangulator) Add(position func(point uint32) vec.Vec3, loops ...[]uint32) error {
	if len(loops) == 1 && len(loops[0]) <= 3 {
		t.fan(loops[0])
		return nil
	}
	t.project(loops, position)
	t.corners += len(t.nodes)
	outlines := []int32{0}
	if len(loops) > 1 {
		if outlines = t.bridgeHoles(loops); t.exhausted() {
			return t.overLimit()
		}
	}
	t.reflex = t.reflex[:0]
	for i, n := range t.nodes {
		if t.cross(n.before, int32(i), n.after) <= 0 {
			t.reflex = append(t.reflex, int32(i))
		}
	}
	if len(loops) == 1 && len(t.reflex) == 0 {
		t.fan(loops[0])
		return nil
	}
	t.arrange(t.reflex, 0)
	for _, start := range outlines {
		if t.clip(start); t.exhausted() {
			return t.overLimit()
		}
	}
	return nil
}

func (t *Triangulator) exhausted() bool { return t.tests > freeTests+testsPerCorner*t.corners }

func (t *Triangulator) overLimit() error {
	return fmt.Errorf("this concave polygon of %d corners is over the limit of the work spent on triangulation", len(t.nodes))
}

func (t *Triangulator) fan(loop []uint32) {
	for i := 2; i < len(loop); i++ {
		t.Triangles = append(t.Triangles, loop[0], loop[i-1], loop[i])
	}
}

// project makes a ring of each loop, flattened on to the plane of two axes so that outlines run counter-clockwise.
func (t *Triangulator) project(loops [][]uint32, position func(uint32) vec.Vec3) {
	var normal vec.Vec3
	for _, loop := range loops {
		for i := 2; i < len(loop); i++ {
			origin := position(loop[0])
			normal = normal.Add(position(loop[i-1]).Sub(origin).Cross(position(loop[i]).Sub(origin)))
		}
	}
	up := 0
	for k, x := range normal {
		if max(x, -x) > max(normal[up], -normal[up]) {
			up = k
		}
	}
	u, v := (up+1)%3, (up+2)%3
	if normal[up] < 0 {
		u, v = v, u
	}
	t.nodes = t.nodes[:0]
	for _, loop := range loops {
		first, n := len(t.nodes), len(loop)
		for i, point := range loop {
			p := position(point)
			t.nodes = append(t.nodes, node{at: [2]float64{float64(p[u]), float64(p[v])}, point: point,
				before: int32(first + (i+n-1)%n), after: int32(first + (i+1)%n)})
		}
	}
}

// turn is positive where p, q and r run counter-clockwise. The conversions forbid a fused multiply-add.
func turn(p, q, r [2]float64) float64 {
	return float64((q[0]-p[0])*(r[1]-p[1])) - float64((q[1]-p[1])*(r[0]-p[0]))
}

func (t *Triangulator) cross(a, b, c int32) float64 {
	return turn(t.nodes[a].at, t.nodes[b].at, t.nodes[c].at)
}

// bridgeHoles joins each hole to the ring around it, from right to left, and returns a node of each ring that remains.
func (t *Triangulator) bridgeHoles(loops [][]uint32) (outlines []int32) {
	type hole struct{ start, end, rightmost int32 }
	var holes []hole
	join := func(start, end int32) {
		for i := start; i < end; i++ {
			t.nodes[i].joined = true
		}
	}
	end := int32(0)
	for _, loop := range loops {
		start, area := end, 0.0
		end += int32(len(loop))
		rightmost := start
		for i := start; i < end; i++ {
			if area += t.cross(start, i, t.nodes[i].after); t.nodes[i].at[0] > t.nodes[rightmost].at[0] {
				rightmost = i
			}
		}
		if area > 0 {
			outlines = append(outlines, start)
			join(start, end)
		} else if end > start {
			holes = append(holes, hole{start, end, rightmost})
		}
	}
	slices.SortStableFunc(holes, func(a, b hole) int { return cmp.Compare(t.nodes[b.rightmost].at[0], t.nodes[a.rightmost].at[0]) })
	for _, h := range holes {
		if t.tests += len(t.nodes) / 4; t.exhausted() {
			break
		}
		if to := t.visible(h.rightmost); to >= 0 {
			t.bridge(h.rightmost, to)
		} else { // nothing surrounds it
			outlines = append(outlines, h.start)
		}
		join(h.start, h.end)
	}
	return outlines
}

// visible returns a joined node that a hole's rightmost node can see, or −1.
func (t *Triangulator) visible(from int32) int32 {
	m, hit, best := t.nodes[from].at, math.Inf(1), int32(-1)
	for i := range t.nodes {
		n := &t.nodes[i]
		if !n.joined || n.at[1] > m[1] {
			continue
		}
		p, q := n.at, t.nodes[n.after].at
		if q[1] < m[1] || p[1] == q[1] || turn(p, q, m) < 0 {
			continue
		}
		x, end := p[0]+float64((m[1]-p[1])/(q[1]-p[1])*(q[0]-p[0])), int32(i)
		if q[1] == m[1] {
			x, end = q[0], n.after
		} else if p[1] != m[1] && q[0] > p[0] {
			end = n.after
		}
		if x < hit {
			hit, best = x, end
		}
	}
	if best < 0 {
		return -1
	}
	// Nodes in the triangle between the ray and the edge's end may hide that end. The one nearest the ray is not hidden.
	// Where bridges have left several nodes at one position, only one of them opens toward the hole.
	end, side, opens := t.nodes[best].at, 1.0, t.opensTo(best, from)
	if end[1] < m[1] {
		side = -1
	}
	for i := range t.nodes {
		p, old := t.nodes[i].at, t.nodes[best].at
		if !t.nodes[i].joined || p[0] < m[0] || p[0] > max(end[0], hit) || side*(p[1]-m[1]) < 0 || side*(p[1]-end[1]) > 0 ||
			p != end && (side*turn(m, end, p) > 0 || side*turn([2]float64{hit, m[1]}, end, p) < 0) || !t.opensTo(int32(i), from) {
			continue
		}
		if lean := side * turn(m, old, p); !opens || lean < 0 || lean == 0 && p[0] < old[0] {
			best, opens = int32(i), true
		}
	}
	return best
}

// opensTo reports whether a hole's node lies in the polygon's angle at a node. If they touch, the hole's next node decides.
func (t *Triangulator) opensTo(i, hole int32) bool {
	n := t.nodes[i]
	if t.nodes[hole].at == n.at {
		hole = t.nodes[hole].after
	}
	left, right := t.cross(n.before, i, hole) >= 0, t.cross(i, n.after, hole) >= 0
	if t.cross(n.before, i, n.after) > 0 {
		return left && right
	}
	return left || right
}

// bridge makes one ring of two, with an edge each way between a node of each.
func (t *Triangulator) bridge(hole, outer int32) {
	h, o, n := t.nodes[hole], t.nodes[outer], int32(len(t.nodes))
	if h.point == o.point { // they touch, and need no edge
		t.nodes[outer].after, t.nodes[h.after].before = h.after, outer
		t.nodes[hole].after, t.nodes[o.after].before = o.after, hole
		return
	}
	t.nodes = append(t.nodes, node{h.at, h.point, h.before, n + 1, true}, node{o.at, o.point, n, o.after, true})
	t.nodes[h.before].after, t.nodes[o.after].before = n, n+1
	t.nodes[outer].after, t.nodes[hole].before = hole, outer
}

// clip triangulates the ring that holds a node.
func (t *Triangulator) clip(start int32) {
	n := 1
	for i := t.nodes[start].after; i != start; i = t.nodes[i].after {
		n++
	}
	for b, passed := start, 0; n >= 3 && !t.exhausted(); b = t.nodes[b].after {
		t.tests++
		// A polygon that crosses itself may have no ear: after a whole round, any corner will do.
		if passed++; n > 3 && passed <= n && !t.ear(b) {
			continue
		}
		a, c := t.nodes[b].before, t.nodes[b].after
		t.Triangles = append(t.Triangles, t.nodes[a].point, t.nodes[b].point, t.nodes[c].point)
		t.nodes[a].after, t.nodes[c].before, t.nodes[b].before = c, a, -1
		n, passed, b = n-1, 0, c
	}
}

func (t *Triangulator) ear(b int32) bool {
	p, q, r := t.nodes[t.nodes[b].before].at, t.nodes[b].at, t.nodes[t.nodes[b].after].at
	if turn(p, q, r) <= 0 {
		return p == q || q == r || p == r
	}
	low, high := [2]float64{min(p[0], q[0], r[0]), min(p[1], q[1], r[1])}, [2]float64{max(p[0], q[0], r[0]), max(p[1], q[1], r[1])}
	return !t.blocked(t.reflex, 0, &[5][2]float64{p, q, r, low, high})
}

// leaf is the most nodes that the k-d tree searches one by one.
const leaf = 8

// arrange orders nodes as a k-d tree, whose root is the middle one.
func (t *Triangulator) arrange(nodes []int32, axis int) {
	if len(nodes) > leaf {
		slices.SortFunc(nodes, func(a, b int32) int { return cmp.Compare(t.nodes[a].at[axis], t.nodes[b].at[axis]) })
		t.arrange(nodes[:len(nodes)/2], 1-axis)
		t.arrange(nodes[len(nodes)/2+1:], 1-axis)
	}
}

// blocked reports whether any of a k-d tree's nodes lies in an ear, given as its three corners and then its bounds.
func (t *Triangulator) blocked(nodes []int32, axis int, ear *[5][2]float64) bool {
	inside := func(i int32) bool {
		t.tests++
		p := t.nodes[i].at
		return t.nodes[i].before >= 0 && turn(ear[0], ear[1], p) >= 0 && turn(ear[1], ear[2], p) >= 0 && turn(ear[2], ear[0], p) >= 0 &&
			p != ear[0] && p != ear[1] && p != ear[2]
	}
	if len(nodes) <= leaf {
		return slices.ContainsFunc(nodes, inside)
	}
	middle := len(nodes) / 2
	split := t.nodes[nodes[middle]].at[axis]
	return inside(nodes[middle]) || ear[3][axis] <= split && t.blocked(nodes[:middle], 1-axis, ear) ||
		ear[4][axis] >= split && t.blocked(nodes[middle+1:], 1-axis, ear)
}
