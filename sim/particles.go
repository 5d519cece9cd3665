package sim

import (
	"errors"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// Particles is a port that carries a particle program: an emitter, and the stages that then act on its particles.
// A node extends the program with AddForce, AddCollider or AddUpdate, and particles.simulate compiles it for either back end.
//
// The fields in a stage read each particle's attributes on every step. Tag their ports "stepped", so that they can follow the clock.
type Particles = operator.Particles

// An Emitter tells a stage about the space that the particles move in.
type Emitter struct {
	Flat  bool // The particles move in the XY plane.
	World bool // The particles stay behind when the generator moves. Their position in the world is @P + $origin.
}

// EmitterOf describes the emitter of a program.
func EmitterOf(p Particles) Emitter {
	if program := rules.ProgramOf(p); program != nil {
		return Emitter{Flat: program.Emitter.Launch.Flat, World: program.Emitter.World}
	}
	return Emitter{}
}

// A Force accelerates and brakes particles. All the forces in a program add up. A field that is left out is zero.
type Force struct {
	Acceleration field.Field // A vec3, in metres a second squared.
	Drag         field.Field // A float. Each step multiplies the velocity by exp(-Drag·dt).
	RationalDrag bool        // Each step multiplies the velocity by 1 / (1 + Drag·dt) instead.
}

// AddForce returns the program with one more force.
func AddForce(p Particles, f Force) (Particles, error) {
	var b stageBuilder
	return b.add(p, rules.Force{Acceleration: b.field(f.Acceleration, expr.Vec3), Drag: b.field(f.Drag, expr.Float), Rational: f.RationalDrag})
}

// AddUpdate returns the program with a stage that assigns attributes, in order, on every step.
// A particle dies at the end of a step in which the bool field kill is true. kill may be nil.
func AddUpdate(p Particles, kill field.Field, set ...graph.Entry[field.Any]) (Particles, error) {
	var b stageBuilder
	var update rules.Update
	for _, entry := range set {
		update.Set = append(update.Set, rules.Assignment{Name: entry.Name, At: entry.At, Value: b.Keep(expr.Needed(entry.Value))})
	}
	if field.Given(kill) {
		update.Kill = b.field(kill, expr.Bool)
	}
	return b.add(p, update)
}

// A Shape is the solid of a Collider, around the collider's center.
type Shape struct {
	kind  rules.Shape
	field field.Field
	pose  *rules.Pose
}

// Plane is solid on the side that its vec3 normal points away from.
func Plane(normal field.Field) Shape { return Shape{kind: rules.Plane, field: normal} }

// Box lies along the axes. size is its full extent along each, as a vec3.
func Box(size field.Field) Shape { return Shape{kind: rules.Box, field: size} }

// Ellipsoid lies along the axes. size is its full extent along each, as a vec3.
func Ellipsoid(size field.Field) Shape { return Shape{kind: rules.Sphere, field: size} }

// HeightField is solid below a height, which is a float field of @P.x and @P.z measured from the center.
func HeightField(height field.Field) Shape { return Shape{kind: rules.HeightField, field: height} }

// DistanceField is solid where a signed distance is negative. The distance is a float field of @P measured from the center,
// and must not exceed the true distance to the surface. It is evaluated 18 times for each particle and step.
func DistanceField(distance field.Field) Shape {
	return Shape{kind: rules.DistanceField, field: distance}
}

// Mesh is the triangles of a geometry and of its instances, which stop particles from both sides. If the geometry's points
// differ from those of the step before, the triangles are swept from there.
func Mesh(c *graph.Context, g geometry.Geometry) (Shape, error) {
	if g.Live != nil {
		return Shape{}, errors.New("a mesh collider cannot take live geometry")
	}
	pose, err := rules.PoseOf(c, g)
	if err == nil && pose.Empty() && g.Count > 0 {
		c.Warnf("geometry", "the collider has points but no triangles, so it stops nothing")
	}
	return Shape{kind: rules.Mesh, pose: pose}, err
}

// A Collider is a solid that particles bounce off. Their paths are swept, so fast ones do not pass through.
// A field that is left out is zero.
type Collider struct {
	Shape     Shape
	Center    field.Field // A vec3. If it follows the clock, the solid pushes the particles that it meets.
	Radius    field.Field // The particle's radius, by which it stays off the surface.
	Bounce    field.Field // The fraction of its speed into the surface that a particle leaves with.
	Friction  field.Field // The fraction of its speed along the surface that a particle loses at each contact.
	RestSpeed field.Field // Below this speed into the surface, a particle settles and reports no hit.
	Kill      bool        // A particle dies where it hits.
}

// AddCollider returns the program with one more collider.
func AddCollider(p Particles, c Collider) (Particles, error) {
	var b stageBuilder
	if !field.Given(c.Shape.field) && c.Shape.pose == nil {
		return Particles{}, errors.New("a collider needs a shape")
	}
	stage := rules.Collider{Shape: c.Shape.kind, Pose: c.Shape.pose, Kills: c.Kill, Center: b.field(c.Center, expr.Vec3), Radius: b.field(c.Radius, expr.Float),
		Bounce: b.field(c.Bounce, expr.Float), Friction: b.field(c.Friction, expr.Float), RestSpeed: b.field(c.RestSpeed, expr.Float)}
	if stage.Shape == rules.HeightField || stage.Shape == rules.DistanceField {
		stage.Form = b.field(c.Shape.field, expr.Float)
	} else {
		stage.Form = b.field(c.Shape.field, expr.Vec3)
	}
	return b.add(p, stage)
}

// A stageBuilder converts the fields of one stage, and keeps the first error.
type stageBuilder struct{ expr.Builder }

// field returns f as type t, or zero if f was left out.
func (b *stageBuilder) field(f field.Field, t expr.Type) *expr.Expr {
	if !field.Given(f) {
		return expr.Literal(expr.Value{Type: t})
	}
	e := b.Keep(expr.Held(f))
	return b.Keep(expr.Convert(e, t, e.Span))
}

func (b *stageBuilder) add(p Particles, stage rules.Stage) (Particles, error) {
	if b.Err != nil {
		return Particles{}, b.Err
	}
	return rules.Extend(p, stage)
}
