package field

import (
	"maps"
	"slices"
	"sync"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/vec"
)

// Names gives a field to each bare name in the text of an Expr.
type Names map[string]Field

// Expr builds a field from text in the expression language, such as
//
//	field.Expr("normalize(center - @P) * strength", field.Names{"center": in.Center, "strength": in.Strength})
//
// Random functions take their seed from the name "seed", or use 0 without it. Only a field that a simulation evaluates,
// such as a particle force, may read $time and the other built-in inputs. A mistake is reported when the field is used.
func Expr(text string, names Names) Any {
	return Any{expr.Hold(expr.Parse(text, func(int, int) diag.Span { return diag.Span{} }, scope(names)))}
}

type scope Names

func (s scope) Node(name, _ string, at, _ diag.Span) (*expr.Expr, bool, error) {
	f, known := s[name]
	if !known {
		return nil, false, at.Errorf("field.Expr was given no field named %q", name).Suggest(name, slices.Sorted(maps.Keys(s)))
	}
	e, err := expr.Needed(f)
	return e, false, err
}

func (scope) Input(name string, at diag.Span) (*expr.Expr, error) {
	return nil, at.Errorf("field.Expr cannot read $%s", name)
}

func (s scope) RandomKey() *expr.Expr {
	if seed := expr.Of(s["seed"]); seed != nil {
		return seed
	}
	return expr.Literal(expr.IntValue(0))
}

// Sampler compiles a float field of @P alone, for a node that needs its value at many positions of its own choice.
// @id and @index are 0. The function fills values, which is as long as positions, and is safe for concurrent use.
func Sampler(f Field) (func(positions []vec.Vec3, values []float32), error) {
	e, err := expr.Needed(f)
	if err == nil {
		e, err = expr.Convert(e, expr.Float, e.Span)
	}
	if err != nil {
		return nil, err
	}
	kernel, err := expr.Compile(map[string]expr.Type{"P": expr.Vec3, "id": expr.Int, "index": expr.Int}, e)
	if err != nil {
		return nil, err
	}
	machines := sync.Pool{New: func() any { return expr.NewMachine(kernel) }}
	return func(positions []vec.Vec3, values []float32) {
		inputs := make([]expr.View, len(kernel.Inputs))
		for k, input := range kernel.Inputs {
			if inputs[k] = expr.Interleaved(geometry.ColumnOf(positions)); input.Name != "P" {
				inputs[k] = expr.PlanarInts(make([]int32, len(values)))
			}
		}
		m := machines.Get().(*expr.Machine)
		defer machines.Put(m)
		m.Run(0, len(values), inputs, []expr.View{expr.Planar(values)})
	}, nil
}

// SamplesVolume reports whether a field reads a volume's grid.
func SamplesVolume(f Field) bool { return expr.Of(f) != nil && expr.SamplesVolume(expr.Of(f)) }
