package erosion

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/parallel"
)

// A queue holds a first-in, first-out list of points for each narrow band of heights.
type queue struct {
	first, last []int32 // of each band; first is −1 if the band is empty
	next        []int32 // of each point
	reached     []bool
}

func newQueue(points int) queue {
	bands := min(max(points, 1<<12), 1<<15)
	return queue{make([]int32, bands), make([]int32, bands), make([]int32, points), make([]bool, points)}
}

func (q *queue) push(band int, i int32) {
	if q.first[band] < 0 {
		q.first[band] = i
	} else {
		q.next[q.last[band]] = i
	}
	q.last[band], q.next[i], q.reached[i] = i, -1, true
}

// flood fills order and rank, by the priority flood of Barnes, Lehman and Mulla (2014). Every point then has an earlier neighbour
// or is on the border, so water finds its way out of a hollow over the lowest pass.
func (l *land) flood() {
	q, height := &l.queue, l.Height
	low, high := height[0], height[0]
	for _, h := range height {
		if h < low {
			low = h
		} else if h > high {
			high = h
		}
	}
	top := len(q.first) - 1
	scale := float64(top) / max(float64(high)-float64(low), 1e-30)
	bandOf := func(i int) int { return min(int((float64(height[i])-float64(low))*scale), top) }
	clear(q.reached)
	for band := range q.first {
		q.first[band] = -1
	}
	for z := range l.Rows {
		stride := l.Columns - 1
		if z == 0 || z == l.Rows-1 {
			stride = 1
		}
		for i := z * l.Columns; i < (z+1)*l.Columns; i += stride {
			q.push(bandOf(i), int32(i))
		}
	}
	done, reached := int32(0), q.reached
	for band := range q.first {
		for i := q.first[band]; i >= 0; i = q.next[i] {
			l.order[done], l.rank[i] = i, done
			done++
			for _, offset := range &l.offsets { // A step off one side lands on the other, which has been reached.
				if j := int(i) + offset; uint(j) < uint(len(reached)) && !reached[j] {
					q.push(max(bandOf(j), band), int32(j))
				}
			}
		}
	}
}

// outsideRun is the distance from the border to the base level.
func (l *land) outsideRun() float32 {
	return 0.1 * (l.CellX*float32(l.Columns-1) + l.CellZ*float32(l.Rows-1))
}

// shares gives the running totals of a point's weights for each neighbour and for the outside. They favour the steepest descent.
// In a lake, all the earlier neighbours are alike.
func (l *land) shares(x, z int, totals *[outside + 1]float32) {
	i, inner := z*l.Columns+x, l.inner(x, z)
	h, rank, sum := l.Height[i], l.rank[i], float32(0)
	for k, offset := range &l.offsets {
		if inner || l.has(x, z, k) {
			// This has no branch, which the processor could not predict.
			earlier, drop := uint32((l.rank[i+offset]-rank)>>31), math.Float32bits(h-l.Height[i+offset])
			slope := math.Float32frombits(drop&^uint32(int32(drop)>>31)) / l.runs[k]
			sum += math.Float32frombits(math.Float32bits(slope*slope+1e-30) & earlier)
		}
		totals[k] = sum
	}
	if !inner {
		slope := max(h-l.base, 0) / l.outsideRun()
		sum += slope*slope + 1e-30
	}
	totals[outside] = sum
}

// route picks each point's receiver at random by its shares, and adds up the areas. A fresh choice on each step keeps the rivers
// from lining up with the grid.
func (l *land) route(seed uint32) {
	parallel.For(l.Rows, rowGrain, func(start, end int) {
		var totals [outside + 1]float32
		for z := start; z < end; z++ {
			for x := range l.Columns {
				i := z*l.Columns + x
				l.shares(x, z, &totals)
				pick, k := math.Float32bits(totals[outside]*0.999*noise.Unorm(noise.Hash(seed+uint32(i)))), uint32(0)
				for _, total := range totals[:outside] { // Positive floats are in the order of their bits.
					k += (math.Float32bits(total) - pick - 1) >> 31
				}
				l.receiver[i], l.area[i] = uint8(k), 1
			}
		}
	})
	for _, i := range slices.Backward(l.order) {
		if k := l.receiver[i]; k < outside {
			l.area[int(i)+l.offsets[k]] += l.area[i]
		}
	}
}

// flow returns Result's Flow. The water spreads over all the neighbours by their shares.
func (l *land) flow() []float32 {
	// parts holds the running totals of the shares in 255ths, so that the pass which cannot be parallel reads little memory.
	area, parts := l.area, make([][outside]uint8, len(l.area))
	parallel.For(l.Rows, rowGrain, func(start, end int) {
		var totals [outside + 1]float32
		for z := start; z < end; z++ {
			for x := range l.Columns {
				i := z*l.Columns + x
				l.shares(x, z, &totals)
				scale := 255 / totals[outside]
				for k, total := range totals[:outside] {
					parts[i][k] = uint8(total*scale + 0.5)
				}
				area[i] = 1
			}
		}
	})
	most := float32(1)
	for _, i := range slices.Backward(l.order) {
		before, part := uint8(0), area[i]/255
		for k, total := range &parts[i] {
			if total > before {
				area[int(i)+l.offsets[k]] += part * float32(total-before)
			}
			before = total
		}
		if area[i] > most {
			most = area[i]
		}
	}
	parallel.For(len(area), 1<<14, func(start, end int) {
		for i := start; i < end; i++ {
			area[i] = float32(math.Cbrt(float64(area[i] / most)))
		}
	})
	return area
}
