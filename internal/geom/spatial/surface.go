package spatial

import (
	"math"

	"github.com/procgen/procgen/vec"
)

// A ray is ready to be tested against boxes.
type ray struct {
	origin, direction, inverse vec.Vec3
}

func newRay(origin, direction vec.Vec3) ray {
	r := ray{origin: origin, direction: direction}
	for k, x := range direction {
		if x > -1e-20 && x < 1e-20 { // An infinity would give a NaN on a box's side.
			x = 1e-20
		}
		r.inverse[k] = 1 / x
	}
	return r
}

// slab narrows an interval of a ray to where one of its coordinates is within a box.
func slab(low, high, origin, inverse, enter, leave float32) (_, _ float32) {
	a, b := (low-origin)*inverse, (high-origin)*inverse
	if inverse < 0 {
		a, b = b, a
	}
	if a > enter {
		enter = a
	}
	if b < leave {
		leave = b
	}
	return enter, leave
}

// crosses reports whether the ray is in a box anywhere between two distances.
func (r *ray) crosses(b *vec.Box, enter, leave float32) bool {
	enter, leave = slab(b.Min[0], b.Max[0], r.origin[0], r.inverse[0], enter, leave)
	enter, leave = slab(b.Min[1], b.Max[1], r.origin[1], r.inverse[1], enter, leave)
	enter, leave = slab(b.Min[2], b.Max[2], r.origin[2], r.inverse[2], enter, leave)
	return enter <= leave*1.000001
}

// blockedBy is Möller and Trumbore's test in single precision, with no division.
func (r *ray) blockedBy(f *face, reach float32) bool {
	c, dx, dy, dz := &f.corners, r.direction[0], r.direction[1], r.direction[2]
	bx, by, bz := c[1][0]-c[0][0], c[1][1]-c[0][1], c[1][2]-c[0][2]
	cx, cy, cz := c[2][0]-c[0][0], c[2][1]-c[0][1], c[2][2]-c[0][2]
	ox, oy, oz := r.origin[0]-c[0][0], r.origin[1]-c[0][1], r.origin[2]-c[0][2]
	px, py, pz := dy*cz-dz*cy, dz*cx-dx*cz, dx*cy-dy*cx
	det := bx*px + by*py + bz*pz
	if det < 0 {
		det, ox, oy, oz = -det, -ox, -oy, -oz
	}
	u := ox*px + oy*py + oz*pz
	if !(u >= 0 && u <= det) {
		return false
	}
	qx, qy, qz := oy*bz-oz*by, oz*bx-ox*bz, ox*by-oy*bx
	v, t := dx*qx+dy*qy+dz*qz, cx*qx+cy*qy+cz*qz
	return v >= 0 && u+v <= det && t > 0 && t <= reach*det
}

// A subtree is a box and the range of faces under it.
type subtree struct{ box, first, count int32 }

func (s subtree) halves() (low, high subtree) {
	return subtree{2 * s.box, s.first, s.count / 2}, subtree{2*s.box + 1, s.first + s.count/2, s.count - s.count/2}
}

// blocked reports whether a ray hits any face of a subtree.
func (m *Mesh) blocked(r *ray, s subtree, reach float32) bool {
	for s.count > meshLeaf {
		low, high := s.halves()
		inLow, inHigh := r.crosses(&m.boxes[low.box], 0, reach), r.crosses(&m.boxes[high.box], 0, reach)
		switch {
		case !inLow && !inHigh:
			return false
		case !inHigh:
			s = low
		case inLow && m.blocked(r, low, reach):
			return true
		default:
			s = high
		}
	}
	for i := s.first; i < s.first+s.count; i++ {
		if r.blockedBy(&m.faces[i], reach) {
			return true
		}
	}
	return false
}

// around lists the subtrees that a ray from p may hit, if it goes to the side that n points to. It opens the boxes that hold p,
// which every such ray would have to open.
func (m *Mesh) around(list []subtree, s subtree, p, n vec.Vec3, reach float32) []subtree {
	var squared, height float32
	b := &m.boxes[s.box]
	for k, x := range p {
		low, high := b.Min[k]-x, b.Max[k]-x
		if low > 0 {
			squared += low * low
		} else if high < 0 {
			squared += high * high
		}
		if n[k] < 0 {
			high = low
		}
		height += high * n[k]
	}
	switch {
	case !(height >= 0 && squared <= reach*reach):
		return list
	case squared > 0 || s.count <= meshLeaf:
		return append(list, s)
	}
	low, high := s.halves()
	return m.around(m.around(list, low, p, n, reach), high, p, n, reach)
}

// mostRays bounds the rays of one call of Openness. surface.wgsl has the same number.
const mostRays = 4096

// Openness returns the share of rays from p that hit nothing within reach, which is the ambient occlusion map's value.
// The rays are spread round a unit normal by the cosine of their angle, on a Fibonacci spiral that start, from 0 to 1, rotates.
func (m *Mesh) Openness(p, normal vec.Vec3, reach float32, rays int, start float32) float32 {
	if len(m.faces) == 0 || !(normal.Dot(normal) > 0.5) {
		return 1
	}
	rays = min(max(rays, 1), mostRays)
	// The rays start just off the surface, so that they do not hit the triangle that p is on.
	p = p.Add(normal.Scale(min(2e-5*m.boxes[1].Max.Sub(m.boxes[1].Min).Length(), 1e-3*reach) + 1e-6*p.Length()))
	var room [64]subtree
	near := m.around(room[:0], subtree{1, 0, int32(len(m.faces))}, p, normal, reach)

	tangent := normal.Cross(vec.Vec3{0, 1, 0})
	if normal[1]*normal[1] > 0.5 {
		tangent = normal.Cross(vec.Vec3{1, 0, 0})
	}
	tangent = tangent.Unit()
	bitangent := normal.Cross(tangent)
	const goldenCos, goldenSin = -0.7373688780783197, 0.6754902942615238
	sin, cos := math.Sincos(2 * math.Pi * float64(start))
	open := rays
	for i := 0; i < rays && len(near) > 0; i++ {
		share := (float64(i) + 0.5) / float64(rays)
		x, y, z := float32(math.Sqrt(share)*cos), float32(math.Sqrt(share)*sin), float32(math.Sqrt(1-share))
		cos, sin = cos*goldenCos-sin*goldenSin, sin*goldenCos+cos*goldenSin
		var direction vec.Vec3
		for k := range direction {
			direction[k] = tangent[k]*x + bitangent[k]*y + normal[k]*z
		}
		r := newRay(p, direction)
		for k, s := range near {
			if r.crosses(&m.boxes[s.box], 0, reach) && m.blocked(&r, s, reach) {
				near[0], near[k] = s, near[0] // What blocks one ray is likely to block another.
				open--
				break
			}
		}
	}
	return float32(open) / float32(rays)
}

// Project returns the nearest hit, forward or backward along a unit direction, on a triangle that faces that way.
// If there is none within reach, it returns the nearest point of the mesh.
func (m *Mesh) Project(p, direction vec.Vec3, reach float32) Hit {
	hit, limit := Hit{Triangle: -1}, float64(reach)
	for _, way := range [...]float32{1, -1} {
		m.cast(p, direction.Scale(way), &limit, 1e-7, func(f *face, t, u, v, facing float64) {
			if facing*float64(way) > 0 {
				hit, limit = Hit{int(f.index), float32(u), float32(v), float32(t)}, t
			}
		})
	}
	if hit.Triangle < 0 {
		return m.Nearest(p, Far)
	}
	return hit
}
