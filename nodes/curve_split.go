package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/curves"
)

type curveSplitIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the curves to split. Any other geometry is dropped."`
	Select   field.Bool        `port:"select" default:"\"@angle > 0.53\"" doc:"Chooses the points to cut at. @angle is how far the curve turns there, in radians. The default takes the corners of more than 30°."`
}

var _ = add(graph.Define("curve.split", "Cuts curves into open curves at some of their points, such as a footprint into its walls.",
	func(c *graph.Context, in curveSplitIn) (geometryOut, error) {
		g, err := curvesAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		cuts, err := evalOrEmpty(c, g.With("angle", geometry.Column{Type: geometry.Float, Floats: curves.Bends(g)}), in.Select)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(curves.Split(c, g, cuts.Ints))
	}), "polycut", "convert line", "break", "segments")
