package eval

import (
	"context"

	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// Result returns an output of a task, or nil if the task has not been evaluated.
func (in *Instance) Result(t *program.Task, output int) *expr.Expr {
	if outputs := in.evaluator().cells[t.Index].outputs; output < len(outputs) {
		return outputs[output]
	}
	return nil
}

// Argument returns what reaches one Single port of a task now, without running anything. Live geometry stays live.
// It returns nil if a node that the port reads has not been evaluated.
func (in *Instance) Argument(ctx context.Context, t *program.Task, a *operator.Arg) *expr.Expr {
	if a.Expr == nil {
		return nil
	}
	r := resolver{in: in.evaluator(), ctx: ctx, task: t}
	e, err := expr.Substitute(a.Expr, expr.UsesSlot, func(slot *expr.Expr) (*expr.Expr, error) {
		if slot.Index >= len(t.Sources) || in.Result(t.Sources[slot.Index].Task, t.Sources[slot.Index].Output) == nil {
			return nil, ErrUpstream
		}
		return r.source(slot)
	})
	if err == nil && a.Port.Type.Numeric() {
		if e, err = r.withClock(e, false, false); err == nil {
			e, err = a.Port.Accept(e, "", a.At)
		}
	}
	if err != nil {
		return nil
	}
	return e
}
