package nodes

import (
	"github.com/procgen/procgen/internal/dynamics/liquid"
	"github.com/procgen/procgen/sim"
)

var _ = add(sim.Define("sim.liquid", "Simulates points as a liquid in a closed tank, with the FLIP method. It runs on the GPU.", liquid.New),
	"flip solver", "water", "fluid", "splash", "physics")
