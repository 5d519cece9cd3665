//go:build procgen_simd

package scalar

import "unsafe"

// Go cannot emit WebAssembly's vector instructions, so the npm package supplies them in a second module, which shares this one's
// memory. Its source is hosts/web/tools/simd.ts. The build tag procgen_simd says that it is there.

// vectorOps are in the order of that file's kernels.
var vectorOps = []*Op{
	Add, Sub, Mul, Div, Min, Max, Neg, Abs, Sqrt, Floor, Ceil, Trunc, Round, ToFloat, ToInt,
	Less, LessEqual, Equal, LessInt, EqualInt, Select, SelectInt, And, Or, Xor,
	AddInt, SubInt, MulInt, MinInt, MaxInt, Hash, Unit,
}

// elementwise computes n elements, a positive multiple of vectorStep, to the same bits as the operation's Loop.
//
//go:wasmimport simd elementwise
//go:noescape
func elementwise(kernel uint32, out, a, b, c *float32, n uint32)

func init() {
	for kernel, op := range vectorOps {
		op.fast = func(f *Frame) {
			n := len(f.Out[0])
			whole := n &^ (vectorStep - 1)
			if whole > 0 {
				elementwise(uint32(kernel), &f.Out[0][0], &f.In[0][0], unsafe.SliceData(f.In[1]), unsafe.SliceData(f.In[2]), uint32(whole))
			}
			if whole < n {
				f.skip(whole)
				op.Loop(f)
			}
		}
	}
}
