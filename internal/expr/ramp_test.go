package expr

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/procgen/procgen/internal/expr/scalar"
	"github.com/procgen/procgen/vec"
)

func TestManySamplesEqualSingleOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vector := func() vec.Vec4 {
		return vec.Vec4{random.Float32(), random.Float32(), -random.Float32(), random.Float32()}
	}
	for trial := range 300 {
		r := &Ramp{Type: []Type{Float, Vec4}[trial%2]}
		times := []float32{float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))}
		for at, keys := float32(0), random.IntN(10); len(r.Keys) < keys; at += 0.3 * float32(random.IntN(4)) {
			r.Keys = append(r.Keys, RampKey{at, vector(), Interpolation(random.IntN(4)), vector(), vector()})
			times = append(times, at)
		}
		for range 50 {
			times = append(times, 6*random.Float32()-1)
		}
		f := &scalar.Frame{Table: rampTable{r, shorten(r)}}
		f.In[0] = times
		for c := range f.Out {
			f.Out[c] = make([]float32, len(times))
		}
		sampleOp.Loop(f)
		for i, at := range times {
			for c := range r.Type.Width() {
				if want := r.Sample(at)[c]; f.Out[c][i] != want {
					t.Fatalf("%+v at %v gives %v; want %v", r, at, f.Out[c][i], want)
				}
			}
		}
	}
}
