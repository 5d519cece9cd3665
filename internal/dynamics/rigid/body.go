package rigid

import (
	"math"

	"github.com/procgen/procgen/vec"
)

// A Motion is where an instance is and how it moves. Velocity is that of its centre of mass.
type Motion struct {
	Position       vec.Vec3
	Orient         vec.Vec4
	Velocity, Spin vec.Vec3
}

// A Body describes one instance. All its numbers must be finite.
type Body struct {
	// An inactive body follows the Motion's pose. It takes the Motion's velocities when it becomes active.
	Motion
	Shape            *Shape // nil for an instance of nothing, which is never active and collides with nothing
	Scale            vec.Vec3
	Density          float32 // in kg/m³, above 0
	Friction, Bounce float32
	Glue             float32 // the stress that breaks its bonds, in megapascals
}

// state is the part of a body that steps change.
type state struct {
	Center, Velocity, Spin vector
	Rotation               quaternion
	Force                  vector // an acceleration
	Active, Asleep         bool
	Kicked                 bool      // it had an impulse in the latest step
	Slept                  bool      // it is asleep, or has woken and its island has yet to
	Calm                   float64   // the seconds for which it has been slow enough to sleep
	Island                 int32     // of a sleeping body
	Contacts               []contact // with the mesh and with larger bodies
}

type body struct {
	state
	given Body

	scale                   vector // the given one, but never zero
	centroid                vector // from the instance's origin, in the body's axes
	round                   bool
	mass                    float64
	inertia, inverseInertia matrix // in the body's axes
	isotropic               bool
	inner, radius           float64 // the least inner radius of a piece, and the radius of all about the centre of mass
	skin                    float64 // the gap within which it has contacts when at rest

	// These hold from one search for contacts to the next.
	axes     matrix
	began    pose
	expected vector  // the velocity that the search assumed
	swing    float64 // how far its rotation may move its surface
	spare    []contact
	disturbs []int32 // the bodies that the search found it must wake
}

type pose struct {
	Center   vector
	Rotation quaternion
}

const (
	leastSize      = 1e-3 // in metres, of any body
	leastThickness = 5e-3 // as a fraction of a body's length
	maxSpeed       = 1e4  // in metres or radians a second
)

// describe takes a new description, and reports whether the shape or the mass has changed.
func (b *body) describe(given Body) (reshaped bool) {
	was := b.given
	b.given = given
	if given.Friction != was.Friction || given.Glue != was.Glue {
		b.wake()
	}
	if given.Shape == was.Shape && given.Scale == was.Scale && given.Density == was.Density {
		return false
	}
	origin := b.Center.sub(b.Rotation.rotate(b.centroid))
	if given.Shape == nil {
		*b = body{state: state{Center: origin, Rotation: b.Rotation}, given: given}
		return true
	}
	b.measure()
	b.Center = origin.add(b.Rotation.rotate(b.centroid))
	return true
}

// measure derives the sizes, mass and inertia from the description.
func (b *body) measure() {
	s, scale := b.given.Shape, widen(b.given.Scale)
	size := s.bounds.size()
	longest := size.mul(scale.abs()).most()
	thickness := leastThickness * longest
	if longest < leastSize {
		thickness = leastSize
	}
	thicken := func(scale, size float64) float64 { return math.Copysign(max(math.Abs(scale), thickness/size), scale) }
	b.scale = vector{thicken(scale.X, size.X), thicken(scale.Y, size.Y), thicken(scale.Z, size.Z)}
	scale = b.scale.abs()

	b.centroid, b.round = s.centroid.mul(b.scale), s.sphere > 0 && scale.least() > 0.999*scale.most()
	b.mass = float64(b.given.Density) * s.volume * scale.X * scale.Y * scale.Z
	b.inertia = inertiaOf(diagonal(b.scale).sandwich(s.moments)).scale(b.mass)
	b.inner, b.radius = math.Inf(1), 0
	for i := range s.pieces {
		piece := &s.pieces[i]
		for _, f := range piece.faces {
			b.inner = min(b.inner, f.offset/f.normal.mul(b.inverseScale()).length())
		}
		for _, p := range piece.points {
			b.radius = max(b.radius, p.add(piece.center).sub(s.centroid).mul(b.scale).length())
		}
	}
	if b.inner = max(b.inner, 1e-3*b.radius); b.round {
		b.radius = s.sphere * scale.most()
		b.inner, b.inertia = b.radius, diagonal(splat(0.4*b.mass*b.radius*b.radius))
	}
	// A needle gets a little more inertia about its length, or a touch would spin it faster than a substep can follow.
	mean := b.inertia.trace() / 3
	deviation := b.inertia.plus(diagonal(splat(mean)), -1)
	b.isotropic = deviation.X.squared()+deviation.Y.squared()+deviation.Z.squared() < 1e-10*mean*mean
	if b.inverseInertia = b.inertia.scale(1 / mean).inverse(); !(b.inverseInertia.trace() < 200) {
		b.inertia = b.inertia.plus(diagonal(splat(mean)), 0.005)
		b.inverseInertia = b.inertia.scale(1 / mean).inverse()
	}
	b.inverseInertia = b.inverseInertia.scale(1 / mean)
	b.skin = 0.003 + min(0.05*b.radius, 0.02)
}

func (b *body) inverseScale() vector { return vector{1 / b.scale.X, 1 / b.scale.Y, 1 / b.scale.Z} }

func (b *body) givenPose() (center vector, rotation quaternion) {
	rotation = widenQuaternion(b.given.Orient)
	return widen(b.given.Position).add(rotation.rotate(b.centroid)), rotation
}

// aim gives an inactive body the velocities that take it to its given pose in one step.
func (b *body) aim(dt float64) {
	if b.Active {
		return
	}
	center, rotation := b.givenPose()
	b.Velocity, b.Spin = center.sub(b.Center).scale(1/dt), vector{}
	if rotation != b.Rotation {
		b.Spin = rotation.mul(b.Rotation.inverse()).log().scale(1 / dt)
	}
}

// awake reports whether the solver moves b.
func (b *body) awake() bool { return b.Active && !b.Asleep }

// moving reports whether b is awake or animated.
func (b *body) moving() bool {
	return b.awake() || !b.Active && (b.Velocity != vector{} || b.Spin != vector{})
}

func (b *body) wake() { b.Asleep, b.Calm = false, 0 }

// pieces returns the number of b's solids.
func (b *body) pieces() int {
	if b.round {
		return 1
	}
	return len(b.given.Shape.pieces)
}

// place writes one of b's solids, where it was at the search for contacts.
func (b *body) place(s *solid, piece int) {
	if b.round {
		*s = solid{convex: &point, center: b.Center, round: b.radius, core: shrink, inner: b.radius, radius: b.radius}
		return
	}
	shape := b.given.Shape
	s.convex, s.round, s.core, s.inner = &shape.pieces[piece], 0, shrink, b.inner
	s.linear, s.normals = b.axes.scaleColumns(b.scale), b.axes.scaleColumns(b.inverseScale())
	s.center = b.Center.add(s.linear.apply(s.convex.center.sub(shape.centroid)))
	s.radius = lesser(s.convex.radius*b.scale.abs().most(), b.radius+s.center.sub(b.Center).length())
}

// bounds returns a box around b.
func (b *body) bounds() box {
	switch {
	case b.given.Shape == nil:
		return box{b.Center, b.Center}
	case b.round:
		return box{b.Center, b.Center}.grown(splat(b.radius))
	}
	linear := b.axes.scaleColumns(b.scale)
	return b.given.Shape.bounds.transformed(&linear, b.Center.sub(b.axes.apply(b.centroid)))
}

// Activate hands a body over to the simulation, if it is not active already. An animated body keeps its velocities,
// and adds the given ones.
func (w *World) Activate(i int) {
	if b := &w.bodies[i]; !b.Active && b.given.Shape != nil {
		b.Active = true
		b.Velocity, b.Spin = b.Velocity.add(widen(b.given.Velocity)).limit(maxSpeed), b.Spin.add(widen(b.given.Spin)).limit(maxSpeed)
	}
}

// Drive sets an active body's acceleration. It also adds to its velocities, unless it did so in the step before.
func (w *World) Drive(i int, acceleration, impulse, angularImpulse vec.Vec3) {
	b := &w.bodies[i]
	if !b.Active {
		return
	}
	if force := widen(acceleration); force != b.Force {
		if b.Force = force; b.Asleep {
			b.wake()
		}
	}
	kicked := impulse != vec.Vec3{} || angularImpulse != vec.Vec3{}
	if kicked && !b.Kicked {
		b.Velocity, b.Spin = b.Velocity.add(widen(impulse)).limit(maxSpeed), b.Spin.add(widen(angularImpulse)).limit(maxSpeed)
		b.wake()
	}
	b.Kicked = kicked
}

// Motion returns a body's present motion. That of an inactive body is the given one.
func (w *World) Motion(i int) Motion {
	b := &w.bodies[i]
	if !b.Active {
		return b.given.Motion
	}
	return Motion{b.Center.sub(b.Rotation.rotate(b.centroid)).narrow(), b.Rotation.narrow(), b.Velocity.narrow(), b.Spin.narrow()}
}

// Mass returns a body's mass, in kilograms.
func (w *World) Mass(i int) float32 { return float32(min(w.bodies[i].mass, math.MaxFloat32)) }
