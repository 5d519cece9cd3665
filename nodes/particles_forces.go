package nodes

import (
	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/sim"
)

type particlesForceIn struct {
	particlesIn
	Acceleration field.Vec3  `port:"acceleration,stepped,varied" default:"[0, 0, 0]" doc:"Sets the acceleration, in metres per second squared. Gravity is [0, -9.81, 0]."`
	Drag         field.Float `port:"drag,stepped,varied" default:"0" slider:"0..10" doc:"Slows particles down. Each step multiplies the velocity by exp(-drag·dt)."`
	DragLaw      string      `port:"dragLaw" default:"exponential" choices:"exponential rational" doc:"Chooses the formula for drag. rational multiplies the velocity by 1 / (1 + drag·dt) instead."`
}

var _ = add(graph.WithHandles(graph.Define("particles.force", "Applies an acceleration and drag to particles. All the forces in a program add up.",
	func(_ *graph.Context, in particlesForceIn) (particlesOut, error) {
		return particlesResult(sim.AddForce(in.Particles, sim.Force{Acceleration: in.Acceleration, Drag: in.Drag, RationalDrag: in.DragLaw == "rational"}))
	}),
	graph.Handle{Direction: "acceleration"}),
	"pop force", "pop drag", "acceleration", "damping", "force field")

// accelerate adds a force with no drag.
func (in particlesIn) accelerate(acceleration field.Field) (particlesOut, error) {
	return particlesResult(sim.AddForce(in.Particles, sim.Force{Acceleration: acceleration}))
}

// push returns an acceleration in the direction of v, or zero if v is shorter than a tenth of a millimetre.
func push(v, strength field.Field) field.Any {
	return field.Expr("(dot(v, v) < 1e-8 ? vec3(0) : normalize(v)) * strength", field.Names{"v": v, "strength": strength})
}

// toward returns a pull to a point, the same at any distance.
func toward(center, strength field.Field) field.Any {
	return push(field.Sub(center, field.P), strength)
}

// around returns a push counter-clockwise about an axis, the same at any distance.
func around(center, axis, strength field.Field) field.Any {
	return push(field.Expr("cross(normalize(axis), @P - center)", field.Names{"axis": axis, "center": center}), strength)
}

type particlesGravityIn struct {
	particlesIn
	Acceleration field.Vec3  `port:"acceleration,stepped" default:"[0, -9.81, 0]" doc:"Sets the acceleration, in metres per second squared."`
	Scale        field.Float `port:"scale,stepped,varied" default:"1" slider:"-1..2" doc:"Multiplies the acceleration. At 0 a particle is weightless."`
	Field        bool        `port:"field" default:"false" doc:"Uses the host's gravity at the generator in place of acceleration, if the host gives one."`
}

var _ = add(graph.WithHandles(graph.Define("particles.gravity", "Applies gravity to particles.",
	func(_ *graph.Context, in particlesGravityIn) (particlesOut, error) {
		return particlesResult(rules.Extend(in.Particles, rules.Gravity{Acceleration: rules.Field(in.Acceleration), Scale: rules.Field(in.Scale), FromHost: in.Field}))
	}),
	graph.Handle{Direction: "acceleration"}),
	"fall", "weight", "force")

type particlesAttractIn struct {
	particlesIn
	Center   field.Vec3  `port:"center,stepped" default:"[0, 0, 0]" doc:"Sets the point to attract toward, relative to the generator."`
	Strength field.Float `port:"strength,stepped,varied" default:"1" slider:"-20..20" doc:"Sets the acceleration, in metres per second squared, which is the same at any distance. A negative strength repels."`
}

var _ = add(graph.WithHandles(graph.Define("particles.attract", "Attracts particles toward a point.",
	func(_ *graph.Context, in particlesAttractIn) (particlesOut, error) {
		return in.accelerate(toward(in.Center, in.Strength))
	}),
	graph.Handle{Guide: true, Position: "center"}),
	"pop attract", "magnet", "repel", "pull", "force field")

type particlesVortexIn struct {
	particlesIn
	Center   field.Vec3  `port:"center,stepped" default:"[0, 0, 0]" doc:"Sets a point on the axis, relative to the generator."`
	Axis     field.Vec3  `port:"axis,stepped" default:"[0, 1, 0]" doc:"Sets the direction of the axis. Seen from its tip, particles are pushed counter-clockwise."`
	Strength field.Float `port:"strength,stepped,varied" default:"1" slider:"-20..20" doc:"Sets the acceleration, in metres per second squared, which is the same at any distance."`
}

var _ = add(graph.WithHandles(graph.Define("particles.vortex", "Pushes particles around an axis.",
	func(_ *graph.Context, in particlesVortexIn) (particlesOut, error) {
		return in.accelerate(around(in.Center, in.Axis, in.Strength))
	}),
	graph.Handle{Shape: "circle", Guide: true, Position: "center", Direction: "axis"}),
	"pop axis force", "swirl", "tornado", "spin", "force field")

type particlesOrbitIn struct {
	particlesIn
	Center     field.Vec3  `port:"center,stepped" default:"[0, 0, 0]" doc:"Sets the point to orbit, relative to the generator."`
	Axis       field.Vec3  `port:"axis,stepped" doc:"Sets the axis of the tangential acceleration. Without it, the axis is the normal of the emitter's plane."`
	Radial     field.Float `port:"radial,stepped,varied" default:"0" slider:"-20..20" doc:"Sets the acceleration away from the centre, in metres per second squared."`
	Tangential field.Float `port:"tangential,stepped,varied" default:"0" slider:"-20..20" doc:"Sets the acceleration counter-clockwise around the centre, in metres per second squared."`
}

var _ = add(graph.WithHandles(graph.Define("particles.orbit", "Applies radial and tangential acceleration about a point.",
	func(_ *graph.Context, in particlesOrbitIn) (particlesOut, error) {
		var axis field.Field = in.Axis
		if !field.Given(axis) && sim.EmitterOf(in.Particles).Flat {
			axis = field.Expr("vec3(0, 0, 1)", nil)
		} else if !field.Given(axis) {
			axis = field.Expr("vec3(0, 1, 0)", nil)
		}
		return in.accelerate(field.Sub(around(in.Center, axis, in.Tangential), toward(in.Center, in.Radial)))
	}),
	graph.Handle{Guide: true, Position: "center", Direction: "axis"}),
	"radial", "tangential", "circle", "force field")

type particlesTurbulenceIn struct {
	particlesIn
	Strength  field.Float `port:"strength,stepped,varied" default:"1" slider:"0..20" doc:"Sets the acceleration where the noise is 1, in metres per second squared."`
	Frequency field.Float `port:"frequency,stepped" default:"1" slider:"0..5" doc:"Sets the frequency of the noise, in eddies per metre."`
	Noise     string      `port:"noise" default:"curl" choices:"curl perlin value" doc:"Chooses the noise. curl swirls particles without clumping them. value is blockier, and matches Floptle's."`
	Scroll    field.Vec3  `port:"scroll,stepped" default:"[0, 0, 0]" doc:"Sets the velocity at which the noise drifts, in metres per second."`
}

var _ = add(graph.Define("particles.turbulence", "Pushes particles with a noise field, which is sampled in their simulation space.",
	func(_ *graph.Context, in particlesTurbulenceIn) (particlesOut, error) {
		emitter := sim.EmitterOf(in.Particles)
		p := field.Expr("@P - scroll * $time", field.Names{"scroll": in.Scroll})
		if emitter.World {
			p = field.Add(p, field.Expr("$origin", nil))
		}
		return in.accelerate(field.Mul(turbulence(in.Noise, field.Mul(p, in.Frequency), emitter.Flat), in.Strength))
	}), "noise", "curl noise", "jitter", "random", "force field")

type particlesWindIn struct {
	particlesIn
	Velocity field.Vec3  `port:"velocity,stepped" default:"[0, 0, 0]" doc:"Sets the velocity of the air, in metres per second. The host's wind is added to it."`
	Coupling field.Float `port:"coupling,stepped,varied" default:"1" range:"0.." slider:"0..10" doc:"Sets the air resistance. Each step multiplies a particle's velocity relative to the air by exp(-coupling·dt)."`
}

var _ = add(graph.WithHandles(graph.Define("particles.wind", "Drags particles toward the velocity of the air.",
	func(_ *graph.Context, in particlesWindIn) (particlesOut, error) {
		return particlesResult(rules.Extend(in.Particles, rules.Wind{Velocity: rules.Field(in.Velocity), Coupling: rules.Field(in.Coupling)}))
	}),
	graph.Handle{Guide: true, Direction: "velocity"}),
	"pop wind", "air", "drag", "breeze", "force field")
