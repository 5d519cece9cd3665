package spatial

import (
	_ "embed"
	"math"

	"github.com/procgen/procgen/vec"
)

// This file sweeps spheres against a Collider, by conservative advancement (Mirtich, 1996). collider.wgsl repeats it.
// Wherever a function takes left, that is the part of the step that is still to come, so the faces are at their end at 0.

// ColliderWGSL has Sweep, Overlap, Contact and Motion as the function expr_collide, for a collider in the array<u32> expr_tables.
//
//go:embed collider.wgsl
var ColliderWGSL string

const (
	// Miss is the fraction of a path that meets nothing.
	Miss = 2
	// thickness, times the size of the coordinates, is the least radius of a sphere. That is about thirty roundings of a float32.
	thickness = 2e-6
	// advances bounds the iterations for one face. A path that needs more stops where it has got to.
	advances = 32
	never    = 1e30
)

// skin is the same for a collider that has finished its move as for one that never moved.
func (c *Collider) skin(p Point, left float64) float64 {
	extent := c.extent[0]
	if left > 0 {
		extent = c.extent[1]
	}
	return thickness * (1 + max(float64(extent), p.largest()))
}

// A triangle is a face's corners, measured from a sphere's centre, with how they move from there.
type triangle struct {
	at, by [3]Point
	noise  float64 // a centre nearer than this lies on the face, and counts as in front
}

// seen returns a face from a centre that moves by d.
func (c *Collider) seen(face int, p, d Point, left float64) (f triangle) {
	for k, corner := range &c.end[face] {
		end := Widen(corner)
		now := end
		if left > 0 {
			now = end.Scale(1 - left).Add(Widen(c.start[face][k]).Scale(left))
		}
		f.at[k], f.by[k], f.noise = now.Sub(p), end.Sub(now).Sub(d), max(f.noise, now.largest()*(thickness/8))
	}
	return f
}

func (c *Collider) remaining(left float32) float64 {
	if c.start == nil {
		return 0
	}
	return float64(left)
}

func (f *triangle) after(t float64) triangle {
	return triangle{[3]Point{f.at[0].Add(f.by[0].Scale(t)), f.at[1].Add(f.by[1].Scale(t)), f.at[2].Add(f.by[2].Scale(t))}, f.by, f.noise}
}

// area returns the normal times twice the area. Making the edges perpendicular first keeps it exact for a sliver.
func (f *triangle) area() Point {
	ab, ac := f.at[1].Sub(f.at[0]), f.at[2].Sub(f.at[0])
	return ab.Cross(ac.Sub(ab.Scale(ab.Dot(ac) / max(ab.Dot(ab), 1e-30))))
}

// A contact is the point of a triangle that is nearest to the centre.
type contact struct {
	normal   Point // toward the centre
	distance float64
	by       Point // how the point moves
	onFace   bool  // and not beside an edge
	plane    Point // the face's unit normal on the centre's side, or zero if it has no area
	area     float64
}

func (f *triangle) nearest(skin float64) (c contact) {
	var weights [3]float64
	area, squared, inside := f.area(), math.MaxFloat64, true
	for k := range 3 {
		weights[(k+2)%3] = f.at[k].Cross(f.at[(k+1)%3].Sub(f.at[k])).Dot(area)
		inside = inside && weights[(k+2)%3] > 0
	}
	if c.area = math.Sqrt(area.Dot(area)); c.area > 1e-18 {
		c.plane = area.Scale(1 / c.area)
	}
	height := -f.at[0].Dot(c.plane)
	if c.onFace = inside && c.area > 1e-18; c.onFace {
		c.by = f.by[0].Scale(weights[0]).Add(f.by[1].Scale(weights[1])).Add(f.by[2].Scale(weights[2])).Scale(1 / (weights[0] + weights[1] + weights[2]))
	} else {
		for k := range 3 {
			next := (k + 1) % 3
			edge := f.at[next].Sub(f.at[k])
			s := along(f.at[k].Scale(-1), edge)
			if offset := f.at[k].Add(edge.Scale(s)).Scale(-1); offset.Dot(offset) < squared {
				c.normal, c.by, squared = offset, f.by[k].Add(f.by[next].Sub(f.by[k]).Scale(s)), offset.Dot(offset)
			}
		}
		// Rounding may put a centre that is over the edge on either side of it, so it counts as over the face.
		aside := c.normal.Sub(c.plane.Scale(c.normal.Dot(c.plane)))
		c.onFace = c.area > 1e-18 && aside.Dot(aside) <= skin*skin/16
	}
	if height < 0 && (!c.onFace || height < -f.noise) {
		c.plane, height = c.plane.Scale(-1), -height
	}
	if c.onFace {
		c.normal, c.distance = c.plane, height
	} else if c.distance = math.Sqrt(squared); c.distance > 0 {
		c.normal = c.normal.Scale(1 / c.distance)
	}
	return c
}

// clear returns a part of the path, out of rest, within which the centre stays farther than target from the triangle.
func (f *triangle) clear(c *contact, target, rest float64, moving bool) float64 {
	// The triangle is convex, so it stays behind a plane for as long as its corners do.
	safe := float64(never)
	for k := range 3 {
		if rate := f.by[k].Dot(c.normal); rate > 0 {
			safe = min(safe, (max(-f.at[k].Dot(c.normal), c.distance)-target)/rate)
		}
	}
	offset := c.normal.Scale(c.distance)
	gap := offset.Dot(c.plane) - target
	if !moving || gap <= 0 || c.plane == (Point{}) {
		return safe
	}
	// That bound is short where the face rotates. The height over its own plane is a cubic, which lies above this parabola.
	ab, ac, abBy, acBy := f.at[1].Sub(f.at[0]), f.at[2].Sub(f.at[0]), f.by[1].Sub(f.by[0]), f.by[2].Sub(f.by[0])
	scale := math.Copysign(1/c.area, f.area().Dot(c.plane))
	first, second := abBy.Cross(ac).Add(ab.Cross(acBy)).Scale(scale), abBy.Cross(acBy).Scale(scale)
	slope := offset.Dot(first) - c.by.Dot(c.plane) - target*max(first.Dot(c.plane), -0.5)
	bend := max(c.by.Dot(first)-offset.Dot(second)+max(c.by.Dot(second), 0)*rest, 1e-20)
	root := math.Sqrt(slope*slope + 4*bend*gap)
	if slope > 0 {
		return max(safe, (slope+root)/(2*bend))
	}
	return max(safe, 2*gap/(root-slope))
}

// meet returns the fraction at which a sphere meets the triangle, or Miss if that is after limit, and its distance there.
// Edges are half a skin thinner than faces, so that a sphere slides from one face to the next without catching.
func (f *triangle) meet(radius, skin, limit float64, moving bool) (t, distance float64) {
	for range advances {
		now := f.after(t)
		c := now.nearest(skin)
		distance = c.distance
		target := radius
		if distance <= radius+skin/8 {
			target = radius - skin/2
			thin := distance <= target+skin/8
			floor := min(radius-skin/4, distance-min(skin, max(distance, 0))/16)
			if (c.onFace || thin) && distance-c.by.Dot(c.normal)*(1-t) < floor {
				return t, distance
			}
			if thin && (!moving || distance <= f.noise) {
				return Miss, 0
			}
			if thin {
				target = distance * 0.75
			}
		}
		if t += now.clear(&c, target, 1-t, moving); !(t <= limit) {
			return Miss, 0
		}
	}
	return t, distance
}

// Sweep returns the fraction of the path from p by d at which a sphere first meets a face, from either side, and that face.
// They are Miss and −1 if it meets none. A sphere that already overlaps a face meets it at 0, unless it is leaving.
func (c *Collider) Sweep(p, d vec.Vec3, radius, left float32) (fraction float32, face int) {
	t, face := c.sweep(Widen(p), Widen(d), float64(radius), c.remaining(left))
	return float32(t), face
}

func (c *Collider) sweep(p, d Point, radius, left float64) (fraction float64, face int) {
	if d == (Point{}) && left == 0 {
		return Miss, -1
	}
	skin, limit, nearest := c.skin(p, left), 1.0, 0.0
	radius, face = max(radius, skin), -1
	c.along(p, d, radius+skin, &limit, func(i int) {
		f := c.seen(i, p, d, left)
		t, distance := f.meet(radius, skin, limit, left > 0)
		if t < limit || t == limit && (face < 0 || distance < nearest || distance == nearest && c.order[i] < c.order[face]) {
			limit, nearest, face = t, distance, i
		}
	})
	if face < 0 {
		return Miss, -1
	}
	return limit, face
}

// Contact returns the normal at the hit that Sweep found with the same arguments, and how far the sphere must move along that
// to be safe from rounding.
func (c *Collider) Contact(face int, fraction float32, p, d vec.Vec3, left float32) (normal vec.Vec3, gap float32) {
	f, skin := c.seen(face, Widen(p), Widen(d), c.remaining(left)), c.skin(Widen(p), c.remaining(left))
	f = f.after(float64(fraction))
	at := f.nearest(skin)
	return at.normal.Narrow(), float32(max(skin/2-at.distance, 0))
}

// Motion returns how far the point of that hit moves during the same time as d. A sphere that slides on from there must also
// rise by lift during that time, or else the rotating face would catch it again.
func (c *Collider) Motion(face int, fraction float32, p, d vec.Vec3, left float32) (by vec.Vec3, lift float32) {
	if c.remaining(left) == 0 {
		return by, 0
	}
	f := c.seen(face, Widen(p), Widen(d), float64(left))
	now, last := f.after(float64(fraction)), f.after(1)
	at, area := now.nearest(c.skin(Widen(p), float64(left))), last.area()
	if facing := area.Dot(at.normal); at.onFace && facing*facing > area.Dot(area)/4 {
		lift = float32(max(at.by.Sub(at.normal.Scale(at.by.Dot(at.normal))).Dot(area)/facing, 0))
	}
	return at.by.Add(Widen(d)).Narrow(), lift
}

// Overlap returns the normal of the nearest face that a sphere overlaps at the end of the step, and by how much. Both are zero
// if there is none.
func (c *Collider) Overlap(center vec.Vec3, radius float32) (normal vec.Vec3, depth float32) {
	p := Widen(center)
	skin := c.skin(p, 0)
	wanted := max(float64(radius), skin)
	nearest, face, limit := wanted-skin/8, -1, 0.0
	c.along(p, Point{}, nearest, &limit, func(i int) {
		f := c.seen(i, p, Point{}, 0)
		if at := f.nearest(skin); at.distance < nearest || face >= 0 && at.distance == nearest && c.order[i] < c.order[face] {
			nearest, face, normal, depth = at.distance, i, at.normal.Narrow(), float32(wanted-at.distance)
		}
	})
	return normal, depth
}
