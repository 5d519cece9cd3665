package rigid

import (
	"math"

	"github.com/procgen/procgen/vec"
)

// The solver works in float64, on structs, which the compiler keeps in registers. Their fields are exported for encoding/gob.

type vector struct{ X, Y, Z float64 }

func widen(v vec.Vec3) vector     { return vector{float64(v[0]), float64(v[1]), float64(v[2])} }
func (a vector) narrow() vec.Vec3 { return vec.Vec3{float32(a.X), float32(a.Y), float32(a.Z)} }
func splat(x float64) vector      { return vector{x, x, x} }

func (a vector) add(b vector) vector    { return vector{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a vector) sub(b vector) vector    { return vector{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }
func (a vector) mul(b vector) vector    { return vector{a.X * b.X, a.Y * b.Y, a.Z * b.Z} }
func (a vector) scale(s float64) vector { return vector{a.X * s, a.Y * s, a.Z * s} }
func (a vector) neg() vector            { return vector{-a.X, -a.Y, -a.Z} }
func (a vector) abs() vector            { return vector{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }
func (a vector) dot(b vector) float64   { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }
func (a vector) squared() float64       { return a.dot(a) }
func (a vector) length() float64        { return math.Sqrt(a.dot(a)) }
func (a vector) least() float64         { return min(a.X, a.Y, a.Z) }
func (a vector) most() float64          { return max(a.X, a.Y, a.Z) }

// plus returns a + b·s.
func (a vector) plus(b vector, s float64) vector {
	return vector{a.X + b.X*s, a.Y + b.Y*s, a.Z + b.Z*s}
}

func (a vector) cross(b vector) vector {
	return vector{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// unit returns a at length 1, or +Y if a is zero.
func (a vector) unit() vector {
	if length := a.length(); length > 1e-150 {
		return a.scale(1 / length)
	}
	return vector{Y: 1}
}

// limit returns a, shortened if it is longer than length.
func (a vector) limit(length float64) vector {
	if squared := a.squared(); squared > length*length {
		return a.scale(length / math.Sqrt(squared))
	}
	return a
}

// tangents returns two unit vectors that make a right-handed frame with the unit vector a.
func (a vector) tangents() (u, v vector) {
	if u = (vector{0, a.Z, -a.Y}); math.Abs(a.X) > 0.57 {
		u = vector{a.Y, -a.X, 0}
	}
	u = u.unit()
	return u, a.cross(u)
}

// A matrix is its three rows.
type matrix struct{ X, Y, Z vector }

func diagonal(d vector) matrix { return matrix{vector{X: d.X}, vector{Y: d.Y}, vector{Z: d.Z}} }
func outer(a, b vector) matrix { return matrix{b.scale(a.X), b.scale(a.Y), b.scale(a.Z)} }

// crossing returns the matrix that takes b to a × b.
func crossing(a vector) matrix {
	return matrix{vector{0, -a.Z, a.Y}, vector{a.Z, 0, -a.X}, vector{-a.Y, a.X, 0}}
}

func (m *matrix) apply(v vector) vector { return vector{m.X.dot(v), m.Y.dot(v), m.Z.dot(v)} }

// applyTransposed is the inverse of apply for a rotation.
func (m *matrix) applyTransposed(v vector) vector {
	return vector{m.X.X*v.X + m.Y.X*v.Y + m.Z.X*v.Z, m.X.Y*v.X + m.Y.Y*v.Y + m.Z.Y*v.Z, m.X.Z*v.X + m.Y.Z*v.Y + m.Z.Z*v.Z}
}

func (m matrix) plus(b matrix, s float64) matrix {
	return matrix{m.X.plus(b.X, s), m.Y.plus(b.Y, s), m.Z.plus(b.Z, s)}
}

func (m matrix) scale(s float64) matrix { return matrix{m.X.scale(s), m.Y.scale(s), m.Z.scale(s)} }
func (m matrix) trace() float64         { return m.X.X + m.Y.Y + m.Z.Z }

// scaleColumns returns the matrix that scales by s and then applies m.
func (m matrix) scaleColumns(s vector) matrix { return matrix{m.X.mul(s), m.Y.mul(s), m.Z.mul(s)} }

// sandwich returns m·s·mᵀ for a symmetric s.
func (m matrix) sandwich(s matrix) matrix {
	return matrix{m.apply(s.apply(m.X)), m.apply(s.apply(m.Y)), m.apply(s.apply(m.Z))}
}

// inverse inverts a symmetric, positive definite matrix. It returns zero for a singular one.
func (m matrix) inverse() matrix {
	adjugate := matrix{m.Y.cross(m.Z), m.Z.cross(m.X), m.X.cross(m.Y)}
	if determinant := m.X.dot(adjugate.X); determinant > 1e-290 {
		return adjugate.scale(1 / determinant)
	}
	return matrix{}
}

// inertiaOf returns the inertia tensor of a mass whose second moments are given.
func inertiaOf(moments matrix) matrix { return diagonal(splat(moments.trace())).plus(moments, -1) }

type quaternion struct {
	V vector
	W float64
}

func widenQuaternion(q vec.Vec4) quaternion {
	return quaternion{widen(vec.Vec3(q[:3])), float64(q[3])}.unit()
}

func (q quaternion) narrow() vec.Vec4 {
	return vec.Vec4{float32(q.V.X), float32(q.V.Y), float32(q.V.Z), float32(q.W)}
}

func (q quaternion) unit() quaternion {
	if length := math.Sqrt(q.V.squared() + q.W*q.W); length > 0 {
		return quaternion{q.V.scale(1 / length), q.W / length}
	}
	return quaternion{W: 1}
}

func (q quaternion) inverse() quaternion { return quaternion{q.V.neg(), q.W} }

// mul returns the rotation b followed by q.
func (q quaternion) mul(b quaternion) quaternion {
	return quaternion{q.V.cross(b.V).plus(b.V, q.W).plus(q.V, b.W), q.W*b.W - q.V.dot(b.V)}
}

func (q quaternion) rotate(v vector) vector {
	t := q.V.cross(v).scale(2)
	return v.plus(t, q.W).add(q.V.cross(t))
}

// rotated returns q followed by a rotation vector. The series is that of the tangent of half the angle.
func (q quaternion) rotated(by vector) quaternion {
	squared := by.squared()
	return quaternion{by.scale(0.5 + squared*(1.0/24+squared/240)), 1}.mul(q).unit()
}

// log returns the rotation vector of q, the shorter way round.
func (q quaternion) log() vector {
	sine := q.V.length()
	if sine < 1e-4 {
		return q.V.scale(math.Copysign(2, q.W))
	}
	return q.V.scale(math.Copysign(2*math.Atan2(sine, math.Abs(q.W))/sine, q.W))
}

func (q quaternion) matrix() matrix {
	x, y, z, w := q.V.X, q.V.Y, q.V.Z, q.W
	return matrix{
		vector{1 - 2*(y*y+z*z), 2 * (x*y - z*w), 2 * (x*z + y*w)},
		vector{2 * (x*y + z*w), 1 - 2*(x*x+z*z), 2 * (y*z - x*w)},
		vector{2 * (x*z - y*w), 2 * (y*z + x*w), 1 - 2*(x*x+y*y)},
	}
}

type box struct{ low, high vector }

var emptyBox = box{splat(math.Inf(1)), splat(math.Inf(-1))}

// lesser and greater are min and max without their care for NaN, which makes those slow.
func lesser(a, b float64) float64 {
	if a < b {
		return a
	}
	return b
}

func greater(a, b float64) float64 {
	if a > b {
		return a
	}
	return b
}

func (b box) union(c box) box {
	return box{
		vector{lesser(b.low.X, c.low.X), lesser(b.low.Y, c.low.Y), lesser(b.low.Z, c.low.Z)},
		vector{greater(b.high.X, c.high.X), greater(b.high.Y, c.high.Y), greater(b.high.Z, c.high.Z)},
	}
}

func (b box) with(p vector) box       { return b.union(box{p, p}) }
func (b box) grown(by vector) box     { return box{b.low.sub(by), b.high.add(by)} }
func (b box) swept(travel vector) box { return b.union(box{b.low.add(travel), b.high.add(travel)}) }
func (b box) size() vector            { return b.high.sub(b.low) }
func (b box) center() vector          { return b.low.add(b.high).scale(0.5) }

func (b *box) overlaps(c *box) bool {
	return b.low.X <= c.high.X && c.low.X <= b.high.X && b.low.Y <= c.high.Y && c.low.Y <= b.high.Y && b.low.Z <= c.high.Z && c.low.Z <= b.high.Z
}

// transformed returns a box that holds b after a linear map and a translation.
func (b box) transformed(m *matrix, translation vector) box {
	center, half := m.apply(b.center()).add(translation), b.size().scale(0.5)
	return box{center, center}.grown(vector{m.X.abs().dot(half), m.Y.abs().dot(half), m.Z.abs().dot(half)})
}

func boxOf(points []vector) box {
	b := emptyBox
	for _, p := range points {
		b = b.with(p)
	}
	return b
}

// resize returns a slice of n elements, in s's memory if that is large enough. The elements are not cleared.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/8)
	}
	return s[:n]
}
