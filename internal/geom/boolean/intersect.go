package boolean

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/exact"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// An operand is one side of a boolean.
//
// All tests are exact on points. A tie is broken as if the first operand were moved by (ε, ε², ε³) for an infinitely small ε
// (Edelsbrunner and Mücke, "Simulation of Simplicity", 1990). The answers therefore describe two real meshes in general
// position: edges cross only the insides of triangles, and two triangles meet in one segment or not at all.
type operand struct {
	*mesh
	points []point
	tie    float64 // 1 for the first operand, and −1 for the second
	box    vec.Box
	tree   *tree // the triangles that may meet the other operand, or a ray from it along +X

	crossings     []crossing // of its edges, in order of edge and then along it
	firstCrossing []int32    // of each edge that has any
	winding       []int32    // how many times the other operand encloses each vertex
}

// A crossing is where an edge passes through a triangle of the other operand.
type crossing struct {
	edge, triangle int32 // the edge is the lesser of its half-edges
	enters         bool  // going along that half-edge
	vertex         int32 // counted from the first crossing of both operands
	along          float64
}

// A segment is where a triangle of each operand meet. It runs counter-clockwise round the part of the first that is inside.
type segment struct {
	triangles [2]int32
	ends      [2]end
	vertices  [2]int32
}

type end struct {
	edge   int32
	side   uint8 // whose edge it is
	enters bool
}

// within returns the triangles whose padded boxes meet a region.
func (m *mesh) within(region *vec.Box, padding float64) []item {
	wide := padded(*region, padding)
	codes := make([]uint8, len(m.positions)) // a bit for each side of the region that the vertex is beyond
	for v := range m.positions {
		for k, x := range &m.positions[v] {
			if x < wide.Min[k] {
				codes[v] |= 1 << k
			} else if x > wide.Max[k] {
				codes[v] |= 8 << k
			}
		}
	}
	meets := func(c []int32) bool { return codes[c[0]]&codes[c[1]]&codes[c[2]] == 0 }
	count := 0
	for c := m.corners; len(c) >= 3; c = c[3:] {
		if meets(c) {
			count++
		}
	}
	items := make([]item, 0, count)
	for t := range int32(len(m.origins)) {
		if c := m.corners[3*t:][:3]; meets(c) {
			box := vec.Box{Min: m.positions[c[0]], Max: m.positions[c[0]]}
			include(&box, &m.positions[c[1]], &m.positions[c[1]])
			include(&box, &m.positions[c[2]], &m.positions[c[2]])
			items = append(items, item{padded(box, padding), t})
		}
	}
	return items
}

func (o *operand) corner(t int32) [3]point {
	c := o.corners[3*t:][:3]
	return [3]point{o.points[c[0]], o.points[c[1]], o.points[c[2]]}
}

func absolute(p point) float64 { return math.Abs(p.X) + math.Abs(p.Y) + math.Abs(p.Z) }

// orient is exact.Orient3, after a cheaper test that settles nearly all cases.
func orient(a, b, c, d point) float64 {
	u, v, w := b.Sub(a), c.Sub(a), d.Sub(a)
	if det := u.Cross(v).Dot(w); math.Abs(det) > 0x1p-49*absolute(u)*absolute(v)*absolute(w) {
		return det
	}
	return exact.Orient3(array(a), array(b), array(c), array(d))
}

// leaning returns the first component of (b − a) × (d − c) that is not zero.
func leaning(a, b, c, d point) float64 {
	for k := range 3 {
		flat := func(p point) [2]float64 { return [2]float64{array(p)[(k+1)%3], array(p)[(k+2)%3]} }
		if x := exact.Cross2(flat(a), flat(b), flat(c), flat(d)); x != 0 {
			return x
		}
	}
	return 0
}

// above reports whether p, of the operand with this tie, is in front of a triangle of the other. Nothing is in front of a
// triangle with no area.
func above(t *[3]point, p point, tie float64) bool {
	if det := orient(t[0], t[1], t[2], p); det != 0 {
		return det > 0
	}
	return tie*leaning(t[0], t[1], t[0], t[2]) > 0
}

// pierces reports whether the edge from p, in front of a triangle, to q, behind it, passes through it.
func pierces(t *[3]point, p, q point, tie float64) bool {
	for k := range 3 {
		a, b := t[k], t[(k+1)%3]
		det := orient(p, q, a, b)
		if det == 0 {
			det = tie * leaning(p, q, a, b)
		}
		if det > 0 {
			return false
		}
	}
	return true
}

// meet returns the segment that a triangle of each operand share, if there is one.
func meet(sides *[2]operand, triangles [2]int32) (s segment, found bool) {
	corners := [2][3]point{sides[0].corner(triangles[0]), sides[1].corner(triangles[1])}
	var front [2][3]bool
	for side := range 2 {
		f := &front[side]
		t, sure := &corners[1-side], false
		u, v := t[1].Sub(t[0]), t[2].Sub(t[0])
		normal, bound := u.Cross(v), 0x1p-49*absolute(u)*absolute(v)
		for k := range 3 { // this is the first test of orient, with the plane found once
			w := corners[side][k].Sub(t[0])
			if det := normal.Dot(w); math.Abs(det) > bound*absolute(w) {
				f[k], sure = det > 0, true
			} else {
				f[k] = above(t, corners[side][k], sides[side].tie)
			}
		}
		// A triangle whose corners are in line has no sides, but its edges may still cross the other one.
		if f[0] == f[1] && f[1] == f[2] && (sure || leaning(t[0], t[1], t[0], t[2]) != 0) {
			return s, false
		}
	}
	s.triangles = triangles
	for side := range 2 {
		for k := range 3 {
			p, q, enters := corners[side][k], corners[side][(k+1)%3], front[side][k]
			if enters == front[side][(k+1)%3] {
				continue
			}
			if !enters {
				p, q = q, p
			}
			if pierces(&corners[1-side], p, q, sides[side].tie) {
				h, which := 3*triangles[side]+int32(k), 0
				if enters == (side == 0) {
					which = 1
				}
				twin := sides[side].twin[h]
				s.ends[which], found = end{min(h, twin), uint8(side), enters == (h < twin)}, true
			}
		}
	}
	return s, found
}

// segmentBytes is about the memory that each segment leads to.
const segmentBytes = 600

// segments finds where the operands meet.
func segments(b table.Budget, sides *[2]operand) ([]segment, error) {
	asking := 0
	if len(sides[1].tree.items) > len(sides[0].tree.items) {
		asking = 1
	}
	items := sides[asking].tree.items
	var total atomic.Int64
	var fault atomic.Pointer[error]
	all := gather(len(items), 256, func(start, end int) (found []segment) {
		var near []int32
		for i := start; i < end && fault.Load() == nil; i++ {
			near = sides[1-asking].tree.search(near[:0], &items[i].box)
			for _, other := range near {
				var triangles [2]int32
				triangles[asking], triangles[1-asking] = items[i].index, other
				if s, ok := meet(sides, triangles); ok {
					found = append(found, s)
				}
			}
		}
		if err := (table.Size{Points: float64(total.Add(int64(len(found)))), PointBytes: segmentBytes}).Check(b); err != nil {
			fault.Store(&err)
		}
		return found
	})
	if err := fault.Load(); err != nil {
		return nil, *err
	}
	return all, nil
}

// cross lists each operand's crossings, and numbers the segments' ends. Each crossing ends two segments, one on each side of
// its edge. It returns where the crossings count as being, and where they truly are.
func cross(sides *[2]operand, all []segment, step float64) ([]point, []vec.Vec3) {
	var uses [2][]uint64 // each is the other operand's triangle or the edge, above twice the segment plus the end
	for i := range all {
		for k, e := range all[i].ends {
			uses[e.side] = append(uses[e.side], uint64(all[i].triangles[1-e.side])<<32|uint64(2*i+k))
		}
	}
	points, positions := make([]point, len(all)), make([]vec.Vec3, len(all))
	both(len(all), func(side int) {
		o, other, own := &sides[side], &sides[1-side], sortCodes(uses[side])
		for i, use := range own {
			own[i] = uint64(all[uint32(use)/2].ends[use%2].edge)<<32 | uint64(uint32(use))
		}
		own = sortCodes(own)
		o.crossings = make([]crossing, len(own)/2)
		for i := range o.crossings {
			c, s := &o.crossings[i], &all[uint32(own[2*i])/2]
			e := s.ends[own[2*i]%2]
			*c = crossing{edge: e.edge, triangle: s.triangles[1-side], enters: e.enters, vertex: int32(side*len(uses[0])/2 + i)}
			for _, use := range own[2*i:][:2] {
				all[uint32(use)/2].vertices[use%2] = c.vertex
			}
			p, q, t := o.points[o.corners[c.edge]], o.points[o.target(c.edge)], other.corner(c.triangle)
			from, to := math.Abs(orient(t[0], t[1], t[2], p)), math.Abs(orient(t[0], t[1], t[2], q))
			c.along = from / (from + to)
			points[c.vertex], positions[c.vertex] = p.Add(q.Sub(p).Scale(c.along)), place(o.mesh, other.mesh, c, step)
		}
		o.firstCrossing = make([]int32, len(o.corners))
		for start, end := 0, 0; start < len(o.crossings); start = end {
			for end < len(o.crossings) && o.crossings[end].edge == o.crossings[start].edge {
				end++
			}
			o.firstCrossing[o.crossings[start].edge] = int32(start)
			slices.SortFunc(o.crossings[start:end], func(a, b crossing) int { return cmp.Or(cmp.Compare(a.along, b.along), int(a.vertex-b.vertex)) })
		}
	})
	return points, positions
}

// both calls body for each side, on two cores if the work is large enough.
func both(work int, body func(side int)) {
	parallel.For(2, 1+min(1, 2048/(work+1)), func(start, end int) {
		for side := start; side < end; side++ {
			body(side)
		}
	})
}

// How far, in steps, a crossing may slide along its edge when the nudge is taken back.
const (
	steepSlide = 32
	exactSlide = 4096 // if it then lands on a vertex or an edge, which is seldom chance
)

// place returns a crossing's position on the true edge. Where the edge only grazes the triangle, the true crossing may be
// far off or missing, and the nudged one is kept, which is just as close to both surfaces.
func place(m, other *mesh, x *crossing, step float64) vec.Vec3 {
	from, to := m.positions[m.corners[x.edge]], m.positions[m.target(x.edge)]
	p, q, _ := m.triangle(x.edge)
	a, b, c := other.triangle(3 * x.triangle)
	edge, n := q.Sub(p), areaVector(a, b, c)
	size, area := length(edge), length(n)
	slide := func(along float64) float64 { return math.Abs(along-x.along) * size / step }
	at := func(along float64) point { return p.Add(edge.Scale(min(max(along, 0), 1))) }
	if !(area > step*span(a, b, c)) { // the triangle is a line or a point, so take the nearest point to that
		if squaredDistance(a, c) > squaredDistance(a, b) {
			b = c
		}
		toward := edge
		if line := b.Sub(a); length(line) > step {
			toward = line.Cross(edge).Cross(line)
		}
		if along := a.Sub(p).Dot(toward) / edge.Dot(toward); slide(along) <= exactSlide {
			return at(along).Narrow()
		}
		return at(x.along).Narrow()
	}
	// inset is how many steps a point is inside the triangle's nearest edge.
	inset := func(r point) float64 {
		return min(areaVector(a, b, r).Dot(n)/length(b.Sub(a)), areaVector(b, c, r).Dot(n)/length(c.Sub(b)), areaVector(c, a, r).Dot(n)/length(a.Sub(c))) / (area * step)
	}
	high, low := n.Dot(p.Sub(a))/area, n.Dot(q.Sub(a))/area
	switch {
	case math.Abs(high) <= step && x.along <= 0.5 && slide(0) <= exactSlide && inset(p) >= -1:
		return from
	case math.Abs(low) <= step && x.along > 0.5 && slide(1) <= exactSlide && inset(q) >= -1:
		return to
	}
	along := high / (high - low)
	if s := slide(along); !(s <= steepSlide || s <= exactSlide && math.Abs(inset(at(along))) <= 1) {
		return at(x.along).Narrow()
	}
	position, corners := at(along).Narrow(), [3]vec.Vec3{a.Narrow(), b.Narrow(), c.Narrow()}
	for k, level := range corners[0] {
		if level == corners[1][k] && level == corners[2][k] && along >= 0 && along <= 1 {
			position[k] = level // near zero, rounding alone would not land on the plane
		}
	}
	return position
}

// wind finds how many times the other operand encloses each vertex. A ray settles one vertex of each shell,
// and the crossings give the rest.
func (o *operand) wind(other *operand) {
	const unknown = math.MinInt32
	change := make([]int32, len(o.corners))
	for _, c := range o.crossings {
		change[c.edge] += sign(c.enters)
		change[o.twin[c.edge]] -= sign(c.enters)
	}
	o.winding = slices.Repeat([]int32{unknown}, len(o.positions))
	queue, near := make([]int32, 0, len(o.positions)), []int32(nil)
	for seed := range int32(len(o.positions)) {
		if o.winding[seed] != unknown || o.edge[seed] == none {
			continue
		}
		o.winding[seed] = 0
		if ray := (vec.Box{Min: o.positions[seed], Max: o.positions[seed]}); overlap(&ray, &other.box) {
			ray.Max[0] = other.box.Max[0]
			p, q := o.points[seed], o.points[seed]
			q.X = float64(ray.Max[0]) + magnitude(other.box)
			near = other.tree.search(near[:0], &ray)
			for _, k := range near {
				t := other.corner(k)
				switch from, to := above(&t, p, o.tie), above(&t, q, o.tie); {
				case from && !to && pierces(&t, p, q, o.tie):
					o.winding[seed]--
				case to && !from && pierces(&t, q, p, o.tie):
					o.winding[seed]++
				}
			}
		}
		queue = append(queue[:0], seed)
		for k := 0; k < len(queue); k++ {
			for h := range o.fan(o.edge[queue[k]]) {
				if w := o.target(h); o.winding[w] == unknown {
					o.winding[w], queue = o.winding[queue[k]]+change[h], append(queue, w)
				}
			}
		}
	}
}

func sign(positive bool) int32 {
	if positive {
		return 1
	}
	return -1
}
