package nodes

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/curves"
)

type curveFillIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes closed, planar curves, which may run either way. A curve inside another is a hole, and curves that overlap are united."`
}

var _ = add(graph.Define("curve.fill", "Fills closed curves with faces, which may have holes. The faces point up, or toward +Z if the curves are in XY. uv is in metres.",
	func(c *graph.Context, in curveFillIn) (geometryOut, error) {
		regions, err := regionsAt(c, in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(regions.Fill(c))
	}), "fill curve", "triangulate 2d", "planar patch", "cap", "polygon")

type curveOffsetIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes closed, planar curves, as curve.fill does."`
	Distance float32           `port:"distance" default:"0.1" slider:"-2..2" doc:"Sets how far the outline moves outward, in metres. Holes shrink as the outline grows."`
	Corners  string            `port:"corners" default:"mitre" choices:"mitre round" doc:"Chooses the shape of the corners that open up. A mitre that would be longer than ten times the distance is cut square."`
}

var _ = add(graph.Define("curve.offset", "Grows or shrinks the area that closed curves enclose. The curves split, join and vanish as needed, and never cross.",
	func(c *graph.Context, in curveOffsetIn) (geometryOut, error) {
		regions, err := regionsAt(c, in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(regions.Offset(c, in.Distance, in.Corners == "round"))
	}), "polyexpand2d", "outline", "inflate", "buffer", "expand")

// regionsAt finds what the curves at the port geometry enclose, and warns of those that enclose nothing.
func regionsAt(c *graph.Context, g geometry.Geometry) (*curves.Regions, error) {
	g, err := curvesAt(c, "geometry", g)
	if err != nil {
		return nil, err
	}
	regions, err := curves.RegionsOf(c, g)
	if err == nil && regions.Skipped > 0 {
		c.Warnf("geometry", "%d of the %d curves were left out, because they are not closed or have positions that are not finite", regions.Skipped, len(g.Curves))
	}
	return regions, err
}
