package vec

import "math"

// A Box is an axis-aligned bounding box.
type Box struct{ Min, Max Vec3 }

// EmptyBox returns the box that holds nothing.
func EmptyBox() Box {
	inf := float32(math.Inf(1))
	return Box{Vec3{inf, inf, inf}, Vec3{-inf, -inf, -inf}}
}

// Empty reports whether b holds nothing.
func (b Box) Empty() bool { return b.Min[0] > b.Max[0] || b.Min[1] > b.Max[1] || b.Min[2] > b.Max[2] }

// With returns b grown to hold p. A NaN coordinate is passed over.
func (b Box) With(p Vec3) Box {
	for k, x := range p {
		if x < b.Min[k] {
			b.Min[k] = x
		}
		if x > b.Max[k] {
			b.Max[k] = x
		}
	}
	return b
}

// Union returns the box that holds both.
func (b Box) Union(other Box) Box {
	if other.Empty() {
		return b
	}
	return b.With(other.Min).With(other.Max)
}

// Transform returns the box that holds b's corners after an affine transform.
func (b Box) Transform(m Mat4) Box {
	out := EmptyBox()
	if b.Empty() {
		return out
	}
	ends := [2]Vec3{b.Min, b.Max}
	for corner := range 8 {
		out = out.With(m.Point(Vec3{ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2]}))
	}
	return out
}
