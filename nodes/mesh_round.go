package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/meshes"
)

type meshSphereIn struct {
	Radius float32 `port:"radius" default:"1" range:"0.." slider:"0..5" doc:"Sets the radius, in metres."`
	Sides  int     `port:"sides" default:"32" range:"3.." slider:"3..64" doc:"Sets the number of segments around the equator."`
	Rings  int     `port:"rings" default:"16" range:"2.." slider:"2..64" doc:"Sets the number of segments from pole to pole."`
	uvOriginPort
}

var _ = add(graph.WithHandles(graph.Define("mesh.sphere", "Creates a UV sphere. uv.x runs once around it from +Z, and uv.y runs from pole to pole.",
	func(c *graph.Context, in meshSphereIn) (geometryOut, error) {
		return in.withUVOrigin(meshes.UVSphere(c, in.Radius, in.Sides, in.Rings))
	}),
	graph.Handle{Shape: "sphere", Radius: "radius"}),
	"uv sphere", "ball", "globe", "planet")

type meshCylinderIn struct {
	Radius float32 `port:"radius" default:"0.5" range:"0.." slider:"0..5" doc:"Sets the radius, in metres."`
	Height float32 `port:"height" default:"1" range:"0.." slider:"0..10" doc:"Sets the height along Y, in metres."`
	Sides  int     `port:"sides" default:"24" range:"3.." slider:"3..64" doc:"Sets the number of segments around it."`
	Rings  int     `port:"rings" default:"1" range:"1.." slider:"1..64" doc:"Sets the number of segments from bottom to top."`
	Caps   bool    `port:"caps" default:"true" doc:"Caps the ends."`
	uvOriginPort
}

var _ = add(graph.WithHandles(graph.Define("mesh.cylinder", "Creates a cylinder along Y, centred on the origin. uv.x runs once around it from +Z, and uv.y runs from end to end.",
	func(c *graph.Context, in meshCylinderIn) (geometryOut, error) {
		return in.withUVOrigin(meshes.Frustum(c, in.Radius, in.Radius, in.Height, in.Sides, in.Rings, in.Caps))
	}),
	graph.Handle{Shape: "cylinder", Radius: "radius", Height: "height"}),
	"tube", "pipe", "pillar", "column")

type meshConeIn struct {
	Radius    float32 `port:"radius" default:"0.5" range:"0.." slider:"0..5" doc:"Sets the radius at the bottom, in metres."`
	TopRadius float32 `port:"topRadius" default:"0" range:"0.." slider:"0..5" doc:"Sets the radius at the top, in metres."`
	Height    float32 `port:"height" default:"1" range:"0.." slider:"0..10" doc:"Sets the height along Y, in metres."`
	Sides     int     `port:"sides" default:"24" range:"3.." slider:"3..64" doc:"Sets the number of segments around it."`
	Rings     int     `port:"rings" default:"1" range:"1.." slider:"1..64" doc:"Sets the number of segments from bottom to top."`
	Caps      bool    `port:"caps" default:"true" doc:"Caps the ends."`
	uvOriginPort
}

var _ = add(graph.WithHandles(graph.Define("mesh.cone", "Creates a cone that points along +Y, with the origin halfway up. uv.x runs once around it from +Z, and uv.y runs from end to end.",
	func(c *graph.Context, in meshConeIn) (geometryOut, error) {
		return in.withUVOrigin(meshes.Frustum(c, in.Radius, in.TopRadius, in.Height, in.Sides, in.Rings, in.Caps))
	}),
	graph.Handle{Shape: "cylinder", Radius: "radius", Height: "height"}),
	"pyramid", "spike", "tube")

type meshTorusIn struct {
	Radius     float32 `port:"radius" default:"1" range:"0.." slider:"0..5" doc:"Sets the distance from the origin to the middle of the tube, in metres."`
	TubeRadius float32 `port:"tubeRadius" default:"0.25" range:"0.." slider:"0..2" doc:"Sets the radius of the tube, in metres."`
	Sides      int     `port:"sides" default:"32" range:"3.." slider:"3..64" doc:"Sets the number of segments around Y."`
	Rings      int     `port:"rings" default:"12" range:"3.." slider:"3..64" doc:"Sets the number of segments around the tube."`
}

var _ = add(graph.WithHandles(graph.Define("mesh.torus", "Creates a torus that lies in the XZ plane. uv.x runs once around Y, and uv.y runs around the tube from below.",
	func(c *graph.Context, in meshTorusIn) (geometryOut, error) {
		return geometryResult(meshes.Torus(c, in.Radius, in.TubeRadius, in.Sides, in.Rings))
	}),
	graph.Handle{Shape: "circle", Radius: "radius"}),
	"donut", "doughnut", "ring")

type meshDiscIn struct {
	Radius      float32 `port:"radius" default:"1" range:"0.." slider:"0..5" doc:"Sets the radius, in metres."`
	InnerRadius float32 `port:"innerRadius" default:"0" range:"0.." slider:"0..5" doc:"Sets the radius of a hole in the middle, in metres."`
	Sides       int     `port:"sides" default:"32" range:"3.." slider:"3..64" doc:"Sets the number of segments around it."`
	Rings       int     `port:"rings" default:"1" range:"1.." slider:"1..64" doc:"Sets the number of segments from the centre to the rim."`
	UV          string  `port:"uv" default:"planar" choices:"planar polar" doc:"Chooses the uv layout. planar projects a texture from above. In polar, uv.x runs around the disc and uv.y runs outward, whatever uvOrigin is."`
	uvOriginPort
}

var _ = add(graph.WithHandles(graph.Define("mesh.disc", "Creates a flat disc or ring that is centred on the origin and faces +Y.",
	func(c *graph.Context, in meshDiscIn) (geometryOut, error) {
		if in.InnerRadius > in.Radius {
			return geometryOut{}, c.Errorf("innerRadius", "the hole's radius, %v, is more than the disc's, %v", in.InnerRadius, in.Radius)
		}
		if in.UV == "polar" {
			in.UVOrigin = "bottom"
		}
		return in.withUVOrigin(meshes.Disc(c, in.Radius, in.InnerRadius, in.Sides, in.Rings, in.UV == "polar"))
	}),
	graph.Handle{Shape: "circle", Radius: "radius"}),
	"mesh circle", "disk", "ring", "annulus")
