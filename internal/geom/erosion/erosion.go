// Package erosion wears a height field down by rivers and by landslides.
//
// Rivers follow the stream power law, solved implicitly as by Braun and Willett (2013), and drop their load where they flatten out.
// The terrain is eroded at several resolutions, from coarse to fine. So the main valleys are the same at any resolution,
// and each finer grid adds tributaries to them. No result depends on the number of cores.
package erosion

import (
	"context"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/base/noise"
)

// A Terrain is a regular grid of heights, in rows along X. Water leaves it on all four sides.
type Terrain struct {
	Columns, Rows int
	CellX, CellZ  float32 // metres between columns, and between rows
	Height        []float32
	Strength      []float32 // how easily each point erodes, where 1 is usual
}

// Options tune Erode.
type Options struct {
	Iterations int     // on the coarsest grid; finer grids take fewer, and larger, steps
	Deposition float32 // 0 carries all the sediment away, and 1 is usual
	Talus      float32 // the steepest slope that does not slide, as rise over run
	Seed       uint32
}

// A Result has a number for each point.
type Result struct {
	Height   []float32
	Sediment []float32 // the depth of loose material, in metres
	Flow     []float32 // the cube root of the area that drains through the point, scaled so that the greatest is 1
}

// PointBytes is about what Erode needs for each point.
const PointBytes = 88

// These constants, and those of the processes, were chosen by eye. None has a unit, so a terrain erodes alike at any scale.
const (
	coarsest = 100   // the most points that the first grid has along a side
	stepTime = 0.016 // the share of its drop to the next point that a ridge loses in one iteration

	// Each finer grid has these multiples of the last one's steps, time and creep.
	finerSteps, finerTime, finerCreep = 0.55, 0.75, 1.2
)

// Erode returns the eroded terrain. The grid needs at least 2 points along each side, and finite numbers.
func Erode(ctx context.Context, t Terrain, o Options) (Result, error) {
	grids := []Terrain{t}
	for last := t; o.Iterations > 0 && max(last.Columns, last.Rows) > coarsest && min(last.Columns, last.Rows) > 8; grids = append(grids, last) {
		last = last.halved()
	}
	slices.Reverse(grids)
	l := newLand(grids[0], slices.Clone(grids[0].Height), make([]float32, len(grids[0].Height)))
	l.setting = setting{base: slices.Min(t.Height), usualSlope: grids[0].meanSlope(), creep: 1}
	effort, duration := float64(o.Iterations), stepTime*float64(o.Iterations)
	for level, grid := range grids {
		if level > 0 {
			l, effort, duration = l.refined(grids[level-1], grid), effort*finerSteps, duration*finerTime
		}
		l.vary(noise.Hash2(o.Seed, uint32(level)))
		steps := math.Ceil(effort)
		for step := range uint32(steps) {
			if err := ctx.Err(); err != nil {
				return Result{}, err
			}
			if level == 0 || step%3 == 0 { // On a finer grid, one step hardly changes the order.
				l.flood()
			}
			l.route(noise.Hash3(o.Seed, uint32(level), step))
			l.incise(float32(duration / steps))
			l.deposit(o.Deposition)
			l.slide(o.Talus)
		}
	}
	l.flood()
	if o.Iterations > 0 && o.Deposition > 0 {
		l.route(o.Seed)
		l.fillPuddles()
	}
	return Result{l.Height, l.sediment, l.flow()}, ctx.Err()
}

// meanSlope returns the mean rise over run between neighbours.
func (t Terrain) meanSlope() float32 {
	var sum float64
	for i, h := range t.Height[:len(t.Height)-t.Columns] {
		if (i+1)%t.Columns != 0 {
			x, z := float64((t.Height[i+1]-h)/t.CellX), float64((t.Height[i+t.Columns]-h)/t.CellZ)
			sum += math.Sqrt(x*x + z*z)
		}
	}
	return float32(sum / float64((t.Columns-1)*(t.Rows-1)))
}

// A setting is what one resolution hands to the next.
type setting struct {
	base       float32 // the height that water runs to beyond the border
	usualSlope float32
	creep      float32 // multiplies the speed at which the ground creeps
	taper      float32 // 1 over the square root of the area at which a river's power levels off, or 0 if it does not
}

// A land is a terrain that is being eroded at one resolution.
type land struct {
	Terrain
	setting
	sediment []float32

	offsets [8]int     // to each neighbour
	runs    [8]float32 // metres to each neighbour

	order    []int32   // the points in the order that a rising sea would flood them
	rank     []int32   // each point's place in order
	receiver []uint8   // the neighbour that each point drains to, which is earlier in order, or outside
	area     []float32 // how many points drain through each
	surface  []float32 // of the water in a lake, or else of the ground
	change   []float32 // the load, and then the deposits
	spare    []float32
	queue    queue
}

// outside is the receiver of a point that drains over the border.
const outside = 8

// neighbors holds the steps along X and Z to a point's neighbours.
var neighbors = [8][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}

func newLand(t Terrain, height, sediment []float32) *land {
	n := len(height)
	l := &land{Terrain: t, sediment: sediment, order: make([]int32, n), rank: make([]int32, n), receiver: make([]uint8, n),
		area: make([]float32, n), surface: make([]float32, n), change: make([]float32, n), spare: make([]float32, n), queue: newQueue(n)}
	l.Height = height
	for k, step := range neighbors {
		x, z := float64(step[0])*float64(t.CellX), float64(step[1])*float64(t.CellZ)
		l.offsets[k], l.runs[k] = step[1]*t.Columns+step[0], float32(math.Sqrt(x*x+z*z))
	}
	return l
}

// thin returns a depth of sediment that just covers the roughness of a cell.
func (l *land) thin() float32 { return 0.1 * l.usualSlope * min(l.CellX, l.CellZ) }

// inner reports whether a point has all its neighbours.
func (l *land) inner(x, z int) bool { return x > 0 && z > 0 && x < l.Columns-1 && z < l.Rows-1 }

// has reports whether a point has its neighbour k.
func (l *land) has(x, z, k int) bool {
	return uint(x+neighbors[k][0]) < uint(l.Columns) && uint(z+neighbors[k][1]) < uint(l.Rows)
}

// refined carries the erosion of the terrain coarse over to a finer version of it. Sediment buries the finer detail.
func (l *land) refined(coarse, fine Terrain) *land {
	up := func(values []float32) []float32 { return resample(values, coarse.Columns, fine.Columns, fine.Rows) }
	height, sediment, before := up(l.Height), up(l.sediment), up(coarse.Height)
	thin := l.thin()
	for i := range height {
		sediment[i] = max(sediment[i], 0)
		detail := fine.Height[i] - before[i]
		if sediment[i] > 0 {
			detail *= thin / (thin + sediment[i])
		}
		height[i] = max(height[i]+detail, l.base)
	}
	next := newLand(fine, height, sediment)
	// A large river is wider than a cell of a fine grid, where it would cut a slot. So it does most of its work on the coarsest.
	next.setting = setting{l.base, l.usualSlope, l.creep * finerCreep, 1.0 / 12}
	return next
}
