// Avx2gen writes the AVX2 kernels of the package whose go:generate line runs it.
// It is a module of its own, which keeps avo out of procgen's.
package main

import (
	"fmt"
	"math"
	"os"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	write, ok := map[string]func(){"scalar": operations, "noise": noises, "table": blends, "points": scattering, "expr": expressions, "packing": records}[os.Getenv("GOPACKAGE")]
	if !ok {
		fmt.Fprintln(os.Stderr, "run go generate on internal/expr, internal/expr/scalar, internal/stream/packing, internal/base/noise, internal/geom/points or internal/geom/table")
		os.Exit(2)
	}
	build.ConstraintExpr("!purego")
	write()
	build.Generate()
}

func load(from operand.Mem) reg.VecVirtual {
	x := build.YMM()
	build.VMOVUPS(from, x)
	return x
}

var pool = map[uint64]operand.Mem{}

// quads returns a vector's worth of copies of x in read-only memory. So do doubles, words and singles.
func quads(x uint64) operand.Mem {
	if _, ok := pool[x]; !ok {
		pool[x] = build.GLOBL(fmt.Sprint("constant", len(pool)), build.RODATA|build.NOPTR)
		for lane := range 4 {
			build.DATA(8*lane, operand.U64(x))
		}
	}
	return pool[x]
}

func doubles(x float64) operand.Mem { return quads(math.Float64bits(x)) }

func words(x uint32) operand.Mem { return quads(uint64(x)<<32 | uint64(x)) }

func singles(x float32) operand.Mem { return words(math.Float32bits(x)) }
