//go:build !purego

package scalar

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestVectorKernelsGiveTheBitsOfTheLoops(t *testing.T) {
	inf := float32(math.Inf(1))
	edges := []float32{0, math.Float32frombits(1 << 31), 0.5, -0.5, 1.5, 2.5, 1, -1, inf, -inf, inf - inf, 1e-40, 0x1p31, -0x1p31, 3e9, -3e9}
	random := rand.New(rand.NewPCG(1, 2))
	const n = 4099
	for op := range vectorKernels {
		var slow Frame
		for i := range n {
			for arg := range 2 {
				x := [...]float32{edges[random.IntN(len(edges))], float32(random.NormFloat64() * 9), math.Float32frombits(random.Uint32())}[i%3]
				slow.In[arg] = append(slow.In[arg], x)
			}
			slow.In[2] = append(slow.In[2], math.Float32frombits(random.Uint32N(2)))
		}
		want, got := make([]float32, n), make([]float32, n)
		fast := slow
		slow.Out[0], fast.Out[0] = want, got
		op.Loop(&slow)
		op.run(&fast)
		for i := range n {
			bothNaN := op.Result == Float && math.IsNaN(float64(got[i])) && math.IsNaN(float64(want[i]))
			if math.Float32bits(got[i]) != math.Float32bits(want[i]) && !bothNaN {
				t.Errorf("%s(%g, %g) = %g, want %g", op.Name, slow.In[0][i], slow.In[1][i], got[i], want[i])
				break
			}
		}
	}
}
