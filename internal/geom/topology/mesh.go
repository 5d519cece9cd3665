package topology

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A Mesh is a half-edge view of geometry. A corner also stands for the half-edge from it to the next corner of its loop.
// Edges run between vertices, so they cross seams. The cuts between one polygon's triangles are not edges.
type Mesh struct {
	Geometry geometry.Geometry // fitted
	Polygons
	Vertex []int32 // for each point, the first point of its vertex

	// These have an entry for each corner.
	Next, Previous []int32
	Face, Edge     []int32
	Twin           []int32 // the corner that runs the other way along the edge, or −1

	Edges []Edge
}

// An Edge joins two vertices.
type Edge struct {
	Corner int32 // the first corner that runs along it; the other face is at that corner's Twin
	Faces  int32 // how many corners run along it: 1 on a boundary, and more than 2 where the mesh is not manifold
}

// Of returns the topology of g's triangles.
func Of(b table.Budget, g geometry.Geometry) (*Mesh, error) {
	if err := b.Reserve(48*float64(len(g.Triangles)) + 8*float64(g.Count)); err != nil {
		return nil, err
	}
	m := &Mesh{Geometry: g.Fitted(), Vertex: table.Vertices(g)}
	m.Polygons = PolygonsOf(g, m.Vertex)
	n := len(m.Points)
	m.Next, m.Previous, m.Face = make([]int32, n), make([]int32, n), make([]int32, n)
	for face := range int32(m.Len()) {
		for l := m.Faces[face]; l < m.Faces[face+1]; l++ {
			start, last := m.Loops[l], m.Loops[l+1]-1
			for c := start; c <= last; c++ {
				m.Next[c], m.Previous[c], m.Face[c] = c+1, c-1, face
			}
			m.Next[last], m.Previous[start] = start, last
		}
	}
	m.findEdges()
	return m, nil
}

// From returns the vertex at a corner.
func (m *Mesh) From(corner int32) int32 { return m.Vertex[m.Points[corner]] }

// To returns the vertex at the next corner.
func (m *Mesh) To(corner int32) int32 { return m.Vertex[m.Points[m.Next[corner]]] }

// findEdges numbers the edges by their lower vertex, and then by their higher one.
func (m *Mesh) findEdges() {
	n := len(m.Points)
	m.Edge, m.Twin, m.Edges = make([]int32, n), make([]int32, n), make([]Edge, 0, n/2+n/8)
	for c := range int32(n) {
		m.Edge[c], m.Twin[c] = min(m.From(c), m.To(c)), -1
	}
	starts, members := table.Buckets(m.Edge, len(m.Vertex))
	var keys []uint64
	for low := range m.Vertex {
		keys = keys[:0]
		for _, c := range members[starts[low]:starts[low+1]] {
			keys = append(keys, uint64(max(m.From(c), m.To(c)))<<32|uint64(c))
		}
		slices.Sort(keys)
		waiting := int32(-1)
		for i, key := range keys {
			c := int32(uint32(key))
			if i == 0 || key>>32 != keys[i-1]>>32 {
				m.Edges, waiting = append(m.Edges, Edge{Corner: c}), -1
			}
			m.Edge[c] = int32(len(m.Edges) - 1)
			m.Edges[len(m.Edges)-1].Faces++
			if waiting >= 0 && m.From(waiting) != m.From(c) {
				m.Twin[c], m.Twin[waiting], waiting = waiting, c, -1
			} else {
				waiting = c
			}
		}
	}
}

// Islands numbers each face by the group of faces that edges join it to, from 0 in order of their first faces.
func (m *Mesh) Islands() []int32 {
	sets := table.Sets(table.Rows(m.Len()))
	for c, edge := range m.Edge {
		sets.Join(m.Face[c], m.Face[m.Edges[edge].Corner])
	}
	islands, count := sets.Leaders(), int32(0)
	for face, leader := range islands {
		if int(leader) == face {
			islands[face] = count
			count++
		} else {
			islands[face] = islands[leader]
		}
	}
	return islands
}

// Normals returns each face's unit normal, or zero if it has no area.
func (m *Mesh) Normals() []vec.Vec3 {
	normals, positions, t := make([]vec.Vec3, m.Len()), m.Geometry.Positions(), m.Geometry.Triangles
	for k := range len(t) / 3 {
		n := &normals[table.FaceOf(m.Geometry.Faces, k)]
		*n = n.Add(AreaVector(positions, t[3*k:3*k+3]))
	}
	for i := range normals {
		table.Normalize(&normals[i])
	}
	return normals
}
