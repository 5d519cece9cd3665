package bevel

import (
	"math"
	"slices"

	"github.com/procgen/procgen/vec"
)

// Angles between faces, in radians: an edge below flat is not seen, and one above sharp must stay where it is.
const flat, sharp = 2e-3, 0.5

// add adds a point to the last fan.
func (p *plan) add(offset vec.Vec3) int32 {
	p.points = append(p.points, point{int32(len(p.fans) - 1), offset})
	return int32(len(p.points) - 1)
}

// layOut gives the last fan its chains, its arcs and its ring.
func (p *plan) layOut(f *fan) {
	var sectors [][]int32
	start := 0
	for i := 1; i <= len(f.corners); i++ {
		if i == len(f.corners) || p.bevelled(f.corners[i]) {
			sectors, start = append(sectors, f.corners[start:i]), i
		}
	}
	if f.closed && len(sectors) == 1 {
		p.endAt(f)
		return
	}
	rims, single := make([][]int32, len(sectors)), true
	for i, s := range sectors {
		rims[i] = p.drawBack(s)
		single = single && len(rims[i]) == 1
	}
	if f.closed && len(sectors) == 2 && single { // the two strips meet in a mitre
		first, second := sectors[0][0], sectors[1][0]
		p.arcs[first] = p.arc(rims[1][0], rims[0][0], vec.Vec3{}, (p.bend(first)+p.bend(second))/2)
		p.arcs[second] = slices.Clone(p.arcs[first])
		slices.Reverse(p.arcs[second])
		return
	}
	for i, s := range sectors {
		if c := s[0]; p.bevelled(c) {
			before := rims[(i+len(rims)-1)%len(rims)]
			from, to, along := before[len(before)-1], rims[i][0], p.along(c)
			p.arcs[c] = p.arc(from, to, along.Scale(p.points[from].offset.Add(p.points[to].offset).Dot(along)/2), p.bend(c))
			f.ring = append(f.ring, p.arcs[c][1:p.segments]...)
		}
		f.ring = append(f.ring, rims[i]...)
	}
	if !f.closed && len(sectors) == 2 { // the strip runs out at the boundary
		f.ring = nil
	}
}

// arc returns points in equal steps between two others. Its tangents meet at control, which is on the edge. It is the affine image
// of a circular arc that turns by bend, and so is circular as seen along the edge.
func (p *plan) arc(from, to int32, control vec.Vec3, bend float64) []int32 {
	bend = min(max(bend, 1e-3), math.Pi-1e-3)
	start, arc := p.points[from].offset, []int32{from}
	first, second, radius := control.Sub(start), p.points[to].offset.Sub(control), 1/math.Tan(bend/2)
	for i := 1; i < p.segments; i++ {
		sin, cos := math.Sincos(bend * float64(i) / float64(p.segments))
		b := radius * (1 - cos) / math.Sin(bend)
		arc = append(arc, p.add(start.Add(first.Scale(float32(radius*sin-b*math.Cos(bend)))).Add(second.Scale(float32(b)))))
	}
	return append(arc, to)
}

// unfold returns the angle from a sector's first edge to each of its edges, the last included.
func (p *plan) unfold(sector []int32) []float64 {
	angles := make([]float64, len(sector)+1)
	for i, c := range sector {
		angles[i+1] = angles[i] + p.opening(c)
	}
	return angles
}

// inner returns the numbers of the edges inside a sector that bend by more than an angle.
func (p *plan) inner(sector []int32, bend float64) (edges []int) {
	for i := 1; i < len(sector); i++ {
		if p.bend(sector[i]) > bend {
			edges = append(edges, i)
		}
	}
	return edges
}

// slide returns how far along an edge the bevel reaches, if that edge is at an angle to the bevelled one. It is 0 if they are too
// nearly opposite.
func slide(angle float64) float32 {
	if angle > math.Pi-0.25 {
		return 0
	}
	return float32(1 / max(math.Sin(angle), 0.01))
}

// drawBack gives a sector's corners their chains, and returns the points along the sector's new rim.
func (p *plan) drawBack(sector []int32) []int32 {
	angles, last := p.unfold(sector), sector[len(sector)-1]
	total, creases, bends := angles[len(sector)], p.inner(sector, sharp), p.inner(sector, flat)
	one := func(offset vec.Vec3) []int32 {
		rim := []int32{p.add(offset)}
		for _, c := range sector {
			p.chains[c] = rim
		}
		return rim
	}
	switch {
	case !p.bevelled(sector[0]):
		return one(p.along(sector[0]).Scale(max(slide(total), 1)))
	case !p.bevelled(p.Previous[last]):
		return one(p.back(last).Scale(max(slide(total), 1)))
	case len(creases) > 0:
		first, final := creases[0], creases[len(creases)-1]
		a, b := slide(angles[first]), slide(total-angles[final])
		if first == final && a*b > 0 {
			return one(p.along(sector[first]).Scale((a + b) / 2))
		}
		if a == 0 {
			first = 0
		}
		if b == 0 {
			final = len(sector)
		}
		return p.split(sector, angles, first, final)
	case len(bends) == 1: // sliding keeps both faces flat, but must not stray far
		i := bends[0]
		if a, b := slide(angles[i]), slide(total-angles[i]); math.Abs(angles[i]-total/2) < 0.25 && a*b > 0 {
			return one(p.along(sector[i]).Scale((a + b) / 2))
		}
	}
	// Otherwise the sector is mitred as if it were laid flat.
	i := 0
	for i < len(sector)-1 && angles[i+1] < total/2 {
		i++
	}
	along, reach := p.along(sector[i]), 1/max(math.Sin(min(total/2, math.Pi-0.1)), 0.01)
	if total > 2*math.Pi {
		reach = 1
	}
	sin, cos := math.Sincos(total/2 - angles[i])
	return one(along.Scale(float32(cos * reach)).Add(p.normalAt(sector[i]).Cross(along).Scale(float32(sin * reach))))
}

// split slides a point along each of two edges of a sector, and returns its rim. If one is a bevelled edge itself, its point moves
// straight away from it. If the faces between the two are flat, the widest takes both points. Otherwise they keep the old vertex.
func (p *plan) split(sector []int32, angles []float64, first, last int) []int32 {
	start, end := sector[0], sector[len(sector)-1]
	a, b := p.add(p.normalAt(start).Cross(p.along(start))), p.add(p.back(end).Cross(p.normalAt(end)))
	if first > 0 {
		p.points[a].offset = p.along(sector[first]).Scale(slide(angles[first]))
	}
	if last < len(sector) {
		p.points[b].offset = p.along(sector[last]).Scale(slide(angles[len(sector)] - angles[last]))
	}
	rim, widest := []int32{a, b}, first
	for i := first; i < last; i++ {
		if angles[i+1]-angles[i] > angles[widest+1]-angles[widest] {
			widest = i
		}
	}
	if len(p.inner(sector[first:last], flat)) > 0 {
		rim = []int32{a, p.add(vec.Vec3{}), b}
	}
	for i, c := range sector {
		switch {
		case len(rim) == 2 && i == widest:
			p.chains[c] = rim
		case i < first, len(rim) == 2 && i < widest:
			p.chains[c] = rim[:1]
		case i >= last, len(rim) == 2:
			p.chains[c] = rim[len(rim)-1:]
		case i == first:
			p.chains[c] = rim[:2]
		case i == last-1:
			p.chains[c] = rim[1:]
		default:
			p.chains[c] = rim[1:2]
		}
	}
	return rim
}

// endAt ends a strip at a vertex that has no other. Its two sides slide along the nearest edges, and its arc is cut into the face
// between those. If there are no such edges, the strip tapers to the vertex.
func (p *plan) endAt(f *fan) {
	edge, angles, bends := f.corners[0], p.unfold(f.corners), p.inner(f.corners, flat)
	total := angles[len(f.corners)]
	// rail prefers the first edge that bends, and otherwise takes the one nearest to a right angle.
	rail := func(start, step int, from float64) (best int) {
		for i := start; i > 0 && i < len(f.corners) && slide(math.Abs(angles[i]-from)) > 0; i += step {
			if slices.Contains(bends, i) {
				return i
			}
			if best == 0 || slide(math.Abs(angles[i]-from)) < slide(math.Abs(angles[best]-from)) {
				best = i
			}
		}
		return best
	}
	first, last := rail(1, 1, 0), rail(len(f.corners)-1, -1, total)
	if first == 0 || last <= first {
		p.arcs[edge] = slices.Repeat([]int32{p.add(vec.Vec3{})}, p.segments+1)
		for _, c := range f.corners {
			p.chains[c] = p.arcs[edge][:1]
		}
		return
	}
	rim := p.split(f.corners, angles, first, last)
	p.arcs[edge] = p.arc(rim[len(rim)-1], rim[0], vec.Vec3{}, p.bend(edge))
	if len(rim) == 3 {
		f.ring, f.tip = append(slices.Clone(p.arcs[edge]), rim[1]), true
		return
	}
	for _, c := range f.corners {
		if len(p.chains[c]) == 2 {
			p.chains[c] = slices.Clone(p.arcs[edge])
			slices.Reverse(p.chains[c])
		}
	}
}
