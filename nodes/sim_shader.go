package nodes

import (
	"context"

	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/internal/sim/solver"
)

var _ = add(node.DefineStateful("sim.shader", "Steps points by a solver written in WGSL, which may look at their neighbours.", solver.New).
	WithSignature(func(_ context.Context, files map[string]node.File) (node.Signature, error) {
		return solver.Signature(files)
	}))
