package erosion

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/parallel"
)

// vary makes some patches of ground harder than others, so that streams wander and join even on a smooth slope.
func (l *land) vary(seed uint32) {
	strength := make([]float32, len(l.Strength))
	parallel.For(l.Rows, rowGrain, func(start, end int) {
		xs, zs := make([]float32, l.Columns), make([]float32, l.Columns)
		for z := start; z < end; z++ {
			for x := range xs { // The lattice of the noise is rotated away from the grid's.
				xs[x], zs[x] = 0.24*float32(x)+0.13*float32(z), 0.24*float32(z)-0.13*float32(x)
			}
			row := strength[z*l.Columns:][:l.Columns]
			noise.Perlin2Batch(row, xs, zs, seed)
			for x, n := range row {
				row[x] = l.Strength[z*l.Columns+x] * max(1+1.2*n, 0.1)
			}
		}
	})
	l.Strength = strength
}

// incise lowers each point toward its receiver, at a rate that is the slope times the square root of the drained area.
// Going upstream makes the step implicit, so no point sinks below its receiver. It leaves what each point lost in change.
func (l *land) incise(time float32) {
	cell := float32(math.Sqrt(float64(l.CellX) * float64(l.CellZ)))
	var rates [outside + 1]float32
	for k, run := range l.runs {
		rates[k] = time * cell / run
	}
	rates[outside] = time * cell / l.outsideRun()
	kept := l.spare // the share of its height above the receiver that each point keeps
	parallel.For(len(kept), 1<<14, func(start, end int) {
		for i := start; i < end; i++ {
			stream := float32(math.Sqrt(float64(l.area[i])))
			kept[i] = 1 / (1 + l.Strength[i]*rates[l.receiver[i]]*stream/(1+stream*l.taper))
		}
	})
	copy(l.surface, l.Height)
	for _, i := range l.order {
		below := l.base
		if k := l.receiver[i]; k < outside {
			below = l.surface[int(i)+l.offsets[k]]
		}
		if above := l.surface[i] - below; above > 0 {
			below += above * kept[i]
		}
		l.surface[i] = below
	}
	parallel.For(len(kept), 1<<14, func(start, end int) {
		for i := start; i < end; i++ {
			lost := max(l.Height[i]-l.surface[i], 0)
			l.change[i], l.Height[i], l.sediment[i] = lost, l.Height[i]-lost, max(l.sediment[i]-lost, 0)
		}
	})
}

// deposit carries the load downstream. It settles in lakes, and on gentle slopes in proportion to its concentration in the water
// (Davy and Lague, 2009). What reaches the border is lost.
func (l *land) deposit(deposition float32) {
	settling, depth := l.spare, l.area // The depth that a lake may take replaces the area.
	layer := l.thin()                  // More at once would leave ridges along the paths through a lake.
	gentle := 0.3*l.usualSlope + 1e-30
	parallel.For(len(settling), 1<<14, func(start, end int) {
		for i := start; i < end; i++ {
			settling[i] = 0
			if k := l.receiver[i]; k < outside {
				steep := (l.surface[i] - l.surface[i+l.offsets[k]]) / (l.runs[k] * gentle)
				settling[i] = min(0.8*deposition/(l.area[i]*(1+steep*steep)), 1)
			}
			depth[i] = min(0.2*(l.surface[i]-l.Height[i]), layer) * min(deposition, 1)
		}
	})
	for _, i := range slices.Backward(l.order) {
		load := l.change[i]
		settled := load*settling[i] + depth[i]
		if settled > load {
			settled = load
		}
		if k := l.receiver[i]; k < outside {
			l.change[int(i)+l.offsets[k]] += load - settled
		}
		l.change[i] = settled
	}
	parallel.For(len(settling), 1<<14, func(start, end int) {
		for i := start; i < end; i++ {
			l.Height[i] += l.change[i]
			l.sediment[i] += l.change[i]
		}
	})
}

// fillPuddles fills the shallow hollows that deposits leave on a plain, so that water runs across it.
func (l *land) fillPuddles() {
	deepest := 4 * l.thin()
	for _, i := range l.order {
		k := l.receiver[i]
		if k == outside {
			continue
		}
		if h, below := l.Height[i], l.Height[int(i)+l.offsets[k]]; h < below {
			l.Height[i] = min(math.Nextafter32(below, math.MaxFloat32), h+deepest)
			l.sediment[i] += l.Height[i] - h
		}
	}
}

// slide moves material between neighbours, and loses none. Ground that is steeper than the talus slope collapses,
// all ground creeps a little, and sediment creeps faster.
func (l *land) slide(talus float32) {
	const collapse = 0.06 // With the creep, a point gives each of its 8 neighbours under 1/8 of their difference, which is stable.
	var limits, creeps [8]float32
	for k, run := range l.runs {
		near := min(l.CellX, l.CellZ) / run
		limits[k], creeps[k] = talus*run, near*near
	}
	rock, loose := 0.002*l.creep, 0.025*l.creep
	thin := l.thin() + 1e-30
	mobility, next := l.change, l.spare
	parallel.For(len(next), 1<<14, func(start, end int) {
		for i := start; i < end; i++ {
			mobility[i] = (rock + loose*l.sediment[i]/(thin+l.sediment[i])) * min(l.Strength[i], 1) / 2
		}
	})
	parallel.For(l.Rows, rowGrain, func(start, end int) {
		for z := start; z < end; z++ {
			for x := range l.Columns {
				i, inner := z*l.Columns+x, l.inner(x, z)
				var crept, fallen float32
				for k, offset := range &l.offsets {
					if !inner && !l.has(x, z, k) {
						continue
					}
					rise := l.Height[i+offset] - l.Height[i]
					crept += rise * creeps[k] * (mobility[i] + mobility[i+offset])
					if rise > limits[k] {
						fallen += rise - limits[k]
					} else if rise < -limits[k] {
						fallen += rise + limits[k]
					}
				}
				gain := crept + collapse*fallen
				next[i], l.sediment[i] = l.Height[i]+gain, max(l.sediment[i]+gain, 0)
			}
		}
	})
	l.Height, l.spare = next, l.Height
}
