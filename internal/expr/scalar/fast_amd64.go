//go:build !purego

package scalar

import "golang.org/x/sys/cpu"

//go:generate go run -C ../avx2gen . -out ../scalar/avx2_amd64.s -stubs ../scalar/avx2_amd64.go -pkg scalar

var vectorKernels = map[*Op]vectorKernel{
	Add: addAVX2, Sub: subAVX2, Mul: mulAVX2, Div: divAVX2, Min: minAVX2, Max: maxAVX2, Neg: negAVX2, Abs: absAVX2, Sqrt: sqrtAVX2,
	Floor: floorAVX2, Ceil: ceilAVX2, Trunc: truncAVX2, Round: roundAVX2, ToFloat: toFloatAVX2, ToInt: toIntAVX2,
	Less: lessAVX2, LessEqual: lessEqualAVX2, Equal: equalAVX2, LessInt: lessIntAVX2, EqualInt: equalIntAVX2,
	Select: selectAVX2, SelectInt: selectAVX2, And: andAVX2, Or: orAVX2, Xor: xorAVX2,
	AddInt: addIntAVX2, SubInt: subIntAVX2, MulInt: mulIntAVX2, MinInt: minIntAVX2, MaxInt: maxIntAVX2,
	Sin: sinAVX2, Cos: cosAVX2, Exp: expAVX2, Exp2: exp2AVX2, Log: logAVX2, Log2: log2AVX2, Pow: powAVX2,
	Hash: hashAVX2, Unit: unitAVX2, addProduct: addProductAVX2, subProduct: subProductAVX2,
}

func init() {
	if !cpu.X86.HasAVX2 {
		return
	}
	for op, kernel := range vectorKernels {
		if op.vector = kernel; op == Log || op == Log2 || op == Pow {
			op.mend = func(f *Frame) { mend(op, f) }
		}
	}
}

// mend recomputes the elements for which the logarithm's series is not valid.
func mend(op *Op, f *Frame) {
	for i, x := range f.In[0] {
		switch {
		case regular(x) && x != 1:
		case op == Pow:
			f.Out[0][i] = pow(x, f.In[1][i])
		default:
			f.Out[0][i] = log(x)
		}
	}
}
