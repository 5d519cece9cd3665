package eval

import (
	"context"
	"slices"

	"github.com/procgen/procgen/internal/engine/program"
)

// EvaluateUnsimulated builds the geometry that the outputs need and that depends on no simulation. It leaves out the options of a
// switch that it has not reached. It reports nothing, since a later Evaluate finds the same errors.
func (in *Instance) EvaluateUnsimulated(ctx context.Context) {
	tasks := in.plan.Tasks // Each follows those that it needs.
	simulated, needed := make([]bool, len(tasks)), make([]bool, len(tasks))
	for _, t := range in.plan.States {
		simulated[t.Index] = true
	}
	for _, t := range tasks {
		for _, source := range sourcesOf(t) {
			simulated[t.Index] = simulated[t.Index] || simulated[source.Index]
		}
	}
	for _, t := range in.plan.Outputs {
		needed[t.Index] = true
	}
	var last []*program.Task
	for _, t := range slices.Backward(tasks) {
		switch {
		case !needed[t.Index]:
		case simulated[t.Index]:
			for _, source := range t.Needs {
				needed[source.Index] = true
			}
		case t.Heavy:
			last = append(last, t)
		}
	}
	_ = in.Evaluate(ctx, last...)
}
