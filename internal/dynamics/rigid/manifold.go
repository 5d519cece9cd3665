package rigid

import (
	"math"
)

// A touch is a point on each of two solids, where those are now. gap is the space between the points once b is at its offset.
type touch struct {
	onA, onB vector
	gap      float64
}

// A clipper finds where two solids touch. It holds scratch memory, so each goroutine needs its own.
type clipper struct {
	reference, incident, spare []vector
	touches                    []touch
}

// facing returns the corners of the face of s that best faces a unit direction, and its normal.
func (s *solid) facing(corners []vector, direction, offset vector) (_ []vector, normal vector) {
	top, _ := s.extreme(direction)
	best, most := s.around[top][0], math.Inf(-1)
	for _, f := range s.around[top] {
		if n := s.normals.apply(s.faces[f].normal).unit(); n.dot(direction) > most {
			best, most, normal = f, n.dot(direction), n
		}
	}
	corners, center := corners[:0], s.center.add(offset)
	for _, i := range s.faces[best].corners {
		corners = append(corners, s.linear.apply(s.points[i]).add(center))
	}
	return corners, normal
}

// manifold returns the touches of a pair on its axis. They are valid until the next call.
func (c *clipper) manifold(p *pair, on axis, reach float64) []touch {
	n := on.normal
	gap := p.gap(n)
	c.touches = c.touches[:0]
	var onA vector
	switch {
	case p.b.round > 0:
		onA = p.b.center.add(p.offset).plus(n, -p.b.round-gap)
	case p.a.round > 0:
		onA = p.a.center.plus(n, p.a.round)
	default:
		if leastGap(c.overlap(p, n, greater(gap, 0)+reach)) <= gap+p.slop() {
			return c.touches
		}
		onA = p.a.center.add(on.onA).plus(n, p.a.extent(n)-on.onA.dot(n)) // The faces miss the nearest points.
	}
	c.touches = append(c.touches, touch{onA, onA.plus(n, gap).sub(p.offset), gap})
	return c.touches
}

func leastGap(touches []touch) float64 {
	least := math.Inf(1)
	for i := range touches {
		least = lesser(least, touches[i].gap)
	}
	return least
}

// overlap returns the corners of the area that the solids' facing faces share when seen along n, if their gap is within reach.
func (c *clipper) overlap(p *pair, n vector, reach float64) []touch {
	var normal, other vector
	c.reference, normal = p.a.facing(c.reference, n, vector{})
	c.incident, other = p.b.facing(c.incident, n.neg(), p.offset)
	flipped := -other.dot(n) > normal.dot(n)+1e-6
	if flipped {
		c.reference, c.incident, normal = c.incident, c.reference, other.neg()
	}
	c.touches = c.touches[:0]
	slant := normal.dot(n)
	if slant < 0.1 {
		return c.touches
	}
	inward := n.scale(math.Copysign(1, areaOf(c.reference).dot(n)))
	from := c.reference[len(c.reference)-1]
	for _, to := range c.reference {
		side := inward.cross(to.sub(from))
		c.incident, c.spare, from = clip(c.spare[:0], c.incident, side, side.dot(to)), c.incident, to
	}
	for _, q := range c.incident {
		height := q.sub(from).dot(normal) / slant
		t := touch{q.plus(n, -height), q.sub(p.offset), height}
		if flipped {
			t = touch{q, q.plus(n, -height).sub(p.offset), -height}
		}
		if t.gap <= reach {
			c.touches = append(c.touches, t)
		}
	}
	return c.touches
}

// areaOf returns a polygon's normal times its area.
func areaOf(polygon []vector) (area vector) {
	for i := 2; i < len(polygon); i++ {
		area = area.plus(polygon[i-1].sub(polygon[0]).cross(polygon[i].sub(polygon[0])), 0.5)
	}
	return area
}

// clip appends the part of a polygon where p·normal is at least offset.
func clip(kept, polygon []vector, normal vector, offset float64) []vector {
	if len(polygon) == 0 {
		return kept
	}
	from := polygon[len(polygon)-1]
	before := from.dot(normal) - offset
	for _, to := range polygon {
		height := to.dot(normal) - offset
		if before*height < 0 {
			kept = append(kept, from.plus(to.sub(from), before/(before-height)))
		}
		if height >= 0 {
			kept = append(kept, to)
		}
		from, before = to, height
	}
	return kept
}

// keepFour reduces touches, in place, to the deepest and up to three more that span the largest area with it.
// It treats points within tolerance of each other as one.
func keepFour(touches []touch, n vector, tolerance float64) []touch {
	var kept [4]touch
	count := 0
	pick := func(least float64, score func(t *touch) float64) bool {
		best := -1
		for i := range touches {
			if s := score(&touches[i]); s > least {
				best, least = i, s
			}
		}
		if best >= 0 {
			kept[count] = touches[best]
			count++
		}
		return best >= 0
	}
	if !pick(math.Inf(-1), func(t *touch) float64 { return -t.gap }) {
		return nil
	}
	// Where the gaps are about equal, the deepest may lie in the middle. A corner serves better.
	deepest := kept[0]
	from := func(origin vector) func(*touch) float64 {
		return func(t *touch) float64 { return t.onB.sub(origin).cross(n).squared() }
	}
	if pick(tolerance*tolerance, from(deepest.onB)) {
		for _, t := range touches {
			if far := from(kept[1].onB); t.gap < deepest.gap+0.1*tolerance && far(&t) > far(&kept[0]) {
				kept[0] = t
			}
		}
		across := kept[1].onB.sub(kept[0].onB).cross(n).unit()
		pick(tolerance, func(t *touch) float64 { return t.onB.sub(kept[0].onB).dot(across) })
		pick(tolerance, func(t *touch) float64 { return -t.onB.sub(kept[0].onB).dot(across) })
		if count == 3 { // The first two are neighbours, so the fourth lies beyond another side of the triangle.
			corners := [3]touch(kept[:3])
			winding := math.Copysign(1, corners[1].onB.sub(corners[0].onB).cross(corners[2].onB.sub(corners[0].onB)).dot(n))
			pick(tolerance, func(t *touch) (beyond float64) {
				for i := range corners {
					edge := corners[(i+1)%3].onB.sub(corners[i].onB)
					beyond = greater(beyond, winding*t.onB.sub(corners[i].onB).dot(edge.cross(n).unit()))
				}
				return beyond
			})
		}
	}
	return append(touches[:0], kept[:count]...)
}
