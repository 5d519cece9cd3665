package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/sim"
)

type particlesIn struct {
	Particles sim.Particles `port:"particles,required" doc:"Takes the particle program to add to."`
}

type particlesUpdateIn struct {
	particlesIn
	Set  []graph.Entry[field.Any] `port:"set,stepped,varied" doc:"Gives attributes to assign on every step, in order."`
	Kill field.Bool               `port:"kill,stepped" default:"false" doc:"Kills a particle when true. It is tested at the end of each step."`
}

var _ = add(graph.Define("particles.update", "Sets particle attributes on every step, and can kill particles.",
	func(_ *graph.Context, in particlesUpdateIn) (particlesOut, error) {
		return particlesResult(sim.AddUpdate(in.Particles, in.Kill, in.Set...))
	}), "pop wrangle", "pop kill", "pop color", "over life")

type particlesCollideIn struct {
	particlesIn
	Shape     string             `port:"shape" default:"plane" choices:"plane box sphere heightField mesh" doc:"Chooses the collider. A plane is solid behind its normal, and a height field is solid below its height. A mesh stops particles from both sides."`
	Geometry  *geometry.Geometry `port:"geometry" doc:"Takes the triangles or instances of a mesh collider. The mesh may be open, and may move or deform."`
	Response  string             `port:"response" default:"bounce" choices:"bounce slide kill" doc:"Chooses what a particle does on contact. slide is a bounce of 0, and kill reports both a hit and a death."`
	Height    field.Float        `port:"height,stepped" default:"0" doc:"Gives a height field's height above center. The field reads @P.x and @P.z, which are measured from center."`
	Center    field.Vec3         `port:"center,stepped" default:"[0, 0, 0]" doc:"Sets the centre of a box or sphere, or any point on a plane. A mesh is moved by it."`
	Normal    field.Vec3         `port:"normal,stepped" default:"[0, 1, 0]" doc:"Sets the direction that a plane faces."`
	Size      field.Vec3         `port:"size,stepped" default:"[1, 1, 1]" doc:"Sets the full size of a box or sphere along each axis."`
	Radius    field.Float        `port:"radius,stepped,varied" default:"0" slider:"0..1" doc:"Sets the particle's collision radius, by which it stays off the surface."`
	Bounce    field.Float        `port:"bounce,stepped,varied" default:"0.5" slider:"0..1" doc:"Sets the restitution, which is the fraction of its speed into the surface that a particle leaves with."`
	Friction  field.Float        `port:"friction,stepped,varied" default:"0" slider:"0..1" doc:"Sets the fraction of its speed along the surface that a particle loses at each contact."`
	RestSpeed field.Float        `port:"restSpeed,stepped" default:"0.3" slider:"0..2" doc:"Sets the speed into the surface below which a particle settles and reports no hit."`
}

var _ = add(graph.WithHandles(graph.Define("particles.collide", "Collides particles with a solid. Collision detection is continuous, so fast particles do not tunnel through.",
	func(c *graph.Context, in particlesCollideIn) (particlesOut, error) {
		collider := sim.Collider{Center: in.Center, Radius: in.Radius, Friction: in.Friction, RestSpeed: in.RestSpeed, Kill: in.Response == "kill"}
		if in.Response != "slide" {
			collider.Bounce = in.Bounce
		}
		if in.Geometry != nil && in.Shape != "mesh" {
			return particlesOut{}, c.Errorf("geometry", `"geometry" is used only with "shape": "mesh"`)
		}
		switch in.Shape {
		case "mesh":
			if in.Geometry == nil {
				return particlesOut{}, c.Errorf("shape", `a mesh collider needs "geometry"`)
			}
			var err error
			if collider.Shape, err = sim.Mesh(c, *in.Geometry); err != nil {
				return particlesOut{}, err
			}
		case "box":
			collider.Shape = sim.Box(in.Size)
		case "sphere":
			collider.Shape = sim.Ellipsoid(in.Size)
		case "heightField":
			collider.Shape = sim.HeightField(in.Height)
		default:
			if collider.Shape = sim.Plane(in.Normal); isZero(in.Normal) {
				return particlesOut{}, c.Errorf("normal", "a plane's normal cannot be zero")
			}
		}
		return particlesResult(sim.AddCollider(in.Particles, collider))
	}), colliderHandles...), "collider", "collision", "pop collision detect", "bounce", "ground plane", "floor")
