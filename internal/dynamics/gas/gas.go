// Package gas simulates smoke and fire in a volume, on the GPU.
//
// It is an incompressible flow on a staggered grid (Stam, 1999), in which burning fuel makes the gas expand (Feldman, O'Brien and Arikan, 2003).
package gas

import (
	"context"
	_ "embed"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/collider"
	"github.com/procgen/procgen/internal/dynamics/poisson"
	"github.com/procgen/procgen/sim"
	"github.com/procgen/procgen/vec"
)

// Spec holds the ports of sim.gas.
type Spec struct {
	Volume    geometry.Volume   `port:"volume,required,live" doc:"Takes the domain, with its starting density, temperature, fuel and v. A grid that it lacks starts at 0."`
	Sources   []graph.Value     `port:"sources,live" doc:"Takes a source or a list of them: volumes, meshes, points or live particles. A volume's density, temperature and fuel are added each second, and its v pushes the gas."`
	Emit      Emit              `port:"emit" doc:"Says what the sources that are meshes or points give. A mesh gives the mean of each field over its points."`
	Colliders geometry.Geometry `port:"colliders" doc:"Takes a mesh that the gas flows round. A closed mesh is solid, and an open one is a sheet. It may move and deform."`
	Walls     string            `port:"walls" default:"open" choices:"open closed floor" doc:"Chooses whether gas leaves through the box's sides, or slides along them. With floor, only the bottom is closed."`

	Buoyancy       float32    `port:"buoyancy" default:"4" slider:"0..30" doc:"Sets the upward acceleration at a temperature of 1, in metres a second squared. The surrounding air has a temperature of 0."`
	Weight         float32    `port:"weight" default:"0" slider:"0..5" doc:"Sets the downward acceleration at a density of 1."`
	Up             vec.Vec3   `port:"up" default:"[0, 1, 0]" doc:"Sets the direction in which hot gas rises."`
	Vorticity      float32    `port:"vorticity" default:"0" range:"0.." slider:"0..20" doc:"Sets the vorticity confinement, which spins up small eddies where there is smoke or heat. Try 2 to 8."`
	Turbulence     float32    `port:"turbulence" default:"0" range:"0.." slider:"0..40" doc:"Sets the acceleration from noise where there is smoke or heat."`
	TurbulenceSize float32    `port:"turbulenceSize" default:"0.5" range:"0.0001.." slider:"0.05..4" doc:"Sets the size of that noise, in metres."`
	Seed           graph.Seed `port:"seed" doc:"Changes that noise."`
	Wind           *vec.Vec3  `port:"wind" doc:"Sets the velocity of the air that enters through open sides. Without it, that air moves as the gas at the side does."`
	Drag           float32    `port:"drag" default:"0" range:"0.." slider:"0..5" doc:"Sets how quickly the gas takes on the wind's velocity, or comes to rest, per second."`

	Dissipation    float32 `port:"dissipation" default:"0" range:"0.." slider:"0..3" doc:"Sets how quickly the density fades, per second."`
	Cooling        float32 `port:"cooling" default:"0.5" range:"0.." slider:"0..5" doc:"Sets how quickly the temperature falls toward 0, per second."`
	Radiation      float32 `port:"radiation" default:"0" range:"0.." slider:"0..5" doc:"Sets further cooling that grows with the fourth power of the temperature, so that flames are short and smoke stays warm."`
	MaxTemperature float32 `port:"maxTemperature" default:"10000" slider:"0.5..3" doc:"Limits the temperature, so that sources which overlap do not glow white."`

	Ignition  float32 `port:"ignition" default:"0.05" slider:"-0.1..1" doc:"Sets the temperature above which fuel burns. At -0.1 it burns in cold air."`
	BurnRate  float32 `port:"burnRate" default:"4" range:"0.." slider:"0..20" doc:"Sets how quickly lit fuel burns, per second."`
	Heat      float32 `port:"heat" default:"1.5" slider:"0..5" doc:"Sets the temperature that one unit of fuel adds as it burns."`
	Soot      float32 `port:"soot" default:"1" range:"0.." slider:"0..10" doc:"Sets the density that one unit of fuel leaves."`
	Expansion float32 `port:"expansion" default:"0.5" range:"0.." slider:"0..5" doc:"Sets how much one unit of fuel swells the gas, as a multiple of its volume."`

	Substeps   int `port:"substeps" default:"1" range:"1..64" slider:"1..4" doc:"Sets the number of substeps in a step. More keep detail in very fast gas."`
	Iterations int `port:"iterations" default:"2" range:"1..64" slider:"1..8" doc:"Sets the number of multigrid cycles in the pressure solve."`
}

// Result holds the output of sim.gas.
type Result struct {
	Volume geometry.Volume `port:"volume" doc:"Holds the volume at the latest step, with density, temperature, fuel and v. The grid flame is the fuel that is burning."`
}

var (
	//go:embed walls.wgsl
	wallsWGSL string
	//go:embed advect.wgsl
	advectWGSL string
	//go:embed react.wgsl
	reactWGSL string

	source = "#include \"@builtin::shaderModules.noise\"\n" + poisson.ScalarWGSL + collider.WGSL + collider.FacesWGSL + collider.NamedWGSL(emitterName) +
		wallsWGSL + advectWGSL + reactWGSL

	scalarGrids = []string{"density", "temperature", "fuel", "flame"}
)

// startIterations take the divergence out of the starting velocity, with no earlier pressure to start from.
const startIterations = 10

type uniforms struct {
	poisson.Grid
	supplyUniforms
	Low, Cell, OpenLow, OpenHigh, Up, Wind      vec.Vec3
	Kept                                        vec.Vec3 // the shares of density, temperature and fuel that a substep keeps
	Substep, Clock, Buoyancy, Weight, Vorticity float32
	Turbulence, TurbulenceSize, Radiation       float32
	Drag, Burn                                  float32 // the shares of velocity and of lit fuel that a substep takes
	Ignition, Heat, Soot, Expansion, Hottest    float32
	Seed                                        int32
	Collide, Windy                              bool
}

type state struct {
	spec      Spec
	uniforms  uniforms
	volume    *sim.Volume
	supply    supply
	colliders collider.Mesh
	pressure  poisson.Solver
	walled    uniforms // the box that the pressure's weights were last found for
	begun     [3]int   // the cells for which the faces hold a velocity

	walls, weights, begin, react, trace, scalars, carry, correct, equations, project, center *sim.Kernel
}

// New returns the state of one sim.gas.
func New() sim.State[Spec, Result] {
	return &state{colliders: collider.Mesh{Solids: true}, supply: supply{mesh: collider.Mesh{Name: emitterName, Solids: true}}}
}

// checkGrids returns an error if a grid that the solver reads has the wrong type.
func checkGrids(c *sim.Context, port string, v geometry.Volume) error {
	if grid, ok := v.Grid("v"); ok && grid.Type != geometry.Vec3 {
		return c.Errorf(port, "the grid v must hold a vec3, not a %s", grid.Type)
	}
	for _, name := range scalarGrids {
		if grid, ok := v.Grid(name); ok && grid.Type != geometry.Float {
			return c.Errorf(port, "the grid %s must hold a float, not a %s", name, grid.Type)
		}
	}
	return nil
}

func (s *state) Update(c *sim.Context, spec Spec) error {
	v, u := spec.Volume, &s.uniforms
	if v.Count() == 0 {
		return c.Errorf("volume", "the volume has no cells to simulate")
	}
	if err := checkGrids(c, "volume", v); err != nil {
		return err
	}
	s.spec, s.volume = spec, c.GPUVolume("gas", v, append([]string{"v"}, scalarGrids...)...)
	u.Cells, u.Low, u.Cell = vec.Vec3{float32(v.Cells[0]), float32(v.Cells[1]), float32(v.Cells[2])}, v.Origin, vec.Vec3{v.Cell, v.Cell, v.Cell}
	if err := s.colliders.Update(c, "colliders", spec.Colliders); err != nil {
		return err
	}
	supplyWGSL, err := s.supply.update(c, spec, &u.supplyUniforms)
	if err != nil {
		return err
	}
	n := v.Count()
	sim.GPUBuffer[vec.Vec4](c, "flow", s.faces())
	sim.ScratchBuffer[vec.Vec4](c, "forward", s.faces())
	sim.ScratchBuffer[vec.Vec4](c, "corrected", s.faces())
	for _, name := range []string{"scalars", "carried", "traces", "forces", "curls"} {
		sim.ScratchBuffer[vec.Vec4](c, name, n)
	}
	u.Collide = !s.colliders.Empty()
	sim.ScratchBuffer[uint32](c, "blocked", onlyIf(u.Collide, n))
	sim.ScratchBuffer[vec.Vec4](c, "walls", onlyIf(u.Collide, n))
	poisson.Declare[float32](c, &s.pressure, u.Grid)

	code := source + supplyWGSL
	kernel := func(name string) *sim.Kernel { return c.Kernel(code, "gas_"+name, u) }
	s.weights, s.begin, s.react, s.trace, s.scalars = kernel("weights"), kernel("begin"), kernel("react"), kernel("trace"), kernel("correct_scalars")
	s.carry, s.correct, s.equations, s.project, s.center = kernel("carry"), kernel("correct"), kernel("equations"), kernel("project"), kernel("center")
	if u.Collide {
		s.walls = kernel("walls")
	}
	s.supply.link(kernel)
	return nil
}

// onlyIf is the length of a buffer that is not always needed.
func onlyIf(needed bool, length int) int {
	if needed {
		return length
	}
	return 0
}

func (s *state) faces() int {
	cells := s.spec.Volume.Cells
	return (cells[0] + 1) * (cells[1] + 1) * (cells[2] + 1)
}

func (s *state) setUniforms(h float64) {
	spec, u := &s.spec, &s.uniforms
	kept := func(rate float32) float32 { return float32(math.Exp(-float64(rate) * h)) }
	u.Substep, u.Kept, u.Drag, u.Burn = float32(h), vec.Vec3{kept(spec.Dissipation), kept(spec.Cooling), 1}, 1-kept(spec.Drag), 1-kept(spec.BurnRate)
	u.Up, u.Buoyancy, u.Weight, u.Radiation = spec.Up.Unit(), spec.Buoyancy, spec.Weight, spec.Radiation
	u.Vorticity, u.Turbulence, u.TurbulenceSize, u.Seed = min(spec.Vorticity, float32(0.5/h)), spec.Turbulence, spec.TurbulenceSize, int32(spec.Seed)
	u.Ignition, u.Heat, u.Soot, u.Expansion, u.Hottest = spec.Ignition, spec.Heat, spec.Soot, spec.Expansion, spec.MaxTemperature
	if u.Wind, u.Windy = (vec.Vec3{}), spec.Wind != nil; u.Windy {
		u.Wind = *spec.Wind
	}
	u.OpenLow, u.OpenHigh = vec.Vec3{1, 1, 1}, vec.Vec3{1, 1, 1}
	switch spec.Walls {
	case "closed":
		u.OpenLow, u.OpenHigh = vec.Vec3{}, vec.Vec3{}
	case "floor":
		u.OpenLow[1] = 0
	}
}

func (s *state) Start(*sim.Context) error {
	s.colliders.Reset()
	s.supply.mesh.Reset()
	return nil
}

func (s *state) Step(c *sim.Context) error {
	u, cells := &s.uniforms, s.spec.Volume.Count()
	s.setUniforms(float64(c.Dt) / float64(s.spec.Substeps))
	box := uniforms{Grid: u.Grid, Low: u.Low, Cell: u.Cell, OpenLow: u.OpenLow, OpenHigh: u.OpenHigh}
	reshaped := box != s.walled
	changed := s.colliders.Step() || reshaped
	if s.walled = box; changed {
		if u.Collide {
			s.walls.Run(cells)
		}
		s.weights.Run(cells)
	}
	if s.begun != s.spec.Volume.Cells {
		s.begun = s.spec.Volume.Cells
		s.begin.Run(s.faces())
		s.solve(startIterations, true)
		s.pressure.Forget()
	}
	if err := s.supply.step(c, reshaped); err != nil {
		return err
	}
	for k := range s.spec.Substeps {
		if err := c.Err(); err != nil {
			return err
		}
		u.Clock = float32(math.Mod(c.Time+float64(k)*float64(u.Substep), 4096))
		s.supply.splatPoints()
		s.react.Run(cells)
		s.trace.Run(cells)
		s.scalars.Run(cells)
		s.carry.Run(s.faces())
		s.correct.Run(s.faces())
		s.solve(s.spec.Iterations, changed && k == 0)
	}
	return nil
}

// solve takes the divergence out of the corrected velocity.
func (s *state) solve(iterations int, changed bool) {
	s.equations.Run(s.spec.Volume.Count())
	s.pressure.Solve(iterations, changed)
	s.project.Run(s.faces())
	s.center.Run(s.spec.Volume.Count())
}

func (s *state) Outputs() Result { return Result{s.volume.Volume()} }

func (s *state) Save(context.Context) (any, error) { return s.begun, nil }

func (s *state) Restore(saved any) error {
	s.begun = saved.([3]int)
	return s.Start(nil)
}
