package points_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/points"
	"github.com/procgen/procgen/vec"
)

func TestScatterIsEvenByArea(t *testing.T) {
	// Triangles of area 0, 1 and 3, at heights 0, 1 and 2.
	surface := geometry.Mesh([]vec.Vec3{{}, {0, 1, 0}, {0, 1, 1}, {2, 1, 0}, {0, 2, 0}, {0, 2, 3}, {2, 2, 0}}, []uint32{0, 0, 0, 1, 2, 3, 4, 5, 6})
	const n = 100_000
	areas, err := points.NewAreas(measure.Budget, surface)
	if err != nil {
		t.Fatal(err)
	}
	g := measure.Must(t)(points.Scatter(measure.Budget, surface, areas, n, 7))
	var shares [3]float64
	var corner float64
	for i, p := range g.Positions() {
		shares[int(p[1])] += 1.0 / n
		measure.Close(t, "N", measure.Column(g, "N").Vec3s()[i], vec.Vec3{0, 1, 0})
		if p[1] == 2 && p[0] > 1 {
			corner += 1.0 / n
		}
		if p[0] < 0 || p[2] < 0 || p[0]/2+p[2]/(2*p[1]-1) > 1.00001 {
			t.Fatalf("%v is off the surface", p)
		}
	}
	measure.Near(t, "share of the empty triangle", shares[0], 0, 0)
	measure.Near(t, "share of the small triangle", shares[1], 0.25, 0.005)
	measure.Near(t, "share of a quarter of the large one", corner, 0.75/4, 0.005)
	for _, count := range []int{50, 1001} {
		if few := measure.Must(t)(points.Scatter(measure.Budget, surface, areas, count, 7)); !slices.Equal(few.Positions(), g.Positions()[:count]) {
			t.Errorf("a count of %d moves the points", count)
		}
	}
}

func TestSpaceAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, distance := range []float32{1e-30, 0.05, 0.3, 100, math.MaxFloat32} {
		positions, keep := make([]vec.Vec3, 1500), make([]int32, 1500)
		for i := range positions {
			positions[i], keep[i] = vec.Vec3{2*random.Float32() - 1, random.Float32() - 0.5, -random.Float32()}, min(random.Int32N(5), 1)
		}
		want := slices.Clone(keep)
		for i, p := range positions {
			for k, q := range positions[:i] {
				if want[k] != 0 && p.Sub(q).Length() < distance {
					want[i] = 0
				}
			}
		}
		if err := points.Space(measure.Budget, positions, keep, slices.Repeat([]float32{distance}, len(positions))); err != nil || !slices.Equal(keep, want) {
			t.Errorf("at %v the points kept differ (%v)", distance, err)
		}
	}
}
