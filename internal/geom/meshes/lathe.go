package meshes

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A Station is a point of an outline that is revolved about Y. Seen from outside, an outline runs upward.
type Station struct {
	P, N   vec.Vec3
	V      float32 // its uv.y
	Joined bool    // to the station before, by a band of triangles
	Flat   float32 // if not zero, the diameter over which uv is laid on as seen along N
	Row    int32   // the caller's own number for it
}

func (s Station) onAxis() bool { return s.P[0] == 0 && s.P[2] == 0 }

// stationBytes is the size of a Station.
const stationBytes = 40

// Lathe revolves an outline counter-clockwise, as seen from above, by a fraction of a full turn. It returns the surface and the
// Row of each point. uv.x increases with the angle, so the last points duplicate the first. On the axis, each triangle has its
// own point.
func Lathe(b table.Budget, outline []Station, sides int, fraction float64) (geometry.Geometry, []int32, error) {
	if err := latheSize(float64(len(outline)), sides).Reserve(b); err != nil {
		return geometry.Geometry{}, nil, err
	}
	firsts, corners := make([]int, len(outline)+1), make([]int, len(outline)+1)
	for i, s := range outline {
		firsts[i+1], corners[i+1] = firsts[i]+sides, corners[i]
		if !s.onAxis() {
			firsts[i+1]++
		}
		if s.Joined && !s.onAxis() {
			corners[i+1] += 3 * sides
		}
		if s.Joined && !outline[i-1].onAxis() {
			corners[i+1] += 3 * sides
		}
	}
	turns := halfSteps(sides, fraction)
	n := firsts[len(outline)]
	positions, normals, uv, rows := make([]vec.Vec3, n), make([]vec.Vec3, n), make([]vec.Vec2, n), make([]int32, n)
	triangles := make([]uint32, corners[len(outline)])
	parallel.For(len(outline), table.GrainFor(1, sides), func(start, end int) {
		for i := start; i < end; i++ {
			s, half := outline[i], 0
			if s.onAxis() {
				half = 1
			}
			for at := firsts[i]; at < firsts[i+1]; at, half = at+1, half+2 {
				sin, cos := turns[half][0], turns[half][1]
				p := vec.Vec3{s.P[0]*cos + s.P[2]*sin, s.P[1], s.P[2]*cos - s.P[0]*sin}
				positions[at], normals[at] = p, vec.Vec3{s.N[0]*cos + s.N[2]*sin, s.N[1], s.N[2]*cos - s.N[0]*sin}
				if uv[at], rows[at] = (vec.Vec2{float32(half) / float32(2*sides), s.V}), s.Row; s.Flat != 0 {
					uv[at] = vec.Vec2{0.5 + p[0]/s.Flat, 0.5 - s.N[1]*p[2]/s.Flat}
				}
			}
			if s.Joined {
				latheBand(triangles[corners[i]:corners[i+1]], outline[i-1], s, uint32(firsts[i-1]), uint32(firsts[i]))
			}
		}
	})
	g := surface(positions, normals, uv, triangles)
	g.Faces, g.Vertices = latheFaces(corners, sides), latheVertices(outline, firsts, fraction == 1)
	return g, rows, nil
}

// latheFaces gives each band a polygon for each side: a quad, or a triangle beside the axis.
func latheFaces(corners []int, sides int) []uint32 {
	faces, next := make([]uint32, 0, corners[len(corners)-1]/3), uint32(0)
	for i := range len(corners) - 1 {
		if each := (corners[i+1] - corners[i]) / (3 * sides); each > 0 {
			for range sides {
				for range each {
					faces = append(faces, next)
				}
				next++
			}
		}
	}
	return faces
}

// latheVertices joins the points on the axis, the two ends of a whole turn, and the rings of stations that have one position.
func latheVertices(outline []Station, firsts []int, whole bool) []uint32 {
	places := make([]vec.Vec3, len(outline))
	for i, s := range outline {
		places[i] = s.P
	}
	vertices := make([]uint32, firsts[len(outline)])
	for i, same := range table.Coincident(places) {
		ring, first := vertices[firsts[i]:firsts[i+1]], uint32(firsts[same])
		for k := range ring {
			if ring[k] = first + uint32(k); outline[i].onAxis() || whole && k == len(ring)-1 {
				ring[k] = first
			}
		}
	}
	return vertices
}

func latheSize(stations float64, sides int) table.Size {
	return table.Size{Points: stations * (float64(sides) + 1), Triangles: 2 * stations * float64(sides), PointBytes: surfaceBytes + stationBytes}
}

// halfSteps returns the sine and cosine at the start, middle and end of each side. A whole turn ends exactly as it starts.
func halfSteps(sides int, fraction float64) []vec.Vec2 {
	turns := make([]vec.Vec2, 2*sides+1)
	for k := range turns {
		sin, cos := math.Sincos(math.Pi * fraction * float64(k) / float64(sides))
		turns[k] = vec.Vec2{float32(sin), float32(cos)}
	}
	if fraction == 1 {
		turns[2*sides] = turns[0]
	}
	return turns
}

func latheBand(out []uint32, below, above Station, lower, upper uint32) {
	if !below.onAxis() && !above.onAxis() {
		Strip(out, lower, upper, len(out)/6)
		return
	}
	for ; len(out) >= 3; out, lower, upper = out[3:], lower+1, upper+1 {
		if out[0], out[1], out[2] = lower, lower+1, upper; below.onAxis() {
			out[1] = upper + 1
		}
	}
}

// revolved lathes an outline of count stations. It builds the outline only once the result is known to fit in the budget.
func revolved(b table.Budget, count float64, sides int, outline func() []Station) (geometry.Geometry, error) {
	if err := latheSize(count, sides).Check(b); err != nil {
		return geometry.Geometry{}, err
	}
	g, _, err := Lathe(b, outline(), sides, 1)
	return g, err
}

// arcStations returns a circular outline about a centre at +Z. It starts straight down and spans the given number of half turns.
func arcStations(centre, radius float32, halfTurns float64, rings int) []Station {
	outline := make([]Station, rings+1)
	for i := range outline {
		v := float64(i) / float64(rings)
		sin, cos := math.Sincos(math.Pi * halfTurns * v)
		if i == rings {
			sin = 0
		}
		n := vec.Vec3{0, float32(-cos), float32(sin)}
		outline[i] = Station{P: n.Scale(radius).Add(vec.Vec3{0, 0, centre}), N: n, V: float32(v), Joined: i > 0}
	}
	return outline
}

// UVSphere returns a sphere with the given number of rings from pole to pole.
func UVSphere(b table.Budget, radius float32, sides, rings int) (geometry.Geometry, error) {
	return revolved(b, float64(rings)+1, sides, func() []Station { return arcStations(0, radius, 1, rings) })
}

// Torus returns a torus that lies in XZ, with the given number of rings around its tube.
func Torus(b table.Budget, radius, tube float32, sides, rings int) (geometry.Geometry, error) {
	return revolved(b, float64(rings)+1, sides, func() []Station { return arcStations(radius, tube, 2, rings) })
}

// appendStraight adds a straight part of an outline, whose normal and Flat are those of from.
func appendStraight(outline []Station, from Station, to vec.Vec3, rings int) []Station {
	for i := range rings + 1 {
		s := from
		s.V, s.Joined = float32(i)/float32(rings), i > 0
		if s.P = from.P.Lerp(to, s.V); i == rings {
			s.P = to
		}
		outline = append(outline, s)
	}
	return outline
}

// Frustum returns a cylinder or cone about Y, centred on the origin.
func Frustum(b table.Budget, bottom, top, height float32, sides, rings int, caps bool) (geometry.Geometry, error) {
	return revolved(b, float64(rings)+5, sides, func() []Station {
		low, high, normal := vec.Vec3{0, -height / 2, bottom}, vec.Vec3{0, height / 2, top}, vec.Vec3{0, bottom - top, height}
		if !table.Normalize(&normal) {
			normal = vec.Vec3{0, 0, 1}
		}
		outline := appendStraight(nil, Station{P: low, N: normal}, high, rings)
		if caps && bottom > 0 {
			outline = appendStraight(outline, Station{P: vec.Vec3{0, low[1], 0}, N: vec.Vec3{0, -1, 0}, Flat: 2 * bottom}, low, 1)
		}
		if caps && top > 0 {
			outline = appendStraight(outline, Station{P: high, N: vec.Vec3{0, 1, 0}, Flat: 2 * top}, vec.Vec3{0, high[1], 0}, 1)
		}
		return outline
	})
}

// Disc returns a flat ring that faces +Y. With polar, uv.x goes round it and uv.y outward.
func Disc(b table.Budget, radius, hole float32, sides, rings int, polar bool) (geometry.Geometry, error) {
	return revolved(b, float64(rings)+1, sides, func() []Station {
		rim := Station{P: vec.Vec3{0, 0, radius}, N: vec.Vec3{0, 1, 0}}
		if !polar {
			rim.Flat = 2 * radius
		}
		outline := appendStraight(nil, rim, vec.Vec3{0, 0, hole}, rings)
		for i := range outline {
			outline[i].V = 1 - outline[i].V
		}
		return outline
	})
}

// BevelledBox returns Box with its edges rounded to a radius of at most half its least size, each in 2·steps facets.
func BevelledBox(b table.Budget, size vec.Vec3, radius float32, steps int) (geometry.Geometry, error) {
	across := 2*float64(steps) + 2
	if err := (table.Size{Points: 6 * across * across, Triangles: 12 * across * across, PointBytes: surfaceBytes}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	// A point is a corner of the inner box, moved out in a direction that leans by up to 45° along each axis of its face.
	n := int(across)
	signs, leans := make([]float32, n), make([]float32, n)
	for i := range steps + 1 {
		lean := float32(math.Tan(math.Pi / 4 * float64(i) / float64(steps)))
		signs[steps-i], signs[steps+1+i], leans[steps-i], leans[steps+1+i] = -1, 1, -lean, lean
	}
	inner := size.Scale(0.5).Sub(vec.Vec3{radius, radius, radius})
	positions, normals, uv := make([]vec.Vec3, 6*n*n), make([]vec.Vec3, 6*n*n), make([]vec.Vec2, 6*n*n)
	triangles := make([]uint32, 36*(n-1)*(n-1))
	parallel.For(6*n, table.GrainFor(1, n), func(start, end int) {
		for row := start; row < end; row++ {
			face, j := row/n, row%n
			right, up := boxAxes[face][0], boxAxes[face][1]
			out := right.Cross(up)
			for i := range n {
				normal := out.Add(right.Scale(leans[i])).Add(up.Scale(leans[j])).Unit()
				p := out.Add(right.Scale(signs[i])).Add(up.Scale(signs[j])).Mul(inner).Add(normal.Scale(radius))
				fraction := vec.Vec3{p[0] / size[0], p[1] / size[1], p[2] / size[2]}
				positions[row*n+i], normals[row*n+i], uv[row*n+i] = p, normal, vec.Vec2{0.5 + fraction.Dot(right), 0.5 + fraction.Dot(up)}
			}
			if j < n-1 {
				Strip(triangles[6*(n-1)*(row-face):], uint32(row*n), uint32((row+1)*n), n-1)
			}
		}
	})
	return table.JoinCoincident(quads(surface(positions, normals, uv, triangles))), nil
}
