package nodes

import (
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/cloth"
	"github.com/procgen/procgen/sim"
)

var _ = add(graph.WithHandles(sim.Define("sim.cloth", "Simulates a mesh as cloth, or curves as rope or hair, with pins, wind, colliders and self-collision. It runs on the GPU.", cloth.New),
	collidersHandle),
	"vellum", "fabric", "flag", "rope", "hair", "physics")
