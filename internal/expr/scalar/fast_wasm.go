//go:build procgen_simd

package scalar

// Go cannot emit WebAssembly's vector instructions, so the npm package supplies them in a second module, which shares this one's
// memory. Its source is hosts/web/tools/simd.ts. The build tag procgen_simd says that it is there.

// vectorOps are in the order of that file's kernels.
var vectorOps = []*Op{
	Add, Sub, Mul, Div, Min, Max, Neg, Abs, Sqrt, Floor, Ceil, Trunc, Round, ToFloat, ToInt,
	Less, LessEqual, Equal, LessInt, EqualInt, Select, SelectInt, And, Or, Xor,
	AddInt, SubInt, MulInt, MinInt, MaxInt, Hash, Unit, addProduct, subProduct,
}

// elementwise runs a vectorKernel.
//
//go:wasmimport simd elementwise
//go:noescape
func elementwise(kernel uint32, out, a, b, c *float32, n, aStep, bStep, cStep uint32)

func init() {
	for kernel, op := range vectorOps {
		op.vector = func(out, a, b, c *float32, n, aStep, bStep, cStep int) {
			elementwise(uint32(kernel), out, a, b, c, uint32(n), uint32(aStep), uint32(bStep), uint32(cStep))
		}
	}
}
