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
	const n = 2051
	for op := range vectorKernels {
		// Each bit of uniform gives one argument a single value.
		for uniform := range 8 {
			var (
				slow   Frame
				b      Builder
				args   []Reg
				inputs []View
			)
			for arg := range 3 {
				for i := range n {
					x := [...]float32{edges[random.IntN(len(edges))], float32(random.NormFloat64() * 9), math.Float32frombits(random.Uint32())}[(i+1)%3]
					if arg == 2 && (op == Select || op == SelectInt) {
						x = math.Float32frombits(random.Uint32N(2))
					}
					slow.In[arg] = append(slow.In[arg], x)
				}
				args, inputs = append(args, b.Input(Float, arg, 0)), append(inputs, View{Parts: [4][]float32{slow.In[arg]}, Stride: 1})
				if uniform>>arg&1 != 0 {
					fill(slow.In[arg], slow.In[arg][0])
					inputs[arg] = View{Parts: [4][]float32{slow.In[arg][:1]}}
				}
			}
			want, got := make([]float32, n), make([]float32, n)
			slow.Out[0] = want
			op.Loop(&slow)
			var m Machine
			m.Load(b.Finish([][]Reg{{b.Do(op, args...)}}))
			m.Prepare(n)
			m.Run(0, n, inputs, []View{{Parts: [4][]float32{got}, Stride: 1}})
			for i := range n {
				bothNaN := op.Result == Float && math.IsNaN(float64(got[i])) && math.IsNaN(float64(want[i]))
				if math.Float32bits(got[i]) != math.Float32bits(want[i]) && !bothNaN {
					t.Errorf("%s(%g, %g) = %g, want %g", op.Name, slow.In[0][i], slow.In[1][i], got[i], want[i])
					break
				}
			}
		}
	}
}
