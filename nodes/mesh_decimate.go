package nodes

import (
	"math"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/geom/decimate"
)

type meshDecimateIn struct {
	Geometry  geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to reduce."`
	Triangles *int              `port:"triangles" range:"0.." slider:"12..20000" doc:"Sets the most triangles that the result may have."`
	Ratio     *float32          `port:"ratio" range:"0..1" doc:"Sets that number as a fraction of the input's triangles. With none of triangles, ratio and error, it is 0.5."`
	Error     *float32          `port:"error" range:"0.." slider:"0..0.1" doc:"Keeps every vertex of the input within this distance of the result, in metres, even if that leaves more triangles. Given alone, it removes as many as it can."`
	Lock      field.Bool        `port:"lock" doc:"Chooses points that stay where they are, such as the border of a terrain tile."`
}

var _ = add(graph.Define("mesh.decimate", "Reduces the number of triangles, and keeps the shape, UV seams, borders and material boundaries. A closed mesh stays closed.",
	func(c *graph.Context, in meshDecimateIn) (geometryOut, error) {
		g, err := surfaceAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		lock, err := evalAll(c, g, in.Lock)
		if err != nil {
			return geometryOut{}, err
		}
		if !number.Finite(geometry.ColumnOf(g.Positions()).Floats...) {
			c.Warnf("geometry", "some positions are not finite, and decimation drops their triangles")
		}
		goal := decimate.Goal{Triangles: in.most(len(g.Triangles) / 3), Distance: -1, Locked: lock[0].Ints}
		if in.Error != nil {
			goal.Distance = *in.Error
		}
		g, err = decimate.Decimate(c, g, goal)
		if left := len(g.Triangles) / 3; err == nil && in.Error == nil && left > goal.Triangles {
			c.Warnf("lock", "the locked points need %d triangles, which is more than %d", left, goal.Triangles)
		}
		return geometryResult(g, err)
	}), "polyreduce", "simplify", "reduce", "lod", "low poly", "optimize")

func (in meshDecimateIn) most(triangles int) int {
	switch {
	case in.Ratio != nil:
		const rounding = 1 + 1e-7 // so that 0.7 of 10 is 7
		triangles = int(math.Floor(float64(*in.Ratio) * rounding * float64(triangles)))
	case in.Triangles != nil:
	case in.Error != nil:
		return 0
	default:
		return triangles / 2
	}
	if in.Triangles != nil {
		return min(triangles, *in.Triangles)
	}
	return triangles
}
