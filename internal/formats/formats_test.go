package formats_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/formats/formatstest"
	"github.com/procgen/procgen/internal/formats/gltf"
	"github.com/procgen/procgen/internal/formats/obj"
	"github.com/procgen/procgen/internal/formats/ply"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

func TestPolygonsKeepTheirArea(t *testing.T) {
	check := func(positions []vec.Vec3) {
		t.Helper()
		var corners []uint32
		var shoelace float32
		for i, p := range positions {
			q := positions[(i+1)%len(positions)]
			corners, shoelace = append(corners, uint32(i)), shoelace+(p[0]*q[1]-q[0]*p[1])/2
		}
		var cut formats.Triangulator
		cut.Add(corners, func(i uint32) vec.Vec3 { return positions[i] })
		all, facing := formatstest.Area(geometry.Mesh(positions, cut.Triangles))
		if len(cut.Triangles) != 3*(len(corners)-2) || math.Abs(float64(facing/shoelace-1)) > 1e-4 || all > 1.0001*max(facing, -facing) {
			t.Fatalf("%v: %d corners, area %v of which %v faces forward, want %v", positions, len(cut.Triangles), all, facing, shoelace)
		}
	}
	for n := 4; n < 120; n++ { // stars
		positions := make([]vec.Vec3, n)
		for i := range positions {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
			positions[i] = vec.Vec3{float32(cos), float32(sin)}.Scale(float32(1 + (i*i*7+n*i)%11))
		}
		check(positions)
		slices.Reverse(positions)
		check(positions)
	}
	keyhole := []vec.Vec3{{0, 0}, {2, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}
	for i := range keyhole {
		check(slices.Concat(keyhole[i:], keyhole[:i]))
	}
}

func TestChain(t *testing.T) {
	got := formats.Chain([]uint32{1, 2, 1, 0, 2, 3, 7, 8, 9, 7, 8, 9, 3, 4, 3, 5})
	if want := [][]uint32{{0, 1, 2, 3}, {7, 8, 9, 7}, {3, 4}, {3, 5}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSplitterGivesEachDistinctCornerOnePoint(t *testing.T) {
	splitter, points := formats.NewSplitter[int](3), map[[2]int]uint32{}
	for i := range 2000 {
		vertex, corner := i%3, i*i%41
		point := splitter.Point(uint32(vertex), corner)
		if first, seen := points[[2]int{vertex, corner}]; seen && first != point || splitter.Corners[point] != corner || int(splitter.Vertices[point]) != vertex {
			t.Fatalf("corner %d of vertex %d is point %d, and was %d", corner, vertex, point, first)
		}
		points[[2]int{vertex, corner}] = point
	}
}

func TestTracksFollowIDs(t *testing.T) {
	sample := func(ids []int32, x, w float32) []geometry.Geometry {
		var positions []vec.Vec3
		var rotations []vec.Vec4
		for _, id := range ids {
			positions, rotations = append(positions, vec.Vec3{x, float32(id)}), append(rotations, vec.Vec4{0, 0, 0, w})
		}
		g := geometry.Points(positions).With("id", geometry.Column{Type: geometry.Int, Ints: ids}).With("orient", geometry.ColumnOf(rotations))
		g.Prototypes = []geometry.Geometry{meshes.Octahedron(1)}
		return []geometry.Geometry{g}
	}
	s := formats.Scene{Budget: table.Limit(1 << 20)}
	err := s.Add("out", sample([]int32{7}, 0, 1)[0])
	for n, ids := range [][]int32{{7}, {7}, {3, 7}, {3}, {3}} {
		err = errors.Join(err, s.Record(float32(n), sample(ids, float32(n), float32(2-4*(n%2)))))
	}
	if err = errors.Join(err, s.Finish(true)); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, track := range s.Outputs[0].Groups[0].Tracks {
		for _, k := range track {
			got = append(got, fmt.Sprint(k.Sample, k.Translate[:2], k.Scale[0], k.Rotate[3]))
		}
	}
	want := []string{"0 [0 7] 1 1", "1 [1 7] 1 1", "2 [2 7] 1 1", "3 [2 7] 0 1", "1 [2 3] 0 1", "2 [2 3] 1 1", "3 [3 3] 1 1", "4 [4 3] 1 1"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	formatstest.Has(t, *s.Outputs[0].Groups[0].Instances, "scale", 1, 1, 1, 0, 0, 0)
}

func BenchmarkMillion(b *testing.B) {
	budget := table.Limit(4 << 30)
	grid, _ := meshes.Grid(budget, vec.Vec2{10, 10}, 1000, 1000)
	for _, format := range []struct {
		name  string
		write func(io.Writer, *formats.Scene) error
		read  formatstest.Reader
	}{
		{"glb", func(w io.Writer, s *formats.Scene) error { return gltf.Write(w, s, false) }, gltf.Read},
		{"ply", ply.Write, ply.Read},
		{"obj", func(w io.Writer, s *formats.Scene) error { _, err := obj.Write(w, s, "a"); return err }, obj.Read},
	} {
		var file bytes.Buffer
		b.Run("write/"+format.name, func(b *testing.B) {
			for b.Loop() {
				file.Reset()
				s := &formats.Scene{Budget: budget}
				if err := errors.Join(s.Add("grid", grid), s.Finish(true), format.write(&file, s)); err != nil {
					b.Fatal(err)
				}
			}
		})
		if file.Len() == 0 {
			continue
		}
		b.Run("read/"+format.name, func(b *testing.B) {
			source := formatstest.Source(b, "a."+format.name, file.String())
			source.Env.Memory = math.MaxInt64
			for b.Loop() {
				format.read.Must(b, source)
			}
		})
	}
}
