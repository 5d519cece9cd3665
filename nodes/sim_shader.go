package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/adapter"
	"github.com/procgen/procgen/internal/dynamics/solver"
	"github.com/procgen/procgen/sim"
)

var _ = add(graph.WithPorts(sim.Define("sim.shader", "Simulates points with a solver written in WGSL. The solver can read each point's neighbours.", adapter.Of(solver.New)), solver.Signature),
	"opencl", "compute shader", "custom solver", "simulation stage", "gpu")
