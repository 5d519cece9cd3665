package decimate

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/halfedge"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// A surface is a closed, manifold half-edge mesh, scaled to about unit size. Each hole is closed by a fan of ghost triangles
// round a ghost vertex, so a border is just one more kind of seam, and one link condition keeps the topology.
type surface struct {
	// For each half-edge:
	origin []int32 // its vertex, or −1 once the triangle is gone
	twin   []int32
	wedge  []int32 // the point that gives the corner its attributes, or −1 in a ghost triangle

	wedges []int32 // for each point, the first at its vertex that has the same attributes
	source []int32 // for each triangle, the one of the input

	// For each vertex:
	at       []xyz
	vertices []vertex
	flags    []uint8
	cost     []float32 // of its cheapest collapse
	target   []int32   // the vertex at the other end of that collapse
	seen     []int     // the worker's clock when the link condition last found it as a neighbour

	lines     []quadric // the distances from seams. The first is unused.
	uvs       [][]vec.Vec2
	scale     float32
	triangles int // how many are left, without the ghosts
	stage     int
	latest    int // the highest clock of any worker in the passes so far
	tolerance *tolerance
}

type vertex struct {
	quadric
	out  int32 // a half-edge that leaves it
	line int32 // its entry in lines, if it is on a seam
}

// The flags of a vertex.
const (
	gone    = 1 << iota
	ghost   // it closes a hole
	locked  // it may not move
	shared  // another fan of triangles meets this one here
	stale   // its cost and target must be found again
	blocked // a cheaper collapse was refused, and may become possible when a neighbour goes
	waiting // its collapse has been deferred
)

// tiny is the least length that is divided by.
const tiny = 1e-18

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func finite(p *vec.Vec3) bool { return p[0]*0+p[1]*0+p[2]*0 == 0 }

// abs serves to undo a sign that only rounding gave.
func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// around returns the next half-edge that leaves h's vertex, counter-clockwise.
func (s *surface) around(h int32) int32 { return s.twin[halfedge.Previous(h)] }

func (s *surface) head(h int32) int32 { return s.origin[halfedge.Next(h)] }

// seam reports whether the attributes differ across an edge, as they do at a border.
func (s *surface) seam(h int32) bool {
	t := s.twin[h]
	return s.wedge[h] != s.wedge[halfedge.Next(t)] || s.wedge[t] != s.wedge[halfedge.Next(h)]
}

func (s *surface) join(a, b int32) { s.twin[a], s.twin[b] = b, a }

func newSurface(m mesh) *surface {
	box := vec.EmptyBox()
	for _, p := range m.positions {
		for k := 0; k < 3 && finite(&p); k++ {
			if p[k] < box.Min[k] {
				box.Min[k] = p[k]
			}
			if p[k] > box.Max[k] {
				box.Max[k] = p[k]
			}
		}
	}
	_, exponent := math.Frexp(float64(max(box.Max[0]/2-box.Min[0]/2, box.Max[1]/2-box.Min[1]/2, box.Max[2]/2-box.Min[2]/2)))
	s := &surface{uvs: m.uvs, scale: float32(math.Ldexp(1, -max(exponent, -100)-1)), lines: make([]quadric, 1)} // a power of two rounds nothing
	s.source = spatialOrder(m, box.Min, s.scale)
	s.triangles = len(s.source)
	n := 3 * s.triangles
	corners := bulk.Make[uint32](n)
	s.wedge = halfedge.Make(n)
	parallel.For(s.triangles, table.Grain, func(start, end int) {
		for t := start; t < end; t++ {
			for k, point := range m.triangles[3*s.source[t]:][:3] {
				corners[3*t+k], s.wedge[3*t+k] = uint32(m.vertices[point]), int32(point)
			}
		}
	})
	s.twin = halfedge.Twins(corners, len(m.positions))
	halfedge.Stitch(s.twin, corners, m.positions)
	var firsts []int32
	s.origin, firsts = halfedge.Fans(s.twin)
	s.findWedges(m, firsts)
	ghosts := s.closeHoles(int32(len(firsts)))

	count := len(firsts) + len(ghosts)
	s.vertices, s.flags, s.cost, s.target = make([]vertex, count), make([]uint8, count), make([]float32, count), make([]int32, count)
	s.at, s.seen = make([]xyz, count), make([]int, count)
	fans := make([]uint8, len(m.positions))
	for v, h := range firsts {
		p, u := m.positions[corners[h]], &s.vertices[v]
		s.at[v], u.out = xyz{p[0], p[1], p[2]}.scale(s.scale), h
		fans[corners[h]] = min(fans[corners[h]]+1, 2)
		s.flags[v] = stale
	}
	for v, h := range firsts {
		if fans[corners[h]] > 1 {
			s.flags[v] |= shared
		}
	}
	for k, h := range ghosts {
		s.vertices[len(firsts)+k].out, s.flags[len(firsts)+k] = h, ghost
	}
	if len(m.locked) > 0 {
		for h, v := range s.origin[:n] {
			if m.locked[3*int(s.source[h/3])+h%3] != 0 {
				s.flags[v] |= locked
			}
		}
	}
	s.measure(len(firsts))
	return s
}

// findWedges replaces each corner's point with its wedge. firsts has a corner of each vertex.
func (s *surface) findWedges(m mesh, firsts []int32) {
	pairs := make([][][2]int32, len(s.wedge)/table.Grain+1) // of points at one vertex
	parallel.For(len(s.wedge), table.Grain, func(start, end int) {
		var found [][2]int32
		for h := start; h < end; h++ {
			if first, point := s.wedge[firsts[s.origin[h]]], s.wedge[h]; first != point {
				found = append(found, [2]int32{first, point})
			}
		}
		pairs[start/table.Grain] = found
	})
	together, joined := table.Sets(table.Rows(len(m.positions))), false
	for _, found := range pairs {
		for _, pair := range found {
			joined = together.Join(pair[0], pair[1]) || joined
		}
	}
	if s.wedges = together; !joined {
		return
	}
	s.wedges = topology.Alike(together.Leaders(), m.attributes)
	parallel.For(len(s.wedge), 4*table.Grain, func(start, end int) {
		for h, point := range s.wedge[start:end] {
			s.wedge[start+h] = s.wedges[point]
		}
	})
}

// spatialOrder returns the triangles that have three distinct, finite positions, sorted along a Morton curve. A range of vertices is then a
// compact patch, which one core can work on alone and in its cache.
func spatialOrder(m mesh, least vec.Vec3, scale float32) []int32 {
	const side = 32
	var spread [side]uint16
	for i := range spread {
		for bit := range 5 {
			spread[i] |= uint16(i>>bit&1) << (3 * bit)
		}
	}
	const dropped = side * side * side
	cells := make([]uint16, len(m.triangles)/3)
	parallel.For(len(cells), table.Grain, func(start, end int) {
		for t := start; t < end; t++ {
			a, b, c := &m.positions[m.triangles[3*t]], &m.positions[m.triangles[3*t+1]], &m.positions[m.triangles[3*t+2]]
			if *a == *b || *b == *c || *c == *a || !finite(a) || !finite(b) || !finite(c) {
				cells[t] = dropped
				continue
			}
			for k, x := range a {
				cells[t] |= spread[int((x*scale-least[k]*scale)*side)&(side-1)] << k
			}
		}
	})
	starts := make([]int32, dropped+2)
	for _, cell := range cells {
		starts[cell+1]++
	}
	for k := range dropped {
		starts[k+1] += starts[k]
	}
	order := make([]int32, len(cells))
	for t, cell := range cells {
		order[starts[cell]] = int32(t)
		starts[cell]++
	}
	return order[:starts[dropped-1]]
}

// closeHoles adds the ghost triangles. The ghost vertices are numbered from first, and it returns a half-edge of each.
func (s *surface) closeHoles(first int32) (ghosts []int32) {
	var border []int32
	for h, twin := range s.twin {
		if twin < 0 {
			border = append(border, int32(h))
		}
	}
	leaving := make([]int32, first)
	for _, h := range border {
		leaving[s.origin[h]] = h
	}
	s.origin, s.twin = slices.Grow(s.origin, 3*len(border)), slices.Grow(s.twin, 3*len(border))
	for _, h := range border {
		start := int32(len(s.twin))
		for ; s.twin[h] < 0; h = leaving[s.head(h)] {
			g := int32(len(s.twin))
			s.origin = append(s.origin, s.head(h), s.origin[h], first+int32(len(ghosts)))
			s.twin, s.wedge, s.source = append(s.twin, h, g-1, g+4), append(s.wedge, -1, -1, -1), append(s.source, -1)
			s.twin[h] = g
		}
		if end := int32(len(s.twin)); end > start {
			s.join(start+1, end-1)
			ghosts = append(ghosts, start+2)
		}
	}
	return ghosts
}

// measure gives the first n vertices the quadrics of their triangles and seams.
func (s *surface) measure(n int) {
	parallel.For(n, table.Grain, func(start, end int) {
		for a := start; a < end; a++ {
			v, at := &s.vertices[a], s.at[a]
			d := s.at[s.head(v.out)].sub(at)
			for h := v.out; ; {
				back := halfedge.Previous(h)
				next := s.twin[back]
				e := s.at[s.origin[back]].sub(at)
				if s.wedge[h] >= 0 {
					v.addPlane(d.cross(e))
				}
				if s.wedge[h] != s.wedge[next] || s.wedge[back] != s.wedge[halfedge.Next(next)] {
					v.line = 1
				}
				if h, d = next, e; h == v.out {
					break
				}
			}
		}
	})
	for a := range n {
		if v := &s.vertices[a]; v.line != 0 {
			var q quadric
			for _, h := range s.ring(nil, v.out) {
				if s.seam(h) {
					q.addLine(s.at[s.head(h)].sub(s.at[a]))
				}
			}
			v.line, s.lines = int32(len(s.lines)), append(s.lines, q)
		}
	}
}

// ring returns the half-edges that leave a vertex, from start on, in buffer's memory.
func (s *surface) ring(buffer []int32, start int32) []int32 {
	buffer = append(buffer[:0], start)
	for h := s.around(start); h != start; h = s.around(h) {
		buffer = append(buffer, h)
	}
	return buffer
}

// cut opens the surface along a loop of two or three half-edges, and closes both sides. That removes a handle or parts a neck.
func (s *surface) cut(loop ...int32) {
	var others []int32
	for _, h := range slices.Backward(loop) {
		others = append(others, s.twin[h])
	}
	for _, side := range [][]int32{loop, others} {
		if len(side) == 2 {
			s.join(side[0], side[1])
			continue
		}
		like := slices.MaxFunc(slices.Concat(side, loop, others), func(a, b int32) int { return int(min(s.wedge[a], 0) - min(s.wedge[b], 0)) })
		for _, h := range slices.Backward(side) {
			s.twin[h] = int32(len(s.twin))
			s.origin, s.twin, s.wedge = append(s.origin, s.head(h)), append(s.twin, h), append(s.wedge, s.wedge[like])
		}
		s.source = append(s.source, s.source[like/3])
		s.triangles++
	}
	for _, h := range loop {
		s.vertices[s.origin[h]].out = h
		s.flags[s.origin[h]] |= stale
	}
	for _, h := range others {
		v, at, flags := s.vertices[s.origin[h]], s.at[s.origin[h]], s.flags[s.origin[h]]
		if v.out = h; v.line != 0 {
			s.lines = append(s.lines, s.lines[v.line])
			v.line = int32(len(s.lines) - 1)
		}
		// The copy steps toward its own side, so that the two sides do not touch.
		var pull xyz
		ring := s.ring(nil, h)
		for _, e := range ring {
			s.origin[e] = int32(len(s.vertices))
			if b := s.head(e); int(b) < len(s.flags) && s.flags[b]&ghost == 0 {
				pull = pull.add(s.at[b].sub(at))
				s.flags[b] |= stale
			}
		}
		if flags&locked == 0 {
			at = at.add(pull.scale(0.01 / float32(len(ring))))
		}
		s.at, s.seen, flags = append(s.at, at), append(s.seen, 0), flags&^waiting
		s.vertices, s.flags, s.cost, s.target = append(s.vertices, v), append(s.flags, flags), append(s.cost, 0), append(s.target, 0)
	}
}

// settle moves each vertex of a smooth region along its normal, to where its quadric is least. Flat triangles between points
// of a curved surface all lie to one side of it, and this centres them. Attributes stay valid, since nothing slides.
func (s *surface) settle(live []int32) {
	var ring []int32
	for _, a := range live {
		v, at := &s.vertices[a], s.at[a]
		if s.flags[a]&(gone|locked|shared) != 0 {
			continue
		}
		ring = s.ring(ring, v.out)
		if slices.ContainsFunc(ring, func(h int32) bool { return s.wedge[h] < 0 }) {
			continue
		}
		sides := func(h int32) (xyz, xyz) {
			return s.at[s.head(h)].sub(at), s.at[s.origin[halfedge.Previous(h)]].sub(at)
		}
		var n xyz
		for _, h := range ring {
			d, e := sides(h)
			n = n.add(d.cross(e))
		}
		n = n.scale(1 / (sqrt(n.dot(n)) + tiny))
		stiffness := n.dot(v.times(n))
		if stiffness <= 0.8*v.weight {
			continue
		}
		step := n.scale(-n.dot(v.b) / stiffness)
		if step.dot(step) > 1e-14 && !slices.ContainsFunc(ring, func(h int32) bool {
			d, e := sides(h)
			before, after := d.cross(e), d.sub(step).cross(e.sub(step))
			return before.dot(after) <= 0.9*sqrt(before.dot(before))*sqrt(after.dot(after))
		}) {
			s.at[a] = at.add(step)
		}
	}
}
