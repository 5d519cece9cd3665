package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The immediates of VCMPPS, and of VROUNDPS with its exceptions suppressed.
const (
	equal, less, lessEqual            = 0x00, 0x11, 0x12
	toEven, downward, upward, towards = 0x08, 0x09, 0x0a, 0x0b
)

// A body changes x, which holds eight of the first argument, into the results. The other arguments are in memory.
type body func(x reg.VecVirtual, b, c operand.Mem)

// operations writes the kernels of package scalar.
func operations() {
	for _, op := range []struct {
		name        string
		instruction func(...operand.Op)
	}{
		{"add", build.VADDPS}, {"sub", build.VSUBPS}, {"mul", build.VMULPS}, {"div", build.VDIVPS},
		{"addInt", build.VPADDD}, {"subInt", build.VPSUBD}, {"mulInt", build.VPMULLD}, {"minInt", build.VPMINSD}, {"maxInt", build.VPMAXSD},
		{"and", build.VANDPS}, {"or", build.VORPS}, {"xor", build.VXORPS},
	} {
		kernel(op.name, func() body { return func(x reg.VecVirtual, b, _ operand.Mem) { op.instruction(b, x, x) } })
	}
	floats()
	comparisons()
	series()
	randoms()
}

func floats() {
	// These give their second source unless the comparison holds, so that must be the first argument.
	extreme := func(name string, instruction func(...operand.Op)) {
		kernel(name, func() body { return func(x reg.VecVirtual, b, _ operand.Mem) { instruction(x, load(b), x) } })
	}
	extreme("min", build.VMINPS)
	extreme("max", build.VMAXPS)
	withProduct := func(name string, instruction func(...operand.Op)) {
		kernel(name, func() body {
			return func(x reg.VecVirtual, b, c operand.Mem) {
				build.VMULPS(b, x, x)
				instruction(x, load(c), x)
			}
		})
	}
	withProduct("addProduct", build.VADDPS)
	withProduct("subProduct", build.VSUBPS)
	masked := func(name string, instruction func(...operand.Op), bits uint32) {
		kernel(name, func() body {
			mask := load(words(bits))
			return func(x reg.VecVirtual, _, _ operand.Mem) { instruction(mask, x, x) }
		})
	}
	masked("neg", build.VXORPS, 1<<31)
	masked("abs", build.VANDPS, 1<<31-1)
	unary("sqrt", func(x reg.VecVirtual) { build.VSQRTPS(x, x) })
	unary("toFloat", func(x reg.VecVirtual) { build.VCVTDQ2PS(x, x) })
	unary("floor", func(x reg.VecVirtual) { build.VROUNDPS(operand.U8(downward), x, x) })
	unary("ceil", func(x reg.VecVirtual) { build.VROUNDPS(operand.U8(upward), x, x) })
	unary("trunc", func(x reg.VecVirtual) { build.VROUNDPS(operand.U8(towards), x, x) })
	unary("round", func(x reg.VecVirtual) { build.VROUNDPS(operand.U8(toEven), x, x) })
	kernel("toInt", func() body {
		limit := load(words(0x4f000000)) // 2³¹
		return func(x reg.VecVirtual, _, _ operand.Mem) {
			// Whatever is out of range converts to the least int, whose bits flip into the greatest.
			number, over := build.YMM(), build.YMM()
			build.VCMPPS(operand.U8(equal), x, x, number)
			build.VCMPPS(operand.U8(lessEqual), x, limit, over)
			build.VCVTTPS2DQ(x, x)
			build.VPXOR(over, x, x)
			build.VPAND(number, x, x)
		}
	})
}

func comparisons() {
	compare := func(name string, mask func(x reg.VecVirtual, b operand.Mem)) {
		kernel(name, func() body {
			return func(x reg.VecVirtual, b, _ operand.Mem) {
				mask(x, b)
				build.VPSRLD(operand.U8(31), x, x)
			}
		})
	}
	compare("less", func(x reg.VecVirtual, b operand.Mem) { build.VCMPPS(operand.U8(less), b, x, x) })
	compare("lessEqual", func(x reg.VecVirtual, b operand.Mem) { build.VCMPPS(operand.U8(lessEqual), b, x, x) })
	compare("equal", func(x reg.VecVirtual, b operand.Mem) { build.VCMPPS(operand.U8(equal), b, x, x) })
	compare("lessInt", func(x reg.VecVirtual, b operand.Mem) { build.VPCMPGTD(x, load(b), x) })
	compare("equalInt", func(x reg.VecVirtual, b operand.Mem) { build.VPCMPEQD(b, x, x) })
	kernel("select", func() body {
		return func(x reg.VecVirtual, yes, condition operand.Mem) {
			mask := load(condition)
			build.VPSLLD(operand.U8(31), mask, mask)
			build.VBLENDVPS(mask, yes, x, x)
		}
	})
}

// randoms follows noise.Hash2 and noise.Unorm.
func randoms() {
	kernel("hash", func() body {
		golden, first, second := load(words(0x9e3779b9)), load(words(0x7feb352d)), load(words(0x846ca68b))
		fold := func(x reg.VecVirtual, shift uint8) {
			high := build.YMM()
			build.VPSRLD(operand.U8(shift), x, high)
			build.VPXOR(high, x, x)
		}
		scramble := func(x reg.VecVirtual) {
			fold(x, 16)
			build.VPMULLD(first, x, x)
			fold(x, 15)
			build.VPMULLD(second, x, x)
			fold(x, 16)
		}
		return func(state reg.VecVirtual, b, _ operand.Mem) {
			x := build.YMM()
			build.VPADDD(b, golden, x)
			scramble(x)
			build.VPXOR(x, state, state)
			scramble(state)
		}
	})
	kernel("unit", func() body {
		scale := load(words(0x33800000)) // 2⁻²⁴
		return func(x reg.VecVirtual, _, _ operand.Mem) {
			build.VPSRLD(operand.U8(8), x, x)
			build.VCVTDQ2PS(x, x)
			build.VMULPS(scale, x, x)
		}
	})
}

func unary(name string, change func(x reg.VecVirtual)) {
	kernel(name, func() body { return func(x reg.VecVirtual, _, _ operand.Mem) { change(x) } })
}

// kernel writes a vectorKernel of package scalar. prepare runs ahead of the loop.
func kernel(name string, prepare func() body) {
	build.TEXT(name+"AVX2", build.NOSPLIT, "func(out, a, b, c *float32, n, aStep, bStep, cStep int)")
	build.Pragma("noescape")
	out, a, b, c := operand.Mem{Base: param("out")}, operand.Mem{Base: param("a")}, operand.Mem{Base: param("b")}, operand.Mem{Base: param("c")}
	end, aStep, bStep, cStep := param("n"), param("aStep"), param("bStep"), param("cStep")
	build.LEAQ(out.Idx(end, 4), end)
	compute := prepare()

	build.Label("loop")
	for _, offset := range []int{0, 32} {
		x := load(a.Offset(offset))
		compute(x, b.Offset(offset), c.Offset(offset))
		build.VMOVUPS(x, out.Offset(offset))
	}
	build.ADDQ(aStep, a.Base)
	build.ADDQ(bStep, b.Base)
	build.ADDQ(cStep, c.Base)
	build.ADDQ(operand.U8(64), out.Base)
	build.CMPQ(out.Base, end)
	build.JB(operand.LabelRef("loop"))
	build.VZEROUPPER()
	build.RET()
}
