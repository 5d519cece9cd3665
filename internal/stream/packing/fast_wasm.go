//go:build procgen_simd

package packing

import "github.com/procgen/procgen/vec"

// These two kernels are in hosts/web/tools/simd.ts.

//go:wasmimport simd weave
//go:noescape
func weaveSIMD(records *float32, stride uint32, rows *int32, a, b, c, d *float32, n uint32)

//go:wasmimport simd extremes
//go:noescape
func extremesSIMD(bounds, words *float32, stride, n uint32)

// weaveVectors does what it can of Weave's work, and returns how many elements that was.
func weaveVectors(records []float32, rows []int32, planes [][]float32) int {
	n, stride := len(rows)&^3, len(planes)
	for word := 0; word < stride && n > 0; word += 4 {
		start := min(word, stride-4)
		four := planes[start : start+4]
		weaveSIMD(&records[start], uint32(stride), &rows[0], &four[0][:n][0], &four[1][:n][0], &four[2][:n][0], &four[3][:n][0], uint32(n))
	}
	return n
}

// growVectors does what it can of grow's work, and returns the words that are left.
func growVectors(b *vec.Box, words []float32, stride int) []float32 {
	// Each load takes a fourth word, so one stride is always left over.
	n := (len(words) - 1) / stride
	if n <= 0 {
		return words
	}
	bounds := [2][4]float32{{b.Min[0], b.Min[1], b.Min[2]}, {b.Max[0], b.Max[1], b.Max[2]}}
	extremesSIMD(&bounds[0][0], &words[0], uint32(stride), uint32(n))
	b.Min, b.Max = vec.Vec3(bounds[0][:]), vec.Vec3(bounds[1][:])
	return words[n*stride:]
}
