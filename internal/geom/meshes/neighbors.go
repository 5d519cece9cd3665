package meshes

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
)

// Neighbors returns, for each corner, the triangle across the edge that follows it, or -1. Edges are compared by position.
func Neighbors(b table.Budget, g geometry.Geometry) ([]int32, error) {
	if err := b.Reserve((edgeBytes+12)*float64(len(g.Triangles)) + 16*float64(g.Count)); err != nil {
		return nil, err
	}
	across := twins(g, table.Coincident(g.Positions()))
	for corner, twin := range across {
		if twin >= 0 {
			across[corner] = twin / 3
		}
	}
	return across, nil
}
