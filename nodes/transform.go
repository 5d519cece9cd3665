package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/model/instances"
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
		if in.Geometry.Live != nil {
			return geometryResult(c.SetAll(in.Geometry, poseFields(pose, len(in.Geometry.Prototypes) > 0)...))
		}
		return geometryResult(instances.Transform(c, in.Geometry, pose))
	}))

// poseFields returns the assignments that put live points in a pose. Its numbers are uniforms, so a slider compiles nothing.
func poseFields(pose instances.Pose, instanced bool) []graph.Entry[field.Any] {
	var b expr.Builder
	var entries []graph.Entry[field.Any]
	set := func(name string, e *expr.Expr) {
		entries = append(entries, graph.Entry[field.Any]{Name: name, Value: built(&b, e)})
	}
	uniform := func(v ...float32) *expr.Expr { return expr.Uniform(expr.VectorValue(v...)) }
	translate := uniform(pose.Translate[:]...)
	if pose.Rotate == (vec.Quat{0, 0, 0, 1}) && pose.Scale == (vec.Vec3{1, 1, 1}) {
		set("P", b.Add(b.Attr("P"), translate))
		return entries
	}
	rotate, signs, normalScale := uniform(pose.Rotate[:]...), pose.Reflection(), pose.NormalScale()
	turned := func(name string, by vec.Vec3) *expr.Expr {
		return b.Call("quatRotate", rotate, b.Mul(b.Attr(name), uniform(by[:]...)))
	}
	set("P", b.Add(turned("P", pose.Scale), translate))
	set("v", turned("v", pose.Scale))
	set("w", turned("w", signs))
	set("N", b.Call("normalize", turned("N", normalScale)))
	if instanced {
		scale := uniform(pose.Scale[:]...)
		factors := scale
		if !pose.Even() {
			along := func(x, y, z float32) *expr.Expr {
				return b.Call("length", b.Mul(b.Call("quatRotate", b.Attr("orient"), b.Vec(x, y, z)), scale))
			}
			sign := b.Sub(b.Mul(b.Float(2), b.Call("step", b.Vec(0, 0, 0), scale)), b.Float(1))
			factors = b.Mul(b.Call("vec3", along(1, 0, 0), along(0, 1, 0), along(0, 0, 1)), sign)
		}
		set("scale", b.Mul(b.Attr("scale"), factors))
	}
	set("orient", b.Call("quatMul", rotate, b.Mul(b.Attr("orient"), uniform(signs[0], signs[1], signs[2], 1))))
	return entries
}
