package solver

import (
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// The members that the engine sets, in the order of wgsl.StepParams.
const (
	countMember = iota
	dtMember
	timeMember
)

// passParams follow the solver's own.
var passParams = []material.Property{
	{Name: "zero_pass", Type: material.TypeInt}, {Name: "zero_iteration", Type: material.TypeInt}, {Name: "zero_substep", Type: material.TypeInt}}

// params packs the struct that a solver reads its uniforms from.
// Those that follow the clock are computed here, so that time alone reruns no node.
type params struct {
	layout  wgsl.Layout
	packed  []byte
	values  []material.Value // by member, up to passParams
	clock   expr.Clock       // of the step
	timed   []timedParam
	machine *expr.Machine
	results []expr.View
}

type timedParam struct {
	member int
	at     diag.Span
	value  geometry.Column // of one element
}

func layoutOf(unit *wgsl.Unit) wgsl.Layout {
	return wgsl.NewLayout(slices.Concat(wgsl.StepParams, wgsl.Properties(unit.Params), passParams))
}

func newParams(r *operator.Run, unit *wgsl.Unit, entries []operator.Entry[operator.Value]) (*params, error) {
	p := &params{layout: layoutOf(unit)}
	declared := p.layout.Members[len(wgsl.StepParams):][:len(unit.Params)]
	var fixed []operator.Entry[operator.Value]
	var fields []*expr.Expr
	for _, entry := range entries {
		e, at := expr.Of(entry.Value), entry.Value.At
		i := slices.IndexFunc(declared, func(d material.Property) bool { return d.Name == entry.Name })
		if i < 0 || e.Uses&expr.UsesClock == 0 || e.Uses&expr.UsesElement != 0 {
			fixed = append(fixed, entry) // Values reports what is wrong with it
			continue
		}
		e, err := convert(e, declared[i], at)
		if err != nil {
			return nil, err
		}
		value := geometry.NewColumn(geometry.Type(e.Type), 1)
		p.timed = append(p.timed, timedParam{len(wgsl.StepParams) + i, at, value})
		fields, p.results = append(fields, e), append(p.results, expr.Interleaved(value))
	}
	values, err := shading.Values(r, "param", declared, fixed)
	if err != nil {
		return nil, err
	}
	p.packed = make([]byte, p.layout.Size)
	p.values = append(make([]material.Value, len(wgsl.StepParams)), values...)
	p.layout.Pack(p.packed, p.values)
	if len(fields) > 0 {
		kernel, err := expr.Compile(nil, fields...)
		if err != nil {
			return nil, err
		}
		p.machine = expr.NewMachine(kernel)
	}
	return p, nil
}

func convert(e *expr.Expr, to material.Property, at diag.Span) (*expr.Expr, error) {
	if port := shading.Ports([]material.Property{to})[0]; port.Role != operator.Color {
		return expr.Convert(e, port.Type, at)
	}
	return expr.ConvertColor(e, at)
}

// beginStep sets the members that are the same for all of a step.
func (p *params) beginStep(clock expr.Clock, count int) error {
	p.clock = clock
	p.layout.Put(p.packed, countMember, material.Value{Int: int32(count)})
	if p.machine != nil {
		p.machine.Set(clock, 1)
		p.machine.Run(0, 1, nil, p.results)
	}
	for _, timed := range p.timed {
		var v material.Value
		if copy(v.Floats[:], timed.value.Floats) == 0 {
			v.Int = timed.value.Ints[0]
		}
		if err := wgsl.CheckRange(p.layout.Members[timed.member], v); err != nil {
			return timed.at.Errorf("at %.6g s, %w", clock.Time, err)
		}
		p.layout.Put(p.packed, timed.member, v)
		p.values[timed.member] = v
	}
	return nil
}

func (p *params) beginSubstep(substep, substeps int) {
	dt := p.clock.Dt / float32(substeps)
	p.layout.Put(p.packed, dtMember, material.Value{Floats: vec.Vec4{dt}})
	p.layout.Put(p.packed, timeMember, material.Value{Floats: vec.Vec4{p.clock.LoopTime - float32(dt*float32(substeps-1-substep))}})
	p.layout.Put(p.packed, len(p.values)+2, material.Value{Int: int32(substep)})
}

// forPass returns the struct for one pass. It is valid until the next call.
func (p *params) forPass(function, iteration int) []byte {
	p.layout.Put(p.packed, len(p.values), material.Value{Int: int32(function)})
	p.layout.Put(p.packed, len(p.values)+1, material.Value{Int: int32(iteration)})
	return p.packed
}
