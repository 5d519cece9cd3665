package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The rows of package expr's shortRamp, each of which has a lane for each key.
const (
	rowTime = iota
	rowWidth
	rowLinear
	rowEased
	rowValues // then four rows for each component: the value, the rise, the slope out and the next key's slope in
)

// ramps writes a kernel for each width of value, with slopes and without. It follows Ramp.sample, operation for operation.
func ramps() {
	ramp("sample1AVX2", 1, false)
	ramp("sample4AVX2", 4, false)
	ramp("sampleHermite1AVX2", 1, true)
	ramp("sampleHermite4AVX2", 4, true)
}

func ramp(name string, components int, hermite bool) {
	build.TEXT(name, build.NOSPLIT, "func(out *[4]*float32, t, table *float32, keys, n int)")
	build.Pragma("noescape")
	pointer := func(name string) operand.Mem { return operand.Mem{Base: param(name)} }
	pointers, times, table := pointer("out"), pointer("t"), pointer("table")
	keys, n := param("keys"), param("n")
	outs := make([]operand.Mem, components)
	for c := range outs {
		outs[c].Base = build.GP64()
		build.MOVQ(pointers.Offset(8*c), outs[c].Base)
	}
	first, last, one := build.YMM(), build.YMM(), load(singles(1))
	build.VBROADCASTSS(table, first)
	build.VBROADCASTSS(table.Idx(keys, 4).Offset(-4), last)
	i, k := build.GP64(), build.GP64()
	build.XORQ(i, i)

	loop := func(label string, pick func(row operand.Mem, segment reg.VecVirtual) reg.VecVirtual) {
		build.Label(label)
		// VMAXPS gives its second operand for a NaN.
		t := apply(build.VMINPS, apply(build.VMAXPS, load(times.Idx(i, 4)), first), last)
		segment, reached := build.YMM(), build.YMM()
		build.VPXOR(segment, segment, segment)
		build.MOVQ(operand.U32(1), k)
		build.Label(label + "Search")
		build.VBROADCASTSS(table.Idx(k, 4), reached)
		build.VCMPPS(operand.U8(2), t, reached, reached)
		build.VPSUBD(reached, segment, segment)
		build.INCQ(k)
		build.CMPQ(k, keys)
		build.JL(operand.LabelRef(label + "Search"))

		row := func(row int) reg.VecVirtual { return pick(table.Offset(32*row), segment) }
		width := row(rowWidth)
		u := apply(build.VDIVPS, apply(build.VSUBPS, t, row(rowTime)), width)
		eased := apply(build.VMULPS, apply(build.VMULPS, u, u), apply(build.VSUBPS, load(singles(3)), apply(build.VADDPS, u, u)))
		s := apply(build.VORPS, apply(build.VANDPS, u, row(rowLinear)), apply(build.VANDPS, eased, row(rowEased)))
		var rest, bulge reg.VecVirtual
		if hermite {
			rest = apply(build.VSUBPS, one, u)
			bulge = apply(build.VMULPS, apply(build.VMULPS, width, u), rest)
		}
		for c, out := range outs {
			at := rowValues + 4*c
			value := apply(build.VADDPS, row(at), apply(build.VMULPS, row(at+1), s))
			if hermite {
				slopes := apply(build.VSUBPS, apply(build.VMULPS, row(at+2), rest), apply(build.VMULPS, row(at+3), u))
				value = apply(build.VADDPS, value, apply(build.VMULPS, bulge, slopes))
			}
			build.VMOVUPS(value, out.Idx(i, 4))
		}
		build.ADDQ(operand.U8(8), i)
		build.CMPQ(i, n)
		build.JL(operand.LabelRef(label))
		build.VZEROUPPER()
		build.RET()
	}
	// Four keys fit in each half of a vector, and a permutation within the halves is several times as fast as one across them.
	build.CMPQ(keys, operand.U8(4))
	build.JG(operand.LabelRef("many"))
	loop("few", func(row operand.Mem, segment reg.VecVirtual) reg.VecVirtual {
		lanes := build.YMM()
		build.VBROADCASTF128(row, lanes)
		return apply(build.VPERMILPS, lanes, segment)
	})
	loop("many", func(row operand.Mem, segment reg.VecVirtual) reg.VecVirtual {
		return apply(build.VPERMPS, segment, row)
	})
}
