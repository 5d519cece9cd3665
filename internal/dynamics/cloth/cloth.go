// Package cloth simulates meshes as cloth, and curves as rope or hair, on the GPU.
//
// Edges are springs, as stiff as a short substep of fixed length allows, and each substep is one pass (Macklin and others,
// "Small Steps in Physics Simulation", 2019). Bending follows Bergou and others, "A Quadratic Bending Model" (2006).
// Tethers to the nearest pin follow Kim, Chentanez and Müller, "Long Range Attachments" (2012).
package cloth

import (
	"context"
	_ "embed"
	"errors"
	"math"
	"slices"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/dynamics/collider"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

// Spec holds the ports of sim.cloth.
type Spec struct {
	Geometry      geometry.Geometry `port:"geometry,required" doc:"Takes a mesh as cloth, or curves as rope or hair. Its shape at the start is the rest shape, and @v is its initial velocity."`
	Pin           field.Bool        `port:"pin" default:"false" doc:"Chooses the points that follow the input, which may be animated. A point is released when this becomes false."`
	Stretch       float32           `port:"stretch" default:"0" range:"0.." slider:"0..0.5" doc:"Sets the fraction by which the material stretches under the weight of one metre of itself. At 0 it does not stretch visibly."`
	Bend          float32           `port:"bend" default:"0.015" range:"0.." slider:"0..0.3" doc:"Sets the bending stiffness as a length in metres. A strip that overhangs a table by twice this length droops by about 40 degrees. Silk has 0.01, and leather 0.05."`
	Damping       float32           `port:"damping" default:"0.5" range:"0.." slider:"0..10" doc:"Sets how quickly all motion dies down, per second."`
	Gravity       vec.Vec3          `port:"gravity" default:"[0, -9.81, 0]" doc:"Sets the acceleration, in metres a second squared."`
	Wind          field.Vec3        `port:"wind" doc:"Gives the air's velocity at each point of the input, in metres a second. Without it there is no air, so use [0, 0, 0] for still air."`
	Gusts         float32           `port:"gusts" default:"0.3" range:"0.." slider:"0..1" doc:"Sets the wind's turbulence, as a fraction of its speed."`
	Drag          float32           `port:"drag" default:"3" range:"0.." slider:"0..10" doc:"Sets the acceleration from air that meets the cloth head-on at 1 m/s. Heavier cloth has less."`
	Colliders     geometry.Geometry `port:"colliders" doc:"Takes a mesh to collide with. It may be open, and may move and deform."`
	Friction      float32           `port:"friction" default:"0.4" range:"0.." slider:"0..2" doc:"Sets the coefficient of friction against the colliders and the cloth itself."`
	Thickness     *float32          `port:"thickness" range:"0.00001.." slider:"0.001..0.1" doc:"Sets the distance that points keep from the colliders, in metres. The default is a fifth of a typical edge, up to 0.01."`
	SelfCollision bool              `port:"selfCollision" default:"true" doc:"Keeps the cloth from passing through itself. Its layers stay about one edge's length apart."`
	Quality       float32           `port:"quality" default:"1" range:"0.1..16" slider:"0.25..4" doc:"Multiplies the number of substeps. Twice as many make the cloth four times as stiff."`
}

// Result holds the output of sim.cloth.
type Result struct {
	Geometry geometry.Geometry `port:"geometry" doc:"Holds the same points, with P and v moved."`
}

//go:embed cloth.wgsl
var clothWGSL string

var source = "#include \"@builtin::systems.procgen.grid\"\n#include \"@builtin::shaderModules.noise\"\n" + collider.WGSL + clothWGSL

const (
	mostContacts = 8       // of one vertex with others; cloth.wgsl has the same number
	mostPoints   = 1 << 22 // Tables hold numbers as floats.
	searchRadius = 2.5     // for self-collision, in typical edges
)

type uniforms struct {
	Gravity, Wind                   vec.Vec3
	Times                           vec.Vec2 // the start and end of the round, as fractions of the step
	Substep, Round, BendStep, Since float32  // in seconds; Since runs from the start of the round to that of the substep
	Loss                            float32  // the share of its velocity that a substep loses
	Edge, Size, Thickness, Friction float32
	Gusts, Drag, Clock              float32
	Read, Write                     int // where this substep's input and output start in the doubled buffers
	Refresh, WindVaries, Collide    bool
	SelfCollide, Tethered           bool
}

type state struct {
	spec     Spec
	rest     []vec.Vec3 // of each point
	started  bool
	net      *network
	built    material // what net's tables were made for
	pins     []int32  // 1 for each pinned vertex
	uniforms uniforms

	colliders collider.Mesh
	points    *sim.Points
	grid      *sim.Grid
	tables    tables
	winds     sim.Buffer[vec.Vec4]
	goals     sim.Buffer[vec.Vec4]

	load, settle, sort, search, bend, substep, store *sim.Kernel
}

// New returns the state of one sim.cloth.
func New() sim.State[Spec, Result] { return &state{} }

func (s *state) Update(c *sim.Context, spec Spec) (err error) {
	if spec.Geometry, err = instances.Realize(c, spec.Geometry); err != nil {
		return err
	}
	g := spec.Geometry
	if g.Count > mostPoints {
		return c.Errorf("geometry", "the cloth has %d points, over the limit of %d", g.Count, mostPoints)
	}
	if bad := slices.IndexFunc(g.Positions(), func(p vec.Vec3) bool { return !(p.Length() < 1e9) }); bad >= 0 {
		return c.Errorf("geometry", "point %d of the cloth is at %v, which is too far away to simulate", bad, g.Positions()[bad])
	}
	if g.Count > 0 && len(g.Triangles)+len(g.Curves) == 0 {
		c.Warnf("geometry", "the geometry has no triangles or curves, so its points fall separately")
	}
	if err := c.Reserve(networkBytes * float64(g.Count)); err != nil {
		return err
	}
	if s.net == nil || !s.net.connects(g) {
		s.net, s.built = connect(g), material{}
		s.rest = g.Positions()
	} else if !s.started {
		s.rest = g.Positions()
	}
	s.spec = spec
	if err := s.colliders.Update(c, "colliders", spec.Colliders); err != nil {
		return err
	}
	s.declare(c)
	if err := s.readFields(c); err != nil {
		return err
	}
	s.build()
	s.grid = c.Grid(c.GPUPoints("vertices", s.net.cloud, "P"), searchRadius*s.net.edge)
	kernel := func(name string) *sim.Kernel { return c.Kernel(source, "cloth_"+name, &s.uniforms) }
	s.load, s.settle, s.sort, s.search = kernel("load"), kernel("settle"), kernel("sort"), kernel("search")
	s.bend, s.substep, s.store = kernel("bend"), kernel("substep"), kernel("store")
	return nil
}

// declare asks for the memory. The points hold all that lasts from step to step.
func (s *state) declare(c *sim.Context) {
	n := len(s.net.pointOf)
	s.points = c.GPUPoints("points", s.spec.Geometry, "P", "v")
	s.tables = s.net.declare(c)
	s.goals, s.winds = sim.ScratchBuffer[vec.Vec4](c, "goals", n), sim.ScratchBuffer[vec.Vec4](c, "winds", n)
	for _, name := range []string{"origins", "offsets", "checked", "planes", "plane_velocities", "airs", "forces", "sorted_positions", "sorted_rests", "sorted_travels"} {
		sim.ScratchBuffer[vec.Vec4](c, name, n)
	}
	sim.ScratchBuffer[vec.Vec4](c, "aheads", 2*n)
	sim.ScratchBuffer[vec.Vec4](c, "velocities", 2*n)
	sim.ScratchBuffer[vec.Vec4](c, "moments", len(s.net.hinges))
	sim.ScratchBuffer[vec.Vec2](c, "contacts", mostContacts*n)
	sim.ScratchBuffer[uint32](c, "contact_counts", n)
}

// readFields uploads the pins' goals and the wind.
func (s *state) readFields(c *sim.Context) error {
	g, u := s.spec.Geometry, &s.uniforms
	pinned, err := c.Eval(g, s.spec.Pin)
	if err != nil {
		return err
	}
	positions, words := g.Positions(), make([]vec.Vec4, len(s.net.pointOf))
	s.pins = make([]int32, len(words))
	for point, on := range pinned.Ints {
		if v := s.net.vertexOf[point]; on != 0 && s.pins[v] == 0 {
			p := positions[point]
			s.pins[v], words[v] = 1, vec.Vec4{p[0], p[1], p[2], 1}
		}
	}
	s.goals.Write(words)

	u.Drag, u.WindVaries = 0, false
	if !field.Given(s.spec.Wind) {
		return nil
	}
	u.Drag = s.spec.Drag
	if wind, constant := field.Constant(s.spec.Wind); constant && number.Finite(wind[:]...) {
		u.Wind = vec.Vec3(wind[:])
		return nil
	}
	winds, err := c.Eval(g, s.spec.Wind)
	if err != nil {
		return err
	}
	if !number.Finite(winds.Floats...) {
		return c.Errorf("wind", "the wind is not a finite number at every point")
	}
	for v, point := range s.net.pointOf {
		w := winds.Vec3s()[point]
		words[v] = vec.Vec4{w[0], w[1], w[2]}
	}
	s.winds.Write(words)
	u.WindVaries = true
	return nil
}

// build makes the tables that depend on the rest shape, the material and the pins, if any of those has changed.
func (s *state) build() {
	m := material{stretch: s.spec.Stretch, bend: s.spec.Bend, quality: s.spec.Quality}
	changed := m != s.built || !slices.Equal(s.rest, s.net.pointsAtRest)
	if changed {
		s.built = m
		s.net.measure(s.rest)
		s.net.writeSprings(s.tables, m)
	}
	if changed || !slices.Equal(s.pins, s.net.pins) {
		s.net.writeTethers(s.tables, s.pins)
	}
}

func (s *state) Start(*sim.Context) error {
	s.colliders.Reset()
	return nil
}

// Step runs rounds of substeps. Collisions are searched for once in a round, and bending is evaluated every few substeps.
func (s *state) Step(c *sim.Context) error {
	s.started = true
	s.colliders.Step()
	net, spec, u := s.net, &s.spec, &s.uniforms
	n := len(net.pointOf)
	if n == 0 {
		return nil
	}
	parts := func(whole, part float32) int { return max(int(math.Ceil(float64(whole/part)-1e-3)), 1) }
	rounds := parts(c.Dt, net.round)
	u.Round = c.Dt / float32(rounds)
	substeps := parts(u.Round, net.substep)
	u.Substep = u.Round / float32(substeps)
	u.Gravity, u.Friction, u.Gusts, u.Edge, u.Size = spec.Gravity, spec.Friction, spec.Gusts, net.edge, net.size
	u.Loss, u.Thickness = float32(-math.Expm1(-float64(spec.Damping*u.Substep))), min(net.edge/5, 0.01)
	if spec.Thickness != nil {
		u.Thickness = *spec.Thickness
	}
	u.Collide, u.SelfCollide, u.Tethered = !s.colliders.Empty(), spec.SelfCollision, spec.Stretch == 0
	u.Read, u.Write, u.Times = 0, n, vec.Vec2{}

	s.load.Run(n)
	for round := 0; ; round++ {
		u.Clock = float32(math.Mod(c.Time-float64(c.Dt)+float64(round)*float64(u.Round), 4096))
		if s.settle.Run(n); round == rounds {
			break
		}
		if u.SelfCollide {
			s.grid.Build()
			s.sort.Run(n)
			s.search.Run(n)
		}
		for k := range substeps {
			if err := c.Err(); err != nil {
				return err
			}
			if u.Refresh = k%net.bendEvery == 0; u.Refresh {
				u.BendStep = u.Substep * float32(net.bendEvery)
				s.bend.Run(len(net.hinges))
			}
			u.Since = u.Substep * float32(k)
			s.substep.Run(n)
			u.Read, u.Write = u.Write, u.Read
		}
		u.Times = vec.Vec2{float32(round) / float32(rounds), float32(round+1) / float32(rounds)}
	}
	s.store.Run(s.points.Count())
	return nil
}

func (s *state) Outputs() Result { return Result{s.points.Geometry()} }

// saved is what a snapshot holds besides the points.
type saved struct {
	Rest    []vec.Vec3
	Started bool
}

func (s *state) Save(context.Context) (any, error) { return saved{s.rest, s.started}, nil }

func (s *state) Restore(from any) error {
	was := from.(saved)
	if len(was.Rest) != len(s.rest) {
		return errors.New("the saved state is of another cloth")
	}
	s.rest, s.started = was.Rest, was.Started
	s.colliders.Reset()
	s.build()
	return nil
}
