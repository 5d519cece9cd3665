package engine

import (
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/history"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// inputs are the values that the host has given a generator.
type inputs struct {
	current  history.Inputs // including those that do not fit the present program, since a later edit may accept them again
	initial  history.Inputs // from GeneratorOptions
	assigned history.Inputs // by Set
	changed  bool           // since the history last recorded them
}

// Set changes an input. The facade documents the types that it takes.
func (g *Generator) Set(name string, value any) error {
	value = comparableValue(value)
	if err := g.apply(name, value); err != nil {
		return err
	}
	if was := g.inputs.current[name]; g.inputs.changed && was != value && was != g.history.Input(name, g.step) {
		g.skipValue()
	}
	g.inputs.current[name], g.inputs.assigned[name], g.inputs.changed = value, value, true
	return nil
}

// skipValue notes that an input has had a value which no step saw, and so is not in the history. That cannot matter to
// particles. A solver or a custom node may have seen it in a frame, and started again.
func (g *Generator) skipValue() {
	others := len(g.in.Plan().States)
	for range g.in.Players {
		others--
	}
	g.history.Partial = g.history.Partial || others > 0 && g.in.Started()
}

// comparableValue returns a host's value in the form that history.Inputs holds.
func comparableValue(value any) any {
	switch v := value.(type) {
	case nil, string, float32, int32, bool:
		return value
	case geometry.Geometry:
		if known := knownGeometry(v); known != nil {
			v = known.given // The history then keeps no second copy.
		}
		return &v
	}
	if e, err := operator.ExprOf(value, digest.Key{}); err == nil && (e.Kind == expr.KindUniform || e.Type == expr.Text) {
		return operator.GoValue(e)
	}
	return value // apply refuses it, unless it is a material or a field.
}

// apply gives the instance a value for an input.
func (g *Generator) apply(name string, value any) error {
	input, err := g.program.graph.Input(name, diag.Span{})
	if err != nil {
		return err
	}
	var e *expr.Expr
	switch v := value.(type) {
	case nil:
	case string:
		e, err = g.program.engine.registry.ParseInput(input, v)
	default:
		e, err = hostValue(input, v)
	}
	if err != nil {
		return err
	}
	if e != nil && e.Kind == expr.KindLiteral {
		e = expr.Uniform(e.Value)
	}
	g.in.SetInput(input, e)
	return nil
}

// applyOrDefault is apply for a value that was given under another program. If it does not fit, the input takes its default.
func (g *Generator) applyOrDefault(name string, value any) error {
	err := g.apply(name, value)
	if err != nil {
		_ = g.apply(name, nil) // It fails only if the input is gone.
	}
	return err
}

// useInputs replaces all of the current inputs, and warns of those that do not fit the program.
func (g *Generator) useInputs(values history.Inputs) {
	for name := range g.inputs.current {
		if _, stays := values[name]; !stays {
			_ = g.applyOrDefault(name, nil) // A default always fits.
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if was, had := g.inputs.current[name]; had && was == values[name] {
			continue
		}
		if err := g.applyOrDefault(name, values[name]); err != nil && values[name] != nil {
			g.notes = append(g.notes, diag.Span{}.Warnf("the host's value is not used: %s", diag.From(err, diag.Span{})[0].Message))
		}
	}
	clear(g.inputs.current)
	maps.Copy(g.inputs.current, values)
	g.inputs.changed = true
}

// resetInputs gives every input its default.
func (g *Generator) resetInputs() {
	g.in.ResetInputs()
	clear(g.inputs.current)
	clear(g.inputs.assigned)
	g.inputs.initial = nil
}

// hostObjects numbers the geometry and materials that hosts give, because nothing has hashed their content.
var hostObjects atomic.Uint64

func hostValue(input *program.Node, value any) (*expr.Expr, error) {
	label := fmt.Sprintf("input %q", input.Name)
	key := digest.Builder{}.Text("host").Uint(hostObjects.Add(1)).Sum()
	var (
		e   *expr.Expr
		err error
	)
	if g, ok := value.(*geometry.Geometry); ok && g != nil {
		e, err = hostGeometry(*g, key)
	} else {
		e, err = operator.ExprOf(value, key)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label, err)
	}
	return input.Port.Accept(e, label, diag.Span{})
}
