package vec

import "math"

// Quat is a rotation, as a unit quaternion in xyzw order.
type Quat [4]float32

// AxisAngle returns the turn by angle about axis, counter-clockwise seen from the axis's tip.
// A zero axis gives no turn.
func AxisAngle(axis Vec3, angle float32) Quat {
	if axis == (Vec3{}) {
		return Quat{0, 0, 0, 1}
	}
	sin, cos := math.Sincos(float64(angle) / 2)
	v := axis.Unit().Scale(float32(sin))
	return Quat{v[0], v[1], v[2], float32(cos)}
}

// Euler returns the turn about X, then Y, then Z.
func Euler(angles Vec3) Quat {
	return AxisAngle(Vec3{0, 0, 1}, angles[2]).Mul(AxisAngle(Vec3{0, 1, 0}, angles[1])).Mul(AxisAngle(Vec3{1, 0, 0}, angles[0]))
}

// Mul returns the rotation that applies b and then a.
func (a Quat) Mul(b Quat) Quat {
	return Quat{
		a[3]*b[0] + a[0]*b[3] + a[1]*b[2] - a[2]*b[1],
		a[3]*b[1] - a[0]*b[2] + a[1]*b[3] + a[2]*b[0],
		a[3]*b[2] + a[0]*b[1] - a[1]*b[0] + a[2]*b[3],
		a[3]*b[3] - a[0]*b[0] - a[1]*b[1] - a[2]*b[2],
	}
}

// Rotate returns v turned by a.
func (a Quat) Rotate(v Vec3) Vec3 {
	axis := Vec3{a[0], a[1], a[2]}
	t := axis.Cross(v).Scale(2)
	return v.Add(t.Scale(a[3])).Add(axis.Cross(t))
}
