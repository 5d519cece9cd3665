package curves

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// WithFrames returns g with tangent, N, orient, distance and length on its curves' points. orient rotates +Z to the tangent and
// +Y to N. N is as close as possible to each of ups. If ups is nil, N twists as little as possible. Points that are not on a
// curve keep their N and orient.
func WithFrames(b table.Budget, g geometry.Geometry, ups []vec.Vec3) (geometry.Geometry, error) {
	if err := b.Reserve(96 * float64(g.Count)); err != nil {
		return geometry.Geometry{}, err
	}
	oldNormals, _ := g.Lookup("N")
	oldRotations, _ := g.Lookup("orient")
	positions, forward := g.Positions(), make([]vec.Vec3, g.Count)
	normals, rotations := slices.Clone(oldNormals.Vec3s()), slices.Clone(oldRotations.Vec4s())
	distances, lengths := geometry.NewColumn(geometry.Float, g.Count), geometry.NewColumn(geometry.Float, g.Count)
	eachCurve(atLeast(g.Curves, 1), g.Count, func(_ int, c geometry.Curve) {
		start, end := int(c.Start), int(c.Start+c.Count)
		frames := tangents(nil, positions[start:end], c.Closed, v3{0, 0, 1})
		if ups == nil {
			minimizeRotation(frames, c.Closed, alongArc)
		} else {
			alignUp(frames, ups[start:end])
		}
		along := 0.0
		for i, f := range frames {
			f.tangent.store(&forward[start+i])
			f.up.store(&normals[start+i])
			rotation := table.Rotation(normals[start+i].Cross(forward[start+i]), normals[start+i], forward[start+i])
			rotations[start+i], distances.Floats[start+i] = vec.Vec4(rotation), float32(along)
			along += float64(f.length)
		}
		for i := start; i < end; i++ {
			lengths.Floats[i] = float32(along)
		}
	})
	return g.With("tangent", geometry.ColumnOf(forward)).With("N", geometry.ColumnOf(normals)).With("orient", geometry.ColumnOf(rotations)).
		With("distance", distances).With("length", lengths), nil
}

// measured returns the length of the curve that each point is on, given geometry that has been through WithFrames.
func measured(g geometry.Geometry) []float32 {
	lengths, _ := g.Stored("length")
	return lengths.Floats
}

// loose finishes points that were interpolated along framed curves. It recomputes their u and distance from their fractions of
// the length, because interpolating across a closed curve's start would run backward.
func loose(g geometry.Geometry, along []float32) geometry.Geometry {
	tangent, _ := g.Stored("tangent")
	rotations, _ := g.Stored("orient")
	lengths, distances := measured(g), geometry.NewColumn(geometry.Float, g.Count)
	for i, q := range rotations.Vec4s() {
		tangent.Vec3s()[i], distances.Floats[i] = vec.Quat(q).Rotate(vec.Vec3{0, 0, 1}), along[i]*lengths[i]
	}
	g.Curves, g.Materials = nil, nil
	return g.Without(geometry.MaterialIndex).With("u", geometry.Column{Type: geometry.Float, Floats: along}).With("distance", distances)
}

// Spaced returns loose points along g's curves, which must have been through WithFrames. The spacing is adjusted so that the
// points reach both ends.
func Spaced(b table.Budget, g geometry.Geometry, ups []vec.Vec3, spacing float32) (geometry.Geometry, error) {
	u, lengths, from := fractions(g), measured(g), atLeast(g.Curves, 1)
	gaps := func(c geometry.Curve) float64 {
		if !(lengths[c.Start] > 0) {
			return 0
		}
		return max(math.Round(float64(lengths[c.Start])/float64(spacing)), 1)
	}
	fraction := func(c geometry.Curve, i int) float32 { return float32(float64(i) / max(gaps(c), 1)) }
	out, err := rebuild(b, table.Store(g, "curve"), from, func(c geometry.Curve) float64 {
		if c.Closed {
			return max(gaps(c), 1)
		}
		return gaps(c) + 1
	}, func(c geometry.Curve, mixes []table.Mix) {
		segment := c.Start
		for i := range mixes {
			mixes[i], segment = locate(c, u, fraction(c, i), segment)
		}
	})
	if err != nil {
		return out, err
	}
	along, mixes := make([]float32, out.Count), make([]table.Mix, out.Count)
	eachCurve(out.Curves, out.Count, func(k int, c geometry.Curve) {
		for i := range int(c.Count) {
			at := int(c.Start) + i
			along[at] = fraction(from[k], i)
			mixes[at], _ = seek(from[k], u, along[at])
		}
	})
	return loose(straighten(out, g, ups, mixes), along), nil
}

// Scatter returns count loose points at random along g's curves, uniformly by length. The curves must have been through
// WithFrames. A point's position depends on the seed and its index, not on the count.
func Scatter(b table.Budget, g geometry.Geometry, ups []vec.Vec3, count int, seed uint32) (geometry.Geometry, error) {
	u, lengths, from := fractions(g), measured(g), atLeast(g.Curves, 2)
	ends, total := make([]float64, len(from)), 0.0
	for k, c := range from {
		total += float64(lengths[c.Start])
		ends[k] = total
	}
	if !(total > 0) {
		count = 0
	}
	if err := (table.Size{Points: float64(count), PointBytes: table.PointBytes(g.Attributes) + 32}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	along, all := make([]float32, count), make([]table.Mix, count)
	out := table.Blend(table.Store(g, "curve"), count, 1, func(start int, mixes []table.Mix) {
		for i := range mixes {
			key := noise.Hash2(uint32(start+i), seed)
			k, _ := slices.BinarySearch(ends, (float64(noise.Hash(key^1))+0.5)/(1<<32)*total)
			along[start+i] = noise.Unorm(noise.Hash(key ^ 2))
			mixes[i], _ = seek(from[k], u, along[start+i])
		}
		copy(all[start:], mixes)
	})
	return loose(straighten(out, g, ups, all), along), nil
}

// Revolve rotates g's curves about Y by a fraction of a full turn, and returns the surface with their attributes. The surface
// faces away from the axis overall, whichever way a curve runs. A level curve's surface faces up.
func Revolve(b table.Budget, g geometry.Geometry, sides int, fraction float64) (geometry.Geometry, error) {
	source := table.Only(table.Store(g, "u", "curve"), "id", "P", "N", "uv")
	if err := (table.Size{Points: float64(g.Count+len(g.Curves)) * (float64(sides) + 1), PointBytes: table.PointBytes(source.Attributes)}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	var outline []meshes.Station
	positions, u := g.Positions(), fractions(g)
	for _, c := range atLeast(g.Curves, 2) {
		outline = append(outline, stations(c, positions, u)...)
	}
	surface, rows, err := meshes.Lathe(b, outline, sides, fraction)
	if err != nil {
		return surface, err
	}
	out := table.Gather(source, rows)
	for _, a := range surface.Attributes {
		out = out.With(a.Name, a.Column)
	}
	return table.WithShape(out, surface), nil
}

func stations(c geometry.Curve, positions []vec.Vec3, u []float32) []meshes.Station {
	own := positions[c.Start:][:c.Count]
	squared := func(p vec.Vec3) float32 { return p[0]*p[0] + p[2]*p[2] }
	farthest := slices.MaxFunc(own, func(a, b vec.Vec3) int { return cmp.Compare(squared(a), squared(b)) })
	outline := make([]meshes.Station, len(own), len(own)+1)
	for i, f := range tangents(nil, own, c.Closed, v3{0, 1, 0}) {
		s, side := meshes.Station{P: own[i], V: u[int(c.Start)+i], Row: c.Start + int32(i)}, own[i]
		if squared(side) <= 1e-12*squared(farthest) { // on the axis except for rounding, as with sin(pi)
			s.P[0], s.P[2], side = 0, 0, farthest
		}
		if (v3{side[2], 0, -side[0]}).cross(f.tangent).store(&s.N); !table.Normalize(&s.N) {
			s.N = vec.Vec3{0, 1, 0}
		}
		outline[i] = s
	}
	if c.Closed {
		outline = append(outline, outline[0])
		outline[len(own)].V = 1
	}
	var volume float64 // swept between the outline and the axis, up to a constant factor
	for i := 1; i < len(outline); i++ {
		a, b := float64(squared(outline[i-1].P)), float64(squared(outline[i].P))
		volume += (a + math.Sqrt(a*b) + b) * float64(outline[i].P[1]-outline[i-1].P[1])
	}
	backward := volume < 0 || volume == 0 && squared(own[0]) < squared(own[len(own)-1])
	if backward {
		slices.Reverse(outline)
	}
	for i := range outline {
		if outline[i].Joined = i > 0; backward {
			outline[i].N = outline[i].N.Scale(-1)
		}
	}
	return outline
}
