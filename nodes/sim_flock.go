package nodes

import (
	"github.com/procgen/procgen/internal/dynamics/flock"
	"github.com/procgen/procgen/sim"
)

var _ = add(sim.Define("sim.flock", "Simulates points as a flock of boids. Each point avoids its neighbours, matches their velocity and stays near them.", flock.New),
	"boids", "pop flock", "swarm", "birds", "fish", "crowd")
