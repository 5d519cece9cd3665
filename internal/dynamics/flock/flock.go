// Package flock steers points by their neighbours, after Reynolds, "Flocks, Herds, and Schools" (1987).
package flock

import (
	"context"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/dynamics/adapter"
	"github.com/procgen/procgen/internal/dynamics/solver"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

// A Spec is what a user says of a flock.
type Spec struct {
	Geometry         geometry.Geometry `port:"geometry,required" doc:"Takes the points, whose @v is their initial velocity."`
	Radius           float32           `port:"radius" default:"1" range:"0.0001.." slider:"0.1..5" doc:"Sets how far a point can see its neighbours, in metres."`
	Separation       float32           `port:"separation" default:"8" range:"0.." slider:"0..40" doc:"Sets the acceleration away from a neighbour at zero distance."`
	SeparationRadius float32           `port:"separationRadius" default:"0.5" range:"0.0001.." slider:"0.05..2" doc:"Sets the distance at which separation falls off to zero."`
	Alignment        float32           `port:"alignment" default:"2" range:"0.." slider:"0..10" doc:"Sets how quickly a point matches its neighbours' mean velocity, per second."`
	Cohesion         float32           `port:"cohesion" default:"2" range:"0.." slider:"0..10" doc:"Sets the acceleration toward the neighbours' centre, per metre of distance."`
	Goal             vec.Vec3          `port:"goal" default:"[0, 0, 0]" doc:"Sets a position that all the points steer toward."`
	GoalPull         float32           `port:"goalPull" default:"0" slider:"0..2" doc:"Sets the acceleration toward the goal, per metre of distance."`
	MinSpeed         float32           `port:"minSpeed" default:"0" range:"0.." slider:"0..10" doc:"Sets the minimum speed of a moving point."`
	MaxSpeed         float32           `port:"maxSpeed" default:"5" range:"0.." slider:"0..20" doc:"Sets the maximum speed."`
}

// A state is a flock on the back end that it chose at its first Update.
type state struct {
	onGPU *adapter.State[solver.Spec, solver.Result] // nil on the CPU

	spec   Spec
	points *sim.Points
	ids    []int32 // of the points, if they store any
	next   []vec.Vec3
}

// New returns a flock that has no inputs yet.
func New() sim.State[Spec, solver.Result] { return &state{} }

func (s *state) Update(c *sim.Context, spec Spec) error {
	if spec.MinSpeed > spec.MaxSpeed {
		return c.Errorf("minSpeed", "minSpeed, %v, is above maxSpeed, %v", spec.MinSpeed, spec.MaxSpeed)
	}
	if s.onGPU == nil && s.points == nil && c.PrefersGPU() {
		s.onGPU = adapter.New(solver.New())
	}
	spec.Geometry.Triangles, spec.Geometry.Curves = nil, nil
	if s.onGPU != nil {
		return s.onGPU.Update(c, asSolver(c, spec))
	}
	g := solver.InIDOrder(spec.Geometry)
	carried := s.carry(g)
	s.spec, s.points = spec, c.Points("flock", g, "P", "v")
	if carried.Count > 0 {
		s.points.Write(0, carried)
	}
	if err := c.Reserve(12 * float64(s.points.Count())); err != nil {
		return err
	}
	s.next = slices.Grow(s.next[:0], s.points.Count())[:s.points.Count()]
	return nil
}

// carry returns the positions and velocities for an input whose ids have changed, or else nothing.
// A point that was in the flock keeps its own, and a new one starts from the input.
func (s *state) carry(g geometry.Geometry) geometry.Geometry {
	ids, stored := g.Stored("id")
	before := s.ids
	if s.ids = ids.Ints; !stored || len(before) == 0 || slices.Equal(before, ids.Ints) {
		return geometry.Geometry{}
	}
	start, _ := g.Lookup("v")
	positions, velocities := slices.Clone(g.Positions()), slices.Clone(start.Vec3s())
	p, v := s.points.Column("P").Vec3s(), s.points.Column("v").Vec3s()
	for i, id := range ids.Ints {
		if was, found := slices.BinarySearch(before, id); found {
			positions[i], velocities[i] = p[was], v[was]
		}
	}
	return geometry.Points(positions).With("v", geometry.ColumnOf(velocities))
}

func (s *state) Start(c *sim.Context) error {
	if s.onGPU != nil {
		return s.onGPU.Start(c)
	}
	return nil
}

func (s *state) Step(c *sim.Context) error {
	if s.onGPU != nil {
		return s.onGPU.Step(c)
	}
	s.spec.fly(s.points.Column("P").Vec3s(), s.points.Column("v").Vec3s(), s.next, c.Dt)
	return nil
}

func (s *state) Outputs() solver.Result {
	if s.onGPU != nil {
		return s.onGPU.Outputs()
	}
	return solver.Result{Geometry: s.points.Geometry()}
}

// Save has nothing to do on the CPU, where the engine saves the points.
func (s *state) Save(ctx context.Context) (any, error) {
	if s.onGPU != nil {
		return s.onGPU.Save(ctx)
	}
	return nil, nil
}

func (s *state) Restore(saved any) error {
	if s.onGPU != nil {
		return s.onGPU.Restore(saved)
	}
	return nil
}

func (s *state) Close() {
	if s.onGPU != nil {
		s.onGPU.Close()
	}
}

func asSolver(c *sim.Context, spec Spec) solver.Spec {
	uniform := func(name string, components ...float32) operator.Entry[operator.Value] {
		return operator.Entry[operator.Value]{Name: name, Value: operator.ValueOf(expr.Uniform(expr.VectorValue(components...)))}
	}
	return solver.Spec{
		Geometry: spec.Geometry, Shader: operator.File{Name: wgsl.BuiltinPrefix + "flock", At: c.Locate("geometry")},
		NeighborRadius: spec.Radius, Reorder: true,
		Uniforms: []operator.Entry[operator.Value]{
			uniform("separation", spec.Separation), uniform("separation_radius", spec.SeparationRadius),
			uniform("alignment", spec.Alignment), uniform("cohesion", spec.Cohesion),
			uniform("goal", spec.Goal[:]...), uniform("goal_pull", spec.GoalPull),
			uniform("min_speed", spec.MinSpeed), uniform("max_speed", spec.MaxSpeed),
		},
	}
}
