//go:build procgen_simd

package expr

import (
	"unsafe"

	"github.com/procgen/procgen/internal/expr/scalar"
)

// The vector kernel reads a ramp's keys in place, so it needs no other form of them.
type shortRamp struct{}

func shorten(*Ramp) *shortRamp { return nil }

// These fail to compile if RampKey's size is no longer the one that the kernel knows.
var _, _ = [unsafe.Sizeof(RampKey{}) - 56]byte{}, [56 - unsafe.Sizeof(RampKey{})]byte{}

// sampleRamp is Ramp.sample for n elements, in hosts/web/tools/simd.ts.
//
//go:wasmimport simd sampleRamp
//go:noescape
func sampleRamp(x, y, z, w, t *float32, n uint32, keys unsafe.Pointer, count uint32, repeat bool)

// sampleMany samples the first elements of a frame, and returns how many.
func (r rampTable) sampleMany(f *scalar.Frame) int {
	n := len(f.In[0])
	if n == 0 || len(r.Keys) == 0 {
		return 0
	}
	sampleRamp(&f.Out[0][0], &f.Out[1][0], &f.Out[2][0], &f.Out[3][0], &f.In[0][0], uint32(n), unsafe.Pointer(&r.Keys[0]), uint32(len(r.Keys)), r.Repeat)
	return n
}
