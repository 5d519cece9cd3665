package topology

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
)

// complexFaces returns, for each face, whether it is more than one simple loop: it has a hole, has a vertex in its middle, or
// meets itself. It returns nil if no face is.
func complexFaces(g geometry.Geometry, p Polygons, vertex []int32) (found []bool) {
	if g.Faces == nil {
		return nil
	}
	triangles, seenBy := make([]int32, p.Len()), make([]int32, g.Count)
	for _, face := range g.Faces {
		triangles[face]++
	}
	for face, count := range triangles {
		start, end := p.Corners(face)
		simple := p.Faces[face+1]-p.Faces[face] == 1 && count == end-start-2
		for _, point := range p.Points[start:end] {
			simple, seenBy[vertex[point]] = simple && seenBy[vertex[point]] != int32(face)+1, int32(face)+1
		}
		if !simple && count > 1 {
			if found == nil {
				found = make([]bool, p.Len())
			}
			found[face] = true
		}
	}
	return found
}

// OfSimple is Of for a mesh in which each face is one simple loop of all its vertices. A face that is not becomes triangles.
func OfSimple(b table.Budget, g geometry.Geometry) (*Mesh, error) {
	m, err := Of(b, g)
	if err != nil {
		return nil, err
	}
	found := complexFaces(m.Geometry, m.Polygons, m.Vertex)
	if found == nil {
		return m, nil
	}
	return Of(b, regroup(m.Geometry, found, table.Rows(len(g.Faces))))
}

// regroup divides the chosen faces. leader gives the first triangle of each triangle's part.
func regroup(g geometry.Geometry, chosen []bool, leader []int32) geometry.Geometry {
	labels, rows := make([]int32, len(g.Faces)), table.Rows(len(chosen))
	for k, face := range g.Faces {
		switch {
		case !chosen[face]:
			labels[k] = int32(face)
		case int(leader[k]) == k:
			labels[k], rows = int32(len(rows)), append(rows, int32(face))
		default:
			labels[k] = labels[leader[k]]
		}
	}
	return table.WithFaces(g, labels, table.Gather(table.FaceTable(g), rows).Attributes)
}

// Outlines returns g and its polygons for a format that has no holes, such as OBJ. A face that is not one simple loop of all its
// vertices is cut into a few that are. vertex is table.Vertices(g).
func Outlines(b table.Budget, g geometry.Geometry, vertex []int32) (geometry.Geometry, Polygons, error) {
	if err := b.Reserve(8*float64(len(g.Triangles)) + 4*float64(g.Count)); err != nil {
		return g, Polygons{}, err
	}
	g = g.Fitted()
	p := PolygonsOf(g, vertex)
	found := complexFaces(g, p, vertex)
	if found == nil {
		return g, p, nil
	}
	plain := g
	plain.Faces, plain.FaceAttributes = nil, nil
	m, err := Of(b, plain)
	if err != nil {
		return g, p, err
	}
	// A part grows by triangles that each bring a new vertex, so it never closes round a hole or a vertex.
	leader, owner := slices.Repeat([]int32{-1}, len(g.Faces)), slices.Repeat([]int32{-1}, g.Count)
	var queue []int32
	for first := range int32(len(leader)) {
		if !found[g.Faces[first]] || leader[first] >= 0 {
			continue
		}
		leader[first], queue = first, append(queue[:0], 3*first, 3*first+1, 3*first+2)
		for _, c := range queue {
			owner[m.From(c)] = first
		}
		for i := 0; i < len(queue); i++ {
			twin := m.Twin[queue[i]]
			if twin < 0 || leader[twin/3] >= 0 || g.Faces[twin/3] != g.Faces[first] || owner[m.From(m.Previous[twin])] == first {
				continue
			}
			leader[twin/3], owner[m.From(m.Previous[twin])] = first, first
			queue = append(queue, m.Next[twin], m.Previous[twin])
		}
	}
	g = regroup(g, found, leader)
	return g, PolygonsOf(g, vertex), nil
}
