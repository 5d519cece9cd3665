package nodes

import (
	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/internal/sim/flock"
)

var _ = add(node.DefineStateful("sim.flock", "Flies points as a flock: each keeps clear of its neighbours, matches their velocity and stays with them.", flock.New))
