package rigid

import "math"

// shrink scales a piece to its core. Contact normals come from the cores, which stay apart while the pieces rest on each
// other. A core also clears the seam between two level supports, so a body slides from one to the next without snagging.
const shrink = 0.995

// A solid is a convex piece, a sphere or a triangle, placed in the world.
type solid struct {
	*convex
	center        vector
	linear        matrix  // takes the convex's points to offsets from center
	normals       matrix  // takes its normals to the world's, but not at unit length
	round         float64 // a sphere's radius; its convex is then one point
	core          float64 // shrink, or 1 for a triangle
	inner, radius float64 // of spheres about center that lie within it and around it
}

// extreme returns the number of the point that lies farthest in a direction, and its offset from the centre.
func (s *solid) extreme(direction vector) (index int, offset vector) {
	local, most := s.linear.applyTransposed(direction), math.Inf(-1)
	for i, p := range s.points {
		if d := p.dot(local); d > most {
			index, most = i, d
		}
	}
	return index, s.linear.apply(s.points[index])
}

// extent returns how far s reaches from its centre along a unit direction.
func (s *solid) extent(direction vector) float64 {
	_, offset := s.extreme(direction)
	return offset.dot(direction) + s.round
}

// A pair is two solids, of which b may be displaced from where it is. Normals point from a to b.
type pair struct {
	a, b   *solid
	offset vector
}

func (p *pair) between() vector { return p.b.center.add(p.offset).sub(p.a.center) }

// gap returns the space between the solids along a unit direction. It is negative if they overlap on that axis.
func (p *pair) gap(n vector) float64 { return p.between().dot(n) - p.a.extent(n) - p.b.extent(n.neg()) }

func (p *pair) coreGap(n vector) float64 {
	return p.between().dot(n) - p.a.core*p.a.extent(n) - p.b.core*p.b.extent(n.neg())
}

// slop is the least depth to which the solids can overlap before their cores do.
func (p *pair) slop() float64 { return (1-p.a.core)*p.a.inner + (1-p.b.core)*p.b.inner }

// A difference is a point of b's core less a point of a's. onA is that second point, from a's centre.
type difference struct{ w, onA vector }

func (d difference) toward(e difference, t float64) difference {
	return difference{d.w.plus(e.w.sub(d.w), t), d.onA.plus(e.onA.sub(d.onA), t)}
}

// A simplex is up to four differences.
type simplex struct {
	corners [4]difference
	count   int
}

// closest finds the shortest difference between the cores, with spheres taken as their centres, or reports that they overlap.
// This is the algorithm of Gilbert, Johnson and Keerthi (1988).
func (p *pair) closest(guess vector) (nearest difference, apart bool) {
	between := p.between()
	support := func(direction vector) difference {
		_, a := p.a.extreme(direction)
		_, b := p.b.extreme(direction.neg())
		a = a.scale(p.a.core)
		return difference{between.plus(b, p.b.core).sub(a), a}
	}
	nearest = support(guess)
	s, touching := simplex{[4]difference{nearest}, 1}, 1e-3*p.slop()
	for range 48 {
		squared := nearest.w.squared()
		if squared <= touching*touching {
			return nearest, false
		}
		next := support(nearest.w)
		if squared-nearest.w.dot(next.w) <= 1e-9*squared {
			break
		}
		s.corners[s.count] = next
		s.count++
		closer := s.reduce()
		if s.count == 4 {
			return nearest, false
		}
		if !(closer.w.squared() < squared) {
			break
		}
		nearest = closer
	}
	return nearest, true
}

// reduce returns the point of s that is nearest the origin, and drops the corners that it does not depend on.
// All four corners remain if they enclose the origin.
func (s *simplex) reduce() difference {
	c := s.corners
	switch s.count {
	case 2:
		return s.segment(c[0], c[1])
	case 3:
		return s.triangle(c[0], c[1], c[2])
	}
	// Only a face with the newest corner can be nearer than the last simplex was.
	var nearest difference
	least := math.Inf(1)
	for i := range 3 {
		a, b, opposite := c[i], c[(i+1)%3], c[(i+2)%3].w.sub(c[3].w)
		n := a.w.sub(c[3].w).cross(b.w.sub(c[3].w))
		height := n.dot(opposite)
		if n.dot(c[3].w)*height < 0 && height*height > 1e-20*n.squared()*opposite.squared() {
			continue
		}
		var side simplex
		if d := side.triangle(a, b, c[3]); d.w.squared() < least {
			nearest, least, *s = d, d.w.squared(), side
		}
	}
	return nearest
}

func (s *simplex) segment(a, b difference) difference {
	along := b.w.sub(a.w)
	t, squared := -a.w.dot(along), along.squared()
	switch {
	case t <= 0:
		s.corners[0], s.count = a, 1
		return a
	case t >= squared:
		s.corners[0], s.count = b, 1
		return b
	}
	s.corners[0], s.corners[1], s.count = a, b, 2
	return a.toward(b, t/squared)
}

// triangle is segment for three corners, of which c is the newest.
func (s *simplex) triangle(a, b, c difference) difference {
	ca, cb := a.w.sub(c.w), b.w.sub(c.w)
	n := ca.cross(cb)
	area, u, v := n.squared(), cb.cross(c.w).dot(n), c.w.cross(ca).dot(n)
	if u > 0 && v > 0 && u+v < area && area > 1e-20*ca.squared()*cb.squared() {
		s.corners[0], s.corners[1], s.corners[2], s.count = a, b, c, 3
		return difference{n.scale(n.dot(c.w) / area), c.onA.plus(a.onA.sub(c.onA), u/area).plus(b.onA.sub(c.onA), v/area)}
	}
	var other simplex
	first, second := s.segment(a, c), other.segment(b, c)
	if second.w.squared() < first.w.squared() {
		*s = other
		return second
	}
	return first
}

// An axis is the direction in which two cores are farthest apart, or overlap least.
type axis struct {
	normal   vector
	distance float64 // negative for an overlap
	onA      vector  // the nearest point of a's core, from its centre
}

// separate returns the axis of the pair. guess is a unit vector.
func (p *pair) separate(guess vector) axis {
	if d, apart := p.closest(guess); apart {
		length := d.w.length()
		return axis{d.w.scale(1 / length), length - shrink*(p.a.round+p.b.round), d.onA}
	}
	// The cores overlap. The best face normal is refined by pulling them just apart along it and measuring again,
	// which never deepens the overlap, and finds an axis between two edges.
	best := axis{normal: guess, distance: p.coreGap(guess)}
	try := func(s *solid, sign float64) {
		for i := range s.faces {
			n := s.normals.apply(s.faces[i].normal).unit().scale(sign)
			if gap := p.coreGap(n); gap > best.distance {
				best.normal, best.distance = n, gap
			}
		}
	}
	try(p.a, 1)
	try(p.b, -1)
	for range 4 {
		pulled := pair{p.a, p.b, p.offset.plus(best.normal, 0.1*p.slop()-best.distance-shrink*(p.a.round+p.b.round))}
		d, apart := pulled.closest(best.normal)
		n := d.w.unit()
		gap := p.coreGap(n)
		if best.onA = d.onA; !apart || gap <= best.distance+1e-3*p.slop() {
			break
		}
		best.normal, best.distance = n, gap
	}
	return best
}

// sweep moves b along its travel to where the cores first touch, or to where they pass closest. It returns the axis there, and
// whether the solids come within reach of each other. A contact made there stops a body at any speed, and does not deflect
// one that only passes by. The search for a touch is conservative advancement (Mirtich, 1996).
//
// pressed says that the solids already press on each other along guess. If that is still their axis, b stays where it is.
func (p *pair) sweep(travel, guess vector, reach float64, pressed bool) (found axis, near bool) {
	slop, length := p.slop(), travel.length()
	margin := (1-p.a.core)*p.a.radius + (1-p.b.core)*p.b.radius
	if found = p.separate(guess); length < 0.02*slop || pressed && found.normal.dot(guess) > 1-1e-5 {
		return found, found.distance < reach+margin
	}
	travel = travel.scale(1 + 2*margin/length) // The solids meet sooner than their cores do.

	// The cores close at the fraction early of the travel. Once late is known, they are parting there.
	var t, early, late, earlyClosing, lateClosing float64
	for round := 0; ; round++ {
		closing := -found.normal.dot(travel)
		loss := greater(closing*(1-t), -closing*t) // how much smaller the gap on this axis gets, anywhere on the way
		if round == 20 || closing > 0 && (found.distance < 0.3*slop || t == 1) || loss < 0.002*slop || loss < p.gap(found.normal) {
			return found, found.distance-loss < reach+margin
		}
		if closing > 0 {
			early, earlyClosing = t, closing
		} else {
			late, lateClosing = t, closing
		}
		if late > 0 {
			t = early + (late-early)*min(max(earlyClosing/(earlyClosing-lateClosing), 0.1), 0.9)
		} else {
			t = lesser(t+(found.distance-0.1*slop)/closing, 1)
		}
		p.offset = travel.scale(t)
		found = p.separate(found.normal)
	}
}
