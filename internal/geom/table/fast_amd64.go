//go:build !purego

package table

import (
	"golang.org/x/sys/cpu"

	"github.com/procgen/procgen/vec"
)

//go:generate go run -C ../../expr/avx2gen . -out ../../geom/table/avx2_amd64.s -stubs ../../geom/table/avx2_amd64.go -pkg table

var blendKernels = [...]func(out, in *float32, points int, mixes *int32, n int) int{2: blend2AVX2, 3: blend3AVX2, 4: blend4AVX2}

// blendVectors does as much of blendFloats's work as it can with AVX2, and returns the number of mixes that it did.
func blendVectors(out, in []float32, mixes []Mix, width int) int {
	n := min(len(mixes), len(out)/width)
	if !cpu.X86.HasAVX2 || width < 2 || n == 0 || len(in) == 0 {
		return 0
	}
	return blendKernels[width](&out[0], &in[0], len(in)/width, &mixes[0].A, n)
}

// normalizeVectors does as much of restoreLength's work as it can with AVX2, and returns the number of normals that it did.
func normalizeVectors(normals []vec.Vec3) int {
	if !cpu.X86.HasAVX2 || len(normals) < 8 {
		return 0
	}
	return normalizeAVX2(&normals[0][0], len(normals)&^7)
}
