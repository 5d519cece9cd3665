package decimate

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/halfedge"
)

// The stages, each of which starts only when the one before can remove no more.
const (
	careful = iota
	folding // triangles may turn over
	cutting // handles and holes may go
)

// A cost is a squared distance. These factors times an edge's squared length are added to it.
const (
	evenness  = 1e-6 // for every collapse, so that flat regions get even triangles
	tilting   = 0.1  // if it tilts a triangle far
	mirroring = 1    // if it turns a triangle over in uv
	breaking  = 4    // if it moves a seam off its line, or removes a whole piece
	never     = math.MaxFloat32
)

// A worker collapses edges among the vertices from low up to high. Each triangle that it writes has only such vertices, and
// each that it reads has at least one, so workers with separate ranges never meet.
type worker struct {
	*surface
	low, high int32
	removed   int
	clock     int     // counts the calls of link
	deferred  []int32 // vertices whose collapse reaches outside the range

	from, to  []int32 // the half-edges round the two ends of the edge that was last checked
	neighbors []int32 // the heads of from
	carried   []int32 // the wedges of from after the collapse
	options   []option
	homes     []home
}

type option struct {
	edge int32
	cost float32
}

func (w *worker) owns(v int32) bool { return w.low <= v && v < w.high }

func (w *worker) postpone(v int32) {
	w.deferred = append(w.deferred, v)
	w.flags[v] |= waiting
}

// eachOption calls visit with each half-edge along which a might collapse, and its cost before any check.
func (s *surface) eachOption(a int32, visit func(h, b int32, cost float32)) {
	v, at := &s.vertices[a], s.at[a]
	seams, border := 0, false
	if v.line != 0 {
		for h := v.out; ; {
			if border = border || s.wedge[h] < 0; s.seam(h) {
				seams++
			}
			if h = s.around(h); h == v.out {
				break
			}
		}
	}
	mean, junction := 1/(v.weight+tiny), s.flags[a]&shared != 0 || seams != 0 && seams != 2
	for h := v.out; ; {
		if !border || (s.wedge[h] < 0) != (s.wedge[s.twin[h]] < 0) {
			b := s.head(h)
			d := s.at[b].sub(at)
			cost, factor := v.sum(d)*mean, float32(evenness)
			if v.line != 0 {
				line := &s.lines[v.line]
				cost += line.sum(d) / (line.weight + tiny)
			}
			if junction || seams == 2 && !s.seam(h) {
				factor = breaking
			}
			visit(h, b, abs(cost)+factor*d.dot(d))
		}
		if h = s.around(h); h == v.out {
			return
		}
	}
}

// rank finds a's cheapest collapse, without checking it.
func (s *surface) rank(a int32) {
	least := uint64(math.Float32bits(never))<<32 | uint64(a) // the cost and the target, which compare without a branch
	switch v, at := &s.vertices[a], s.at[a]; {
	case s.flags[a]&locked != 0:
	case v.line != 0 || s.flags[a]&shared != 0:
		s.eachOption(a, func(_, b int32, cost float32) { least = min(least, uint64(math.Float32bits(cost))<<32|uint64(b)) })
	default: // the same for the many vertices that are on no seam
		mean, origin, twin, positions := 1/(v.weight+tiny), s.origin, s.twin, s.at
		for h := v.out; ; {
			back := halfedge.Previous(h)
			b := origin[back]
			d := positions[b].sub(at)
			least = min(least, uint64(math.Float32bits(abs(v.sum(d)*mean)+evenness*d.dot(d)))<<32|uint64(b))
			if h = twin[back]; h == v.out {
				break
			}
		}
	}
	s.cost[a], s.target[a] = math.Float32frombits(uint32(least>>32)), int32(uint32(least))
	s.flags[a] &^= stale | blocked
}

// The verdicts on a collapse.
type verdict uint8

const (
	allowed verdict = iota
	foreign         // it reaches outside the worker's range
	pinches         // it would make the surface non-manifold
	last            // the piece is too small to collapse, and can only go whole
)

// link applies the link condition (Dey et al., "Topology Preserving Edge Contraction", 1999): the two ends of the edge may have
// only the two opposite vertices as common neighbours. It fills from, to and neighbors, unless the edge is foreign.
func (w *worker) link(h int32) verdict {
	origin, twin, seen := w.origin, w.twin, w.seen
	w.clock++
	a, now := origin[h], w.clock
	from, neighbors, twice := w.from[:0], w.neighbors[:0], false
	for e, x := h, w.head(h); ; {
		if !w.owns(x) {
			return foreign
		}
		if seen[x] == now {
			twice = true
		}
		from, neighbors, seen[x] = append(from, e), append(neighbors, x), now
		back := halfedge.Previous(e)
		if e, x = twin[back], origin[back]; e == h {
			break
		}
	}
	to, common := append(w.to[:0], twin[h]), 0
	for back := halfedge.Previous(twin[h]); twin[back] != to[0]; back = halfedge.Previous(twin[back]) {
		x := origin[back]
		if !w.owns(x) {
			return foreign
		}
		if seen[x] == now {
			common++
		}
		if x == a {
			common += 3
		}
		to = append(to, twin[back])
	}
	w.from, w.to, w.neighbors = from, to, neighbors
	switch {
	case len(w.from) == 2 && len(w.to) == 2 && !twice:
		return last
	case twice || common != 2 || len(w.from) < 3:
		return pinches
	case len(w.from) == 3 && len(w.to) == 3:
		if w.twin[halfedge.Next(w.from[1])] != halfedge.Next(w.to[1]) { // Two edges join the opposite vertices.
			return pinches
		}
		return last
	}
	return allowed
}

// carry finds the wedge that each corner round the edge's first vertex would have at the second. Those that lie between two
// other seams keep their own.
func (w *worker) carry() {
	h, n := w.from[0], len(w.from)
	left, right := w.wedge[halfedge.Next(h)], w.wedge[w.twin[h]]
	first, final := n, n
	for k := 1; k < n && w.vertices[w.origin[h]].line != 0; k++ {
		if w.seam(w.from[k]) {
			first, final = min(first, k), k
		}
	}
	if first == n && left != right { // A seam ends here, and neither side's attributes suit both.
		first = 0
	}
	w.carried = w.carried[:0]
	for k, e := range w.from {
		switch {
		case k < first:
			w.carried = append(w.carried, left)
		case k >= final:
			w.carried = append(w.carried, right)
		default:
			w.carried = append(w.carried, w.wedge[e])
		}
	}
}

// penalty returns what the collapse that link last allowed costs beyond its quadrics. It fills carried and homes.
func (w *worker) penalty() float32 {
	h, n := w.from[0], len(w.from)
	v, at := &w.vertices[w.origin[h]], w.at[w.origin[h]]
	step := w.at[w.neighbors[0]].sub(at)
	w.carry()
	var factor float32
	if v.line != 0 { // Two seams would become one, and what lay between them would be gone.
		if t := w.twin[h]; w.seam(halfedge.Next(h)) && w.seam(halfedge.Previous(h)) || w.seam(halfedge.Next(t)) && w.seam(halfedge.Previous(t)) {
			factor = breaking
		}
	}
	for k := 1; k < n-1; k++ {
		e := w.from[k]
		own := w.wedge[e]
		if own < 0 {
			continue
		}
		p, q := w.at[w.neighbors[k]].sub(at), w.at[w.neighbors[k+1]].sub(at)
		before := p.cross(q)
		p, q = p.sub(step), q.sub(step)
		after := p.cross(q)
		was, is, along := float64(before.dot(before)), float64(after.dot(after)), float64(before.dot(after))
		const sliver = 1e-10 // the squared sine of an angle that is lost in rounding
		if thin := sliver * float64(p.dot(p)) * float64(q.dot(q)); was <= thin {
			continue
		} else if along <= 0 || is <= thin || v.strays(before, after) {
			if w.stage == careful {
				return never
			}
			factor = breaking
		} else if 4*along*along < was*is {
			factor = max(factor, tilting)
		}
		for _, uv := range w.uvs {
			a, b, c, d := &uv[own], &uv[w.wedge[halfedge.Next(e)]], &uv[w.wedge[halfedge.Previous(e)]], &uv[w.carried[k]]
			x, y := c[0]-b[0], c[1]-b[1]
			if old := x*(a[1]-b[1]) - y*(a[0]-b[0]); old != 0 && (x*(d[1]-b[1])-y*(d[0]-b[0]))/old < 1e-3 {
				factor = max(factor, mirroring)
			}
		}
	}
	if w.tolerance != nil && !w.withinTolerance() {
		return never
	}
	return factor * step.dot(step)
}

// try collapses a, if that costs at most limit. Otherwise it corrects a's cost.
func (w *worker) try(a int32, limit float32) {
	if w.flags[a]&(gone|stale|waiting) != 0 || w.cost[a] > limit {
		return
	}
	start := w.vertices[a].out
	if w.flags[a]&blocked == 0 {
		h := start
		for w.head(h) != w.target[a] {
			if h = w.around(h); h == start {
				w.flags[a] |= stale
				return
			}
		}
		verdict := w.link(h)
		if verdict == foreign {
			w.postpone(a)
			return
		}
		if verdict == allowed && w.penalty() == 0 {
			w.collapse()
			return
		}
	}
	w.options = w.options[:0]
	w.eachOption(a, func(h, _ int32, cost float32) { w.options = append(w.options, option{h, cost}) })
	best := option{start, never}
	const mostChecks = 12 // keeps a vertex with thousands of edges from taking quadratic time
	for range min(len(w.options), mostChecks) {
		k := 0
		for i, o := range w.options {
			if o.cost < w.options[k].cost {
				k = i
			}
		}
		o := w.options[k]
		if w.options[k].cost = never; o.cost >= best.cost {
			break
		}
		switch verdict := w.link(o.edge); {
		case verdict == foreign:
			w.postpone(a)
			return
		case verdict == allowed:
			o.cost += w.penalty()
		case verdict == last && w.tolerance == nil:
			o.cost += w.costOfPiece()
		case verdict == pinches && w.stage == cutting && w.pinchedLoop() != nil:
			d := w.at[w.neighbors[0]].sub(w.at[a])
			o.cost += breaking * d.dot(d)
		default:
			continue
		}
		if o.cost < best.cost {
			best = o
		}
	}
	w.cost[a], w.target[a] = best.cost, w.head(best.edge)
	w.flags[a] |= blocked
	if best.cost > limit {
		return
	}
	switch w.link(best.edge) {
	case allowed:
		w.penalty()
		w.collapse()
	case last:
		w.removePiece()
	default:
		w.cut(w.pinchedLoop()...)
	}
}

// collapse moves the first vertex of the edge that penalty last priced on to the second.
func (w *worker) collapse() {
	h := w.from[0]
	t := w.twin[h]
	a, b := w.origin[h], w.origin[t]
	u, v := &w.vertices[a], &w.vertices[b]
	for k, e := range w.from {
		w.origin[e], w.wedge[e] = b, w.carried[k]
	}
	if w.tolerance != nil {
		w.rehome()
	}
	for _, e := range [2]int32{h, t} {
		next, previous := halfedge.Next(e), halfedge.Previous(e)
		in, out := w.twin[next], w.twin[previous]
		w.join(in, out)
		w.vertices[w.origin[previous]].out, v.out = in, out
		if w.wedge[next] >= 0 {
			w.removed++
		}
		w.origin[e], w.origin[next], w.origin[previous] = -1, -1, -1
	}
	step := w.at[b].sub(w.at[a])
	u.moveBy(step)
	v.add(&u.quadric)
	if u.line != 0 {
		if w.lines[u.line].moveBy(step); v.line == 0 {
			v.line = u.line
		} else {
			w.lines[v.line].add(&w.lines[u.line])
		}
	}
	w.flags[a], w.cost[a] = gone, never
	w.flags[b] |= stale
	for _, x := range w.neighbors {
		if w.target[x] == a || w.flags[x]&blocked != 0 || u.line != 0 {
			w.flags[x] |= stale
		}
	}
}

// costOfPiece returns the cost of removing the piece that link last found to be a tetrahedron or less.
func (w *worker) costOfPiece() (cost float32) {
	for _, x := range w.neighbors {
		if w.flags[x]&locked != 0 {
			return never
		}
		if w.flags[x]&ghost == 0 {
			d := w.at[x].sub(w.at[w.origin[w.from[0]]])
			cost = max(cost, breaking*d.dot(d))
		}
	}
	return cost
}

func (w *worker) removePiece() {
	for _, h := range slices.Concat(w.from, w.to) {
		if w.origin[h] >= 0 && w.wedge[h] >= 0 {
			w.removed++
		}
		for k := h - h%3; k < h-h%3+3 && w.origin[k] >= 0; k++ {
			w.flags[w.origin[k]], w.origin[k] = gone, -1
		}
	}
}

// pinchedLoop returns the loop of edges that kept link from allowing a collapse, or nil if it cannot be cut.
func (w *worker) pinchedLoop() []int32 {
	h := w.from[0]
	edges := map[int32]int32{}
	for k, x := range w.neighbors {
		if e, twice := edges[x]; twice {
			return []int32{e, w.twin[w.from[k]]}
		}
		edges[x] = w.from[k]
	}
	if len(w.to) < 3 {
		return nil
	}
	for _, e := range w.to[2 : len(w.to)-1] {
		x := w.head(e)
		if back, common := edges[x]; common && x != w.neighbors[0] && w.flags[x]&ghost == 0 {
			return []int32{h, e, w.twin[back]}
		}
	}
	return nil
}
