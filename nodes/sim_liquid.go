package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/liquid"
	"github.com/procgen/procgen/sim"
)

var _ = add(graph.WithHandles(sim.Define("sim.liquid", "Simulates points as a liquid in a closed tank, with the FLIP method. It runs on the GPU.", liquid.New),
	graph.Handle{Shape: "box", Guide: true, Position: "center", Size: "size"}, collidersHandle),
	"flip solver", "water", "fluid", "splash", "physics")
