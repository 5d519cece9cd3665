package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// records writes the kernels of package packing.
func records() {
	weave()
	extremes()
}

func param(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// weave finishes eight records before it begins the next eight, so that each line of the cache is written in one visit.
func weave() {
	const sliceBytes, ahead = 24, 1024
	build.TEXT("weaveAVX2", build.NOSPLIT, "func(records *float32, rows *int32, planes *[]float32, stride, n int)")
	build.Doc("weaveAVX2 takes a positive multiple of 8 elements, and a plane for each of four or more words.")
	build.Pragma("noescape")
	argument := func(name string) operand.Op {
		resolved, _ := build.Param(name).Resolve()
		return resolved.Addr
	}
	i, word, planes, scratch := build.GP64(), build.GP64(), build.GP64(), build.GP64()
	last := param("stride")
	build.SUBQ(operand.U8(4), last)
	build.XORQ(i, i)

	build.Label("next")
	var records [8]operand.Mem
	build.Load(build.Param("rows"), scratch)
	build.Load(build.Param("records"), planes)
	for k := range records {
		record := build.GP64()
		build.MOVLQSX(operand.Mem{Base: scratch, Index: i, Scale: 4, Disp: 4 * k}, record)
		build.IMULQ(argument("stride"), record)
		build.LEAQ(operand.Mem{Base: planes, Index: record, Scale: 4}, record)
		build.PREFETCHT0(operand.Mem{Base: record, Disp: ahead})
		records[k] = operand.Mem{Base: record, Index: word, Scale: 4}
	}
	build.XORQ(word, word)

	build.Label("words")
	build.IMUL3Q(operand.U8(sliceBytes), word, planes)
	build.ADDQ(argument("planes"), planes)
	var in [4]reg.VecVirtual
	for k := range in {
		build.MOVQ(operand.Mem{Base: planes, Disp: sliceBytes * k}, scratch)
		in[k] = load(operand.Mem{Base: scratch, Index: i, Scale: 4})
	}
	// The stores are in the order of the elements, because the last one for a row must win.
	columns := transpose(in)
	for k, column := range columns {
		build.VMOVUPS(column.AsX(), records[k])
	}
	for k, column := range columns {
		build.VEXTRACTF128(operand.U8(1), column, records[k+4])
	}
	build.CMPQ(word, last)
	build.JE(operand.LabelRef("done"))
	build.ADDQ(operand.U8(4), word)
	build.CMPQ(word, last)
	build.CMOVQGT(last, word)
	build.JMP(operand.LabelRef("words"))

	build.Label("done")
	build.ADDQ(operand.U8(8), i)
	build.CMPQ(i, argument("n"))
	build.JL(operand.LabelRef("next"))
	build.VZEROUPPER()
	build.RET()
}

func extremes() {
	build.TEXT("extremesAVX2", build.NOSPLIT, "func(bounds *[2][4]float32, words *float32, stride, pairs int)")
	build.Doc("extremesAVX2 widens a low and a high bound by the four words at the start of each stride, two strides at a time.")
	build.Pragma("noescape")
	bounds, words, stride, pairs := operand.Mem{Base: param("bounds")}, param("words"), param("stride"), param("pairs")
	low, high, x := build.YMM(), build.YMM(), build.YMM()
	build.VBROADCASTF128(bounds, low)
	build.VBROADCASTF128(bounds.Offset(16), high)

	build.Label("next")
	build.VMOVUPS(operand.Mem{Base: words}, x.AsX())
	build.VINSERTF128(operand.U8(1), operand.Mem{Base: words, Index: stride, Scale: 4}, x, x)
	// For a NaN these give their first operand here, the bound.
	build.VMINPS(low, x, low)
	build.VMAXPS(high, x, high)
	build.LEAQ(operand.Mem{Base: words, Index: stride, Scale: 8}, words)
	build.DECQ(pairs)
	build.JNZ(operand.LabelRef("next"))

	build.VEXTRACTF128(operand.U8(1), low, x.AsX())
	build.VMINPS(low.AsX(), x.AsX(), x.AsX())
	build.VMOVUPS(x.AsX(), bounds)
	build.VEXTRACTF128(operand.U8(1), high, x.AsX())
	build.VMAXPS(high.AsX(), x.AsX(), x.AsX())
	build.VMOVUPS(x.AsX(), bounds.Offset(16))
	build.VZEROUPPER()
	build.RET()
}
