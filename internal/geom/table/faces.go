package table

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
)

// HasFaces reports whether g's polygons are more than its plain triangles.
func HasFaces(g geometry.Geometry) bool {
	g = g.Fitted()
	return len(g.Faces)+len(g.FaceAttributes) > 0
}

// FaceOf returns a triangle's polygon, given the Faces of fitted geometry.
func FaceOf(faces []uint32, triangle int) int32 {
	if faces == nil {
		return int32(triangle)
	}
	return int32(faces[triangle])
}

// Quads returns the Faces of n quads, each of which is two consecutive triangles.
func Quads(n int) []uint32 {
	faces := bulk.Make[uint32](2 * n)
	parallel.For(n, 4*Grain, func(start, end int) { FillQuads(faces[2*start:2*end], uint32(start)) })
	return faces
}

// FillQuads numbers pairs of triangles from first on.
func FillQuads(faces []uint32, first uint32) {
	for ; len(faces) >= 2; faces, first = faces[2:], first+1 {
		faces[0], faces[1] = first, first
	}
}

// FaceTable returns g's face attributes as loose points, one for each polygon, so that this package's functions apply to them.
func FaceTable(g geometry.Geometry) geometry.Geometry {
	return geometry.Geometry{Count: g.FaceCount(), Attributes: g.Fitted().FaceAttributes}
}

// GatherFaces returns out with polygons and face attributes from g. Triangle i of out is all or part of g's triangle sources[i].
// The polygons keep their order. Follow it with SplitFaces if a polygon may have been cut apart.
func GatherFaces(out, g geometry.Geometry, sources []int32) geometry.Geometry {
	g = g.Fitted()
	labels := make([]int32, len(sources))
	for i, source := range sources {
		labels[i] = FaceOf(g.Faces, int(source))
	}
	return WithFaces(out, labels, g.FaceAttributes)
}

// WithFaces returns g with a polygon for each distinct label, in ascending order. There is a label for each triangle, and it
// is the polygon's row in the attributes, which may be nil.
func WithFaces(g geometry.Geometry, labels []int32, attributes []geometry.Attribute) geometry.Geometry {
	faces := make([]uint32, len(labels))
	var rows []int32
	if slices.IsSorted(labels) {
		for i, label := range labels {
			if i == 0 || label != labels[i-1] {
				rows = append(rows, label)
			}
			faces[i] = uint32(len(rows) - 1)
		}
	} else {
		rows = slices.Compact(slices.Sorted(slices.Values(labels)))
		for i, label := range labels {
			face, _ := slices.BinarySearch(rows, label)
			faces[i] = uint32(face)
		}
	}
	if g.Faces, g.FaceAttributes = faces, nil; len(rows) == len(faces) && slices.IsSorted(faces) {
		g.Faces = nil
	}
	if len(attributes) > 0 {
		g.FaceAttributes = Gather(geometry.Geometry{Attributes: attributes}, rows).Attributes
	}
	return g
}

// Buckets groups the numbers 0 to len(keys) − 1 by their keys, which are below n. Key k has members[starts[k]:starts[k+1]],
// in ascending order.
func Buckets[K int32 | uint32](keys []K, n int) (starts, members []int32) {
	starts, members = make([]int32, n+2), make([]int32, len(keys))
	for _, key := range keys {
		starts[key+2]++
	}
	for i := 2; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	for i, key := range keys {
		members[starts[key+1]] = int32(i)
		starts[key+1]++
	}
	return starts[:n+1], members
}

// SplitFaces returns g with each polygon whose triangles are not joined by edges split into the parts that are.
func SplitFaces(g geometry.Geometry) geometry.Geometry {
	if g = g.Fitted(); g.Faces == nil {
		return g
	}
	key := func(triangle int32, corner int32) uint64 {
		a, b := g.Triangles[3*triangle+corner], g.Triangles[3*triangle+(corner+1)%3]
		if g.Vertices != nil {
			a, b = g.Vertices[a], g.Vertices[b]
		}
		return uint64(min(a, b))<<32 | uint64(max(a, b))
	}
	type edge struct {
		key   uint64
		place int32
	}
	var edges []edge
	var sets Sets
	var faces []uint32
	var extra []int32 // the polygon that each new one was split from
	count := g.FaceCount()
	starts, members := Buckets(g.Faces, count)
	for face := range count {
		own := members[starts[face]:starts[face+1]]
		if len(own) < 2 || len(own) == 2 && (key(own[0], 2) == key(own[1], 0) || key(own[0], 0) == key(own[1], 2)) {
			continue
		}
		edges, sets = edges[:0], sets[:0]
		for place, t := range own {
			at := int32(place)
			edges, sets = append(edges, edge{key(t, 0), at}, edge{key(t, 1), at}, edge{key(t, 2), at}), append(sets, at)
		}
		slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.key, b.key) })
		for i := 1; i < len(edges); i++ {
			if edges[i].key == edges[i-1].key {
				sets.Join(edges[i].place, edges[i-1].place)
			}
		}
		for place, leader := range sets.Leaders() {
			if leader == 0 {
				continue
			}
			if faces == nil {
				faces = slices.Clone(g.Faces)
			}
			if faces[own[place]] = faces[own[leader]]; int(leader) == place {
				faces[own[place]], extra = uint32(count+len(extra)), append(extra, int32(face))
			}
		}
	}
	if faces != nil {
		g.FaceAttributes, g.Faces = Gather(FaceTable(g), append(Rows(count), extra...)).Attributes, faces
	}
	return g
}

// Vertices returns the first point of each point's vertex. Points that have moved apart since they were split are no longer one.
func Vertices(g geometry.Geometry) []int32 {
	first := Rows(g.Count)
	if g = g.Fitted(); g.Vertices == nil {
		return first
	}
	positions, torn := g.Positions(), map[[4]uint32]int32{}
	for i, v := range g.Vertices {
		p := positions[i]
		if p == positions[v] {
			first[i] = int32(v)
			continue
		}
		key := [4]uint32{v, math.Float32bits(p[0] + 0), math.Float32bits(p[1] + 0), math.Float32bits(p[2] + 0)}
		if other, ok := torn[key]; ok {
			first[i] = other
		} else {
			torn[key] = int32(i)
		}
	}
	return first
}

// VerticesOf returns the Vertices of points that are one vertex where their labels are equal. Labels are not negative.
func VerticesOf(labels []int32) []uint32 {
	if len(labels) == 0 {
		return nil
	}
	vertices, split := make([]uint32, len(labels)), false
	assign := func(i int, first uint32) uint32 { // first is a point plus 1, or 0 for a new label
		if first == 0 {
			first = uint32(i) + 1
		} else {
			split = true
		}
		vertices[i] = first - 1
		return first
	}
	if n := int(slices.Max(labels)) + 1; n <= 16*len(labels) {
		seen := make([]uint32, n)
		for i, label := range labels {
			seen[label] = assign(i, seen[label])
		}
	} else { // a small piece of a large mesh
		seen := make(map[int32]uint32, len(labels))
		for i, label := range labels {
			seen[label] = assign(i, seen[label])
		}
	}
	if !split {
		return nil
	}
	return vertices
}

// GatherVertices returns the Vertices of Gather(g, rows). Copies of one point are one vertex.
func GatherVertices(g geometry.Geometry, rows []int32) []uint32 {
	switch {
	case len(g.Triangles) == 0:
		return nil
	case len(g.Vertices) != g.Count:
		return VerticesOf(rows)
	}
	labels := make([]int32, len(rows))
	for i, row := range rows {
		labels[i] = int32(g.Vertices[row])
	}
	return VerticesOf(labels)
}

// JoinCoincident returns g with the points at each position as one vertex. It is for sources that have no other record of
// their seams.
func JoinCoincident(g geometry.Geometry) geometry.Geometry {
	if g.Vertices = nil; len(g.Triangles) > 0 {
		g.Vertices = VerticesOf(Coincident(g.Positions()))
	}
	return g
}

// Shift writes in plus an offset to out. If in is nil, it stands for 0, 1, 2 and so on, as Faces and Vertices do.
func Shift(out, in []uint32, offset uint32) {
	if in == nil {
		for i := range out {
			out[i] = offset + uint32(i)
		}
		return
	}
	for i, k := range in[:len(out)] {
		out[i] = offset + k
	}
}

// concatFaces gives out, the inputs one after another, their polygons, face attributes and seams.
func concatFaces(b Budget, out geometry.Geometry, inputs []geometry.Geometry) (geometry.Geometry, error) {
	if slices.ContainsFunc(inputs, func(g geometry.Geometry) bool { return len(g.Fitted().Vertices) > 0 }) {
		if err := b.Reserve(4 * float64(out.Count)); err != nil {
			return out, err
		}
		out.Vertices = bulk.Make[uint32](out.Count)
		at := 0
		for _, g := range inputs {
			Shift(out.Vertices[at:at+g.Count], g.Fitted().Vertices, uint32(at))
			at += g.Count
		}
	}
	if !slices.ContainsFunc(inputs, HasFaces) {
		return out, nil
	}
	out.Faces = bulk.Make[uint32](len(out.Triangles) / 3)
	tables, starts, rest := make([]geometry.Geometry, len(inputs)), make([]int, len(inputs)+1), out.Faces
	for k, g := range inputs {
		tables[k] = FaceTable(g)
		Shift(rest[:len(g.Triangles)/3], g.Fitted().Faces, uint32(starts[k]))
		starts[k+1], rest = starts[k]+tables[k].Count, rest[len(g.Triangles)/3:]
	}
	schema, err := Schema(tables...)
	if err == nil {
		err = b.Reserve(float64(starts[len(inputs)]) * float64(PointBytes(schema)))
	}
	if err != nil {
		return out, err
	}
	for _, a := range schema {
		out.FaceAttributes = append(out.FaceAttributes, geometry.Attribute{Name: a.Name, Column: concatColumn(tables, starts, a)})
	}
	return out, nil
}

// Shape returns g's triangles, polygons, seams and curves, with no attributes on its points.
func Shape(g geometry.Geometry) geometry.Geometry {
	return WithShape(geometry.Geometry{Count: g.Count}, g)
}

// WithShape returns g with the triangles, polygons, seams and curves of a geometry that has the same points.
func WithShape(g, shape geometry.Geometry) geometry.Geometry {
	shape = shape.Fitted()
	g.Triangles, g.Curves, g.Faces, g.FaceAttributes, g.Vertices = shape.Triangles, shape.Curves, shape.Faces, shape.FaceAttributes, shape.Vertices
	return g
}

// SameFaces reports whether two geometries have the same polygons, face attributes and seams.
func SameFaces(g, h geometry.Geometry) bool {
	return same(g.Faces, h.Faces) && same(g.Vertices, h.Vertices) && slices.EqualFunc(g.FaceAttributes, h.FaceAttributes, func(a, b geometry.Attribute) bool {
		return a.Name == b.Name && a.Type == b.Type && same(a.Floats, b.Floats) && same(a.Ints, b.Ints)
	})
}

// same is slices.Equal, quick for a slice that is shared.
func same[T comparable](a, b []T) bool {
	return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0] || slices.Equal(a, b))
}

// SeamLinks chains the points of each vertex in ascending order. Its entry for a point is the next one, or 0 for the last.
func SeamLinks(vertices []uint32) []uint32 {
	next := make([]uint32, len(vertices))
	for i := len(vertices) - 1; i >= 0; i-- {
		if v := vertices[i]; int(v) != i {
			next[i], next[v] = next[v], uint32(i)
		}
	}
	return next
}

// Adopt takes valid geometry from a host, a plug-in or a script, which may have replaced its points or triangles and left the
// rest alone. Polygons that no longer fit become plain triangles. If the seams no longer fit, or plain triangles come without
// any, then the points at each position become one vertex.
func Adopt(g geometry.Geometry) geometry.Geometry {
	return adopt(g, map[*geometry.Geometry][]geometry.Geometry{})
}

func adopt(g geometry.Geometry, done map[*geometry.Geometry][]geometry.Geometry) geometry.Geometry {
	if len(g.Prototypes) > 0 {
		list := done[&g.Prototypes[0]]
		if len(list) != len(g.Prototypes) {
			list = make([]geometry.Geometry, len(g.Prototypes))
			for k, p := range g.Prototypes {
				list[k] = adopt(p, done)
			}
			done[&g.Prototypes[0]] = list
		}
		g.Prototypes = list
	}
	if g.Live != nil {
		return g
	}
	stale := len(g.Vertices) > 0 && len(g.Vertices) != g.Count
	if g = g.Fitted(); len(g.Triangles) == 0 {
		g.Vertices = nil
		return g
	}
	positions := g.Positions()
	for i, v := range g.Vertices {
		stale = stale || positions[i] != positions[v]
	}
	if stale {
		g = JoinCoincident(g)
	}
	if !same(SplitFaces(g).Faces, g.Faces) {
		g.Faces, g.FaceAttributes = nil, nil
	}
	if !stale && g.Faces == nil && g.Vertices == nil {
		g = JoinCoincident(g)
	}
	return g
}
