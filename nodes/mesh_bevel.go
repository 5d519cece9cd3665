package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/bevel"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
)

type meshBevelIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to bevel. Any other geometry is dropped."`
	Width    field.Float       `port:"width" default:"0.05" slider:"0..0.5" doc:"Sets the distance along each face from the old edge, in metres. A vertex takes the smallest width of its edges, and less where there is no room."`
	Segments int               `port:"segments" default:"1" range:"1..256" slider:"1..8" doc:"Sets the number of faces across each edge. One makes a chamfer, and more follow a circular arc."`
	Select   field.Bool        `port:"select" default:"\"@angle > 0.53\"" doc:"Chooses the edges to bevel. This node's fields are evaluated once for each edge: @P is its middle, and it also has @angle, @convex, @direction and @length. The default takes those that bend by more than 30°."`
}

var _ = add(graph.Define("mesh.bevel", "Chamfers or rounds edges, and fills the corners where they meet. Faces keep their uv, materials and normals, and a closed mesh stays closed.",
	func(c *graph.Context, in meshBevelIn) (geometryOut, error) {
		m, err := topologyAt(c, in.Geometry)
		if err != nil || m.Len() == 0 {
			return geometryOut{}, err
		}
		m.Geometry = table.Store(meshes.WithNormals(m.Geometry), "P", "N")
		widths, err := c.Eval(m.EdgePoints(), field.Expr("chosen ? clamp(width, 0, 1e18) : 0.0", field.Names{"chosen": in.Select, "width": in.Width}))
		if err != nil {
			return geometryOut{}, err
		}
		return geometryResult(bevel.Edges(c, m, widths.Floats, in.Segments))
	}), "polybevel", "chamfer", "fillet", "round edges")
