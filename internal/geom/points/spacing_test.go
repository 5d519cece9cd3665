package points_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/procgen/procgen/internal/geom/measure"
	"github.com/procgen/procgen/internal/geom/points"
	"github.com/procgen/procgen/vec"
)

func TestVaryingDistancesAgreeWithBruteForce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	positions, distances := make([]vec.Vec3, 3000), make([]float32, 3000)
	want := make([]int32, len(positions))
	for i := range positions {
		positions[i] = vec.Vec3{rng.Float32()*4 - 2, rng.Float32() / 10, rng.Float32()*4 - 2}
		distances[i], want[i] = float32(math.Pow(0.002, rng.Float64()))/2-0.002, 1
		for k := range i {
			if want[k] != 0 && positions[k].Sub(positions[i]).Length() < max(distances[i], distances[k]) {
				want[i] = 0
			}
		}
	}
	keep := slices.Repeat([]int32{1}, len(positions))
	if err := points.Space(measure.Budget, positions, keep, distances); err != nil || !slices.Equal(keep, want) {
		t.Errorf("other points were kept than by brute force; error %v", err)
	}
}
