package bevel

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// A builder makes the mesh of a plan. Every new corner takes its attributes from a location in an old face, so the strips and
// patches show the parts of the texture that they replace.
type builder struct {
	*plan
	alike   []int32    // for each old point, the first of its vertex that differs only in N
	shading []vec.Vec3 // for each old corner that moves, its new normal

	// These have an entry for each point of the result. The old points come first.
	mixes                    []table.Mix
	vertices                 []int32
	newPositions, newNormals []vec.Vec3

	polygons topology.Polygons
	sources  []int32  // each face's old face
	onStrip  []uint32 // for each of the plan's points, a point of a strip that is there, or 0
	largest  []int32  // each old face's largest triangle
}

func (p *plan) build(budget table.Budget) (geometry.Geometry, error) {
	g := p.Geometry
	b := &builder{plan: p, alike: topology.Alike(p.Vertex, g.Without("N").Without("id").Attributes), shading: make([]vec.Vec3, len(p.Points)),
		vertices: slices.Clone(p.Vertex), newPositions: slices.Clone(p.positions), newNormals: slices.Clone(p.normals),
		onStrip: make([]uint32, len(p.points)), largest: make([]int32, p.Len())}
	for i := range int32(g.Count) {
		b.mixes = append(b.mixes, table.Mix{A: i, B: i, C: i})
	}
	areas := make([]float32, p.Len())
	for k := range len(g.Triangles) / 3 {
		if face, area := table.FaceOf(g.Faces, k), topology.AreaVector(p.positions, g.Triangles[3*k:3*k+3]).Length(); area >= areas[face] {
			areas[face], b.largest[face] = area, int32(k)
		}
	}
	for i := range p.fans {
		b.shade(&p.fans[i])
	}
	for face := range int32(p.Len()) {
		b.face(face)
	}
	for _, e := range p.Edges {
		if p.bevelled(e.Corner) {
			b.strip(e.Corner)
		}
	}
	for i := range p.fans {
		if len(p.fans[i].ring) > 2 {
			b.patch(&p.fans[i])
		}
	}
	points := table.Blend(table.Only(g, "P", "N"), len(b.mixes), 1, func(start int, mixes []table.Mix) { copy(mixes, b.mixes[start:]) })
	out, err := topology.Build(budget, points.With("P", geometry.ColumnOf(b.newPositions)).With("N", geometry.ColumnOf(b.newNormals)), b.vertices, b.polygons)
	out.FaceAttributes = table.Gather(table.FaceTable(g), b.sources).Attributes
	return out, err
}

// shade finds the normals of a fan's corners. They stay as they are beside a hard edge. Where a bevelled edge was smooth, its strip
// now does the turning, so the faces on each side get their own normals.
func (b *builder) shade(f *fan) {
	smooth := func(c int32) bool {
		return b.Twin[c] >= 0 && b.normals[b.Points[c]] == b.normals[b.Points[b.across(c)]]
	}
	renew := slices.ContainsFunc(f.corners, func(c int32) bool { return b.bevelled(c) && smooth(c) })
	for rest := f.corners; len(rest) > 0; {
		n, sum := 0, vec.Vec3{}
		for ; n == 0 || n < len(rest) && !b.bevelled(rest[n]) && smooth(rest[n]) && b.bend(rest[n]) < sharp; n++ {
			sum = sum.Add(b.faceNormals[b.Face[rest[n]]].Scale(float32(b.opening(rest[n]))))
		}
		for _, c := range rest[:n] {
			if b.shading[c] = b.normals[b.Points[c]]; renew && table.Normalize(&sum) {
				b.shading[c] = sum
			}
		}
		rest = rest[n:]
	}
}

// locate returns the location nearest to a position in the plane of a corner's face.
func (b *builder) locate(c int32, position vec.Vec3) table.Mix {
	m := table.Mix{A: int32(b.Points[c]), B: int32(b.Points[b.Next[c]]), C: int32(b.Points[b.Previous[c]])}
	origin := b.positions[m.A]
	u := b.positions[m.B].Sub(origin)
	if b.along(c).Cross(b.back(c)).Length() < 0.1 {
		for _, other := range b.Geometry.Triangles[3*b.largest[b.Face[c]]:][:3] {
			if u.Cross(b.positions[other].Sub(origin)).Length() > u.Cross(b.positions[m.C].Sub(origin)).Length() {
				m.C = int32(other)
			}
		}
	}
	v, to := b.positions[m.C].Sub(origin), position.Sub(origin)
	normal := u.Cross(v)
	if square := normal.Dot(normal); square > 1e-36 {
		m.U, m.V = to.Cross(v).Dot(normal)/square, u.Cross(to).Dot(normal)/square
	}
	return m
}

// corner adds a point of the result. Its vertex is one of the plan's points, or a number beyond those.
func (b *builder) corner(vertex int32, position, normal vec.Vec3, from table.Mix) uint32 {
	b.mixes, b.vertices = append(b.mixes, from), append(b.vertices, int32(b.Geometry.Count)+vertex)
	b.newPositions, b.newNormals = append(b.newPositions, position), append(b.newNormals, normal)
	return uint32(len(b.mixes) - 1)
}

// polygon adds a face, unless fewer than three of its corners are distinct.
func (b *builder) polygon(source int32, loop ...uint32) {
	same := func(i, k uint32) bool { return b.vertices[i] == b.vertices[k] }
	if loop = slices.CompactFunc(loop, same); same(loop[0], loop[len(loop)-1]) {
		loop = loop[:len(loop)-1]
	}
	if len(loop) > 2 {
		b.polygons.Add(loop)
		b.sources = append(b.sources, source)
	}
}

func (b *builder) face(face int32) {
	loops := make([][]uint32, b.Faces[face+1]-b.Faces[face])
	for i := range loops {
		l := b.Faces[face] + int32(i)
		for c := b.Loops[l]; c < b.Loops[l+1]; c++ {
			if b.chains[c] == nil {
				loops[i] = append(loops[i], b.Points[c])
			}
			for _, point := range slices.Backward(b.chains[c]) {
				loops[i] = append(loops[i], b.corner(point, b.position(point), b.shading[c], b.locate(c, b.position(point))))
			}
		}
	}
	b.polygons.Add(loops...)
	b.sources = append(b.sources, face)
}

// strip joins the arcs at the two ends of the edge after a corner. If the edge is a seam, the seam runs along the strip's middle.
func (b *builder) strip(c int32) {
	twin, n := b.Twin[c], b.segments
	// Each end has a corner in the twin's face, where the strip starts, and one in c's face.
	ends := [2][2]int32{{b.Next[twin], c}, {twin, b.Next[c]}}
	arcs := [2][]int32{b.arcs[c], slices.Clone(b.arcs[twin])}
	slices.Reverse(arcs[1])
	middle, seam := float32(n)/2, false
	for _, e := range ends {
		if b.alike[b.Points[e[0]]] != b.alike[b.Points[e[1]]] {
			middle, seam = float32((n+1)/2), true
		}
	}
	at := func(end, step int, second bool) uint32 {
		e, arc, side, share := ends[end], arcs[end], 0, float32(step)/middle
		if second = seam && second || !seam && share > 1; second {
			side, share = 1, float32(n-step)/(float32(n)-middle)
		}
		// The strip shows the part of the face that was cut away, from its new edge to its old one.
		inner, centre, along := b.position(arc[side*n]), b.positions[b.Points[e[0]]], b.along(c)
		outer := centre.Add(along.Scale(b.position(arc[n/2]).Sub(centre).Dot(along)))
		point := b.corner(arc[step], b.position(arc[step]), turn(b.shading[e[0]], b.shading[e[1]], float32(step)/float32(n)), b.locate(e[side], inner.Lerp(outer, share)))
		b.onStrip[arc[step]] = point
		return point
	}
	for i := range n {
		second, source := float32(i) >= middle, b.Face[twin]
		if second {
			source = b.Face[c]
		}
		b.polygon(source, at(0, i, second), at(1, i, second), at(1, i+1, second), at(0, i+1, second))
	}
}

// turn interpolates between two unit vectors at a steady rate.
func turn(a, b vec.Vec3, t float32) vec.Vec3 {
	switch whole := angle(a, b); {
	case t == 1:
		return b
	case t == 0, math.Sin(whole) < 1e-4:
		return a
	default:
		return a.Scale(float32(math.Sin(whole * float64(1-t)))).Add(b.Scale(float32(math.Sin(whole * float64(t))))).Unit()
	}
}
