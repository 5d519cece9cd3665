package voxels

import (
	"context"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/spatial"
)

// Distances returns the signed distance from each cell's centre to a closed mesh, negative inside and clamped to ±band.
//
// Along a row, one distance bounds the next. So a cell beyond the band often needs no search, and only a cell that the surface
// may have passed needs the test of which side it is on.
func Distances(ctx context.Context, v geometry.Volume, mesh *spatial.Mesh, band float32) (geometry.Column, error) {
	const stride = 8 // cells that a search looks beyond the band
	grid, width := geometry.NewColumn(geometry.Float, v.Count()), v.Cells[0]
	parallel.For(v.Cells[1]*v.Cells[2], 8, func(start, end int) {
		for row := start; row < end && ctx.Err() == nil; row++ {
			var sign, least float32 // least is a lower bound on the distance
			most := float32(spatial.Far)
			for x := range width {
				p := v.Center(x, row%v.Cells[1], row/v.Cells[1])
				if least -= 1.01 * v.Cell; least <= 0 {
					if sign = 1; mesh.Inside(p) {
						sign = -1
					}
				}
				if most += 1.01 * v.Cell; least < band {
					reach := min(band+stride*v.Cell, most)
					hit := mesh.Nearest(p, reach)
					if least, most = hit.Distance, hit.Distance; hit.Triangle < 0 {
						most = spatial.Far
					}
				}
				grid.Floats[row*width+x] = sign * min(least, band)
			}
		}
	})
	return grid, ctx.Err()
}

// Densities returns 1 inside a closed mesh and 0 outside. It rises over one cell around the surface, or over falloff inside it.
func Densities(ctx context.Context, v geometry.Volume, mesh *spatial.Mesh, falloff float32) (geometry.Column, error) {
	grid, err := Distances(ctx, v, mesh, falloff+v.Cell)
	for i, distance := range grid.Floats {
		grid.Floats[i] = min(max((v.Cell/2-distance)/(falloff+v.Cell), 0), 1)
	}
	return grid, err
}
