package particles_test

import (
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/graphtest"
)

// cone returns a function that takes one step of that workload, in its steady state, and fills the instance buffer.
func cone(t testing.TB, count int) func() {
	engine, err := procgen.New(procgen.Options{Backend: procgen.CPU})
	graphtest.Must(t, err)
	program, err := engine.Load(t.Context(), "../../bench/workloads/cone.procGraph")
	graphtest.Must(t, err)
	g, err := program.NewGenerator(procgen.GeneratorOptions{Inputs: map[string]any{"count": count}})
	graphtest.Must(t, err)
	t.Cleanup(g.Close)
	graphtest.Must(t, g.Seek(t.Context(), 6))
	return func() {
		graphtest.Must(t, g.Advance(t.Context(), dt))
		f, err := g.Frame(t.Context())
		graphtest.Must(t, err)
		if len(f.Draws) != 1 || f.Draws[0].Instances.Count != count {
			t.Fatalf("the frame does not hold %d particles", count)
		}
	}
}

func TestASteadyStepOfTheConeAllocatesNothing(t *testing.T) {
	step := cone(t, 24000)
	// One run of many steps, because the average of several is rounded down.
	if allocations := testing.AllocsPerRun(1, func() {
		for range 150 {
			step()
		}
	}); allocations != 0 {
		t.Fatalf("150 steps allocate %v times", allocations)
	}
}

func BenchmarkCone(b *testing.B) {
	step := cone(b, 100000)
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
}
