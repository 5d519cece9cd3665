package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// expressions writes the kernels of package expr.
func expressions() {
	ramps()
	transposing("gatherAVX2", true)
	transposing("scatterAVX2", false)
}

// transposing writes a kernel that moves four words at each of some addresses to four planes, or back.
func transposing(name string, gathers bool) {
	build.TEXT(name, build.NOSPLIT, "func(a, b, c, d, words *float32, at *int32, n int)")
	build.Doc(name + " takes a positive multiple of 8 elements.")
	build.Pragma("noescape")
	planes := [4]reg.Register{param("a"), param("b"), param("c"), param("d")}
	words, at, n, i := param("words"), param("at"), param("n"), build.GP64()
	build.XORQ(i, i)
	record := func(element int) operand.Mem {
		address := build.GP64()
		build.MOVLQSX(operand.Mem{Base: at, Index: i, Scale: 4, Disp: 4 * element}, address)
		return operand.Mem{Base: words, Index: address, Scale: 4}
	}

	// Row k holds the words of element k in its low half, and those of element k + 4 in its high half.
	build.Label("next")
	var rows [4]reg.VecVirtual
	for k := range rows {
		if rows[k] = build.YMM(); gathers {
			build.VMOVUPS(record(k), rows[k].AsX())
			build.VINSERTF128(operand.U8(1), record(k+4), rows[k], rows[k])
		} else {
			build.VMOVUPS(operand.Mem{Base: planes[k], Index: i, Scale: 4}, rows[k])
		}
	}
	for k, column := range transpose(rows) {
		if gathers {
			build.VMOVUPS(column, operand.Mem{Base: planes[k], Index: i, Scale: 4})
		} else {
			build.VMOVUPS(column.AsX(), record(k))
			build.VEXTRACTF128(operand.U8(1), column, record(k+4))
		}
	}
	build.ADDQ(operand.U8(8), i)
	build.CMPQ(i, n)
	build.JL(operand.LabelRef("next"))
	build.VZEROUPPER()
	build.RET()
}

// transpose turns the 4 × 4 words in each half of four vectors.
func transpose(rows [4]reg.VecVirtual) (columns [4]reg.VecVirtual) {
	for half, unpack := range []func(...operand.Op){build.VUNPCKLPS, build.VUNPCKHPS} {
		front, back := build.YMM(), build.YMM()
		unpack(rows[1], rows[0], front)
		unpack(rows[3], rows[2], back)
		for k, join := range []func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD} {
			columns[2*half+k] = build.YMM()
			join(back, front, columns[2*half+k])
		}
	}
	return columns
}
