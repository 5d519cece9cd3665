package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/meshes"
)

type meshSolidifyIn struct {
	Geometry  geometry.Geometry `port:"geometry,required" doc:"Takes the surface to thicken. Any other geometry is dropped."`
	Thickness field.Float       `port:"thickness" default:"0.1" slider:"0..1" doc:"Sets the thickness, in metres. The field is evaluated once for each face, and its sign is ignored."`
	Offset    float32           `port:"offset" default:"-1" range:"-1..1" doc:"Places the shell behind the surface at −1, in front of it at 1, and evenly on both sides at 0."`
}

var _ = add(graph.Define("mesh.solidify", "Gives a surface thickness, which makes it a closed shell. A closed mesh becomes hollow. @cap is true on the front, and @side is true on the rim.",
	func(c *graph.Context, in meshSolidifyIn) (geometryOut, error) {
		g, err := surfaceAt(c, "geometry", in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		faces, err := meshes.FacesOf(c, g)
		if err != nil {
			return geometryOut{}, err
		}
		thickness, err := c.Eval(faces.Centres, in.Thickness)
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(faces.Solidify(c, thickness.Floats, (1-in.Offset)/2))
	}), "thicken", "shell", "hollow", "thickness")
