package editor

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// miss is the distance to what a ray does not hit.
const miss = math.MaxFloat32

// within returns the ray in the space that a matrix maps to the ray's own. Distances along it do not change.
func (r ray) within(space vec.Mat4) ray {
	inverse := space.Inverse()
	direction := inverse.Direction(r.Direction)
	scale := direction.Length() / r.Direction.Length()
	return ray{inverse.Point(r.Origin), direction, r.Radius * scale, r.Spread * scale}
}

// geometry returns the distance to the nearest of g's surfaces, instances, curves or loose points. g is not live.
// A click is cast once, so testing every triangle is quicker than building a tree.
func (r ray) geometry(g geometry.Geometry) float32 {
	if len(g.Prototypes) > 0 {
		return r.instances(g)
	}
	nearest, p := float32(miss), g.Positions()
	for i := 0; i < len(g.Triangles); i += 3 {
		nearest = min(nearest, r.triangle(p[g.Triangles[i]], p[g.Triangles[i+1]], p[g.Triangles[i+2]]))
	}
	for _, curve := range g.Curves {
		for i := range curve.Count {
			if i+1 < curve.Count || curve.Closed {
				nearest = min(nearest, r.segment(p[curve.Start+i], p[curve.Start+(i+1)%curve.Count]))
			}
		}
	}
	if len(g.Triangles)+len(g.Curves) == 0 {
		for _, point := range p {
			nearest = min(nearest, r.ball(point, 0))
		}
	}
	return nearest
}

// instances casts the ray at g's instances, and at the triangles and curves beside them.
func (r ray) instances(g geometry.Geometry) float32 {
	nearest, placed := float32(miss), g.Placements()
	choices, _ := g.Stored(geometry.PrototypeIndex)
	materials, _ := g.Stored(geometry.MaterialIndex)
	bounds := make([]vec.Box, len(g.Prototypes))
	for k, prototype := range g.Prototypes {
		bounds[k] = prototype.Bounds()
	}
	for i := range g.Count {
		k, m := table.Index(choices.Ints, i, len(g.Prototypes)), placed(i)
		if k < 0 || bounds[k].Empty() {
			continue
		}
		if look := table.Index(materials.Ints, i, len(g.Materials)); look >= 0 && g.Materials[look] != nil && g.Materials[look].Default {
			// A sprite's shader turns it toward the camera, so it counts as a ball.
			nearest = min(nearest, r.ball(m.Axis(3), max(m.Axis(0).Length(), m.Axis(1).Length())/2))
		} else if enter, _ := r.box(bounds[k].Transform(m)); enter < nearest && table.Determinant(&m) != 0 {
			nearest = min(nearest, r.within(m).geometry(g.Prototypes[k]))
		}
	}
	if g.Prototypes = nil; len(g.Triangles)+len(g.Curves) > 0 {
		nearest = min(nearest, r.geometry(g))
	}
	return nearest
}

// triangle uses Möller and Trumbore's test, from both sides.
func (r ray) triangle(a, b, c vec.Vec3) float32 {
	ab, ac, offset := b.Sub(a), c.Sub(a), r.Origin.Sub(a)
	p, q := r.Direction.Cross(ac), offset.Cross(ab)
	volume := ab.Dot(p)
	if u, v, t := offset.Dot(p)/volume, r.Direction.Dot(q)/volume, ac.Dot(q)/volume; u >= 0 && v >= 0 && u+v <= 1 && t > 0 {
		return t
	}
	return miss
}

// ball returns the distance at which the ray passes a ball's centre, if the ray's own width touches the ball.
func (r ray) ball(center vec.Vec3, radius float32) float32 {
	offset := center.Sub(r.Origin)
	if t := offset.Dot(r.Direction) / r.Direction.Dot(r.Direction); t > 0 && offset.Sub(r.Direction.Scale(t)).Length() <= radius+r.Radius+r.Spread*t {
		return t
	}
	return miss
}

func (r ray) segment(a, b vec.Vec3) float32 {
	across := b.Sub(a).Cross(r.Direction)
	part := r.Origin.Sub(a).Cross(r.Direction).Dot(across) / max(across.Dot(across), 1e-30)
	return r.ball(a.Lerp(b, min(max(part, 0), 1)), 0)
}

// box returns the distances at which the ray enters and leaves a box.
func (r ray) box(b vec.Box) (enter, leave float32) {
	leave = miss
	for k := range 3 {
		low, high := (b.Min[k]-r.Origin[k])/r.Direction[k], (b.Max[k]-r.Origin[k])/r.Direction[k]
		enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
	}
	if enter <= leave {
		return enter, leave
	}
	return miss, miss
}
