// Package planar works on regions of the plane: it resolves crossing outlines, offsets them, and finds their straight skeletons.
// Coordinates are float64, but come from float32 and return to it, so each region carries the distance below which two points are one.
package planar

import "math"

// A Point is a position or a direction in the plane.
type Point struct{ X, Y float64 }

func (p Point) Add(q Point) Point     { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) Sub(q Point) Point     { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) Scale(s float64) Point { return Point{p.X * s, p.Y * s} }
func (p Point) Dot(q Point) float64   { return p.X*q.X + p.Y*q.Y }
func (p Point) Cross(q Point) float64 { return p.X*q.Y - p.Y*q.X }
func (p Point) Length() float64       { return math.Sqrt(p.Dot(p)) }

func (p Point) unit() Point    { return p.Scale(1 / p.Length()) }
func (p Point) left() Point    { return Point{-p.Y, p.X} }
func (p Point) angle() float64 { return math.Atan2(p.Y, p.X) }

// turn returns the angle from p to q, counter-clockwise.
func (p Point) turn(q Point) float64 { return math.Atan2(p.Cross(q), p.Dot(q)) }

func (p Point) rotate(angle float64) Point {
	sin, cos := math.Sincos(angle)
	return p.Scale(cos).Add(p.left().Scale(sin))
}

// beside reports whether p is within a distance of the segment from a to b, and strictly between its ends.
func (p Point) beside(a, b Point, distance float64) bool {
	along, to := b.Sub(a), p.Sub(a)
	t, off, square := to.Dot(along), along.Cross(to), along.Dot(along)
	return t > 0 && t < square && off*off <= distance*distance*square
}

// crossing returns what the segment from a to b adds to the winding number of p, by a ray toward −X.
func (p Point) crossing(a, b Point) int {
	switch side := b.Sub(a).Cross(p.Sub(a)); {
	case a.Y > p.Y && b.Y <= p.Y && side > 0:
		return 1
	case a.Y <= p.Y && b.Y > p.Y && side < 0:
		return -1
	}
	return 0
}

type box struct{ min, max Point }

var emptyBox = box{Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}}

func (b box) with(p Point) box {
	return box{Point{min(b.min.X, p.X), min(b.min.Y, p.Y)}, Point{max(b.max.X, p.X), max(b.max.Y, p.Y)}}
}

func (b box) grow(by float64) box { return box{b.min.Sub(Point{by, by}), b.max.Add(Point{by, by})} }

func (b box) holds(c box) bool {
	return b.min.X <= c.min.X && b.min.Y <= c.min.Y && b.max.X >= c.max.X && b.max.Y >= c.max.Y
}

func (b box) meets(c box) bool {
	return b.min.X <= c.max.X && b.min.Y <= c.max.Y && b.max.X >= c.min.X && b.max.Y >= c.min.Y
}
