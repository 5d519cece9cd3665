// Package topology derives a mesh's polygon loops and edges from its triangles, builds meshes from polygons, and presents faces
// and edges as tables on which fields can be evaluated.
package topology

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// Polygons lists faces as loops of corners. Seen from the front, a face's first loop is its outline and runs counter-clockwise.
// Any others are holes, and run clockwise. The zero value has no faces.
type Polygons struct {
	Points []uint32 // for each corner
	Loops  []int32  // loop l has the corners from Loops[l] up to Loops[l+1]
	Faces  []int32  // face f has the loops from Faces[f] up to Faces[f+1]
}

// Len returns the number of faces.
func (p *Polygons) Len() int { return max(len(p.Faces)-1, 0) }

// Add appends a face, and copies its loops.
func (p *Polygons) Add(loops ...[]uint32) {
	for _, loop := range loops {
		p.Points = append(p.Points, loop...)
		p.endLoop()
	}
	p.endFace()
}

func (p *Polygons) endLoop() {
	if len(p.Loops) == 0 {
		p.Loops = append(p.Loops, 0)
	}
	p.Loops = append(p.Loops, int32(len(p.Points)))
}

func (p *Polygons) endFace() {
	if len(p.Faces) == 0 {
		p.Faces = append(p.Faces, 0)
	}
	p.Faces = append(p.Faces, int32(len(p.Loops)-1))
}

// Corners returns the range of the corners of all of a face's loops.
func (p *Polygons) Corners(face int) (start, end int32) {
	return p.Loops[p.Faces[face]], p.Loops[p.Faces[face+1]]
}

// AppendLoops appends the points of each of a face's loops, without copying them.
func (p *Polygons) AppendLoops(loops [][]uint32, face int) [][]uint32 {
	for l := p.Faces[face]; l < p.Faces[face+1]; l++ {
		loops = append(loops, p.Points[p.Loops[l]:p.Loops[l+1]])
	}
	return loops
}

// PolygonsOf returns the loops of g's faces, given table.Vertices(g). Every face has at least one loop, and every loop has
// at least three corners. A vertex in the middle of a face is on no loop.
func PolygonsOf(g geometry.Geometry, vertex []int32) Polygons {
	g = g.Fitted()
	count := g.FaceCount()
	if g.Faces == nil {
		p := Polygons{slices.Clip(g.Triangles), make([]int32, count+1), table.Rows(count + 1)}
		for i := range p.Loops {
			p.Loops[i] = int32(3 * i)
		}
		return p
	}
	t := tracer{triangles: g.Triangles, vertex: vertex, positions: g.Positions(),
		Polygons: Polygons{make([]uint32, 0, len(g.Faces)+2*count), make([]int32, 1, count+1), make([]int32, 1, count+1)}}
	starts, members := table.Buckets(g.Faces, count)
	for face := range count {
		own := members[starts[face]:starts[face+1]]
		switch {
		case len(own) == 2 && t.quad(g.Triangles[3*own[0]:][:3], g.Triangles[3*own[1]:][:3]):
		case len(own) > 1 && t.trace(own):
		default: // one triangle, or a closed surface, which has no outline
			t.Points = append(t.Points, g.Triangles[3*own[0]:][:3]...)
			t.endLoop()
		}
		t.endFace()
	}
	return t.Polygons
}

// A tracer follows the outlines of faces.
type tracer struct {
	Polygons
	triangles []uint32
	vertex    []int32
	positions []vec.Vec3

	sides []side
	order []int32
}

// A side runs from one corner of a triangle to the next.
type side struct {
	from, to, corner int32
	used             bool
}

// quad adds the loop of two triangles that share two points, if they do. Their cut joins its first and third corners.
func (t *tracer) quad(a, b []uint32) bool {
	for i := 2; i >= 0; i-- {
		for j := range 3 {
			if a[i] == b[(j+1)%3] && a[(i+1)%3] == b[j] {
				t.Points = append(t.Points, a[(i+1)%3], a[(i+2)%3], a[i], b[(j+2)%3])
				t.endLoop()
				return true
			}
		}
	}
	return false
}

// trace adds the loops made of the sides that no other of the triangles runs back along. It reports whether there are any.
func (t *tracer) trace(triangles []int32) bool {
	sides := t.sides[:0]
	for _, k := range triangles {
		for c := range int32(3) {
			if from, to := t.vertex[t.triangles[3*k+c]], t.vertex[t.triangles[3*k+(c+1)%3]]; from != to {
				sides = append(sides, side{from: from, to: to, corner: 3*k + c})
			}
		}
	}
	t.sides = sides
	slices.SortFunc(sides, func(a, b side) int {
		return cmp.Or(cmp.Compare(min(a.from, a.to), min(b.from, b.to)), cmp.Compare(max(a.from, a.to), max(b.from, b.to)), cmp.Compare(a.corner, b.corner))
	})
	rim := sides[:0]
	for _, s := range sides {
		if n := len(rim) - 1; n >= 0 && rim[n].from == s.to && rim[n].to == s.from {
			rim = rim[:n]
		} else {
			rim = append(rim, s)
		}
	}
	slices.SortFunc(rim, func(a, b side) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.corner, b.corner)) })
	t.order = t.order[:0]
	for i := range rim {
		t.order = append(t.order, int32(i))
	}
	slices.SortFunc(t.order, func(a, b int32) int { return cmp.Compare(rim[a].corner, rim[b].corner) })
	firstLoop := len(t.Loops) - 1
	for _, start := range t.order {
		if rim[start].used {
			continue
		}
		// As many sides leave each vertex as reach it, so the walk can only end where it began.
		for at := int(start); ; {
			s := &rim[at]
			s.used, t.Points = true, append(t.Points, t.triangles[s.corner])
			if s.to == rim[start].from {
				break
			}
			at, _ = slices.BinarySearchFunc(rim, s.to, func(a side, from int32) int { return cmp.Compare(a.from, from) })
			for rim[at].used {
				at++
			}
		}
		t.endLoop()
	}
	if len(t.Loops)-1 > firstLoop+1 {
		t.outlineFirst(firstLoop)
	}
	return len(rim) > 0
}

// outlineFirst moves the largest of the loops from first on to the front of them.
func (t *tracer) outlineFirst(first int) {
	best, most := first, float32(0)
	for l := first; l < len(t.Loops)-1; l++ {
		if area := AreaVector(t.positions, t.Points[t.Loops[l]:t.Loops[l+1]]).Length(); area > most {
			best, most = l, area
		}
	}
	points, size := t.Points[t.Loops[first]:t.Loops[best+1]], t.Loops[best+1]-t.Loops[best]
	slices.Reverse(points)
	slices.Reverse(points[:size])
	slices.Reverse(points[size:])
	for l := best; l > first; l-- {
		t.Loops[l] = t.Loops[l-1] + size
	}
}

// AreaVector returns a loop's normal times its area.
func AreaVector(positions []vec.Vec3, loop []uint32) vec.Vec3 {
	var sum vec.Vec3
	for i := 2; i < len(loop); i++ {
		sum = sum.Add(positions[loop[i-1]].Sub(positions[loop[0]]).Cross(positions[loop[i]].Sub(positions[loop[0]])))
	}
	return sum.Scale(0.5)
}

// Fill returns g with the polygons in place of its triangles, and without face attributes. Face f of the result is face f of p.
// Each must have a loop of at least three corners.
func Fill(b table.Budget, g geometry.Geometry, p Polygons) (geometry.Geometry, error) {
	if err := (table.Size{Triangles: float64(len(p.Points))}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	positions, expected := g.Positions(), max(len(p.Points)-2*p.Len(), 0)
	position := func(point uint32) vec.Vec3 { return positions[point] }
	t, faces := Triangulator{Triangles: make([]uint32, 0, 3*expected)}, make([]uint32, 0, expected)
	var loops [][]uint32
	for face := range p.Len() {
		loops = p.AppendLoops(loops[:0], face)
		t.Add(position, loops...)
		for 3*len(faces) < len(t.Triangles) {
			faces = append(faces, uint32(face))
		}
	}
	if g.Triangles, g.Faces, g.FaceAttributes = t.Triangles, faces, nil; len(faces) == p.Len() {
		g.Faces = nil
	}
	return g, nil
}

// Build returns a mesh of polygons whose attributes may differ from corner to corner. p indexes the points of corners, which
// may be one for each corner, and vertices labels each of them with any number that is not negative. Points with one label
// must have one position. They become one point if all their attributes agree, and a seam if not.
func Build(b table.Budget, corners geometry.Geometry, vertices []int32, p Polygons) (geometry.Geometry, error) {
	corners.Vertices = table.VerticesOf(vertices)
	g, err := Fill(b, corners, p)
	if err != nil {
		return geometry.Geometry{}, err
	}
	return Share(b, g)
}

// Share returns g's triangles with one point for all the points of a vertex that have equal attributes. It drops curves, ids
// and the points that no triangle uses.
func Share(b table.Budget, g geometry.Geometry) (geometry.Geometry, error) {
	g = g.Fitted().Without("id")
	size := table.Size{Points: float64(g.Count), Triangles: float64(len(g.Triangles) / 3), PointBytes: table.PointBytes(g.Attributes) + 24}
	if err := size.Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	same := Alike(table.Vertices(g), g.Attributes)
	triangles := make([]uint32, len(g.Triangles))
	for corner, point := range g.Triangles {
		triangles[corner] = uint32(same[point])
	}
	rows := table.Renumber(triangles, make([]uint32, g.Count))
	out := table.Gather(g, rows)
	out.Triangles, out.Faces, out.FaceAttributes, out.Vertices = triangles, g.Faces, g.FaceAttributes, table.GatherVertices(g, rows)
	return out, nil
}

// Alike returns, for each point, the first point of its vertex that has the same values of the attributes.
func Alike(vertex []int32, attributes []geometry.Attribute) []int32 {
	compare := func(a, b int32) int {
		for _, c := range attributes {
			if c.Type >= geometry.Int {
				if c.Ints[a] != c.Ints[b] {
					return cmp.Compare(c.Ints[a], c.Ints[b])
				}
				continue
			}
			width := c.Type.Width()
			if order := slices.Compare(c.Floats[int(a)*width:][:width], c.Floats[int(b)*width:][:width]); order != 0 {
				return order
			}
		}
		return 0
	}
	same := table.Rows(len(vertex))
	starts, members := table.Buckets(vertex, len(vertex))
	for v := range vertex {
		own := members[starts[v]:starts[v+1]]
		if len(own) < 2 {
			continue
		}
		slices.SortStableFunc(own, compare)
		for i := 1; i < len(own); i++ {
			if compare(own[i-1], own[i]) == 0 {
				same[own[i]] = same[own[i-1]]
			}
		}
	}
	return same
}

// angleBetween returns the angle between two vectors, from 0 to π.
func angleBetween(a, b vec.Vec3) float32 {
	return float32(math.Atan2(float64(a.Cross(b).Length()), float64(a.Dot(b))))
}
