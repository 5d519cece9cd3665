package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/geom/instances"
)

// particlesLaunch is the part of an emitter that sets a particle's initial position, velocity and appearance without an expression.
type particlesLaunch struct {
	Shape     *particlesShape `port:"shape" doc:"Sets the shape that particles spawn in. Without it, they spawn at the origin or at their parent."`
	Plane     string          `port:"plane" default:"xz" choices:"xz xy" doc:"Chooses the plane of the flat shapes. xy is for 2D effects, and also turns the spread into a flat fan."`
	Direction field.Vec3      `port:"direction,stepped" default:"[0, 1, 0]" doc:"Sets the launch direction."`
	Outward   bool            `port:"outward" default:"false" doc:"Launches particles outward from the shape, in place of direction. From a point or a line, they launch in all directions."`
	Spread    field.Float     `port:"spread,stepped" slider:"0..6.2832" doc:"Sets the full angle of the cone of directions around the launch direction, in radians."`
	Speed     field.Float     `port:"speed,stepped,varied" slider:"0..20" doc:"Sets the speed along the launch direction, in metres per second. If it is a curve over life, drag does not affect it."`
	Velocity  field.Vec3      `port:"velocity,stepped,varied" doc:"Adds a velocity in the launch frame, whose +Y is the launch direction."`
	Size      field.Vec3      `port:"size,stepped,varied" slider:"0..2" doc:"Sets the particle's scale. A curve over life multiplies the scale that the particle otherwise has."`
	Color     field.Color     `port:"color,stepped,varied" doc:"Sets the particle's colour. A gradient over life multiplies the colour that the particle otherwise has."`
	Rotation  field.Float     `port:"rotation,stepped,varied" slider:"-3.1416..3.1416" doc:"Sets the particle's rotation about spinAxis, in radians."`
	Spin      field.Float     `port:"spin,stepped,varied" slider:"-20..20" doc:"Sets the particle's angular velocity about spinAxis, in radians per second."`
	SpinAxis  field.Vec3      `port:"spinAxis,stepped" default:"[0, 0, 1]" doc:"Sets the axis of rotation, in the particle's local space. +Z rolls a billboard."`
	Tumble    bool            `port:"tumble" default:"false" doc:"Gives each particle a random spinAxis."`
	Align     bool            `port:"align" default:"false" doc:"Starts each particle with its +Y along its launch direction."`
}

type particlesShape struct {
	Kind            string             `port:"kind" default:"point" choices:"point line rectangle rectangleEdge box disc ring cone sphere shell mesh curve" doc:"Chooses the shape. A line lies along X. A cone is a disc whose launch directions tilt further outward toward its rim."`
	Size            field.Vec3         `port:"size,stepped" default:"[1, 1, 1]" slider:"0..10" doc:"Sets the full size of a line, rectangle or box along each axis."`
	Radius          field.Float        `port:"radius,stepped" default:"0.5" range:"0.." slider:"0..5" doc:"Sets the radius of a disc, ring, cone, sphere or shell."`
	Angle           field.Float        `port:"angle,stepped" default:"0.5" slider:"0..1.5708" doc:"Sets the angle between a cone's axis and its side, in radians."`
	Arc             field.Float        `port:"arc,stepped" slider:"0..6.2832" doc:"Limits a round shape to a sector, in radians from +X. Without it, the whole shape is used."`
	Distribution    string             `port:"distribution" default:"even" choices:"even normal" doc:"Chooses how particles are distributed in a line or a filled shape. normal concentrates them at the centre, with the edge three standard deviations away."`
	Center          field.Vec3         `port:"center,stepped" doc:"Offsets the shape. It may vary with time."`
	Rotate          field.Vec3         `port:"rotate,stepped" doc:"Rotates the shape and its outward directions about X, then Y, then Z."`
	Geometry        *geometry.Geometry `port:"geometry" doc:"Takes the mesh or curves to spawn on. Particles are distributed uniformly by area or by length."`
	Inherit         bool               `port:"inherit" default:"true" doc:"Gives each particle the velocity, colour and other attributes that the geometry has where the particle spawns."`
	InheritVelocity field.Float        `port:"inheritVelocity,stepped" default:"1" slider:"0..1" doc:"Sets the fraction of the geometry's velocity that a particle starts with. That velocity is @v, or else the geometry's motion in the latest step."`
}

func (in *particlesLaunch) launch(c *graph.Context) (rules.Launch, error) {
	n := rules.Launch{Flat: in.Plane == "xy", Outward: in.Outward, Align: in.Align, Tumble: in.Tumble, Direction: rules.Field(in.Direction),
		Spread: rules.Field(in.Spread), Speed: rules.Field(in.Speed), Velocity: rules.Field(in.Velocity), Size: rules.Field(in.Size),
		Color: rules.Field(in.Color), Rotation: rules.Field(in.Rotation), Spin: rules.Field(in.Spin), SpinAxis: rules.Field(in.SpinAxis)}
	if isZero(in.Direction) {
		return n, c.Errorf("direction", "the direction cannot be zero")
	}
	s := in.Shape
	if s == nil {
		return n, nil
	}
	n.Region = &rules.Region{Kind: s.Kind, Center: rules.Field(s.Center), Rotate: rules.Field(s.Rotate), Size: rules.Field(s.Size),
		Radius: rules.Field(s.Radius), Angle: rules.Field(s.Angle), Arc: rules.Field(s.Arc), Normal: s.Distribution == "normal"}
	switch needed := s.Kind == "mesh" || s.Kind == "curve"; {
	case needed && s.Geometry == nil:
		return n, c.Errorf("shape", `a shape of kind %q needs "geometry"`, s.Kind)
	case !needed && s.Geometry != nil:
		return n, c.Locate("shape").Errorf(`a shape of kind %q takes no "geometry"`, s.Kind).Hintf(`set "kind" to "mesh" or "curve"`)
	case !needed:
		return n, nil
	}
	if s.Inherit {
		n.Region.InheritVelocity = rules.Field(s.InheritVelocity)
	}
	g, err := instances.Realize(c, *s.Geometry)
	if err != nil {
		return n, err
	}
	return n, n.Region.Cover(c, g)
}
