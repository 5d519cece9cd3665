package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/gas"
	"github.com/procgen/procgen/sim"
)

var _ = add(graph.WithHandles(sim.Define("sim.gas", "Simulates smoke and fire in a volume, like a pyro solver. It runs on the GPU.", gas.New),
	collidersHandle),
	"pyro solver", "smoke", "fire", "explosion", "fluid", "physics")
