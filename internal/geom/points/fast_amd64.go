//go:build !purego

package points

import (
	"golang.org/x/sys/cpu"

	"github.com/procgen/procgen/internal/geom/table"
)

//go:generate go run -C ../../expr/avx2gen . -out ../../geom/points/avx2_amd64.s -stubs ../../geom/points/avx2_amd64.go -pkg points

// locateVectors does as much of locate's work as it can with AVX2, and returns the number of mixes that it did.
func locateVectors(mixes []table.Mix, start int, seed uint32, slots []slot, triangles []uint32) int {
	const batch = 256 // the most that the kernel takes
	if !cpu.X86.HasAVX2 || len(triangles) < 3*len(slots) {
		return 0
	}
	n := len(mixes) &^ 7
	for i := 0; i < n; i += batch {
		locateAVX2(&mixes[i].A, min(batch, n-i), uint32(start+i), seed, &slots[0].share, uint32(len(slots)), &triangles[0])
	}
	return n
}
