package geom_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/curves"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/points"
	"github.com/procgen/procgen/vec"
)

// BenchmarkAlgorithms times the parts of the standard workloads that are not expressions.
func BenchmarkAlgorithms(b *testing.B) {
	must, random := measure.Must(b), rand.New(rand.NewPCG(1, 2))
	grid := func(n float64) geometry.Geometry { return must(meshes.Grid(measure.Budget, vec.Vec2{100, 100}, n, n)) }
	terrain, field, ball := grid(1000), grid(200), must(meshes.Icosphere(measure.Budget, 1, 2))
	sites := geometry.Points(grid(100).Positions())
	turns := make([]vec.Vec4, sites.Count)
	for i := range turns {
		turns[i] = vec.Vec4(vec.Euler(vec.Vec3{random.Float32(), random.Float32(), random.Float32()}))
	}
	balls := sites.With("orient", geometry.ColumnOf(turns))
	balls.Prototypes = []geometry.Geometry{ball}
	lines := must(curves.FromPoints(measure.Budget, sites, 64)).Without("u")
	for i := range lines.Count {
		lines.Positions()[i][0] += 0.05 * random.Float32()
		lines.Positions()[i][1] = float32(i%64) / 6.4
	}
	radii := slices.Repeat([]float32{0.05}, lines.Count)
	circle, err := curves.Circle(measure.Budget, 8, false)
	if err != nil {
		b.Fatal(err)
	}
	areas, err := points.NewAreas(measure.Budget, field)
	if err != nil {
		b.Fatal(err)
	}
	fine := must(meshes.Subdivide(measure.Budget, ball, 79))
	shift := instances.Pose{Translate: vec.Vec3{1, 2, 3}, Rotate: vec.Quat{0, 0, 0, 1}, Scale: vec.Vec3{1, 1, 1}}
	for _, w := range []struct {
		name string
		run  func() (geometry.Geometry, error)
	}{
		{"grid", func() (geometry.Geometry, error) { return meshes.Grid(measure.Budget, vec.Vec2{100, 100}, 1000, 1000) }},
		{"gridNormals", func() (geometry.Geometry, error) { return meshes.RecomputeNormals(terrain), nil }},
		{"scatter", func() (geometry.Geometry, error) { return points.Scatter(measure.Budget, field, areas, 1_000_000, 1) }},
		{"realize", func() (geometry.Geometry, error) { return instances.Realize(measure.Budget, balls) }},
		{"resample", func() (geometry.Geometry, error) { return curves.Resample(measure.Budget, lines, 64) }},
		{"sweep", func() (geometry.Geometry, error) {
			return curves.Sweep(measure.Budget, lines, radii, nil, circle, false)
		}},
		{"subdivide", func() (geometry.Geometry, error) { return meshes.Subdivide(measure.Budget, ball, 79) }},
		{"sphereNormals", func() (geometry.Geometry, error) { return meshes.RecomputeNormals(fine), nil }},
		{"translate", func() (geometry.Geometry, error) { return instances.Transform(measure.Budget, terrain, shift) }},
	} {
		b.Run(w.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := w.run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
