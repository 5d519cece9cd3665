package nodes

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/vec"
)

type transformIn struct {
	Geometry  geometry.Geometry `port:"geometry,required,live" doc:"Takes the geometry to transform."`
	Translate vec.Vec3          `port:"translate" default:"[0, 0, 0]" slider:"-10..10" doc:"Sets the translation, in metres."`
	Rotate    vec.Vec3          `port:"rotate" default:"[0, 0, 0]" slider:"-3.1416..3.1416" doc:"Sets the rotation about X, then Y, then Z, in radians."`
	Scale     vec.Vec3          `port:"scale" default:"[1, 1, 1]" slider:"0..4" doc:"Sets the scale along each axis, and a negative scale mirrors. A non-uniform scale realises any instances that it would shear. Simulated instances are scaled along their own axes instead."`
}

var _ = add(graph.WithHandles(graph.Define("geometry.transform", "Scales, then rotates, then translates geometry. Its normals, velocities, orientations and instances are transformed too.",
	func(c *graph.Context, in transformIn) (geometryOut, error) {
		return geometryResult(c.Transform(in.Geometry, in.Translate, vec.Euler(in.Rotate), in.Scale))
	}),
	graph.Handle{Position: "translate", Rotation: "rotate", Size: "scale", Geometry: "geometry"}),
	"rotate", "move", "translate", "scale", "transform geometry", "position", "resize")
