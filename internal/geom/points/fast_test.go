package points

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/procgen/procgen/internal/geom/table"
)

func TestVectorKernelPicksWhatThePlainCodeDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []uint32{1, 7, 70_001} {
		slots, triangles := make([]slot, count), make([]uint32, 3*count)
		for k := range slots {
			slots[k] = slot{random.Uint32(), random.Uint32N(count)}
		}
		for k := range triangles {
			triangles[k] = uint32(k)
		}
		for _, n := range []int{5, 8, 256, 1003} {
			start, seed := random.IntN(1<<30), random.Uint32()
			want, got := make([]table.Mix, n), make([]table.Mix, n)
			locate(want, start, seed, slots, triangles)
			clear(want[locateVectors(got, start, seed, slots, triangles):])
			if !slices.Equal(got, want) {
				t.Errorf("%d points on %d triangles differ", n, count)
			}
		}
	}
}
