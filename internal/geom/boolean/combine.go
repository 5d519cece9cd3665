package boolean

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// triangleBytes is about the working memory for each triangle of an input.
const triangleBytes = 200

// combine returns the boolean of two meshes, and changes neither. shift is added to the second one's origins.
func combine(b table.Budget, op Operation, first, second *mesh, from inputs, shift int32) (*mesh, error) {
	if err := (table.Size{Points: float64(len(first.origins) + len(second.origins)), PointBytes: triangleBytes}).Check(b); err != nil {
		return nil, err
	}
	work := min(len(first.origins), len(second.origins))
	sides := [2]operand{{mesh: first, tie: 1, box: bounds(first.positions)}, {mesh: second, tie: -1, box: bounds(second.positions)}}
	step := stepFor(sides[0].box, sides[1].box)
	for side := range sides {
		sides[side].box = padded(sides[side].box, reach*step)
	}
	both(work, func(side int) {
		o, region := &sides[side], padded(sides[1-side].box, reach*step)
		o.points = make([]point, len(o.positions))
		for v := range o.points {
			o.points[v] = o.at(int32(v))
		}
		if side == 0 {
			o.nudge(&region, float64(sign(op == Union))*step)
		}
		region.Max[0] = math.MaxFloat32
		o.tree = newTree(o.within(&region, reach*step))
	})
	all, err := segments(b, &sides)
	if err != nil {
		return nil, err
	}
	a := assembly{out: new(mesh), segments: all, step: step}
	a.points, a.out.positions = cross(&sides, all, step)
	both(work, func(side int) { sides[side].wind(&sides[1-side]) })
	touched := a.assemble(op, &sides, shift, len(first.positions))
	m := a.out
	m.connect(m.pair())
	if !slices.Contains(touched, true) {
		return m, nil
	}
	tidy(m, from, step, touched)
	shells := m.shells()
	groups := make([]int32, len(shells))
	for k, owner := range m.owners(shells) {
		// A shell that is inside out and is no cavity is left over from where an input crossed itself.
		if shells[k].thin() || shells[owner].volume < 0 {
			groups[k] = none
		}
	}
	return m.partition(shells, groups, 1)[0], nil
}

// stepFor returns the step for two meshes. It follows the larger one, whose rounding tilts its faces,
// but not so far that a small cutter would be lost on a vast ground.
func stepFor(a, b vec.Box) float64 {
	return roundoff * max(min(max(magnitude(a), magnitude(b)), 32*magnitude(a), 32*magnitude(b)), 1e-30)
}

// An assembly builds the result from what is kept of each operand.
//
// It follows Smith and Dodgson ("A topologically robust algorithm for Boolean operations on polyhedral shapes using
// approximate arithmetic", 2007): a vertex is kept a number of times that is linear in its winding number, and is turned
// over if that is negative. Every cut face then has closed loops, even where an input crosses itself.
type assembly struct {
	out      *mesh
	segments []segment
	step     float64
	points   []point // where each of the result's vertices counts as being
	slope    int32   // how the number of copies changes with the winding number
}

// A share is what one operand gives to the result.
type share struct {
	*operand
	side   int
	base   int32   // the number of copies of a vertex that is outside the other operand
	first  []int32 // each vertex's first copy in the result
	shift  int32
	facing float64 // −1 if its faces are turned over
}

// assemble fills in the result's vertices and corners, and reports which vertices are beside a cut.
// The first operand's vertices from rings on were added by nudge.
func (a *assembly) assemble(op Operation, sides *[2]operand, shift int32, rings int) (touched []bool) {
	shares := [2]share{{operand: &sides[0], facing: 1}, {operand: &sides[1], side: 1, shift: shift, facing: 1}}
	switch a.slope = -1; op {
	case Union:
		shares[0].base, shares[1].base = 1, 1
	case Difference:
		shares[0].base, shares[1].facing = 1, -1
	case Intersection:
		a.slope = 1
	}
	m := a.out
	m.made = slices.Repeat([]bool{true}, len(a.points))
	touched = slices.Clone(m.made)
	for side := range shares {
		s := &shares[side]
		s.first = make([]int32, len(s.positions))
		kept := 0
		for v, h := range s.edge {
			if s.first[v] = int32(len(a.points) + kept); h != none {
				kept += int(abs(a.copies(s, int32(v))))
			}
		}
		m.positions, m.made, a.points, touched = slices.Grow(m.positions, kept), slices.Grow(m.made, kept), slices.Grow(a.points, kept), slices.Grow(touched, kept)
		for v, h := range s.edge {
			for k := int32(0); h != none && k < abs(a.copies(s, int32(v))); k++ {
				m.positions, m.made = append(m.positions, s.positions[v]), append(m.made, s.made[v])
				a.points, touched = append(a.points, s.points[v]), append(touched, side == 0 && v >= rings)
			}
		}
	}
	var whole, cut [2][]piece
	both(len(a.points), func(side int) { whole[side], cut[side] = a.pieces(&shares[side]) })
	count := len(whole[0]) + len(whole[1]) + len(cut[0]) + len(cut[1])
	m.corners, m.origins = make([]int32, 0, 3*count), make([]origin, 0, count)
	for _, pieces := range [...][]piece{whole[0], cut[0], whole[1], cut[1]} {
		for i := range pieces {
			p := &pieces[i]
			m.corners, m.origins = append(m.corners, p.corners[0], p.corners[1], p.corners[2]), append(m.origins, p.origin)
		}
	}
	return touched
}

func abs(n int32) int32 { return max(n, -n) }

func (a *assembly) copies(s *share, v int32) int32 { return s.base + a.slope*s.winding[v] }

// A piece is a triangle of the result.
type piece struct {
	corners [3]int32
	origin  origin
}

func (s *share) origin(t int32, turned bool) origin {
	return origin{triangle: s.origins[t].triangle + s.shift, flipped: s.origins[t].flipped != turned}
}

// A link is a directed edge of what is left of a triangle.
type link struct{ from, to int32 }

// pieces returns what is kept of an operand's triangles.
func (a *assembly) pieces(s *share) (whole, cut []piece) {
	starts := make([]int32, len(s.origins)+2)
	for i := range a.segments {
		starts[a.segments[i].triangles[s.side]+2]++
	}
	var cutTriangles []int32
	count := 0
	for t := range int32(len(s.origins)) {
		if starts[t+2] > 0 {
			cutTriangles = append(cutTriangles, t)
		} else {
			count += int(abs(a.copies(s, s.corners[3*t])))
		}
		starts[t+2] += starts[t+1]
	}
	links := make([]link, len(a.segments))
	for i := range a.segments {
		g := &a.segments[i]
		at, l := &starts[g.triangles[s.side]+1], link{g.vertices[0], g.vertices[1]}
		if (a.slope > 0) != (s.side == 0) {
			l = link{l.to, l.from}
		}
		links[*at] = l
		*at++
	}
	whole = make([]piece, 0, count)
	for t := range int32(len(s.origins)) {
		c := s.corners[3*t:][:3]
		for k, n := int32(0), a.copies(s, c[0]); k < abs(n) && starts[t] == starts[t+1]; k++ {
			p := piece{[3]int32{s.first[c[0]] + k, s.first[c[1]] + k, s.first[c[2]] + k}, s.origin(t, n < 0)}
			if n < 0 {
				p.corners[1], p.corners[2] = p.corners[2], p.corners[1]
			}
			whole = append(whole, p)
		}
	}
	return whole, gather(len(cutTriangles), max(1, 1024*len(cutTriangles)/(len(links)+1)), func(start, end int) (made []piece) {
		f := filler{assembly: a, share: s}
		for _, t := range cutTriangles[start:end] {
			f.links = append(f.links[:0], links[starts[t]:starts[t+1]]...)
			made = f.appendPieces(made, t)
		}
		return made
	})
}

// A filler triangulates what is left of cut triangles.
type filler struct {
	*assembly
	share *share
	outliner
	open []int32
}

// addEdge adds the links that are left of a half-edge. It walks from the start of the lesser half-edge, so that both of the
// edge's triangles get the same links.
func (f *filler) addEdge(h int32) {
	s := f.share
	edge := min(h, s.twin[h])
	p, q := s.corners[edge], s.target(edge)
	copies := f.copies(s, p)
	add := func(from, to int32) {
		if (copies > 0) != (h == edge) {
			from, to = to, from
		}
		f.links = append(f.links, link{from, to})
	}
	f.open = f.open[:0]
	for k := range abs(copies) {
		f.open = append(f.open, s.first[p]+k)
	}
	for i := int(s.firstCrossing[edge]); i < len(s.crossings) && s.crossings[i].edge == edge; i++ {
		after := copies + f.slope*sign(s.crossings[i].enters)
		if abs(after) > abs(copies) {
			f.open = append(f.open, s.crossings[i].vertex)
		} else {
			add(f.open[len(f.open)-1], s.crossings[i].vertex)
			f.open = f.open[:len(f.open)-1]
		}
		copies = after
	}
	for k, v := range f.open {
		add(v, s.first[q]+int32(k))
	}
}

func (f *filler) appendPieces(made []piece, t int32) []piece {
	for k := range int32(3) {
		f.addEdge(3*t + k)
	}
	c, o := f.share.corner(t), f.share.origin(t, f.share.facing < 0)
	f.trace(areaVector(c[0], c[1], c[2]).Scale(f.share.facing), func(v int32) point { return f.points[v] })
	for corners := f.fill(f.step, f.out.at); len(corners) > 0; corners = corners[3:] {
		made = append(made, piece{[3]int32(corners), o})
	}
	return made
}
