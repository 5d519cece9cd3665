package nodes

import (
	"cmp"
	"context"
	"errors"
	"github.com/procgen/procgen/graph"
	"slices"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/dynamics/rigid"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

type rigidIn struct {
	Geometry  geometry.Geometry `port:"geometry,required" doc:"Takes instances, each of which is one body. Their @v and @w are the velocities that they start with."`
	Colliders geometry.Geometry `port:"colliders" doc:"Takes a mesh that the bodies collide with, from either side. It may be open, and may move or deform."`
	Gravity   vec.Vec3          `port:"gravity" default:"[0, -9.81, 0]" doc:"Sets the acceleration of every body, in the generator's space."`

	Friction field.Float `port:"friction" default:"0.6" slider:"0..1.5" doc:"Sets Coulomb's coefficient of a contact. Between two bodies that differ, it is their geometric mean."`
	Bounce   field.Float `port:"bounce" default:"0" slider:"0..1" doc:"Sets the fraction of the closing speed that a collision gives back. Between two bodies, the larger counts."`
	Density  field.Float `port:"density" default:"1000" slider:"100..8000" doc:"Sets the kilograms in a cubic metre of a body."`

	Glue         field.Float `port:"glue" default:"0" slider:"0..10" doc:"Glues together the bodies that touch at the start. It is the stress that breaks a bond, in megapascals: about 0.3 for mortar, and 5 for stone."`
	GlueDistance float32     `port:"glueDistance" default:"0.02" range:"0.." slider:"0..0.2" doc:"Sets the widest gap that glue bridges, in metres."`

	Active         field.Bool `port:"active" default:"true" doc:"Hands a body to the simulation from the first step at which it is true. Until then the body follows the input, and the others collide with it."`
	Impulse        field.Vec3 `port:"impulse" doc:"Adds a velocity to an active body, in metres a second. It acts once, each time that it changes from zero."`
	AngularImpulse field.Vec3 `port:"angularImpulse" doc:"Adds an angular velocity in the same way, in radians a second."`
	Acceleration   field.Vec3 `port:"acceleration" doc:"Accelerates each active body on every step, in addition to gravity."`
	Reset          bool       `port:"reset" default:"false" doc:"Holds every body at its input while it is true. The simulation then starts again, with new glue."`

	Drag        float32 `port:"drag" default:"0" range:"0.." slider:"0..2" doc:"Slows every body, per second."`
	AngularDrag float32 `port:"angularDrag" default:"0" range:"0.." slider:"0..5" doc:"Slows every body's rotation, per second. It brings rolling bodies to rest."`
	HitSpeed    float32 `port:"hitSpeed" default:"1" range:"0.." slider:"0..10" doc:"Sets the least closing speed that counts as a hit, in metres a second."`
	Sleep       bool    `port:"sleep" default:"true" doc:"Stops simulating a pile that has come to rest, until something disturbs it."`
	Concavity   float32 `port:"concavity" default:"0.03" range:"0.001.." slider:"0.005..1" doc:"Sets the deepest hollow that a convex piece may cover, as a fraction of its prototype's length. At 2, every body is its convex hull."`
	SubstepRate float32 `port:"substepRate" default:"0" range:"0..100000" slider:"0..4000" doc:"Sets the substeps a second. More make contacts and glue stiffer. With 0, it is from 480 to 1,920, to suit the bodies."`
}

type rigidOut struct {
	Geometry geometry.Geometry `port:"geometry" doc:"Holds the same instances in the same order, with @P, @orient, @v and @w simulated."`
	Hits     geometry.Geometry `port:"hits" doc:"Holds a point for each body that hit something in the latest step, with @P, @N, @speed, @mass and @other. An emitter can spawn from them."`
}

var _ = add(graph.WithHandles(sim.Define("sim.rigid", "Simulates instances as rigid bodies, which collide with each other and with a mesh, and may be glued together.",
	func() sim.State[rigidIn, rigidOut] { return &rigidState{} }),
	collidersHandle),
	"rigid body", "rbd bullet solver", "physics", "destruction", "collision")

type rigidState struct {
	in           rigidIn
	world        rigid.World
	bodies, hits *sim.Points
	shapes       []*rigid.Shape    // by prototype
	colliders    geometry.Geometry // realised

	updated, stepped bool
	began            float64 // the time of the first Update
}

// hitHappened marks the bodies that have a hit. No expression can name it.
const hitHappened = "#hit"

func (s *rigidState) Update(c *sim.Context, in rigidIn) error {
	g := in.Geometry
	if g.Count > 0 && len(g.Prototypes) == 0 {
		return c.Errorf("geometry", "the bodies must be instances: use geometry.instance, or the pieces of mesh.fracture")
	}
	if !number.Finite(in.Gravity[:]...) {
		return c.Errorf("gravity", "gravity is not finite")
	}
	if err := cmp.Or(c.Reserve(rigid.BodyBytes*float64(g.Count)), s.updateShapes(c, in)); err != nil {
		return err
	}
	if err := cmp.Or(s.updateColliders(c, in.Colliders), s.updateBodies(c, in)); err != nil {
		return err
	}
	s.world.Configure(rigid.Settings{Gravity: in.Gravity, Drag: in.Drag, AngularDrag: in.AngularDrag, SubstepRate: in.SubstepRate,
		Sleep: in.Sleep, HitSpeed: in.HitSpeed, GlueDistance: in.GlueDistance})
	// An input that changes before any time has passed is a new start, and not a movement.
	if !s.updated || !s.stepped && c.Time <= s.began {
		s.world.Reset()
		s.began = c.Time
	}
	s.in, s.updated = in, true
	s.bodies = c.Points("bodies", g, "P", "orient", "v", "w")

	hits := table.Store(g, "id")
	for _, name := range []string{"orient", "scale", "w", geometry.PrototypeIndex, geometry.MaterialIndex} {
		hits = hits.Without(name)
	}
	for name, t := range map[string]geometry.Type{hitHappened: geometry.Bool, "speed": geometry.Float, "mass": geometry.Float, "other": geometry.Int} {
		hits = hits.With(name, geometry.NewColumn(t, g.Count))
	}
	s.hits = c.Events("hits", hits, hitHappened, "P", "N", "v", "speed", "mass", "other")
	return nil
}

// updateShapes makes a shape for each prototype that has changed.
func (s *rigidState) updateShapes(c *sim.Context, in rigidIn) error {
	before, shapes := s.in.Geometry.Prototypes, make([]*rigid.Shape, len(in.Geometry.Prototypes))
	for k, prototype := range in.Geometry.Prototypes {
		if k < len(before) && in.Concavity == s.in.Concavity && sameSurface(prototype, before[k]) {
			shapes[k] = s.shapes[k]
			continue
		}
		mesh, err := finiteMesh(c, "geometry", prototype)
		if err == nil {
			shapes[k], err = rigid.NewShape(c, mesh.Positions(), mesh.Triangles, in.Concavity)
		}
		if err != nil {
			return err
		}
	}
	s.shapes, s.in.Geometry.Prototypes, s.in.Concavity = shapes, in.Geometry.Prototypes, in.Concavity
	return nil
}

// sameSurface reports whether two geometries would realise to the same positions and triangles.
func sameSurface(a, b geometry.Geometry) bool {
	for _, name := range []string{"P", "orient", "scale", geometry.PrototypeIndex} {
		x, _ := a.Stored(name)
		y, _ := b.Stored(name)
		if !rigid.Same(x.Floats, y.Floats) || !rigid.Same(x.Ints, y.Ints) {
			return false
		}
	}
	return a.Count == b.Count && rigid.Same(a.Triangles, b.Triangles) && slices.EqualFunc(a.Prototypes, b.Prototypes, sameSurface)
}

// finiteMesh realises geometry, and refuses a position that is not finite.
func finiteMesh(c *sim.Context, port string, g geometry.Geometry) (geometry.Geometry, error) {
	g, err := instances.Realize(c, g)
	if positions, _ := g.Stored("P"); err == nil && !number.Finite(positions.Floats...) {
		err = c.Errorf(port, "a mesh has a position that is not finite")
	}
	return g, err
}

func (s *rigidState) updateColliders(c *sim.Context, colliders geometry.Geometry) error {
	if !s.updated || !sameSurface(colliders, s.in.Colliders) {
		mesh, err := finiteMesh(c, "colliders", colliders)
		if err == nil && mesh.Count > 0 && len(mesh.Triangles) == 0 {
			c.Warnf("colliders", "this has no triangles, so nothing collides with it")
		}
		if err != nil {
			return err
		}
		s.in.Colliders, s.colliders = colliders, mesh
	}
	err := c.Reserve(rigid.TriangleBytes * float64(len(s.colliders.Triangles)/3))
	if err == nil {
		s.world.SetMesh(s.colliders.Positions(), s.colliders.Triangles)
	}
	return err
}

// finiteField evaluates a field for each body. It returns no column if the field was left out.
func finiteField(c *sim.Context, port string, g geometry.Geometry, f field.Field) (column geometry.Column, err error) {
	if !field.Given(f) {
		return column, nil
	}
	if column, err = c.Eval(g, f); err == nil && !number.Finite(column.Floats...) {
		err = c.Errorf(port, "%s is not finite for every body", port)
	}
	return column, err
}

func (s *rigidState) updateBodies(c *sim.Context, in rigidIn) (err error) {
	g := in.Geometry
	attribute := func(name string) geometry.Column {
		column, _ := g.Lookup(name)
		if err == nil && !number.Finite(column.Floats...) {
			err = c.Errorf("geometry", "@%s is not finite for every instance", name)
		}
		return column
	}
	property := func(port string, f field.Float, valid func(float32) bool, want string) []float32 {
		column, failure := finiteField(c, port, g, f)
		if i := slices.IndexFunc(column.Floats, func(x float32) bool { return !valid(x) }); failure == nil && i >= 0 {
			failure = c.Errorf(port, "%s must be %s, but is %v for body %d", port, want, column.Floats[i], i)
		}
		err = cmp.Or(err, failure)
		return column.Floats
	}
	notNegative := func(x float32) bool { return x >= 0 }
	p, orient, v, w, scale := attribute("P").Vec3s(), attribute("orient").Vec4s(), attribute("v").Vec3s(), attribute("w").Vec3s(), attribute("scale").Vec3s()
	friction, glue := property("friction", in.Friction, notNegative, "0 or more"), property("glue", in.Glue, notNegative, "0 or more")
	bounce := property("bounce", in.Bounce, func(x float32) bool { return x >= 0 && x <= 1 }, "from 0 to 1")
	density := property("density", in.Density, func(x float32) bool { return x > 0 }, "above 0")
	if err != nil {
		return err
	}
	prototypes, _ := g.Stored(geometry.PrototypeIndex)
	s.world.SetBodies(g.Count, func(i int) rigid.Body {
		b := rigid.Body{Motion: rigid.Motion{Position: p[i], Orient: orient[i], Velocity: v[i], Spin: w[i]},
			Scale: scale[i], Density: density[i], Friction: friction[i], Bounce: bounce[i], Glue: glue[i]}
		if k := table.Index(prototypes.Ints, i, len(s.shapes)); k >= 0 {
			b.Shape = s.shapes[k]
		}
		return b
	})
	return nil
}

func (s *rigidState) Step(c *sim.Context) error {
	if s.stepped = true; s.in.Reset {
		s.world.Reset()
	} else if err := s.drive(c); err != nil {
		return err
	} else if err := s.world.Step(c, float64(c.Dt)); err != nil {
		return err
	}
	p, orient, v, w := s.bodies.Column("P").Vec3s(), s.bodies.Column("orient").Vec4s(), s.bodies.Column("v").Vec3s(), s.bodies.Column("w").Vec3s()
	happened, other := s.hits.Column(hitHappened).Ints, s.hits.Column("other").Ints
	at, normal, after := s.hits.Column("P").Vec3s(), s.hits.Column("N").Vec3s(), s.hits.Column("v").Vec3s()
	speed, mass := s.hits.Column("speed").Floats, s.hits.Column("mass").Floats
	for i, hit := range s.world.Hits() {
		m := s.world.Motion(i)
		p[i], orient[i], v[i], w[i] = m.Position, m.Orient, m.Velocity, m.Spin
		if happened[i] = 0; hit.Speed > 0 {
			happened[i], other[i], at[i], normal[i], after[i], speed[i], mass[i] = 1, hit.Other, hit.Point, hit.Normal, m.Velocity, hit.Speed, s.world.Mass(i)
		}
	}
	return nil
}

// drive applies the fields that see the bodies as they are now.
func (s *rigidState) drive(c *sim.Context) error {
	g := s.in.Geometry
	for _, name := range []string{"P", "orient", "v", "w"} {
		g = g.With(name, s.bodies.Column(name))
	}
	active, err := c.Eval(g, s.in.Active)
	vectors := func(port string, f field.Vec3) []vec.Vec3 {
		column, failure := finiteField(c, port, g, f)
		err = cmp.Or(err, failure)
		return column.Vec3s()
	}
	acceleration, impulse, angular := vectors("acceleration", s.in.Acceleration), vectors("impulse", s.in.Impulse), vectors("angularImpulse", s.in.AngularImpulse)
	if err != nil {
		return err
	}
	at := func(values []vec.Vec3, i int) vec.Vec3 {
		if values == nil {
			return vec.Vec3{}
		}
		return values[i]
	}
	for i := range g.Count {
		if active.Ints[i] != 0 {
			s.world.Activate(i)
		}
		s.world.Drive(i, at(acceleration, i), at(impulse, i), at(angular, i))
	}
	return nil
}

func (s *rigidState) Outputs() rigidOut { return rigidOut{s.bodies.Geometry(), s.hits.Geometry()} }

// rigidSnapshot is held by saved snapshots, so its fields must keep their names and meanings.
type rigidSnapshot struct {
	World   rigid.Snapshot
	Stepped bool
}

func (s *rigidState) Save(context.Context) (any, error) {
	return rigidSnapshot{s.world.Save(), s.stepped}, nil
}

func (s *rigidState) Restore(saved any) error {
	snapshot, ok := saved.(rigidSnapshot)
	if !ok {
		return errors.New("the saved state is not that of rigid bodies")
	}
	s.stepped = snapshot.Stepped
	return s.world.Restore(snapshot.World)
}
