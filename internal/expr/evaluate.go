package expr

import (
	"context"
	"sync"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/expr/scalar"
	"github.com/procgen/procgen/internal/geom/bulk"
)

// evaluateGrain is how many points a core takes at a time, and so how often the context is checked.
const evaluateGrain = 8192

var idleMachines = sync.Pool{New: func() any { return &scalar.Machine{} }}

// Evaluate computes each field at every point of g, on all cores, in one pass that shares their common parts.
// The fields use no slot and no clock. A field that is a stored attribute gives that column itself.
func Evaluate(ctx context.Context, g geometry.Geometry, fields ...*Expr) ([]geometry.Column, error) {
	types := TypesOf(g)
	fields, err := SubstituteAll(fields, UsesElement, binder(types))
	if err != nil {
		return nil, err
	}
	columns := make([]geometry.Column, len(fields))
	var computed []*Expr
	for i, e := range fields {
		if e.Uses&UsesClock != 0 {
			return nil, e.Span.Errorf("this expression depends on the time, which is not known here")
		}
		if stored, ok := g.Stored(e.Name); ok && e.Kind == KindAttribute {
			columns[i] = stored
		} else if v, ok := e.Constant(); ok && v.Type.Numeric() {
			columns[i] = repeated(v, g.Count)
		} else {
			computed = append(computed, e)
		}
	}
	if len(computed) == 0 {
		return columns, ctx.Err()
	}
	k, inputs, err := CompileFor(g, computed...)
	if err != nil {
		return nil, err
	}
	var outputs []View
	for i := range columns {
		if columns[i].Type == 0 {
			columns[i] = bulk.Column(geometry.Type(k.Outputs[len(outputs)]), g.Count)
			outputs = append(outputs, Interleaved(columns[i]))
		}
	}
	parallel.For(g.Count, evaluateGrain, func(start, end int) {
		if ctx.Err() != nil {
			return
		}
		m := idleMachines.Get().(*scalar.Machine)
		defer idleMachines.Put(m)
		m.Load(k.program)
		m.Prepare(g.Count)
		m.Run(start, end, inputs, outputs)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return columns, nil
}

// repeated returns a column that holds one value throughout.
func repeated(v Value, count int) geometry.Column {
	column, width := bulk.Column(geometry.Type(v.Type), count), v.Type.Width()
	all := scalar.Cast[uint32](Interleaved(column).Parts[0])
	parallel.For(count, evaluateGrain, func(start, end int) {
		words := all[start*width : end*width]
		for c := range width {
			words[c] = v.bits(c)
		}
		for done := width; done < len(words); done *= 2 {
			copy(words[done:], words[:done])
		}
	})
	return column
}

// CompileFor returns the kernel of some fields of g's points, and where its inputs lie.
func CompileFor(g geometry.Geometry, fields ...*Expr) (*Kernel, []View, error) {
	types := TypesOf(g)
	for name, t := range map[string]Type{"u": Float, "curve": Int} {
		if types[name] == Unknown && derived(g, name) {
			types[name] = t
		}
	}
	k, err := Compile(types, fields...)
	if err != nil {
		return nil, nil, err
	}
	var inputs []View
	for _, input := range k.Inputs {
		column, _ := g.Lookup(input.Name)
		inputs = append(inputs, Interleaved(column))
	}
	return k, inputs, nil
}
