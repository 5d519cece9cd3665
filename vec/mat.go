package vec

// Mat4 is a 4×4 matrix stored column by column, as in WGSL and glTF.
type Mat4 [16]float32

// Identity returns the matrix that changes nothing.
func Identity() Mat4 { return Mat4{0: 1, 5: 1, 10: 1, 15: 1} }

// Compose returns the matrix that scales, then turns, then moves.
func Compose(translate Vec3, rotate Quat, scale Vec3) Mat4 {
	x, y, z := rotate.Rotate(Vec3{scale[0], 0, 0}), rotate.Rotate(Vec3{0, scale[1], 0}), rotate.Rotate(Vec3{0, 0, scale[2]})
	return Mat4{x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, translate[0], translate[1], translate[2], 1}
}

// Mul returns the matrix that applies b and then a.
func (a Mat4) Mul(b Mat4) Mat4 {
	var m Mat4
	for c := 0; c < 16; c += 4 {
		for r := range 4 {
			m[c+r] = a[r]*b[c] + a[4+r]*b[c+1] + a[8+r]*b[c+2] + a[12+r]*b[c+3]
		}
	}
	return m
}

// Axis returns the first three rows of a column: an axis for 0 to 2, and the translation for 3.
func (a Mat4) Axis(column int) Vec3 { return Vec3(a[4*column:]) }

// Direction returns v scaled and turned by an affine matrix, but not moved.
func (a Mat4) Direction(v Vec3) Vec3 {
	return Vec3{a[0]*v[0] + a[4]*v[1] + a[8]*v[2], a[1]*v[0] + a[5]*v[1] + a[9]*v[2], a[2]*v[0] + a[6]*v[1] + a[10]*v[2]}
}

// Point returns p transformed by an affine matrix.
func (a Mat4) Point(p Vec3) Vec3 { return a.Direction(p).Add(a.Axis(3)) }

// Inverse returns the inverse of an affine matrix, or zero if it has none.
func (a Mat4) Inverse() (inverse Mat4) {
	volume := a.Axis(0).Cross(a.Axis(1)).Dot(a.Axis(2))
	if volume == 0 {
		return inverse
	}
	for k := range 3 {
		row := a.Axis((k + 1) % 3).Cross(a.Axis((k + 2) % 3)).Scale(1 / volume)
		inverse[k], inverse[4+k], inverse[8+k], inverse[12+k] = row[0], row[1], row[2], -row.Dot(a.Axis(3))
	}
	inverse[15] = 1
	return inverse
}
