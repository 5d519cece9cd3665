package topology

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// FacePoints returns a point for each face, on which to evaluate a field. P and uv are those of the face's centroid, and N is
// its normal. It has the face attributes, and the other attributes of its first point. It also has:
//
//	area       float  in square metres
//	length     float  its perimeter
//	angle      float  the largest angle between its normal and a neighbour's
//	sides      int    how many edges it has
//	neighbors  int    how many other faces share an edge with it
//	boundary   bool   whether one of its edges has no other face
//	island     int    see Islands
//
// A stored attribute takes the place of any of these but area.
func (m *Mesh) FacePoints() geometry.Geometry {
	g, n, normals := m.Geometry, m.Len(), m.Normals()
	rows := make([]int32, n)
	for k := len(g.Triangles)/3 - 1; k >= 0; k-- {
		rows[table.FaceOf(g.Faces, k)] = int32(g.Triangles[3*k])
	}
	out := table.Gather(table.Only(table.Store(g, "P"), "id"), rows)
	positions, centres, areas := g.Positions(), out.Positions(), make([]float32, n)
	uv, _ := g.Stored("uv")
	centreUV, _ := out.Stored("uv")
	for k := range len(g.Triangles) / 3 {
		face, t := table.FaceOf(g.Faces, k), g.Triangles[3*k:3*k+3]
		third := AreaVector(positions, t).Length() / 3
		for i := 0; i < 3 && third > 0; i++ {
			areas[face] += third
			centres[face] = centres[face].Lerp(positions[t[i]], third/areas[face])
			for c := 0; c < 2 && uv.Floats != nil; c++ {
				at := &centreUV.Vec2s()[face][c]
				*at += (uv.Vec2s()[t[i]][c] - *at) * third / areas[face]
			}
		}
	}
	lengths, angles := make([]float32, n), make([]float32, n)
	sides, neighbors, boundary, seenBy := make([]int32, n), make([]int32, n), make([]int32, n), make([]int32, n)
	for c, face := range m.Face {
		lengths[face] += positions[m.Points[m.Next[c]]].Sub(positions[m.Points[c]]).Length()
		sides[face]++
		if m.Edges[m.Edge[c]].Faces == 1 {
			boundary[face] = 1
		}
		if twin := m.Twin[c]; twin >= 0 && m.Face[twin] != face && seenBy[m.Face[twin]] != face+1 {
			seenBy[m.Face[twin]] = face + 1
			neighbors[face]++
			angles[face] = max(angles[face], angleBetween(normals[face], normals[m.Face[twin]]))
		}
	}
	for _, a := range g.FaceAttributes {
		out = out.With(a.Name, a.Column)
	}
	if _, own := table.FaceTable(g).Stored("N"); !own {
		out = out.With("N", geometry.ColumnOf(normals))
	}
	return withDerived(out.With("area", floats(areas)), map[string]geometry.Column{
		"length": floats(lengths), "angle": floats(angles), "sides": ints(sides), "neighbors": ints(neighbors),
		"boundary": bools(boundary), "island": ints(m.Islands()),
	})
}

// EdgePoints returns a point for each of Edges, on which to evaluate a field. P is the edge's middle, and N lies halfway between
// its faces' normals. Other numbers are the mean of those at its ends, and an int or a bool is the lesser of the two.
// These take the place of any point attributes of the same names:
//
//	angle      float  between its faces' normals, from 0 to π; 0 on a boundary
//	convex     bool   whether it is a ridge
//	length     float  in metres
//	direction  vec3   of length 1, toward either end
//	neighbors  int    how many faces it has
//	boundary   bool   whether it has only one
//	seam       bool   whether its two faces have different points along it
//	island     int    that of its faces
func (m *Mesh) EdgePoints() geometry.Geometry {
	g, n := table.Only(table.Store(m.Geometry, "P"), "id", "N"), len(m.Edges)
	ends := func(edge int) (a, b int32) {
		c := m.Edges[edge].Corner
		return int32(m.Points[c]), int32(m.Points[m.Next[c]])
	}
	out := table.Blend(g, n, 1, func(start int, mixes []table.Mix) {
		for i := range mixes {
			a, b := ends(start + i)
			mixes[i] = table.Between(a, b, 0.5)
		}
	})
	for k, attribute := range g.Attributes {
		for i := range out.Attributes[k].Ints {
			a, b := ends(i)
			out.Attributes[k].Ints[i] = min(attribute.Ints[a], attribute.Ints[b])
		}
	}
	positions, faceNormals, faceIslands := g.Positions(), m.Normals(), m.Islands()
	normals, directions, angles, lengths := make([]vec.Vec3, n), make([]vec.Vec3, n), make([]float32, n), make([]float32, n)
	convex, neighbors, boundary, seam, islands := make([]int32, n), make([]int32, n), make([]int32, n), make([]int32, n), make([]int32, n)
	for i, e := range m.Edges {
		a, b := ends(i)
		own := faceNormals[m.Face[e.Corner]]
		directions[i] = positions[b].Sub(positions[a])
		normals[i], lengths[i], neighbors[i], islands[i] = own, directions[i].Length(), e.Faces, faceIslands[m.Face[e.Corner]]
		table.Normalize(&directions[i])
		boundary[i] = truth(e.Faces == 1)
		if twin := m.Twin[e.Corner]; twin >= 0 {
			other := faceNormals[m.Face[twin]]
			if sum := own.Add(other); table.Normalize(&sum) {
				normals[i] = sum
			}
			angles[i], convex[i] = angleBetween(own, other), truth(own.Cross(other).Dot(directions[i]) > 0)
			seam[i] = truth(m.Points[twin] != uint32(b) || m.Points[m.Next[twin]] != uint32(a))
		}
	}
	return out.With("N", geometry.ColumnOf(normals)).With("direction", geometry.ColumnOf(directions)).With("angle", floats(angles)).
		With("length", floats(lengths)).With("convex", bools(convex)).With("neighbors", ints(neighbors)).
		With("boundary", bools(boundary)).With("seam", bools(seam)).With("island", ints(islands))
}

// withDerived adds the columns that g does not already store.
func withDerived(g geometry.Geometry, columns map[string]geometry.Column) geometry.Geometry {
	for name, c := range columns {
		if _, ok := g.Stored(name); !ok {
			g = g.With(name, c)
		}
	}
	return g
}

func floats(values []float32) geometry.Column {
	return geometry.Column{Type: geometry.Float, Floats: values}
}

func ints(values []int32) geometry.Column { return geometry.Column{Type: geometry.Int, Ints: values} }

func bools(values []int32) geometry.Column { return geometry.Column{Type: geometry.Bool, Ints: values} }

func truth(b bool) int32 {
	if b {
		return 1
	}
	return 0
}

// Means writes the mean of a column of floats over each face's corners.
func (m *Mesh) Means(out []float32, points geometry.Column) {
	width := points.Type.Width()
	parallel.For(m.Len(), table.Grain/4, func(first, last int) {
		for face := first; face < last; face++ {
			start, end := m.Corners(face)
			for k := range width {
				total := 0.0
				for _, point := range m.Points[start:end] {
					total += float64(points.Floats[int(point)*width+k])
				}
				out[face*width+k] = float32(total / float64(end-start))
			}
		}
	})
}
