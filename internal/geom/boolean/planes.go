package boolean

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
)

// inputs are the one or two solids whose triangles origins count, the first one's first.
type inputs []*Solid

// find returns which solid has a triangle, and the triangle's number there.
func (in inputs) find(triangle int32) (side int, own int32) {
	if n := in[0].triangleCount(); triangle >= n {
		return 1, triangle - n
	}
	return 0, triangle
}

// sameFlatFace reports whether two triangles are parts of one flat face.
func (in inputs) sameFlatFace(a, b int32) bool {
	side, a := in.find(a)
	other, b := in.find(b)
	s := in[side]
	return side == other && s.planes != nil && s.source.Faces[a] == s.source.Faces[b] && s.flatFace(a) != nil
}

// normal returns the way that triangles of this origin should face, or zero if its triangle is too thin to say.
func (in inputs) normal(o origin, step float64) point {
	side, own := in.find(o.triangle)
	p := in[side].planeOf(own)
	if p.width <= step {
		return point{}
	}
	return p.normal.Scale(float64(sign(!o.flipped)))
}

// A plane is three points of a source, from which the attributes anywhere in their plane follow.
type plane struct {
	points               [3]int32
	origin, u, v, normal point // u and v give barycentric coordinates by a dot product
	width                float64
}

func (s *Solid) planeThrough(i, j, k uint32) plane {
	a, b, c := spatial.Widen(s.positions[i]), spatial.Widen(s.positions[j]), spatial.Widen(s.positions[k])
	p := plane{points: [3]int32{int32(i), int32(j), int32(k)}, origin: a}
	if n := areaVector(a, b, c); length(n) > 0 {
		p.normal, p.width = n.Scale(1/length(n)), length(n)/span(a, b, c)
		p.u, p.v = c.Sub(a).Cross(n).Scale(1/n.Dot(n)), n.Cross(b.Sub(a)).Scale(1/n.Dot(n))
	}
	return p
}

func (s *Solid) planeOf(triangle int32) plane {
	t := s.source.Triangles[3*triangle:]
	return s.planeThrough(t[0], t[1], t[2])
}

func (p *plane) mix(at point) table.Mix {
	d := at.Sub(p.origin)
	return table.Mix{A: p.points[0], B: p.points[1], C: p.points[2], U: float32(d.Dot(p.u)), V: float32(d.Dot(p.v))}
}

// slack is how much of an attribute's range across the plane's points may be lost by rounding a position near at.
func (p *plane) slack(at point) float64 {
	return 1e-5 + min(roundoff*absolute(at)/(p.width+1e-300), 0.01)
}

// curved marks a face that is not flat.
var curved = new(plane)

// flatFace returns the plane of a triangle's face, if that has several triangles, lies in one plane, and has attributes that
// change linearly. Any triangulation of such a face looks the same.
func (s *Solid) flatFace(triangle int32) *plane {
	if s.planes == nil {
		return nil
	}
	face := s.source.Faces[triangle]
	p := s.planes[face].Load()
	if p == nil {
		p = s.fit(s.members[s.starts[face]:s.starts[face+1]])
		s.planes[face].Store(p)
	}
	if p == curved {
		return nil
	}
	return p
}

func (s *Solid) fit(triangles []int32) *plane {
	if len(triangles) < 2 {
		return curved
	}
	at := func(i uint32) point { return spatial.Widen(s.positions[i]) }
	farthest := func(measure func(point) float64) (best uint32, most float64) {
		best = s.source.Triangles[3*triangles[0]]
		for _, t := range triangles {
			for _, i := range s.source.Triangles[3*t:][:3] {
				if d := measure(at(i)); d > most {
					best, most = i, d
				}
			}
		}
		return best, most
	}
	i, size := farthest(absolute)
	j, _ := farthest(func(p point) float64 { return squaredDistance(at(i), p) })
	k, _ := farthest(func(p point) float64 { return length(areaVector(at(i), at(j), p)) })
	p := s.planeThrough(i, j, k)
	if _, bulge := farthest(func(q point) float64 { return math.Abs(q.Sub(p.origin).Dot(p.normal)) }); p.width == 0 || bulge > roundoff*size {
		return curved
	}
	for _, t := range triangles {
		for _, i := range s.source.Triangles[3*t:][:3] {
			if !s.alike(p.mix(at(i)), table.Between(0, int32(i), 1), p.slack(p.origin)) {
				return curved
			}
		}
	}
	return &p
}

// alike reports whether two mixes give the same attributes, to within a share of each one's range across their points.
func (s *Solid) alike(x, y table.Mix, slack float64) bool {
	for _, a := range s.source.Attributes {
		switch width := int32(a.Type.Width()); {
		case a.Name == "P":
		case a.Type >= geometry.Int:
			for _, i := range [...]int32{x.B, x.C, y.A, y.B, y.C} {
				if a.Ints[i] != a.Ints[x.A] {
					return false
				}
			}
		default:
			for k := range width {
				value := func(m table.Mix) (value, spread float64) {
					first := float64(a.Floats[m.A*width+k])
					toB, toC := float64(a.Floats[m.B*width+k])-first, float64(a.Floats[m.C*width+k])-first
					return first + toB*float64(m.U) + toC*float64(m.V), math.Abs(toB) + math.Abs(toC)
				}
				p, pSpread := value(x)
				q, qSpread := value(y)
				if !(math.Abs(p-q) <= slack*(pSpread+qSpread)+4*roundoff*max(math.Abs(p), 1)) {
					return false
				}
			}
		}
	}
	return true
}
