package formats

import (
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// A Triangulator splits one file's polygons into triangles, and records which polygon each came from.
type Triangulator struct {
	topology.Triangulator
	// Faces is as in geometry.Geometry, and stays nil while every polygon is a triangle.
	Faces []uint32
}

// Add appends the n − 2 triangles of a polygon of n corners, which may be concave and need not be quite flat.
func (t *Triangulator) Add(corners []uint32, position func(point uint32) vec.Vec3) {
	before := len(t.Triangles) / 3
	if t.Triangulator.Add(position, corners); t.Faces == nil && len(corners) == 3 {
		return
	}
	face := uint32(before)
	if t.Faces == nil {
		t.Faces = make([]uint32, before, cap(t.Triangles)/3)
		table.Shift(t.Faces, nil, 0)
	} else {
		face = t.Faces[before-1] + 1
	}
	for 3*len(t.Faces) < len(t.Triangles) {
		t.Faces = append(t.Faces, face)
	}
}

// AppendStrip appends the triangles of a triangle strip. It skips the degenerate ones that stitch strips together.
func AppendStrip(triangles, strip []uint32) []uint32 {
	for i := range len(strip) - 2 {
		if a, b, c := strip[i], strip[i+1+i%2], strip[i+2-i%2]; a != b && b != c && c != a {
			triangles = append(triangles, a, b, c)
		}
	}
	return triangles
}
