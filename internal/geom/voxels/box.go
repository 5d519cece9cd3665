// Package voxels fills the grids of volumes from meshes and from points.
package voxels

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// Box returns a volume with no grids that covers a box, with so many cells along its longest side. A box of no size gives an empty volume.
func Box(center, size vec.Vec3, resolution int) (geometry.Volume, error) {
	v := geometry.Volume{Cell: slices.Max(size[:]) / float32(resolution)}
	if v.Cell == 0 {
		return geometry.Volume{}, nil
	}
	for axis, side := range size {
		const slack = 0.01 // of a cell, so that rounding adds no layer
		v.Cells[axis] = 1
		if n := math.Ceil(float64(side/v.Cell) - slack); n > 1 {
			v.Cells[axis] = min(int(n), resolution)
		}
		v.Origin[axis] = center[axis] - v.Cell*float32(v.Cells[axis])/2
	}
	return v, v.Validate()
}

// Around is Box for some bounds, with room of at least a margin and two cells on every side.
func Around(bounds vec.Box, margin float32, resolution int) (geometry.Volume, error) {
	if bounds.Empty() {
		return geometry.Volume{}, nil
	}
	size := bounds.Max.Sub(bounds.Min)
	room := 2 * margin
	room += 4 * (slices.Max(size[:]) + room) / float32(max(resolution-4, 1))
	return Box(bounds.Min.Lerp(bounds.Max, 0.5), size.Add(vec.Vec3{room, room, room}), resolution)
}
