package geometry

import (
	"fmt"
	"slices"
)

// FaceCount returns the number of polygons. It reads all of Faces.
func (g Geometry) FaceCount() int {
	if len(g.Faces) == 0 || 3*len(g.Faces) != len(g.Triangles) {
		return len(g.Triangles) / 3
	}
	return int(slices.Max(g.Faces)) + 1
}

// Fitted returns g without the Faces, FaceAttributes and Vertices whose lengths no longer fit its triangles and points.
// procgen applies it to all geometry that it is given, so a mesh whose triangles were replaced becomes plain triangles.
func (g Geometry) Fitted() Geometry {
	if len(g.Vertices) != g.Count {
		g.Vertices = nil
	}
	switch {
	case len(g.Faces) > 0 && 3*len(g.Faces) != len(g.Triangles):
		g.Faces, g.FaceAttributes = nil, nil
	case len(g.Faces) == 0:
		if g.Faces = nil; len(g.FaceAttributes) > 0 && 3*g.FaceAttributes[0].Len() != len(g.Triangles) {
			g.FaceAttributes = nil
		}
	}
	return g
}

// validateFaces takes fitted geometry.
func (g Geometry) validateFaces() error {
	for point, first := range g.Vertices {
		if int(first) > point || g.Vertices[first] != first {
			return fmt.Errorf("point %d is in vertex %d, which is not the first point of a vertex", point, first)
		}
	}
	count := g.FaceCount()
	if g.Faces != nil {
		used := make([]bool, min(count, len(g.Faces)+1))
		for _, face := range g.Faces {
			used[min(int(face), len(used)-1)] = true
		}
		if face := slices.Index(used, false); face >= 0 {
			return fmt.Errorf("face %d of %d has no triangle", face, count)
		}
	}
	for i, a := range g.FaceAttributes {
		switch numbers := len(a.Floats) + len(a.Ints); {
		case i > 0 && g.FaceAttributes[i-1].Name >= a.Name:
			return fmt.Errorf("face attribute %q is repeated or out of order", a.Name)
		case a.Type < Float || a.Type > Bool:
			return fmt.Errorf("face attribute %q has no type", a.Name)
		case a.Len() != count || numbers != count*a.Type.Width():
			return fmt.Errorf("face attribute %q, a %s, holds %d numbers for %d faces", a.Name, a.Type, numbers, count)
		}
		if s, ok := standards[a.Name]; ok && s.Type != a.Type {
			return fmt.Errorf("face attribute %q is a %s, and must be a %s", a.Name, a.Type, s.Type)
		}
	}
	return nil
}
