package main

import (
	"fmt"
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of table.Mix: three indices, then two weights.
const mixU, mixV, mixSize = 12, 16, 20

// bundleWidth is the number of floats in a row of a table.bundle.
const bundleWidth = 8

// blends writes the kernels of package table.
func blends() {
	for width := 2; width <= 4; width++ {
		columnKernel(width)
	}
	bundleKernel(2)
	bundleKernel(3)
	normalizeKernel()
}

func columnKernel(width int) {
	name := fmt.Sprintf("blend%dAVX2", width)
	build.TEXT(name, build.NOSPLIT, "func(out, in *float32, points int, mixes *int32, n int) int")
	build.Doc(name + " takes at least one mix, and returns how many it did. It stops at one that names no point.")
	build.Pragma("noescape")
	out := param("out")
	eachMix(width, func(x reg.VecVirtual) {
		storeFloats(x, operand.Mem{Base: out}, width)
		build.ADDQ(operand.U8(4*width), out)
	})
}

func bundleKernel(columns int) {
	name := fmt.Sprintf("bundle%dAVX2", columns)
	build.TEXT(name, build.NOSPLIT, "func(out *[3]*float32, widths *[3]int, third *[4]int32, in *float32, points int, mixes *int32, n int) int")
	build.Doc(name+" blends rows, and splits them among the columns. third has the lanes of the third column, if there is one.",
		"It writes four floats at each element, whatever the column's width.",
		"It takes at least one mix, and returns how many it did. It stops at one that names no point.")
	build.Pragma("noescape")
	pointers, widths := operand.Mem{Base: param("out")}, operand.Mem{Base: param("widths")}
	out, strides := make([]reg.Register, columns), make([]reg.Register, columns)
	for k := range columns {
		out[k], strides[k] = build.GP64(), build.GP64()
		build.MOVQ(pointers.Offset(8*k), out[k])
		build.MOVQ(widths.Offset(8*k), strides[k])
		build.SHLQ(operand.U8(2), strides[k])
	}
	third := build.YMM()
	build.VBROADCASTF128(operand.Mem{Base: param("third")}, third)
	eachMix(bundleWidth, func(row reg.VecVirtual) {
		build.VMOVUPS(row.AsX(), operand.Mem{Base: out[0]})
		build.VEXTRACTF128(operand.U8(1), row, operand.Mem{Base: out[1]})
		if columns == 3 {
			build.VMOVUPS(apply(build.VPERMPS, third, row).AsX(), operand.Mem{Base: out[2]})
		}
		for k := range columns {
			build.ADDQ(strides[k], out[k])
		}
	})
}

// eachMix ends a kernel with a loop that blends elements of width floats, and has store write each result.
func eachMix(width int, store func(x reg.VecVirtual)) {
	in, points, mix, n, done := param("in"), param("points"), param("mixes"), param("n"), build.GP64()
	build.XORQ(done, done)

	build.Label("next")
	var corners [3]reg.VecVirtual
	for k := range corners {
		index := build.GP64()
		build.MOVLQSX(operand.Mem{Base: mix, Disp: 4 * k}, index)
		build.CMPQ(index, points)
		build.JAE(operand.LabelRef("end"))
		corners[k] = loadFloats(element(in, index, width), width)
	}
	a, b, c := corners[0], corners[1], corners[2]
	weight := register(width)
	build.VSUBPS(a, b, b)
	build.VBROADCASTSS(operand.Mem{Base: mix, Disp: mixU}, weight)
	build.VMULPS(weight, b, b)
	build.VSUBPS(a, c, c)
	build.VBROADCASTSS(operand.Mem{Base: mix, Disp: mixV}, weight)
	build.VMULPS(weight, c, c)
	build.VADDPS(b, a, a)
	build.VADDPS(c, a, a)
	store(a)
	build.ADDQ(operand.U8(mixSize), mix)
	build.INCQ(done)
	build.CMPQ(done, n)
	build.JLT(operand.LabelRef("next"))

	build.Label("end")
	build.Store(done, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// element returns the address of an element of a column. It changes index.
func element(column, index reg.Register, width int) operand.Mem {
	switch width {
	case 2:
		return operand.Mem{Base: column, Index: index, Scale: 8}
	case 3:
		build.LEAQ(operand.Mem{Base: index, Index: index, Scale: 2}, index)
		return operand.Mem{Base: column, Index: index, Scale: 4}
	}
	build.SHLQ(operand.U8(bits.TrailingZeros(uint(4*width))), index)
	return operand.Mem{Base: column, Index: index, Scale: 1}
}

// normalizeKernel follows table's restoreLength. Eight normals fill three registers.
func normalizeKernel() {
	var pick, spread [3]operand.Mem
	for k := range 3 {
		pick[k] = byLane(fmt.Sprint("pick", k), func(normal int) int { return (3*normal + k) % 8 })
		spread[k] = byLane(fmt.Sprint("spread", k), func(lane int) int { return (8*k + lane) / 3 })
	}
	build.TEXT("normalizeAVX2", build.NOSPLIT, "func(normals *float32, n int) int")
	build.Doc("normalizeAVX2 takes a positive multiple of 8 normals, and returns how many it did. It stops at eight of which one is too short.")
	build.Pragma("noescape")
	normals, n, done := operand.Mem{Base: param("normals")}, param("n"), build.GP64()
	build.XORQ(done, done)

	build.Label("next")
	var parts, squares [3]value
	for k := range parts {
		parts[k] = load(normals.Offset(32 * k))
		squares[k] = mul(parts[k], parts[k])
	}
	// In each lane, exactly one of the three registers holds a given axis.
	along := func(axis int) value {
		var masks [3]uint8
		for at := axis; at < 24; at += 3 {
			masks[at/8] |= 1 << (at % 8)
		}
		x := build.YMM()
		build.VBLENDPS(operand.U8(masks[1]), squares[1], squares[0], x)
		build.VBLENDPS(operand.U8(masks[2]), squares[2], x, x)
		return apply(build.VPERMPS, pick[axis], x)
	}
	square := apply(build.VADDPS, apply(build.VADDPS, along(0), along(1)), along(2))
	test := func(comparison uint8, with float32) {
		holds := build.YMM()
		build.VCMPPS(operand.U8(comparison), singles(with), square, holds)
		build.VTESTPS(holds, holds)
	}
	const notEqual = 0x04
	test(notEqual, 1)
	build.JEQ(operand.LabelRef("unit"))
	test(less, 1e-20)
	build.JNE(operand.LabelRef("end"))
	build.VSQRTPS(square, square)
	scale := apply(build.VDIVPS, singles(1), square)
	for k, part := range parts {
		put(normals.Offset(32*k), mul(part, apply(build.VPERMPS, spread[k], scale)))
	}
	build.Label("unit")
	build.ADDQ(operand.U8(96), normals.Base)
	build.ADDQ(operand.U8(8), done)
	build.CMPQ(done, n)
	build.JLT(operand.LabelRef("next"))

	build.Label("end")
	build.Store(done, build.ReturnIndex(0))
	build.VZEROUPPER()
	build.RET()
}

// byLane returns a vector of eight integers in read-only memory.
func byLane(name string, of func(lane int) int) operand.Mem {
	vector := build.GLOBL(name, build.RODATA|build.NOPTR)
	for lane := range 8 {
		build.DATA(4*lane, operand.U32(of(lane)))
	}
	return vector
}

// register returns a new register that holds width floats.
func register(width int) reg.VecVirtual {
	if width > 4 {
		return build.YMM()
	}
	return build.XMM()
}

// loadFloats reads two, three, four or eight floats, and no memory beyond them.
func loadFloats(from operand.Mem, width int) reg.VecVirtual {
	x := register(width)
	if width >= 4 {
		build.VMOVUPS(from, x)
		return x
	}
	build.VMOVSD(from, x)
	if width == 3 {
		build.VINSERTPS(operand.U8(2<<4), from.Offset(8), x, x)
	}
	return x
}

func storeFloats(x reg.VecVirtual, to operand.Mem, width int) {
	if width == 4 {
		build.VMOVUPS(x, to)
		return
	}
	build.VMOVSD(x, to)
	if width == 3 {
		build.VEXTRACTPS(operand.U8(2), x, to.Offset(8))
	}
}
