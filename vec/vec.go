// Package vec holds the small vector, rotation and matrix types that procgen's packages share.
// Space is right-handed with Y up, in metres and radians.
package vec

import "math"

// Vec2 is a pair of numbers.
type Vec2 [2]float32

// Vec3 is a point or a direction.
type Vec3 [3]float32

// Vec4 is four numbers.
type Vec4 [4]float32

// Color is linear red, green, blue and alpha. The first three may exceed 1.
type Color [4]float32

// Add returns a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a − b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Mul returns the product of a and b, component by component.
func (a Vec3) Mul(b Vec3) Vec3 { return Vec3{a[0] * b[0], a[1] * b[1], a[2] * b[2]} }

// Scale returns a times s.
func (a Vec3) Scale(s float32) Vec3 { return Vec3{a[0] * s, a[1] * s, a[2] * s} }

// Dot returns the dot product.
func (a Vec3) Dot(b Vec3) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// Cross returns the cross product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// Length returns the distance from the origin.
func (a Vec3) Length() float32 {
	x, y, z := float64(a[0]), float64(a[1]), float64(a[2])
	return float32(math.Sqrt(x*x + y*y + z*z))
}

// Unit returns a at length 1, or zero if a is zero.
func (a Vec3) Unit() Vec3 {
	length := a.Length()
	if length == 0 {
		return Vec3{}
	}
	return Vec3{a[0] / length, a[1] / length, a[2] / length}
}

// Lerp returns the point a fraction t of the way from a to b.
func (a Vec3) Lerp(b Vec3, t float32) Vec3 { return a.Add(b.Sub(a).Scale(t)) }
