package vdb

import (
	"errors"
	"math"
	"slices"
)

const (
	// slack is the part of a voxel by which two lattices may differ and still count as one.
	slack = 1e-4

	// farthest bounds the coordinates of cells, so that their sums and differences are exact.
	farthest = 1 << 40
)

// A lattice is the cells of the volume that a file's grids are read into.
type lattice struct {
	corner vector
	cell   float64
	cells  coord
}

// extent returns the voxels that a volume must cover. That is the grid's dense domain if the file gives one.
// Otherwise it is the active voxels and one more on each side, across which values fade to the background.
func (g *grid) extent() box {
	b := g.tree.active
	if !g.domain.empty() && g.domain.union(b) == g.domain {
		return g.domain
	} else if b.empty() {
		return box{}
	}
	return b.union(cube(coord{b.lo[0] - 1, b.lo[1] - 1, b.lo[2] - 1}, 1)).union(cube(b.hi, 1))
}

// fitLattice returns cells that cover the grids, and that line up with the voxels of the finest.
func fitLattice(grids []*grid, o Options) (lattice, error) {
	var finest *grid
	for _, g := range grids {
		if !g.extent().empty() && (finest == nil || g.toWorld.shortest() < finest.toWorld.shortest()*(1-slack)) {
			finest = g
		}
	}
	if finest == nil {
		return lattice{}, nil
	}
	cell, centre := finest.toWorld.shortest(), finest.toWorld.origin
	var all box
	for _, g := range grids {
		extent := g.extent()
		if extent.empty() {
			continue
		}
		lo, hi := coord{farthest, farthest, farthest}, coord{-farthest, -farthest, -farthest}
		for corner := range 8 {
			var p vector
			for axis := range p {
				p[axis] = float64([2]coord{extent.lo, extent.hi}[corner>>axis&1][axis]) - 0.5
			}
			for axis, x := range g.toWorld.point(p) {
				if x = (x-centre[axis])/cell + 0.5; !(math.Abs(x) < farthest) {
					return lattice{}, errors.New("its grids span too many voxels of the finest one")
				}
				lo[axis], hi[axis] = min(lo[axis], int(math.Floor(x+slack))), max(hi[axis], int(math.Ceil(x-slack)))
			}
		}
		all = all.union(box{lo, hi})
	}
	// Larger cells start at multiples of their size, so that they stay in place while a sequence's box changes.
	k := max(o.Downsample, 1)
	if o.Resolution > 0 {
		k = max(k, max(all.hi[0]-all.lo[0], all.hi[1]-all.lo[1], all.hi[2]-all.lo[2])/o.Resolution)
	}
	for ; ; k += 1 + k/256 {
		l := lattice{cell: cell * float64(k)}
		for axis := range 3 {
			first := floorDiv(all.lo[axis], k)
			l.corner[axis], l.cells[axis] = centre[axis]+cell*(float64(first*k)-0.5), floorDiv(all.hi[axis]-1, k)+1-first
		}
		if o.Resolution == 0 || slices.Max(l.cells[:]) <= max(o.Resolution, 2) {
			return l, nil
		}
	}
}

// toIndex returns the map from a cell's coordinates to the position of its centre in a grid's index space.
func (l lattice) toIndex(g *grid) affine {
	centre := vector{l.corner[0] + l.cell/2, l.corner[1] + l.cell/2, l.corner[2] + l.cell/2}
	return g.toWorld.inverse().after(scaling(vector{l.cell, l.cell, l.cell}, centre))
}

// aligned returns the lattice as a block of a grid, if each cell is a box of whole voxels. The axes may be swapped or reversed.
func (l lattice) aligned(g *grid) (b block, ok bool) {
	toIndex, stride := l.toIndex(g), 1
	for axis, step := range toIndex.axes {
		n, along := l.cells[axis], -1
		for i, x := range step {
			whole := math.Round(x)
			if !(math.Abs(x-whole)*float64(n) < slack && math.Abs(whole)*float64(n) < farthest) || whole != 0 && along >= 0 {
				return b, false
			} else if whole != 0 {
				along = i
			}
		}
		if along < 0 || b.factor[along] != 0 {
			return b, false
		}
		k := int(math.Round(math.Abs(step[along])))
		first := toIndex.origin[along] - float64(k-1)/2
		if !(math.Abs(first-math.Round(first)) < slack && math.Abs(first) < farthest) {
			return b, false
		}
		b.lo[along], b.factor[along], b.cells[along], b.stride[along] = int(math.Round(first)), k, n, stride
		if step[along] < 0 {
			b.lo[along], b.first, b.stride[along] = b.lo[along]-(n-1)*k, b.first+(n-1)*stride, -stride
		}
		stride *= n
	}
	return b, true
}

// scratch returns a block that covers a grid, with cells as near to the lattice's size as whole voxels allow.
func (l lattice) scratch(g *grid) (b block) {
	extent := g.extent()
	for axis, step := range g.toWorld.axes {
		k := int(min(max(l.cell/step.length()+slack, 1), farthest))
		first := floorDiv(extent.lo[axis], k)
		b.lo[axis], b.factor[axis], b.cells[axis] = first*k, k, floorDiv(extent.hi[axis]-1, k)+1-first
	}
	b.stride = coord{1, b.cells[0], b.cells[0] * b.cells[1]}
	return b
}

func (c coord) product() float64 { return float64(c[0]) * float64(c[1]) * float64(c[2]) }
