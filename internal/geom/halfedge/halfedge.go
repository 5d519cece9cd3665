// Package halfedge connects any triangles, however untidy, into an oriented surface. A half-edge has the number of the
// triangle corner that it leaves.
package halfedge

import (
	"slices"

	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// third is 2⁶⁴/3, rounded up. Its product with a half-edge wraps to a negative number only for the last of a triangle.
const third = 0x5555555555555556

// Next returns the half-edge that follows h round its triangle. It has no branch, which a walk would mispredict.
func Next(h int32) int32 { return h + 1 - 3&int32(int64(h)*third>>63) }

// Previous returns the half-edge that h follows.
func Previous(h int32) int32 { return h - 1 + 3&int32((int64(h)+2)*third>>63) }

// Make returns n uninitialised numbers, with room to add a few triangles without a copy.
func Make(n int) []int32 { return bulk.Make[int32](n + n/32)[:n] }

// Twins returns, for each half-edge, one that joins the same two vertices the other way, or −1. corners holds vertex numbers
// below n. Where more than two triangles meet, half-edges are paired in order.
func Twins(corners []uint32, n int) []int32 {
	twins := Make(len(corners))
	for h := range twins {
		twins[h] = -1
	}
	pair(twins, corners, n)
	return twins
}

// Stitch pairs the half-edges that have no twin by the positions of their ends, which closes a surface that was made in parts.
func Stitch(twins []int32, corners []uint32, positions []vec.Vec3) {
	var ends []int32
	var at []vec.Vec3
	for h, twin := range twins {
		if twin < 0 {
			next := Next(int32(h))
			ends, at = append(ends, int32(h), next), append(at, positions[corners[h]], positions[corners[next]])
		}
	}
	if ends == nil {
		return
	}
	welded := bulk.Make[uint32](len(corners)) // pair reads only the ends of unpaired half-edges
	for k, first := range table.Coincident(at) {
		welded[ends[k]] = uint32(first)
	}
	pair(twins, welded, len(at))
}

// pair lists each unpaired half-edge under its lower vertex, and matches those in each list.
func pair(twins []int32, corners []uint32, n int) {
	ends := make([]int32, n+1)
	for h, twin := range twins {
		if twin < 0 {
			ends[min(corners[h], corners[Next(int32(h))])+1]++
		}
	}
	for v := range n {
		ends[v+1] += ends[v]
	}
	const downward = 1 << 31
	keys := make([]uint64, ends[n]) // the higher vertex, the direction and the half-edge
	for h, twin := range twins {
		if twin < 0 {
			a, b, key := corners[h], corners[Next(int32(h))], uint64(h)
			if a > b {
				a, b, key = b, a, key|downward
			}
			keys[ends[a]] = uint64(b)<<32 | key
			ends[a]++
		}
	}
	parallel.For(n, table.Grain, func(first, end int) {
		for v := first; v < end; v++ {
			list := keys[:ends[v]]
			if v > 0 {
				list = list[ends[v-1]:]
			}
			slices.Sort(list)
			for up, down := 0, 1; down < len(list); {
				switch wanted := list[up]>>31 + 1; {
				case wanted&1 == 0 || list[down]>>31 > wanted:
					up++
					down = max(down, up+1)
				case list[down]>>31 < wanted:
					down++
				default:
					a, b := int32(list[up]%downward), int32(list[down]%downward)
					twins[a], twins[b] = b, a
					up, down = up+1, down+1
				}
			}
		}
	})
}

// Fans numbers the fans of triangles that meet at a corner and are joined by twins, in order of their first corners. It
// returns each corner's fan, and one corner of each fan. A surface is manifold if its fans are taken as its vertices.
func Fans(twins []int32) (fans, corners []int32) {
	fans, corners = Make(len(twins)), make([]int32, 0, len(twins)/5)
	for h := range fans {
		fans[h] = -1
	}
	for start := range int32(len(twins)) {
		if fans[start] >= 0 {
			continue
		}
		fan := int32(len(corners))
		corners = append(corners, start)
		h := start
		for ; h >= 0 && fans[h] < 0; h = twins[Previous(h)] {
			fans[h] = fan
		}
		if h < 0 {
			for h = twins[start]; h >= 0; h = twins[h] {
				h = Next(h)
				fans[h] = fan
			}
		}
	}
	return fans, corners
}
