package curves

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// Sweep moves a profile along each curve, scaled by a radius for each of g's points, and mitres the corners.
// The profile's Z follows the curve, and its Y points toward ups. If ups is nil, Y follows the frames that WithFrames stored on
// the curve, or else starts upright and twists as little as possible. The vertices have their point's attributes, including u and
// curve; uv.x runs along the curve and uv.y around the profile. Caps have their own points.
func Sweep(b table.Budget, g geometry.Geometry, radii []float32, ups []vec.Vec3, profile Profile, caps bool) (geometry.Geometry, error) {
	var capTriangles, capFaces []uint32
	if caps {
		capTriangles, capFaces = profile.fill()
	}
	ring := len(profile.points)
	if ring == 0 {
		g.Curves = nil
	}
	s, err := newSkin(b, g, 2, ring, len(profile.edges), capFaces)
	if err != nil {
		return geometry.Geometry{}, err
	}
	if first := profile.vertices(); caps || table.VerticesOf(first) != nil {
		if err := b.Reserve(4 * float64(s.Count)); err != nil {
			return geometry.Geometry{}, err
		}
		s.join(first)
	}
	points, upsOf := g.Positions(), upVectors(g, ups)
	return s.build(func(r run, scratch []frame) []frame {
		start, end := int(r.Start), int(r.Start+r.Count)
		frames := tangents(scratch, points[start:end], r.Closed, v3{0, 1, 0})
		ups := upsOf(r.Curve, frames)
		if ups == nil {
			minimizeRotation(frames, r.Closed, alongLeg)
		} else {
			alignUp(frames, ups)
		}
		for i := range frames {
			s.ring(profile.points, (r.station+i)*ring, &frames[i], ups != nil, load(&points[start+i]), radii[start+i], taper(frames, radii[start:end], i), s.u[start+i])
		}
		out := s.Triangles[r.corner:]
		for i := range r.segments() {
			next := i + 1
			if next == len(frames) {
				next = 0
			}
			out = band(out, profile.edges, uint32((r.station+i)*ring), uint32((r.station+next)*ring))
		}
		if r.capped {
			first, last := r.station*ring, (r.station+len(frames)-1)*ring
			s.endCap(out, capTriangles, first, last+ring, ring, frames[0].tangent.scale(-1), true)
			s.endCap(out[len(capTriangles):], capTriangles, last, last+2*ring, ring, frames[len(frames)-1].tangent, false)
		}
		return frames
	}), nil
}

// upVectors returns a function that gives the up vectors of one of g's curves, or nil if it should twist as little as possible.
// The function may overwrite the up of the curve's frames.
func upVectors(g geometry.Geometry, given []vec.Vec3) func(c geometry.Curve, frames []frame) []vec.Vec3 {
	if given != nil {
		return func(c geometry.Curve, frames []frame) []vec.Vec3 { return given[c.Start:][:c.Count] }
	}
	normals, _ := g.Stored("N")
	distances, _ := g.Stored("distance")
	_, hasTangents := g.Stored("tangent")
	framed := hasTangents && len(normals.Floats) == 3*g.Count && len(distances.Floats) == g.Count
	return func(c geometry.Curve, frames []frame) []vec.Vec3 {
		// A curve grown from a point inherits that point's frame, which says nothing about the new curve.
		// It also inherits one distance for all its points, which is how it is recognised.
		if !framed || !slices.ContainsFunc(distances.Floats[c.Start:][:c.Count], func(d float32) bool { return d != distances.Floats[c.Start] }) {
			return nil
		}
		stored := normals.Vec3s()[c.Start:][:c.Count]
		minimizeRotation(frames, c.Closed, alongArc) // what WithFrames stores when it has no up vectors
		for i := range frames {
			if off := load(&stored[i]).sub(frames[i].up); off.dot(off) > 1e-10 {
				return stored
			}
		}
		return nil
	}
}

// taper returns how fast the radius grows along the curve at a point.
func taper(frames []frame, radii []float32, i int) float32 {
	before, after := i-1, i+1
	if before < 0 {
		before = len(frames) - 1
	}
	if after == len(frames) {
		after = 0
	}
	var rise float32
	if frames[before].length > 0 {
		rise += radii[i] - radii[before]
	}
	if frames[i].length > 0 {
		rise += radii[after] - radii[i]
	}
	if rise == 0 {
		return 0
	}
	return rise / (frames[before].length + frames[i].length)
}

// ring writes the vertices of one cross-section.
func (s *skin) ring(profile []profilePoint, first int, f *frame, keepRight bool, centre v3, radius, taper, u float32) {
	positions, normals, uv := s.positions[first:][:len(profile)], s.normals[first:][:len(profile)], s.uv[first:][:len(profile)]
	right, up := f.up.cross(f.tangent), f.up
	if radius < 0 {
		radius, taper = -radius, -taper
	}
	for k := range profile { // in loops of their own, each of which fits the registers
		x, y, o := profile[k].nx, profile[k].ny, &normals[k]
		o[0], o[1], o[2] = right.x*x+up.x*y, right.y*x+up.y*y, right.z*x+up.z*y
		uv[k][0], uv[k][1] = u, profile[k].around
	}
	right, up = f.mitre(keepRight)
	right, up = right.scale(radius), up.scale(radius)
	for k := range profile {
		x, y, o := profile[k].x, profile[k].y, &positions[k]
		o[0] = centre.x + right.x*x + up.x*y
		o[1] = centre.y + right.y*x + up.y*y
		o[2] = centre.z + right.z*x + up.z*y
	}
	if taper == 0 {
		return
	}
	for k := range profile {
		p := &profile[k]
		if normal, length := load(&normals[k]).sub(f.tangent.scale(taper * (p.x*p.nx + p.y*p.ny))).unit(); length > 0 {
			normal.store(&normals[k])
		}
	}
}

// band writes the triangles between two rings, and returns the rest of out.
func band(out []uint32, edges [][2]uint32, here, next uint32) []uint32 {
	for k := range edges {
		a, b, t := edges[k][0], edges[k][1], (*[6]uint32)(out)
		t[0], t[1], t[2], t[3], t[4], t[5] = here+a, here+b, next+b, here+a, next+b, next+a
		out = out[6:]
	}
	return out
}

// endCap copies the ring of vertices that starts at from to a flat cap, and writes the cap's triangles to out.
func (s *skin) endCap(out, triangles []uint32, from, to, ring int, normal v3, backward bool) {
	copy(s.positions[to:to+ring], s.positions[from:])
	copy(s.uv[to:to+ring], s.uv[from:])
	for k := range ring {
		normal.store(&s.normals[to+k])
	}
	for i, corner := range triangles {
		if backward {
			i = len(triangles) - 1 - i
		}
		out[i] = uint32(to) + corner
	}
}
