package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/vec"
)

type meshUVIn struct {
	Geometry geometry.Geometry `port:"geometry,required" doc:"Takes the mesh to project uv on to."`
	Mode     string            `port:"mode" default:"box" choices:"planar box cylindrical spherical" doc:"Chooses the projection. planar projects from above, and box projects from the side that each triangle faces most. The other modes wrap once around Y, starting at +Z."`
	Center   vec.Vec3          `port:"center" default:"[0, 0, 0]" doc:"Sets the centre of the projection."`
	Size     vec.Vec3          `port:"size" default:"[1, 1, 1]" range:"0.000001.." slider:"0.1..10" doc:"Sets how many metres one repeat of the texture covers along each axis."`
	P        field.Vec3        `port:"P" default:"\"@P\"" doc:"Gives the position to project. Rotate or swizzle it to project from another direction."`
	uvOriginPort
}

var _ = add(graph.WithHandles(graph.Define("mesh.uv", "Sets uv by projection, and splits points along the seams.",
	func(c *graph.Context, in meshUVIn) (geometryOut, error) {
		g, err := instances.Realize(c, in.Geometry)
		if err != nil {
			return geometryOut{}, err
		}
		places, err := c.Eval(g, field.Div(field.Sub(in.P, field.Const(in.Center)), field.Const(in.Size)))
		if err != nil {
			return geometryOut{}, err
		}
		return in.withUVOrigin(meshes.ProjectUV(c, g, places.Vec3s(), in.Mode))
	}),
	graph.Handle{Shape: "box", Position: "center", Size: "size"}),
	"uv project", "uv texture", "texture coordinates", "mapping", "cube projection")

// uvOriginPort is shared by the nodes that give a shape its uv.
type uvOriginPort struct {
	UVOrigin string `port:"uvOrigin" default:"top" choices:"top bottom" doc:"Chooses the end at which uv.y is 0. With top, a texture appears upright. With bottom, uv.y increases upward, which suits a shader for a flame or a streak."`
}

// withUVOrigin takes a new shape whose uv.y increases upward, and flips uv.y in place if the origin is the top.
func (p uvOriginPort) withUVOrigin(g geometry.Geometry, err error) (geometryOut, error) {
	if uv, ok := g.Stored("uv"); ok && err == nil && p.UVOrigin == "top" {
		for i, at := range uv.Vec2s() {
			uv.Vec2s()[i] = vec.Vec2{at[0], 1 - at[1]}
		}
	}
	return geometryResult(g, err)
}
