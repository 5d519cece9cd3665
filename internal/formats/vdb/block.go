package vdb

import (
	"cmp"
	"context"
	"math"

	"github.com/procgen/procgen/internal/base/parallel"
)

// A block is a dense part of a tree's index space. Each of its cells holds the mean of a box of voxels.
type block struct {
	lo     coord // the first voxel of the first cell
	factor coord // voxels in a cell, along each axis
	cells  coord

	// Cell (x, y, z) is at element first + x·stride[0] + y·stride[1] + z·stride[2] of values. A stride may be negative.
	values []float32
	first  int
	stride coord

	width      int
	background value
}

func floorDiv(a, b int) int {
	if a < 0 {
		a -= b - 1
	}
	return a / b
}

func (b *block) isBackground(v []float32) bool {
	return v[0] == b.background[0] && (len(v) == 1 || value(v) == b.background)
}

func (b *block) averages() bool { return b.factor != coord{1, 1, 1} }

// fill sets the block's values from a tree.
func (b *block) fill(ctx context.Context, t *tree) error {
	b.width, b.background = t.width, t.background
	if b.background != (value{}) {
		for i := 0; i < len(b.values); i += b.width {
			copy(b.values[i:], b.background[:b.width])
		}
	}
	r := treeReader{tree: t, cursor: t.root, target: b}
	if r.topology(); r.err != nil {
		return r.err
	}
	grain := 256
	if b.averages() {
		grain = len(t.leaves) + 1 // Leaves share cells, and the order of a sum must be fixed.
	}
	errs := make([]error, len(t.leaves)/grain+1)
	parallel.For(len(t.leaves), grain, func(start, end int) {
		r := treeReader{tree: t, cursor: t.root, target: b}
		for i := start; i < end && r.err == nil && ctx.Err() == nil; i++ {
			r.at = t.leaves[i].at
			if values := r.leafValues(); r.err == nil {
				b.addLeaf(t.leaves[i].origin, values)
			}
		}
		errs[start/grain] = r.err
	})
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// covered returns the cells that some voxels touch.
func (b *block) covered(voxels box) (cells box) {
	for axis, k := range b.factor {
		cells.lo[axis] = max(floorDiv(voxels.lo[axis]-b.lo[axis], k), 0)
		cells.hi[axis] = min(floorDiv(voxels.hi[axis]-1-b.lo[axis], k)+1, b.cells[axis])
	}
	return cells
}

func (b *block) cell(x, y, z int) []float32 {
	return b.values[(b.first+x*b.stride[0]+y*b.stride[1]+z*b.stride[2])*b.width:][:b.width]
}

// each visits the cells that some voxels touch, with the voxels that lie in each.
func (b *block) each(voxels box, visit func(cell []float32, part box)) {
	cells := b.covered(voxels)
	if cells.empty() {
		return
	}
	var part box
	clip := func(axis, i int) {
		lo := b.lo[axis] + i*b.factor[axis]
		part.lo[axis], part.hi[axis] = max(lo, voxels.lo[axis]), min(lo+b.factor[axis], voxels.hi[axis])
	}
	for z := cells.lo[2]; z < cells.hi[2]; z++ {
		clip(2, z)
		for y := cells.lo[1]; y < cells.hi[1]; y++ {
			clip(1, y)
			for x := cells.lo[0]; x < cells.hi[0]; x++ {
				clip(0, x)
				visit(b.cell(x, y, z), part)
			}
		}
	}
}

// mix replaces the share of the background that some voxels of a cell have with their mean.
func (b *block) mix(cell []float32, part box, mean vector) {
	share := 1.0
	for axis, k := range b.factor {
		share *= float64(part.hi[axis]-part.lo[axis]) / float64(k)
	}
	for c := range cell {
		cell[c] = float32(float64(cell[c]) - share*float64(b.background[c]) + share*mean[c])
	}
}

func (b *block) addTile(voxels box, v []float32) {
	var mean vector
	for c, x := range v {
		mean[c] = float64(x)
	}
	b.each(voxels, func(cell []float32, part box) { b.mix(cell, part, mean) })
}

func (b *block) addLeaf(origin coord, values []float32) {
	voxel := func(x, y, z int) int { return ((x&7)<<6 | (y&7)<<3 | z&7) * b.width }
	if !b.averages() {
		cells := b.covered(cube(origin, leaves.side()))
		for z := cells.lo[2]; z < cells.hi[2]; z++ {
			for y := cells.lo[1]; y < cells.hi[1]; y++ {
				for x := cells.lo[0]; x < cells.hi[0]; x++ {
					cell, from := b.cell(x, y, z), voxel(x+b.lo[0], y+b.lo[1], z+b.lo[2])
					for c := range cell {
						cell[c] = values[from+c]
					}
				}
			}
		}
		return
	}
	b.each(cube(origin, leaves.side()), func(cell []float32, part box) {
		var sum vector
		n := 0.0
		for x := part.lo[0]; x < part.hi[0]; x++ {
			for y := part.lo[1]; y < part.hi[1]; y++ {
				for z := part.lo[2]; z < part.hi[2]; z++ {
					for c, v := range values[voxel(x, y, z):][:b.width] {
						sum[c] += float64(v)
					}
					n++
				}
			}
		}
		b.mix(cell, part, vector{sum[0] / n, sum[1] / n, sum[2] / n})
	})
}

// sample interpolates one component at a point of index space. Beyond the block lies the background.
func (b *block) sample(p vector, component int) float32 {
	var low coord
	var t vector
	for axis, k := range b.factor {
		at := (p[axis] - float64(b.lo[axis]) - float64(k-1)/2) / float64(k)
		if !(at > -1 && at < float64(b.cells[axis])) {
			return b.background[component]
		}
		whole := math.Floor(at)
		low[axis], t[axis] = int(whole), at-whole
	}
	sum := 0.0
	for corner := range 8 {
		weight, inside, at := 1.0, true, b.first
		for axis, i := range low {
			if corner>>axis&1 == 0 {
				weight *= 1 - t[axis]
			} else {
				weight, i = weight*t[axis], i+1
			}
			inside, at = inside && i >= 0 && i < b.cells[axis], at+i*b.stride[axis]
		}
		v := b.background[component]
		if inside {
			v = b.values[at*b.width+component]
		}
		if weight > 0 {
			sum += weight * float64(v)
		}
	}
	return float32(sum)
}
