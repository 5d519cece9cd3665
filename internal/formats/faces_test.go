package formats_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/formatstest"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/formats/obj"
	"github.com/procgen/procgen/internal/formats/ply"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// edgesOf returns g's numbers of faces, of edges, and of edges with one face.
func edgesOf(t *testing.T, g geometry.Geometry) (counts [3]int) {
	t.Helper()
	m, err := topology.Of(measure.Budget, measure.Sound(t, g))
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range m.Edges {
		if e.Faces == 1 {
			counts[2]++
		}
	}
	return [3]int{m.Len(), len(m.Edges), counts[2]}
}

func written(t *testing.T, g geometry.Geometry, write func(io.Writer, *formats.Scene) error) string {
	t.Helper()
	var file strings.Builder
	s := &formats.Scene{Budget: measure.Budget}
	if err := errors.Join(s.Add("out", g), s.Finish(true), write(&file, s)); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestFilesKeepPolygonsAndSeams(t *testing.T) {
	must, box := measure.Must(t), meshes.Box(vec.Vec3{1, 1, 1})
	toOBJ := func(w io.Writer, s *formats.Scene) error { _, err := obj.Write(w, s, "a"); return err }
	painted := box.With(geometry.MaterialIndex, geometry.Column{Type: geometry.Int, Ints: append(slices.Repeat([]int32{-1}, 4), make([]int32, 20)...)})
	painted.Materials = []*material.Material{nil}
	var frame topology.Polygons
	frame.Add([]uint32{0, 1, 2, 3}, []uint32{7, 6, 5, 4})
	ring := must(topology.Fill(measure.Budget, meshes.WithNormals(geometry.Mesh([]vec.Vec3{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {1, 1}, {2, 1}, {2, 2}, {1, 2}},
		[]uint32{0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7})), frame))
	for name, c := range map[string]struct {
		g    geometry.Geometry
		want [3]int
	}{
		"a box":              {box, [3]int{6, 12, 0}},
		"two boxes in place": {must(table.Concat(measure.Budget, []geometry.Geometry{box, box})), [3]int{12, 24, 0}},
		"two materials":      {painted, [3]int{6, 12, 0}},
		"a sphere":           {must(meshes.UVSphere(measure.Budget, 1, 8, 4)), [3]int{32, 56, 0}},
		"a face with a hole": {ring, [3]int{2, 10, 8}},
	} {
		back := formatstest.Reader(obj.Read).Must(t, formatstest.Source(t, "a.obj", written(t, c.g, toOBJ), "a.mtl", "newmtl default\n"))
		if got := edgesOf(t, back); got != c.want || back.Count != c.g.Count {
			t.Errorf("%s comes back with %d points and %v faces, edges and open edges", name, back.Count, got)
		}
		measure.Near(t, name, measure.Area(back), measure.Area(c.g), 1e-5)
	}
	glb := written(t, painted, func(w io.Writer, s *formats.Scene) error { return gltf.Write(w, s, false) })
	if got := edgesOf(t, formatstest.Reader(gltf.Read).Must(t, formatstest.Source(t, "a.glb", glb))); got != [3]int{12, 18, 0} {
		t.Errorf("a box comes back from glTF with %v", got)
	}
	if got := edgesOf(t, formatstest.Reader(ply.Read).Must(t, formatstest.Source(t, "a.ply", written(t, box, ply.Write)))); got != [3]int{6, 12, 0} {
		t.Errorf("a box comes back from PLY with %v", got)
	}
}
