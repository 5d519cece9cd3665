package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/fracture"
	"github.com/procgen/procgen/vec"
)

type meshFractureIn struct {
	Geometry geometry.Geometry  `port:"geometry,required" doc:"Takes a closed mesh, which may be concave or hollow."`
	Count    int                `port:"count" default:"12" range:"1.." slider:"1..200" doc:"Sets the number of cells, which are spread evenly through the mesh. A cell gives one piece for each part of the mesh within it."`
	Seed     graph.Seed         `port:"seed" doc:"Varies the random result."`
	Points   *geometry.Geometry `port:"points" doc:"Takes cell points to use in place of count, and makes one piece around each. Cluster them near the point of impact."`
	Gap      float32            `port:"gap" default:"0" range:"0.." slider:"0..0.1" doc:"Sets the width of the cracks, in metres."`
	Color    field.Color        `port:"color" doc:"Gives the pieces a new @color. The field may read @inner, @piece and @center."`
}

type meshFractureOut struct {
	Geometry geometry.Geometry `port:"geometry" doc:"Holds all the pieces as one mesh. @piece is the piece's number from 0, and @center is its centre of mass. @inner is true on the interior faces, whose uv is in metres."`
	Pieces   geometry.Geometry `port:"pieces" doc:"Holds the pieces as instances, with a point at each centre that has @piece, @center and @volume. Set its @P and @orient to move the pieces."`
}

var _ = add(graph.Define("mesh.fracture", "Breaks a closed mesh into closed pieces, as a Voronoi fracture.",
	func(c *graph.Context, in meshFractureIn) (out meshFractureOut, _ error) {
		g, err := solidAt(c, "geometry", in.Geometry)
		if err != nil {
			return out, err
		}
		pieces, volumes, err := in.pieces(c, g)
		for k := 0; err == nil && k < len(pieces) && field.Given(in.Color); k++ {
			pieces[k], err = c.Set(pieces[k], "color", in.Color)
		}
		if err != nil {
			return out, err
		}
		out.Pieces = fracture.Instances(pieces, volumes)
		out.Geometry, err = fracture.Join(c, g, pieces)
		return out, err
	}), "voronoi fracture", "cell fracture", "shatter", "destruction", "break", "debris")

func (in meshFractureIn) pieces(c *graph.Context, g geometry.Geometry) (_ []geometry.Geometry, volumes []float32, _ error) {
	body, err := fracture.NewBody(c, g)
	if body == nil || err != nil {
		if err == nil && g.Count > 0 {
			c.Warnf("geometry", "this encloses nothing to break: it is flat, or inside out")
		}
		return nil, nil, err
	}
	var sites []vec.Vec3
	if in.Points != nil {
		sites = in.Points.Positions()
	} else if sites, err = body.Sites(c, in.Count, uint32(in.Seed)); err != nil {
		return nil, nil, err
	}
	return body.Break(c, sites, in.Gap)
}
