package eval

import (
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// A call that samples a live volume counts as reading the clock. So the volume is replaced by its snapshot wherever the clock is
// replaced by its value, except for the nodes whose kernels can read the volume in place.

// readVolumes resolves a field that keeps the clock. Streams and particles read live volumes in place, and a port that only
// passes its value on leaves the choice to the next one.
func (r *resolver) readVolumes(a *operator.Arg) (*operator.Arg, error) {
	if a.Port.Live || a.Port.Field && r.live {
		return a, nil
	}
	particles := a.Port.Field && r.task != nil && slices.ContainsFunc(r.task.Node.Outputs, func(p operator.Port) bool { return p.Type == expr.Particles })
	e, err := expr.Substitute(a.Expr, expr.UsesClock, func(leaf *expr.Expr) (*expr.Expr, error) {
		if leaf.Type != expr.Volume || particles && (movingStream(leaf) != nil || !r.lasts(leaf)) {
			return leaf, nil
		}
		return r.snapshot(leaf)
	})
	if err != nil || e == a.Expr {
		return a, err
	}
	return accept(a, e)
}

// atThisStep returns a live volume for a field that is computed later in this step. If the volume follows a simulation,
// the field's node runs again on every step.
func (r *resolver) atThisStep(leaf *expr.Expr) *expr.Expr {
	if movingStream(leaf) == nil {
		return leaf
	}
	r.reads.stream = true
	return expr.Object(expr.Volume, leaf.Object, digest.Builder{}.Key(leaf.Key).Text("live").Uint(r.in.id).Uint(r.in.epoch).Sum())
}

// keepVolumes puts back those of a state's outputs that are still the same live volume, so that the nodes after it need not run again.
func keepVolumes(outputs, before []*expr.Expr) {
	for i, old := range before {
		if stream := movingStream(old); i < len(outputs) && old.Type == expr.Volume && stream != nil && stream == movingStream(outputs[i]) {
			outputs[i] = old
		}
	}
}
