// Package poisson solves for the pressure of a fluid on a grid, on the GPU.
//
// The method is conjugate gradients with one multigrid V-cycle as the preconditioner (McAdams, Sifakis and Teran, 2010).
// Coarse levels join eight cells and halve the summed weights (Shao, Huang and Michels, 2022), which suits any shape of fluid.
// All sums have a fixed order, so the result repeats exactly.
package poisson

import (
	_ "embed"

	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

//go:embed cells.wgsl
var cellsWGSL string

//go:embed solve.wgsl
var solveWGSL string

// The WGSL by which a fluid's own kernels state the equations and read the pressure, for one unknown in each cell and for two.
// It needs the members of Grid among the kernel's uniforms.
var (
	ScalarWGSL = "alias Pressure = f32;\n" + cellsWGSL
	PairWGSL   = "alias Pressure = vec2f;\n" + cellsWGSL

	scalarSolver, pairSolver = ScalarWGSL + solveWGSL, PairWGSL + solveWGSL
)

// Grid is the uniforms that describe the cells.
type Grid struct {
	Cells vec.Vec3 // along each axis
}

// Count returns the number of cells.
func (g Grid) Count() int { return int(g.Cells[0]) * int(g.Cells[1]) * int(g.Cells[2]) }

const (
	groupLevel = 4096 // One workgroup solves all the levels that have at most this many cells.
	mostGroups = 1024 // in a sum
)

// A level is one grid of the hierarchy. cells.wgsl lays them out in the same way.
type level [3]int

func (l level) count() int     { return l[0] * l[1] * l[2] }
func (l level) ofColour() int  { return (l[0] + 1) / 2 * l[1] * l[2] }
func (l level) padded() int    { return l.count() + 2*l[0]*l[1] }
func (l level) coarser() level { return level{(l[0] + 1) / 2, (l[1] + 1) / 2, (l[2] + 1) / 2} }

// A Solver is the buffers and kernels for one grid.
type Solver struct {
	uniforms struct {
		Grid
		Level, Levels, Colour, Groups, Iteration int
	}
	levels []level
	zeros  []interface{ Clear() } // the buffers whose padding must be zero, with the pressure first

	coarsen, residual, relax, restrict, correct, bottom, apply, total, advance *sim.Kernel
}

// Declare asks for the solver's resources. Call it in every Update. T is the type of Pressure in WGSL.
func Declare[T float32 | vec.Vec2](c *sim.Context, s *Solver, grid Grid) {
	resized := s.levels != nil && s.uniforms.Grid != grid
	s.levels = append(s.levels[:0], level{int(grid.Cells[0]), int(grid.Cells[1]), int(grid.Cells[2])})
	all := s.levels[0].padded()
	for l := s.levels[0]; l.count() > 1; {
		l = l.coarser()
		s.levels, all = append(s.levels, l), all+l.padded()
	}
	u := &s.uniforms
	u.Grid, u.Levels, u.Groups = grid, len(s.levels), min(grid.Count()/(8*sim.GroupSize)+1, mostGroups)

	finest := s.levels[0].padded()
	s.zeros = append(s.zeros[:0], sim.GPUBuffer[T](c, "pressure", finest), // Each solve starts from the one before.
		sim.ScratchBuffer[vec.Vec4](c, "pressure_weights", all), sim.ScratchBuffer[T](c, "pressure_b", all), sim.ScratchBuffer[T](c, "pressure_x", all))
	for _, name := range []string{"pressure_ax", "pressure_direction", "pressure_a_direction"} {
		sim.ScratchBuffer[T](c, name, finest)
	}
	sim.ScratchBuffer[T](c, "pressure_sums", 2*mostGroups+4)
	if resized {
		for _, b := range s.zeros {
			b.Clear()
		}
	}

	source := scalarSolver
	if _, pair := any(*new(T)).(vec.Vec2); pair {
		source = pairSolver
	}
	kernel := func(name string) *sim.Kernel { return c.Kernel(source, "pressure_"+name, u) }
	group := func(name string) *sim.Kernel { return c.GroupKernel(source, "pressure_"+name, u) }
	s.coarsen, s.residual, s.relax, s.restrict = kernel("coarsen"), kernel("residual"), kernel("relax"), kernel("restrict")
	s.correct, s.advance = kernel("correct"), kernel("advance")
	s.bottom, s.apply, s.total = group("bottom"), group("apply"), group("total")
}

// Solve improves the pressure for the equations that a kernel has just stated. Set changed unless the weights are those of the last call.
func (s *Solver) Solve(iterations int, changed bool) {
	u := &s.uniforms
	for u.Level = 0; changed && u.Level+1 < len(s.levels); u.Level++ {
		s.coarsen.Run(s.levels[u.Level+1].count())
	}
	s.residual.Run(u.Count())
	for u.Iteration = 0; u.Iteration < iterations; u.Iteration++ {
		s.cycle(0)
		s.apply.Run(u.Groups)
		s.total.Run(1)
		s.advance.Run(u.Count())
	}
}

// Forget makes the next Solve start from a pressure of zero.
func (s *Solver) Forget() { s.zeros[0].Clear() }

// cycle is a V-cycle with one red-black sweep on the way down, and one in reverse on the way up.
// The pass that wrote the level's right-hand side has already done the red half of the first.
func (s *Solver) cycle(n int) {
	const red, black = 0, 1
	u, l := &s.uniforms, s.levels[n]
	if u.Level, u.Colour = n, black; l.count() <= groupLevel {
		s.bottom.Run(1)
		return
	}
	s.relax.Run(l.ofColour())
	s.restrict.Run(l.coarser().count())
	s.cycle(n + 1)
	u.Level, u.Colour = n, red
	s.correct.Run(l.ofColour())
	s.relax.Run(l.ofColour())
}
