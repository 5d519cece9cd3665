// Package liquid simulates points as an incompressible liquid, on the GPU.
//
// The method is FLIP on a staggered grid (Zhu and Bridson, 2005), with a ghost-fluid surface (Gibou and others, 2002).
// The same solve also moves the points to an even density, which keeps the volume (Kugelstadt and others, 2019).
// A collider blocks each face whose two cells it separates, so it may be a thin sheet (Guendelman and others, 2005).
package liquid

import (
	"context"
	_ "embed"
	"errors"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/dynamics/collider"
	"github.com/procgen/procgen/internal/dynamics/poisson"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

// Spec holds the ports of sim.liquid.
type Spec struct {
	Geometry  geometry.Geometry `port:"geometry,required,live" doc:"Takes the points to start from, or live particles, each of which becomes liquid when it is spawned. @v is the initial velocity."`
	Spacing   float32           `port:"spacing" default:"0.05" range:"0.0001.." slider:"0.01..0.2" doc:"Sets the distance between points at rest, in metres. Each point holds a cube of liquid of this size."`
	Center    vec.Vec3          `port:"center" default:"[0, 2, 0]" doc:"Sets the centre of the closed tank that holds the liquid."`
	Size      vec.Vec3          `port:"size" default:"[4, 4, 4]" range:"0.0001.." slider:"0..10" doc:"Sets the size of the tank, in metres. The cost grows with its volume, so keep it tight."`
	Colliders geometry.Geometry `port:"colliders" doc:"Takes a mesh to collide with. It may be open, and may move and deform."`
	Gravity   vec.Vec3          `port:"gravity" default:"[0, -9.81, 0]" doc:"Sets the acceleration, in metres a second squared."`
	Viscosity float32           `port:"viscosity" default:"0" range:"0.." slider:"0..0.5" doc:"Sets the kinematic viscosity, in square metres a second. Honey has about 0.01, and lava 0.1 or more. A viscous liquid also clings to walls."`
	Calming   float32           `port:"calming" default:"1" range:"0.." slider:"0..10" doc:"Sets how quickly slow waves die down. It does not slow a liquid that falls freely."`
	Lifetime  float64           `port:"lifetime" default:"0" range:"0.." slider:"0..30" doc:"Removes each poured point after this many seconds, so that a stream can run for ever. At 0 the points stay."`
	Capacity  *int              `port:"capacity" range:"1.." doc:"Sets the maximum number of poured points, beyond which the oldest are removed. The default is what fills the tank, up to 1,048,576."`
	Quality   float32           `port:"quality" default:"1" range:"0.25..16" slider:"0.5..4" doc:"Multiplies the number of substeps. Raise it for very fast liquid."`
}

// Result holds the output of sim.liquid.
type Result struct {
	Geometry geometry.Geometry `port:"geometry" doc:"Holds the points, with P and v moved. @density is about 1 inside the liquid and near 0 in spray. @foam is from 0 to 1 where the liquid has been churned."`
}

var (
	//go:embed grid.wgsl
	gridWGSL string
	//go:embed walls.wgsl
	wallsWGSL string
	//go:embed points.wgsl
	pointsWGSL string

	source = "#include \"@builtin::shaderModules.noise\"\n" + poisson.PairWGSL + collider.WGSL + collider.FacesWGSL + gridWGSL + wallsWGSL + pointsWGSL
)

const (
	mostCells       = 1 << 27
	longestSubstep  = 1.0 / 120
	iterations      = 7 // of the pressure solver, in each substep
	mostDiffusions  = 48
	gridRate        = 10 // A point's velocity relaxes to the grid's at this rate, per second. That is FLIP's usual share of PIC.
	standardGravity = 9.81
)

type uniforms struct {
	poisson.Grid
	Low, Cell, Gravity      vec.Vec3
	Times                   vec.Vec2 // the start and end of the substep, as fractions of the step
	Substep, Spacing, Share float32  // Share is the part of a cell that one point fills
	Blend, Calming          float32
	Diffusion               float32 // viscosity times the substep, in square metres
	Read, Write             int     // halves of the buffer flows
	First, Seed             int     // First is the oldest point
	Collide                 bool
}

type state struct {
	spec      Spec
	uniforms  uniforms
	supply    supply
	colliders collider.Mesh
	pressure  poisson.Solver
	sums      sim.Buffer[sim.AtomicInt]
	walled    uniforms // the grid that the walls were last found for

	contain, walls, capacity, scatter, average, diffuse, equations, project, extend, gather *sim.Kernel
}

// New returns the state of one sim.liquid.
func New() sim.State[Spec, Result] { return &state{} }

func (s *state) Update(c *sim.Context, spec Spec) (err error) {
	u := &s.uniforms
	cells := 1.0
	for axis, size := range spec.Size {
		n := max(math.Round(float64(size)/float64(2*spec.Spacing)), 1)
		u.Cells[axis], u.Cell[axis], cells = float32(n), size/float32(n), cells*n
	}
	if cells > mostCells {
		return c.Errorf("size", "a tank of %v m needs %.3g cells at a spacing of %v m, over the limit of %d; make the tank smaller or the spacing larger",
			spec.Size, cells, spec.Spacing, mostCells)
	}
	u.Low, u.Gravity, u.Spacing, u.Calming = spec.Center.Sub(spec.Size.Scale(0.5)), spec.Gravity, spec.Spacing, spec.Calming
	u.Share = spec.Spacing / u.Cell[0] * spec.Spacing / u.Cell[1] * spec.Spacing / u.Cell[2]
	s.spec = spec
	if err := s.supply.update(c, spec); err != nil {
		return err
	}
	if err := s.colliders.Update(c, "colliders", spec.Colliders); err != nil {
		return err
	}
	n := u.Count()
	s.sums = sim.ScratchBuffer[sim.AtomicInt](c, "sums", 8*n)
	for _, name := range []string{"walls", "averages", "shifts"} {
		sim.ScratchBuffer[vec.Vec4](c, name, n)
	}
	sim.ScratchBuffer[vec.Vec4](c, "flows", 2*n)
	sim.ScratchBuffer[vec.Vec4](c, "faces", 3*int(u.Cells[0]+1)*int(u.Cells[1]+1)*int(u.Cells[2]+1))
	sim.ScratchBuffer[uint32](c, "blocked", n)
	sim.ScratchBuffer[uint32](c, "visible", s.supply.points.Count())
	poisson.Declare[vec.Vec2](c, &s.pressure, u.Grid)
	kernel := func(name string) *sim.Kernel { return c.Kernel(source, "liquid_"+name, u) }
	s.contain, s.walls, s.scatter, s.average, s.diffuse = kernel("contain"), kernel("walls"), kernel("scatter"), kernel("average"), kernel("diffuse")
	s.capacity, s.equations, s.project, s.extend, s.gather = kernel("capacity"), kernel("equations"), kernel("project"), kernel("extend"), kernel("gather")
	return nil
}

func (s *state) Start(c *sim.Context) error {
	s.colliders.Reset()
	return s.supply.pour(c)
}

func (s *state) Step(c *sim.Context) error {
	u := &s.uniforms
	moved := s.colliders.Step()
	// A substep must resolve the shortest surface wave, and the speed of a fall from the top of the tank must not skip many cells.
	cell, g := 2*float64(s.spec.Spacing), max(float64(u.Gravity.Length()), standardGravity)
	longest := max(min(longestSubstep, 0.2*math.Sqrt(cell/g)), 1e-4) / float64(s.spec.Quality)
	substeps := int(math.Ceil(float64(c.Dt)/longest - 1e-3))
	u.Substep, u.Collide, u.First = c.Dt/float32(substeps), !s.colliders.Empty(), s.supply.First
	u.Blend, u.Diffusion = float32(-math.Expm1(-gridRate*float64(u.Substep))), s.spec.Viscosity*u.Substep
	u.Seed = int(math.Round(c.Time / float64(c.Dt)))
	if tank := (uniforms{Grid: u.Grid, Low: u.Low, Cell: u.Cell}); tank != s.walled {
		s.walled, moved = tank, true
	}
	s.contain.Run(s.supply.Count)
	for k := range substeps {
		if err := c.Err(); err != nil {
			return err
		}
		u.Times = vec.Vec2{float32(k) / float32(substeps), float32(k+1) / float32(substeps)}
		if moved {
			s.walls.Run(u.Count())
			s.capacity.Run(u.Count())
		}
		s.substep()
	}
	return s.supply.pour(c)
}

func (s *state) substep() {
	u, cells := &s.uniforms, s.uniforms.Count()
	s.sums.Clear()
	s.scatter.Run(s.supply.Count)
	u.Read, u.Write = 0, cells
	s.average.Run(cells)
	// Each Jacobi iteration spreads momentum by one cell.
	spread := float64(u.Diffusion / (4 * u.Spacing * u.Spacing))
	for range int(min(math.Ceil(12*math.Sqrt(spread)), mostDiffusions)) {
		s.diffuse.Run(cells)
		u.Read, u.Write = u.Write, u.Read
	}
	s.equations.Run(cells)
	s.pressure.Solve(iterations, true)
	s.project.Run(cells)
	u.Read, u.Write = u.Write, u.Read
	s.extend.Run(int(u.Cells[0]+1) * int(u.Cells[1]+1) * int(u.Cells[2]+1))
	s.gather.Run(s.supply.Count)
}

func (s *state) Outputs() Result { return Result{s.supply.points.Geometry()} }

func (s *state) Save(context.Context) (any, error) { return s.supply.clone(), nil }

func (s *state) Restore(from any) error {
	was := from.(ledger)
	if was.First < 0 || was.Count < 0 || max(was.First+1, was.Count) > max(s.supply.points.Count(), 1) {
		return errors.New("the saved state is of another liquid")
	}
	s.supply.ledger = was.clone()
	s.colliders.Reset()
	return nil
}
