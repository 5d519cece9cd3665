package decimate

// xyz is a vector that the compiler keeps in registers, as it does not an array.
type xyz struct{ x, y, z float32 }

func (a xyz) add(b xyz) xyz       { return xyz{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a xyz) sub(b xyz) xyz       { return xyz{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a xyz) scale(s float32) xyz { return xyz{a.x * s, a.y * s, a.z * s} }
func (a xyz) dot(b xyz) float32   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a xyz) cross(b xyz) xyz {
	return xyz{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// A quadric is a weighted sum of squared distances, dᵀAd + 2bᵀd + c. d is measured from the vertex that owns the quadric,
// which keeps single precision accurate on a dense mesh.
type quadric struct {
	xx, yy, zz, xy, xz, yz float32
	b                      xyz
	c, weight              float32
}

// addOuter adds s·nnᵀ to A.
func (q *quadric) addOuter(n xyz, s float32) {
	m := n.scale(s)
	q.xx, q.yy, q.zz = q.xx+m.x*n.x, q.yy+m.y*n.y, q.zz+m.z*n.z
	q.xy, q.xz, q.yz = q.xy+m.x*n.y, q.xz+m.x*n.z, q.yz+m.y*n.z
}

// addPlane adds the plane through the owner with the normal n, weighted by n's length.
func (q *quadric) addPlane(n xyz) {
	if length := sqrt(n.dot(n)); length > tiny {
		q.addOuter(n, 1/length)
		q.weight += length
	}
}

// addLine adds the line through the owner along d, weighted by d's length.
func (q *quadric) addLine(d xyz) {
	if length := sqrt(d.dot(d)); length > tiny {
		q.addOuter(d, -1/length)
		q.xx, q.yy, q.zz, q.weight = q.xx+length, q.yy+length, q.zz+length, q.weight+length
	}
}

// times returns Ad.
func (q *quadric) times(d xyz) xyz {
	return xyz{q.xx*d.x + q.xy*d.y + q.xz*d.z, q.xy*d.x + q.yy*d.y + q.yz*d.z, q.xz*d.x + q.yz*d.y + q.zz*d.z}
}

func (q *quadric) sum(d xyz) float32 {
	return d.x*(q.xx*d.x+2*(q.xy*d.y+q.b.x)) + d.y*(q.yy*d.y+2*(q.yz*d.z+q.b.y)) + d.z*(q.zz*d.z+2*(q.xz*d.x+q.b.z)) + q.c
}

// moveBy makes the quadric that of an owner at d.
func (q *quadric) moveBy(d xyz) {
	q.c = q.sum(d)
	q.b = q.b.add(q.times(d))
}

func (q *quadric) add(r *quadric) {
	q.xx, q.yy, q.zz, q.xy, q.xz, q.yz = q.xx+r.xx, q.yy+r.yy, q.zz+r.zz, q.xy+r.xy, q.xz+r.xz, q.yz+r.yz
	q.b, q.c, q.weight = q.b.add(r.b), q.c+r.c, q.weight+r.weight
}

// strays reports whether a triangle's normal would go from before to nearly right angles with the planes of the quadric.
// That stops many small tilts from adding up to a fold.
func (q *quadric) strays(before, after xyz) bool {
	now, length := float64(after.dot(q.times(after))), float64(after.dot(after)) // their ratio sums the squared cosines
	return now < 0.2*float64(q.weight)*length && now*float64(before.dot(before)) < 0.8*float64(before.dot(q.times(before)))*length
}
