package table

import (
	"slices"

	"github.com/procgen/procgen/geometry"
)

// WithCorners returns g with an attribute taken from a column that has an element for each triangle corner. A point that needs
// several values is duplicated at the end of the table, and ids are then renumbered. A point on no triangle keeps its value,
// or gets zero.
func WithCorners(g geometry.Geometry, name string, corners geometry.Column) geometry.Geometry {
	width := int32(corners.Type.Width())
	value := func(corner int32) (v [4]float64) {
		for k := range width {
			if corners.Type >= geometry.Int {
				v[k] = float64(corners.Ints[corner])
			} else {
				v[k] = float64(corners.Floats[corner*width+k])
			}
		}
		return v
	}
	type variant struct {
		point uint32
		value [4]float64
	}
	rows, from := Rows(g.Count), slices.Repeat([]int32{-1}, g.Count) // for each point, its source and the corner with its value
	copies, triangles := map[variant]uint32{}, slices.Clone(g.Triangles)
	for corner, point := range g.Triangles {
		if from[point] < 0 {
			from[point] = int32(corner)
		} else if own := (variant{point, value(int32(corner))}); own.value != value(from[point]) {
			at, ok := copies[own]
			if !ok {
				at = uint32(len(rows))
				copies[own], rows, from = at, append(rows, int32(point)), append(from, int32(corner))
			}
			triangles[corner] = at
		}
	}
	if len(rows) > g.Count {
		g.Attributes, g.Vertices, g.Count, g.Triangles = Gather(g.Without("id"), rows).Attributes, GatherVertices(g, rows), len(rows), triangles
	}
	column := geometry.NewColumn(corners.Type, g.Count)
	if old, ok := g.Stored(name); ok && old.Type == column.Type {
		Copy(column, 0, old)
	}
	for point, corner := range from {
		if corner >= 0 {
			Fill(column, point, 1, corners, int(corner))
		}
	}
	return g.With(name, column)
}
