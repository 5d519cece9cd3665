package table

import (
	"math"
	"math/bits"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/vec"
)

// Rows returns 0 to n − 1.
func Rows(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// Used reports, for each point, whether it is on a triangle or on a curve of at least two points.
func Used(g geometry.Geometry) []bool {
	used := make([]bool, g.Count)
	for _, point := range g.Triangles {
		used[point] = true
	}
	for _, c := range g.Curves {
		fill(used[c.Start:c.Start+c.Count], c.Count > 1)
	}
	return used
}

// Sets is a union-find structure. Each group's leader is its least number. In Sets(Rows(n)), each number is alone.
type Sets []int32

// Leader returns the least number in i's group.
func (s Sets) Leader(i int32) int32 {
	for ; s[i] != i; i = s[i] {
		s[i] = s[s[i]]
	}
	return i
}

// Join makes two numbers' groups one, and reports whether they were apart.
func (s Sets) Join(a, b int32) bool {
	a, b = s.Leader(a), s.Leader(b)
	s[max(a, b)] = min(a, b)
	return a != b
}

// Leaders returns the leader of each number, in s's memory.
func (s Sets) Leaders() []int32 {
	for i, lesser := range s {
		s[i] = s[lesser]
	}
	return s
}

// Coincident returns, for each point, the first one that has exactly its position.
func Coincident(positions []vec.Vec3) []int32 {
	first := make([]int32, len(positions))
	slots := make([]int32, 2<<bits.Len(uint(len(positions)))) // open addressing: a point plus 1
	key := func(i int32) [3]uint32 {
		p := positions[i].Add(vec.Vec3{}) // the sum turns −0 into 0
		return [3]uint32{math.Float32bits(p[0]), math.Float32bits(p[1]), math.Float32bits(p[2])}
	}
	for i := range int32(len(positions)) {
		own := key(i)
		for slot := int(noise.Hash3(own[0], own[1], own[2])); ; slot++ {
			at := &slots[slot&(len(slots)-1)]
			if *at == 0 {
				*at = i + 1
			}
			if key(*at-1) == own {
				first[i] = *at - 1
				break
			}
		}
	}
	return first
}

// Connected labels each point with the first point of its connected component. Triangles, curves and seams connect points.
func Connected(g geometry.Geometry) []int32 {
	sets := Sets(Vertices(g))
	for corner, point := range g.Triangles {
		sets.Join(int32(point), int32(g.Triangles[corner-corner%3]))
	}
	for _, c := range g.Curves {
		for i := range c.Count {
			sets.Join(c.Start, c.Start+i)
		}
	}
	return sets.Leaders()
}
