package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The random streams of package points.
const slotStream, aliasStream, uStream, vStream = 1, 2, 3, 4

// scattering writes the kernel of package points, which follows its function locate.
func scattering() {
	const batch = 256
	lanes := byLane("lanes", func(lane int) int { return lane })
	build.TEXT("locateAVX2", 0, "func(mixes *int32, n int, first, seed uint32, slots *uint32, count uint32, triangles *uint32)")
	build.Doc(fmt.Sprintf("locateAVX2 takes a positive multiple of 8 mixes, up to %d. There are count slots, and as many triangles.", batch))
	build.Pragma("noescape")
	i, n := build.GP64(), param("n")
	array := func() operand.Mem { return build.AllocLocal(4*batch).Idx(i, 4) }
	pick, alias, u, v := array(), array(), array(), array()
	each := func(label string, step uint8, body func()) {
		build.XORQ(i, i)
		build.Label(label)
		body()
		build.ADDQ(operand.U8(step), i)
		build.CMPQ(i, n)
		build.JLT(operand.LabelRef(label))
	}

	// The keys wait in pick. Two short chains of multiplications overlap better than one long one.
	index, seed, count := apply(build.VPADDD, spreadParam("first"), lanes), spreadParam("seed"), spreadParam("count")
	each("keys", 8, func() {
		put(pick, lowBias(apply(build.VXORPS, lowBias(apply(build.VPADDD, index, words(0x9e3779b9))), seed)))
		build.VPADDD(words(8), index, index)
	})
	each("streams", 8, func() {
		key := load(pick)
		stream := func(number uint32) value { return lowBias(apply(build.VXORPS, key, words(number))) }
		unorm := func(h value) value {
			x := apply(build.VPSRLD, h, operand.U8(8))
			build.VCVTDQ2PS(x, x)
			return mul(x, singles(0x1p-24))
		}
		put(pick, highProduct(stream(slotStream), count))
		put(alias, stream(aliasStream))
		a, b := stream(uStream), stream(vStream)
		put(u, unorm(apply(build.VPMINUD, a, b)))
		put(v, unorm(apply(build.VXORPS, apply(build.VPMAXUD, a, b), words(1<<32-1))))
	})
	build.VZEROUPPER()

	const unrolled = 4
	word := func(from operand.Mem) reg.GPVirtual {
		x := build.GP32()
		build.MOVL(from, x)
		return x
	}
	slots, triangles, mixes := param("slots"), param("triangles"), param("mixes")
	each("slots", unrolled, func() {
		for at := 0; at < 4*unrolled; at += 4 {
			k := word(pick.Offset(at))
			slot := operand.Mem{Base: slots, Index: k.As64(), Scale: 8} // its share, then its alias
			build.CMPL(word(alias.Offset(at)), slot)
			build.CMOVLCC(slot.Offset(4), k)
			build.MOVL(k, pick.Offset(at))
		}
	})
	each("triangles", unrolled, func() {
		for k := range unrolled {
			x, mix := loadFloats(element(triangles, word(pick.Offset(4*k)).As64(), 3), 3), operand.Mem{Base: mixes, Disp: mixSize * k}
			build.VINSERTPS(operand.U8(3<<4), u.Offset(4*k), x, x)
			build.VMOVUPS(x, mix)
			build.MOVL(word(v.Offset(4*k)), mix.Offset(mixV))
		}
		build.ADDQ(operand.U8(mixSize*unrolled), mixes)
	})
	build.RET()
}

// highProduct returns the upper 32 bits of each unsigned product. All of y's lanes must be equal.
func highProduct(x, y value) value {
	upper := func(x value) value { return apply(build.VPSRLQ, x, operand.U8(32)) }
	even, odd := upper(apply(build.VPMULUDQ, x, y)), apply(build.VPMULUDQ, upper(x), y)
	build.VPBLENDD(operand.U8(0b01010101), even, odd, odd)
	return odd
}

// spreadParam returns eight copies of a 32-bit parameter.
func spreadParam(name string) reg.VecVirtual {
	parameter, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	x := build.YMM()
	build.VBROADCASTSS(parameter.Addr, x)
	return x
}

// lowBias follows noise.Hash.
func lowBias(x value) value {
	fold := func(x value, shift uint8) value {
		return apply(build.VXORPS, x, apply(build.VPSRLD, x, operand.U8(shift)))
	}
	x = apply(build.VPMULLD, fold(x, 16), words(0x7feb352d))
	return fold(apply(build.VPMULLD, fold(x, 15), words(0x846ca68b)), 16)
}
