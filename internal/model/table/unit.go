package table

import (
	"math"

	"github.com/procgen/procgen/vec"
)

// Normalize brings v to length 1. If v is zero or not finite, it leaves v and returns false.
func Normalize(v *vec.Vec3) bool {
	x, y, z := float64(v[0]), float64(v[1]), float64(v[2])
	square := x*x + y*y + z*z
	if !(square > 0 && square <= math.MaxFloat64) {
		return false
	}
	s := 1 / math.Sqrt(square)
	v[0], v[1], v[2] = float32(x*s), float32(y*s), float32(z*s)
	return true
}

// Perpendicular returns a unit vector at right angles to the unit vector v: the nearest to +X that is well defined,
// or else the nearest to +Z.
func Perpendicular(v vec.Vec3) vec.Vec3 {
	axis := vec.Vec3{1, 0, 0}
	if v[0]*v[0] > 0.5 {
		axis = vec.Vec3{0, 0, 1}
	}
	return axis.Sub(v.Scale(v.Dot(axis))).Unit()
}
