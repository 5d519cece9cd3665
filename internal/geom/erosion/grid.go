package erosion

import (
	"errors"
	"math"

	"github.com/procgen/procgen/vec"
)

var (
	errNotGrid = errors.New("this is not a whole mesh.grid that lies level")
	errHeights = errors.New("some heights are not finite, or are millions of times the distance between points")
)

// TerrainOf returns the heights of a mesh whose points are rows of a grid. The grid may have been moved, scaled, rotated about Y,
// and displaced along its normals. Strength is left to the caller.
func TerrainOf(positions []vec.Vec3, triangles []uint32) (Terrain, error) {
	t := Terrain{Columns: columnsOf(len(positions), triangles), Height: make([]float32, len(positions))}
	if t.Columns == 0 {
		return t, errNotGrid
	}
	t.Rows = len(positions) / t.Columns
	level := vec.Vec3{1, 0, 1}
	origin := positions[0].Mul(level)
	across, down := positions[t.Columns-1].Mul(level).Sub(origin), positions[len(positions)-t.Columns].Mul(level).Sub(origin)
	t.CellX, t.CellZ = across.Length()/float32(t.Columns-1), down.Length()/float32(t.Rows-1)
	cell, slack := min(t.CellX, t.CellZ), 0.1*(across.Length()+down.Length())
	if !(cell > 1e-9 && slack < 1e9 && across.Unit().Cross(down.Unit()).Length() > 0.5) {
		return t, errNotGrid
	}
	for i, p := range positions {
		u, v := float32(i%t.Columns)/float32(t.Columns-1), float32(i/t.Columns)/float32(t.Rows-1)
		x, z := origin[0]+u*across[0]+v*down[0]-p[0], origin[2]+u*across[2]+v*down[2]-p[2]
		if t.Height[i] = p[1]; !(math.Abs(float64(p[1])) < 1e7*float64(cell)) {
			return t, errHeights
		} else if !(x*x+z*z < slack*slack) {
			return t, errNotGrid
		}
	}
	return t, nil
}

// columnsOf returns the length of the rows of a grid that has two triangles in each cell, or 0.
func columnsOf(points int, triangles []uint32) int {
	if len(triangles) == 0 {
		return 0
	}
	// A cell's triangle has an edge between two rows, and one along a row.
	low, high := min(triangles[0], triangles[1], triangles[2]), max(triangles[0], triangles[1], triangles[2])
	for _, columns := range [...]uint32{high - low - 1, high - low} {
		fits := columns >= 2 && points%int(columns) == 0 && len(triangles) == 6*int(columns-1)*(points/int(columns)-1)
		for k := 0; fits && k < len(triangles); k += 3 {
			first := min(triangles[k], triangles[k+1], triangles[k+2])
			for _, corner := range triangles[k : k+3] {
				fits = fits && (corner-first <= 1 || corner-first+1-columns <= 2)
			}
		}
		if fits {
			return int(columns)
		}
	}
	return 0
}
