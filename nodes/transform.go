package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/model/instances"
	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/vec"
)

type transformIn struct {
	Geometry  geometry.Geometry `port:"geometry,required,live" doc:"What to move."`
	Translate vec.Vec3          `port:"translate" default:"[0, 0, 0]" slider:"-10..10" doc:"Metres to move by."`
	Rotate    vec.Vec3          `port:"rotate" default:"[0, 0, 0]" slider:"-3.1416..3.1416" doc:"Radians about X, then Y, then Z."`
	Scale     vec.Vec3          `port:"scale" default:"[1, 1, 1]" slider:"0..4" doc:"Factor along each axis; a negative one mirrors. An uneven scale realises the instances that it shears, or in a simulation stretches them along their own axes."`
}

var _ = add(graph.Define("geometry.transform", "Scales, then turns, then moves geometry, with its normals, velocities, orientations and instances.",
	func(c *graph.Context, in transformIn) (geometryOut, error) {
		pose := instances.Pose{Translate: in.Translate, Rotate: vec.Euler(in.Rotate), Scale: in.Scale}
		if in.Rotate != (vec.Vec3{}) || in.Scale != (vec.Vec3{1, 1, 1}) { // only the CPU can mirror triangles and shear instances
			var err error
			if in.Geometry, err = node.Download(c, in.Geometry); err != nil {
				return geometryOut{}, err
			}
		}
		if live, ok := in.Geometry.Live.(node.Stream); ok {
			if signs := pose.Signs(); live.Info().Topology && signs[0]*signs[1]*signs[2] < 0 {
				c.Warnf("scale", "a mirror turns a simulated mesh inside out; mirror it before the solver, or after geometry.realize")
			}
			return geometryResult(c.SetAll(in.Geometry, poseFields(pose, len(in.Geometry.Prototypes) > 0)...))
		}
		return geometryResult(instances.Transform(c, in.Geometry, pose))
	}))

// poseFields returns the assignments that put live points in a pose.
func poseFields(pose instances.Pose, instanced bool) []graph.Entry[field.Any] {
	translate, rotate, signs := field.Const(pose.Translate), field.Const(pose.Rotate), pose.Reflection()
	if pose.OnlyMoves() {
		return []graph.Entry[field.Any]{{Name: "P", Value: field.Add(field.P, translate)}}
	}
	turned := func(name string, by vec.Vec3) field.Any {
		return field.Call("quatRotate", rotate, field.Mul(field.Attr(name), field.Const(by)))
	}
	entries := []graph.Entry[field.Any]{
		{Name: "P", Value: field.Add(turned("P", pose.Scale), translate)},
		{Name: "v", Value: turned("v", pose.Scale)},
		{Name: "w", Value: turned("w", signs)},
		{Name: "N", Value: field.Call("normalize", turned("N", pose.NormalScale()))},
	}
	orient := field.Attr("orient")
	if instanced {
		scale := field.Const(pose.Scale)
		factors := scale
		if !pose.Even() {
			along := func(axis vec.Vec3) field.Any {
				return field.Call("length", field.Mul(field.Call("quatRotate", orient, field.Const(axis)), scale))
			}
			lengths := field.Call("vec3", along(vec.Vec3{1, 0, 0}), along(vec.Vec3{0, 1, 0}), along(vec.Vec3{0, 0, 1}))
			factors = field.Mul(lengths, field.Const(pose.Signs()))
		}
		entries = append(entries, graph.Entry[field.Any]{Name: "scale", Value: field.Mul(field.Attr("scale"), factors)})
	}
	reflected := field.Mul(orient, field.Const(vec.Vec4{signs[0], signs[1], signs[2], 1}))
	return append(entries, graph.Entry[field.Any]{Name: "orient", Value: field.Call("quatMul", rotate, reflected)})
}
