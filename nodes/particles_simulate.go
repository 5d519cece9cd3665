package nodes

import (
	"github.com/procgen/procgen/internal/dynamics/adapter"
	"github.com/procgen/procgen/internal/dynamics/particles"
	"github.com/procgen/procgen/sim"
)

var _ = add(sim.Define("particles.simulate", "Simulates a particle program, on the GPU or the CPU.", adapter.Of(particles.New)),
	"pop solver", "pop network", "solver")
