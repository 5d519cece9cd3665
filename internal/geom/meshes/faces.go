package meshes

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// OnlyFaces returns the faces whose entry is not zero, with their points.
func OnlyFaces(b table.Budget, g geometry.Geometry, selected []int32) (geometry.Geometry, error) {
	g.Curves = nil
	return keepFaces(b, g, make([]int32, g.Count), func(face int32) bool { return selected[face] != 0 })
}

// WithoutFaces returns g without the faces whose entry is not zero, and without the points that only they used.
func WithoutFaces(b table.Budget, g geometry.Geometry, selected []int32) (geometry.Geometry, error) {
	keep := slices.Repeat([]int32{1}, g.Count)
	for _, point := range g.Triangles {
		keep[point] = 0
	}
	for _, c := range g.Curves {
		for i := range c.Count {
			keep[c.Start+i] = 1
		}
	}
	return keepFaces(b, g, keep, func(face int32) bool { return selected[face] == 0 })
}

// keepFaces returns the wanted faces and their points, and the other points whose entry in keep is not zero.
func keepFaces(b table.Budget, g geometry.Geometry, keep []int32, wanted func(face int32) bool) (geometry.Geometry, error) {
	if err := b.Reserve(8*float64(len(g.Triangles)) + float64(table.Bytes(table.FaceTable(g)))); err != nil {
		return geometry.Geometry{}, err
	}
	g = g.Fitted()
	out := g
	out.Triangles = nil
	var sources []int32
	for k := range len(g.Triangles) / 3 {
		if t := g.Triangles[3*k : 3*k+3]; wanted(table.FaceOf(g.Faces, k)) {
			out.Triangles, sources = append(out.Triangles, t...), append(sources, int32(k))
			keep[t[0]], keep[t[1]], keep[t[2]] = 1, 1, 1
		}
	}
	return table.Filter(b, table.GatherFaces(out, g, sources), keep, false)
}

// Dissolve joins the faces on both sides of each selected edge, unless their materials differ. With quads, it only joins pairs
// of triangles that make a convex quad, and takes the longest edges first.
func Dissolve(m *topology.Mesh, selected []int32, quads bool) geometry.Geometry {
	g, positions := m.Geometry, m.Geometry.Positions()
	materials, _ := g.Stored(geometry.MaterialIndex)
	at := func(c int32) vec.Vec3 { return positions[m.Points[c]] }
	var corners []int32
	for e, edge := range m.Edges {
		if c, twin := edge.Corner, m.Twin[edge.Corner]; selected[e] != 0 && edge.Faces == 2 && twin >= 0 &&
			(materials.Ints == nil || materials.Ints[m.Points[c]] == materials.Ints[m.Points[twin]]) {
			corners = append(corners, c)
		}
	}
	if quads {
		length := func(c int32) float32 { return at(m.Next[c]).Sub(at(c)).Length() }
		slices.SortStableFunc(corners, func(a, b int32) int { return cmp.Compare(length(b), length(a)) })
	}
	sets, paired := table.Sets(table.Rows(m.Len())), make([]bool, m.Len())
	free := func(c int32) bool {
		start, end := m.Corners(int(m.Face[c]))
		return end-start == 3 && !paired[m.Face[c]]
	}
	for _, c := range corners {
		if twin := m.Twin[c]; quads {
			left := at(m.Previous[c])
			across := at(m.Previous[twin]).Sub(left)
			if !free(c) || !free(twin) || across.Cross(at(c).Sub(left)).Dot(across.Cross(at(twin).Sub(left))) >= 0 {
				continue
			}
			paired[m.Face[c]], paired[m.Face[twin]] = true, true
		}
		sets.Join(m.Face[c], m.Face[m.Twin[c]])
	}
	leaders, labels := sets.Leaders(), make([]int32, len(g.Triangles)/3)
	for k := range labels {
		labels[k] = leaders[table.FaceOf(g.Faces, k)]
	}
	return table.WithFaces(g, labels, g.FaceAttributes)
}

// SplitByFaces writes attributes that have an element for each face to that face's points. A point whose faces differ is
// duplicated at the end of the table, and ids are then renumbered.
func SplitByFaces(b table.Budget, g geometry.Geometry, attributes []geometry.Attribute) (geometry.Geometry, error) {
	if len(attributes) == 0 {
		return g, nil
	}
	if err := b.Reserve(float64(len(g.Triangles)) * float64(24+table.PointBytes(attributes))); err != nil {
		return geometry.Geometry{}, err
	}
	g = g.Fitted()
	kind := topology.Alike(make([]int32, g.FaceCount()), attributes) // the first face with the same values
	rows, kinds := table.Rows(g.Count), slices.Repeat([]int32{-1}, g.Count)
	triangles, doubles := slices.Clone(g.Triangles), map[[2]int32]uint32{}
	for corner, point := range g.Triangles {
		own := kind[table.FaceOf(g.Faces, corner/3)]
		if kinds[point] < 0 || kinds[point] == own {
			kinds[point] = own
			continue
		}
		key := [2]int32{int32(point), own}
		if doubles[key] == 0 {
			doubles[key], rows, kinds = uint32(len(rows)), append(rows, int32(point)), append(kinds, own)
		}
		triangles[corner] = doubles[key]
	}
	out, err := withDoubles(b, g, rows, triangles)
	if err != nil {
		return geometry.Geometry{}, err
	}
	mask := make([]int32, len(kinds))
	for i, k := range kinds {
		mask[i], kinds[i] = min(k+1, 1), max(k, 0)
	}
	for _, a := range attributes {
		if old, _ := out.Stored(a.Name); old.Type != a.Type {
			out = out.Without(a.Name)
		}
		if out, err = table.Overlay(out, a.Name, table.GatherColumn(a.Column, kinds), mask); err != nil {
			return geometry.Geometry{}, err
		}
	}
	return out, nil
}
