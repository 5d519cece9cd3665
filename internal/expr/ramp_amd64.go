//go:build !purego

package expr

import (
	"math"

	"golang.org/x/sys/cpu"

	"github.com/procgen/procgen/internal/expr/scalar"
)

//go:generate go run -C avx2gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg expr

const rampLanes = 8

// A shortRamp holds a ramp of few keys with a lane for each, so that one permutation looks a segment up.
// The last key's segment is flat.
type shortRamp struct {
	time, width   [rampLanes]float32
	linear, eased [rampLanes]float32 // all bits set, or none
	components    [4]struct{ value, rise, out, in [rampLanes]float32 }
	hermite       bool // some key has slopes
}

// shorten returns nil for a ramp that the vector kernels cannot sample.
func shorten(r *Ramp) *shortRamp {
	if !cpu.X86.HasAVX2 || r.Repeat || len(r.Keys) < 2 || len(r.Keys) > rampLanes || r.Keys[0].T == r.Keys[1].T {
		return nil
	}
	s, all := &shortRamp{}, math.Float32frombits(math.MaxUint32)
	for k, a := range r.Keys {
		b := RampKey{Value: a.Value}
		if s.time[k], s.width[k] = a.T, 1; k+1 < len(r.Keys) {
			b = r.Keys[k+1]
			s.width[k] = b.T - a.T
		}
		switch a.Interpolation {
		case Linear:
			s.linear[k] = all
		case Smooth, Hermite:
			s.eased[k], s.hermite = all, s.hermite || a.Interpolation == Hermite
		case Step:
		}
		for c := range s.components {
			part := &s.components[c]
			if part.value[k], part.rise[k] = a.Value[c], b.Value[c]-a.Value[c]; a.Interpolation == Hermite {
				part.out[k], part.in[k] = a.Out[c], b.In[c]
			}
		}
	}
	return s
}

// sampleMany samples the first elements of a frame, and returns how many.
func (r rampTable) sampleMany(f *scalar.Frame) int {
	n := len(f.In[0]) &^ (rampLanes - 1)
	if r.short == nil || n == 0 {
		return 0
	}
	out := [4]*float32{&f.Out[0][0], &f.Out[1][0], &f.Out[2][0], &f.Out[3][0]}
	switch t, table, narrow := &f.In[0][0], &r.short.time[0], r.Type.Width() == 1; {
	case r.short.hermite && narrow:
		sampleHermite1AVX2(&out, t, table, len(r.Keys), n)
	case r.short.hermite:
		sampleHermite4AVX2(&out, t, table, len(r.Keys), n)
	case narrow:
		sample1AVX2(&out, t, table, len(r.Keys), n)
	default:
		sample4AVX2(&out, t, table, len(r.Keys), n)
	}
	return n
}
