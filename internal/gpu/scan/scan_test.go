package scan_test

import (
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/internal/gpu/gputest"
	"github.com/procgen/procgen/internal/gpu/scan"
)

func TestAgainstALoop(t *testing.T) {
	const capacity = 600_000
	random := rand.New(rand.NewPCG(1, 2))
	values := make([]uint32, capacity)
	for i := range values {
		values[i] = random.Uint32N(100)
	}
	sums := gputest.Buffer(t, make([]uint32, capacity+1))
	s, err := scan.New(gputest.Device(t), gputest.Buffer(t, values), sums, capacity)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Release()
	for _, count := range []int{capacity, 0, 1, 7, 2047, 2048, 2049, 4096, 70_001} {
		s.Run(count)
		want := uint32(0)
		for i, got := range gputest.Read[uint32](t, sums, count+1) {
			if got != want {
				t.Fatalf("sum %d of %d is %d, want %d", i, count, got, want)
			}
			if i < count {
				want += values[i]
			}
		}
	}
}
