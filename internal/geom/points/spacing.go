package points

import (
	"math"
	"math/bits"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// Space clears the entry in keep of each point that is nearer to an earlier point that stays than the distance of either.
//
// Points are sorted into levels whose distances differ by factors of two, and each level has a grid of cells to suit it. A point
// looks for its equals and for larger points in their own grids. It finds smaller points in its own level's second grid.
func Space(b table.Budget, positions []vec.Vec3, keep []int32, distances []float32) error {
	const lastLevel = 15
	var farthest, longest float32
	for i, p := range positions {
		if farthest = max(farthest, p[0], -p[0], p[1], -p[1], p[2], -p[2]); distances[i] > longest {
			longest = min(distances[i], math.MaxFloat32)
		}
	}
	if longest == 0 {
		return nil
	}
	levels, counts := make([]uint8, len(positions)), [lastLevel + 1]int{}
	for i, distance := range distances {
		for reach := longest / 2; levels[i] < lastLevel && !(distance > reach); reach /= 2 {
			levels[i]++
		}
		counts[levels[i]]++
	}
	var own, smaller [lastLevel + 1]*cells
	rest := len(positions)
	for level, count := range counts {
		if rest -= count; count == 0 {
			continue
		}
		if err := b.Reserve(28 * float64(count+rest)); err != nil {
			return err
		}
		reach := math.Ldexp(float64(longest), -level)
		own[level], smaller[level] = newCells(count, reach, farthest), newCells(rest, reach, farthest)
	}
	for i, p := range positions {
		if i%table.Grain == 0 {
			if err := b.Reserve(0); err != nil {
				return err
			}
		}
		level := int(levels[i])
		if keep[i] == 0 || smaller[level].crowd(i, positions, distances) {
			keep[i] = 0
		}
		for l := level; l >= 0 && keep[i] != 0; l-- {
			if own[l] != nil && own[l].crowd(i, positions, distances) {
				keep[i] = 0
			}
		}
		if keep[i] == 0 {
			continue
		}
		own[level].add(i, p)
		for _, c := range smaller[:level] {
			if c != nil {
				c.add(i, p)
			}
		}
	}
	return nil
}

// cells hashes points into lists. With cells twice the reach wide, a point's neighbours are in at most eight.
type cells struct {
	reach, perCell float64
	shift          int
	heads          []int32 // an entry plus 1
	entries        []entry
}

type entry struct{ point, next int32 }

// newCells has room for n points. No cell is narrower than the rounding of the farthest coordinate.
func newCells(n int, reach float64, farthest float32) *cells {
	shift := 63 - bits.Len(uint(n))
	return &cells{reach, 1 / max(2*reach, float64(farthest)/(1<<24)), shift, make([]int32, 1<<(64-shift)), make([]entry, 0, n)}
}

func (c *cells) head(x, y, z float64) *int32 {
	cell := func(x float64) uint64 { return uint64(int64(math.Floor(x * c.perCell))) }
	return &c.heads[(cell(x)*0x9e3779b97f4a7c15+cell(y)*0xc2b2ae3d27d4eb4f+cell(z)*0x165667b19e3779f9)>>c.shift]
}

func (c *cells) add(i int, p vec.Vec3) {
	first := c.head(float64(p[0]), float64(p[1]), float64(p[2]))
	c.entries = append(c.entries, entry{int32(i), *first})
	*first = int32(len(c.entries))
}

// crowd reports whether one of the points is too near to point i.
func (c *cells) crowd(i int, positions []vec.Vec3, distances []float32) bool {
	if len(c.entries) == 0 {
		return false
	}
	x, y, z := float64(positions[i][0]), float64(positions[i][1]), float64(positions[i][2])
	for corner := range 8 {
		side := func(axis int) float64 { return float64(corner>>axis&1*2-1) * c.reach }
		for k := *c.head(x+side(0), y+side(1), z+side(2)); k > 0; k = c.entries[k-1].next {
			other := c.entries[k-1].point
			q, reach := &positions[other], float64(max(distances[i], distances[other], 0))
			if dx, dy, dz := float64(q[0])-x, float64(q[1])-y, float64(q[2])-z; dx*dx+dy*dy+dz*dz < reach*reach {
				return true
			}
		}
	}
	return false
}
