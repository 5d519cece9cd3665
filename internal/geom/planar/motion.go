package planar

import "math"

// A Mover is a point that travels by Move while time runs from 0 to 1.
type Mover struct{ Point, Move Point }

func (m Mover) at(time float64) Point { return m.Point.Add(m.Move.Scale(time)) }

// Flattens returns the first time at which a counter-clockwise triangle has all but lost its area, or +Inf if it never does.
func Flattens(p, q, r Mover) float64 {
	a, b, c := areaOverTime(p, q, r)
	if c <= 0 {
		if a+b+c < -1e-6*(q.Move.Sub(p.Move).Length()+r.Move.Sub(p.Move).Length())*q.Point.Sub(p.Point).Length() {
			return 0
		}
		return math.Inf(1)
	}
	return roots(a, b, c*(1-1e-6))[0] // a triangle that shrinks to a point only touches zero
}

// areaOverTime returns twice a triangle's area, as a·t² + b·t + c.
func areaOverTime(p, q, r Mover) (a, b, c float64) {
	u, du, v, dv := q.Point.Sub(p.Point), q.Move.Sub(p.Move), r.Point.Sub(p.Point), r.Move.Sub(p.Move)
	return du.Cross(dv), u.Cross(dv) + du.Cross(v), u.Cross(v)
}

// roots returns the positive roots of a quadratic in ascending order, padded with +Inf.
func roots(a, b, c float64) [2]float64 {
	q := -(b + math.Copysign(math.Sqrt(b*b-4*a*c), b)) / 2
	t := [2]float64{q / a, c / q}
	for i := range t {
		if !(t[i] > 0) {
			t[i] = math.Inf(1)
		}
	}
	return [2]float64{min(t[0], t[1]), max(t[0], t[1])}
}

// Collisions finds where a moving polygon stops being simple by time 1. Its edges run from each point to the one that next names.
// hit is called when a point crosses the edge that leaves another, and with the same point twice when its edge shrinks to nothing.
func Collisions(points []Mover, next []int32, hit func(point, edge int32, time float64)) {
	boxes, bounds := make([]box, len(points)), emptyBox
	for i, p := range points {
		q := points[next[i]]
		boxes[i] = emptyBox.with(p.Point).with(q.Point).with(p.at(1)).with(q.at(1))
		bounds = bounds.with(boxes[i].min).with(boxes[i].max)
		along := q.Point.Sub(p.Point)
		if lost := along.Dot(p.Move.Sub(q.Move)); lost > 0 && lost >= along.Dot(along) {
			hit(int32(i), int32(i), along.Dot(along)/lost)
		}
	}
	cross := func(point, edge int32) {
		p, q, r := points[edge], points[next[edge]], points[point]
		if r.Point == p.Point || r.Point == q.Point {
			return
		}
		for _, time := range roots(areaOverTime(p, q, r)) {
			if time > 1 {
				return
			}
			along := q.at(time).Sub(p.at(time))
			if share := along.Dot(r.at(time).Sub(p.at(time))) / along.Dot(along); share > -1e-6 && share < 1+1e-6 {
				hit(point, edge, time)
				return
			}
		}
	}
	index := newGrid(bounds, len(points)/4)
	for i, b := range boxes {
		index.search(b, func(other int32) {
			cross(int32(i), other)
			cross(other, int32(i))
		})
		index.put(int32(i), b)
	}
}
