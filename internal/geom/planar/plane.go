package planar

import (
	"math"

	"github.com/procgen/procgen/vec"
)

// A Plane maps positions in space to points, and back. Seen from its normal, X runs right and Y up.
type Plane struct {
	x, y, normal triple
	height       float64 // along the normal, from the origin
}

type triple [3]float64

func widen(v vec.Vec3) triple { return triple{float64(v[0]), float64(v[1]), float64(v[2])} }

func (a triple) narrow() vec.Vec3     { return vec.Vec3{float32(a[0]), float32(a[1]), float32(a[2])} }
func (a triple) dot(b triple) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }
func (a triple) unit() triple         { return triple{}.plus(a, 1/math.Sqrt(a.dot(a))) }

func (a triple) plus(b triple, s float64) triple {
	return triple{a[0] + b[0]*s, a[1] + b[1]*s, a[2] + b[2]*s}
}

func (a triple) cross(b triple) triple {
	return triple{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// NewPlane returns the plane through a position, with a normal that is not zero.
func NewPlane(through, normal vec.Vec3) Plane { return newPlane(widen(through), widen(normal)) }

func newPlane(through, normal triple) Plane {
	n, x := normal.unit(), triple{1, 0, 0}
	if math.Abs(n[0]) > 0.9 {
		x = triple{0, 0, 1}
	}
	x = x.plus(n, -x.dot(n)).unit()
	return Plane{x, n.cross(x), n, through.dot(n)}
}

// FitPlane returns the plane of an outline, which may cross itself, and a measure of the outline's area. That is zero if the
// outline is straight. The plane faces up, or toward +Z if it is vertical, or else toward +X.
func FitPlane(outline []vec.Vec3) (p Plane, area float64) {
	var centre, normal triple
	for _, v := range outline {
		centre = centre.plus(widen(v), 1/float64(len(outline)))
	}
	for i, v := range outline {
		n := widen(v).plus(centre, -1).cross(widen(outline[(i+1)%len(outline)]).plus(centre, -1))
		normal = normal.plus(n, math.Copysign(0.5, n.dot(normal)))
	}
	if area = math.Sqrt(normal.dot(normal)); !(area > 0) {
		return Plane{}, 0
	}
	for _, axis := range [...]int{1, 2, 0} {
		if math.Abs(normal[axis]) > 1e-4*area {
			return newPlane(centre, triple{}.plus(normal, math.Copysign(1, normal[axis]))), area
		}
	}
	return Plane{}, 0
}

// Normal returns the plane's unit normal.
func (p *Plane) Normal() vec.Vec3 { return p.normal.narrow() }

// Project returns the point beneath a position. It is linear, so it also applies to directions.
func (p *Plane) Project(v vec.Vec3) Point { return Point{widen(v).dot(p.x), widen(v).dot(p.y)} }

// Height returns how far a position is in front of the plane.
func (p *Plane) Height(v vec.Vec3) float64 { return widen(v).dot(p.normal) - p.height }

// Lift returns the position at a height in front of a point.
func (p *Plane) Lift(q Point, height float64) vec.Vec3 {
	return triple{}.plus(p.x, q.X).plus(p.y, q.Y).plus(p.normal, p.height+height).narrow()
}

// Direction returns a direction in the plane as one in space.
func (p *Plane) Direction(q Point) vec.Vec3 { return p.Lift(q, -p.height) }

// Magnitude returns the largest of a position's coordinates, ignoring their signs.
func Magnitude(v vec.Vec3) float64 { return float64(max(v[0], -v[0], v[1], -v[1], v[2], -v[2])) }
