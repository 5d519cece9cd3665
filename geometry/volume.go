package geometry

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/procgen/procgen/vec"
)

// MaxCells is the most cells that a volume may have.
const MaxCells = 1 << 29

// A Volume is a box of cubic cells with named grids, each of which holds a float or a vec3 for every cell's centre.
// Like Geometry, it is a value whose slices are shared and never written. The zero Volume is empty.
type Volume struct {
	Origin vec.Vec3 // the box's least corner
	Cell   float32  // the side of a cell, in metres
	Cells  [3]int   // along each axis

	// Grids are sorted by name. Cell (x, y, z) is element x + Cells[0]·(y + Cells[1]·z).
	Grids []Attribute

	// Live is set while the grids belong to a running simulation, or are fields that have not been computed yet.
	// The Grids then have only their names and types. Only a port tagged "live" ever sees it.
	Live LiveVolume
}

// LiveVolume stands for grids that are not in main memory. Only procgen implements it.
type LiveVolume interface {
	// Snapshot returns the volume as it is now, with its values. It may wait for the GPU.
	Snapshot(ctx context.Context) (Volume, error)
}

// Count returns the number of cells.
func (v Volume) Count() int { return v.Cells[0] * v.Cells[1] * v.Cells[2] }

// Bounds returns the box, which is empty if there are no cells.
func (v Volume) Bounds() vec.Box {
	if v.Count() == 0 {
		return vec.EmptyBox()
	}
	size := vec.Vec3{float32(v.Cells[0]), float32(v.Cells[1]), float32(v.Cells[2])}.Scale(v.Cell)
	return vec.Box{Min: v.Origin, Max: v.Origin.Add(size)}
}

// Center returns the position of a cell's centre.
func (v Volume) Center(x, y, z int) vec.Vec3 {
	return v.Origin.Add(vec.Vec3{float32(x) + 0.5, float32(y) + 0.5, float32(z) + 0.5}.Scale(v.Cell))
}

// Grid returns the grid of a name, if v has it.
func (v Volume) Grid(name string) (Column, bool) { return Geometry{Attributes: v.Grids}.Stored(name) }

// With returns v, which is not live, with a grid added or replaced.
func (v Volume) With(name string, c Column) Volume {
	v.Grids = Geometry{Attributes: v.Grids}.With(name, c).Attributes
	return v
}

// Read returns v with its values. If v is live, it may wait for the GPU.
func (v Volume) Read(ctx context.Context) (Volume, error) {
	if v.Live == nil {
		return v, nil
	}
	return v.Live.Snapshot(ctx)
}

// Validate returns an error if v breaks a rule of its type.
func (v Volume) Validate() error {
	count := float64(v.Cells[0]) * float64(v.Cells[1]) * float64(v.Cells[2])
	if slices.Min(v.Cells[:]) < 0 || count > MaxCells {
		return fmt.Errorf("a volume cannot have %d × %d × %d cells; the limit is %d in all", v.Cells[0], v.Cells[1], v.Cells[2], MaxCells)
	}
	far := v.Bounds().Max
	if reach := float64(far[0]) + float64(far[1]) + float64(far[2]); count > 0 && (!(v.Cell > 0) || math.IsInf(reach, 0) || math.IsNaN(reach)) {
		return fmt.Errorf("a volume cannot have cells of size %v from the corner %v", v.Cell, v.Origin)
	}
	for i, g := range v.Grids {
		switch {
		case g.Name == "" || i > 0 && v.Grids[i-1].Name >= g.Name:
			return fmt.Errorf("grid %q has no name, or is out of order", g.Name)
		case g.Type != Float && g.Type != Vec3:
			return fmt.Errorf("grid %q must hold a float or a vec3", g.Name)
		case v.Live == nil && len(g.Floats) != v.Count()*g.Type.Width():
			return fmt.Errorf("grid %q has %d numbers for %d cells", g.Name, len(g.Floats), v.Count())
		}
	}
	return nil
}
