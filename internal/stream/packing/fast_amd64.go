//go:build !purego

package packing

import (
	"golang.org/x/sys/cpu"

	"github.com/procgen/procgen/vec"
)

//go:generate go run -C ../../expr/avx2gen . -out ../../stream/packing/avx2_amd64.s -stubs ../../stream/packing/avx2_amd64.go -pkg packing

// weaveVectors does what it can of Weave's work, and returns how many elements that was.
func weaveVectors(records []float32, rows []int32, planes [][]float32) int {
	n := len(rows) &^ 7
	if !cpu.X86.HasAVX2 || n == 0 {
		return 0
	}
	for _, plane := range planes {
		_ = plane[n-1]
	}
	weaveAVX2(&records[0], &rows[0], &planes[0], len(planes), n)
	return n
}

// growVectors does what it can of grow's work, and returns the words that are left.
func growVectors(b *vec.Box, words []float32, stride int) []float32 {
	// Each load takes a fourth word, so one stride is always left over.
	pairs := (len(words) - 1) / stride / 2
	if !cpu.X86.HasAVX2 || pairs <= 0 {
		return words
	}
	bounds := [2][4]float32{{b.Min[0], b.Min[1], b.Min[2]}, {b.Max[0], b.Max[1], b.Max[2]}}
	extremesAVX2(&bounds, &words[0], stride, pairs)
	b.Min, b.Max = vec.Vec3(bounds[0][:]), vec.Vec3(bounds[1][:])
	return words[2*pairs*stride:]
}
