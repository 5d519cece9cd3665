package tests

import (
	"math"
	"testing"

	"github.com/procgen/procgen"
)

func TestIvyClingsBranchesAndReachesTheTop(t *testing.T) {
	s := playShow(t, procgen.CPU, "ivy", map[string]any{"roots": 2, "speed": 1.5})
	early, late := s.outputs(0.4)["stems"].Geometry, s.outputs(2.5)["stems"].Geometry
	if low, high := early.Bounds().Max[1], late.Bounds().Max[1]; low > 0.8 || high < 2.1 {
		t.Errorf("the stems reach %g m early, and %g m late", low, high)
	}
	orders, _ := late.Stored("order")
	twigs := 0
	for i, p := range late.Positions() {
		off := max(math.Abs(float64(p[0]))-2.2, float64(p[1])-2.11, math.Abs(float64(p[2]))-0.21)
		if math.Abs(off) > 0.04 {
			t.Fatalf("a stem at %v is %g m off the wall", p, off)
		}
		if orders.Ints[i] > 1 {
			twigs++
		}
	}
	if twigs < 20 {
		t.Errorf("only %d of %d stems are on branches of branches", twigs, late.Count)
	}
}
