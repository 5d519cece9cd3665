package solver

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/dynamics/arrays"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/material"
)

//go:embed sums.wgsl
var sumsSource string

// sumForms gives each type of sum its WGSL type, and converts a value @ to a vec4u and back.
var sumForms = map[material.PropertyType]struct{ value, store, load string }{
	material.TypeFloat:  {"f32", "bitcast<vec4u>(vec4f(@, 0.0, 0.0, 0.0))", "bitcast<f32>(@.x)"},
	material.TypeFloat2: {"vec2f", "bitcast<vec4u>(vec4f(@, 0.0, 0.0))", "bitcast<vec2f>(@.xy)"},
	material.TypeFloat3: {"vec3f", "bitcast<vec4u>(vec4f(@, 0.0))", "bitcast<vec3f>(@.xyz)"},
	material.TypeFloat4: {"vec4f", "bitcast<vec4u>(vec4f(@))", "bitcast<vec4f>(@)"},
	material.TypeColor:  {"vec4f", "bitcast<vec4u>(vec4f(@))", "bitcast<vec4f>(@)"},
	material.TypeInt:    {"i32", "bitcast<vec4u>(vec4i(@, 0, 0, 0))", "bitcast<i32>(@.x)"},
}

// sums add up a term for each element, in an order that depends only on the number of elements.
type sums struct {
	terms, totals gpu.Range
	declared      []wgsl.Declaration
	room          int
	kernel        *gpu.Kernel
	group         *gpu.Group
	uniforms      [4]uint32
}

// bind declares the arrays, and a function sum_NAME for each total.
func (s *sums) bind(m *module, declared []wgsl.Declaration) {
	m.arrays = append(m.arrays, s.arrays()...)
	for i, sum := range declared {
		form := sumForms[sum.Type]
		load := strings.ReplaceAll(form.load, "@", fmt.Sprintf("zero_totals[%d]", i))
		m.parts = append(m.parts, wgsl.Generated(fmt.Sprintf("fn sum_%s() -> %s { return %s; }", sum.Name, form.value, load), sum.At))
	}
}

func (s *sums) arrays() []arrays.Array {
	return []arrays.Array{
		{Name: "zero_terms", Element: "vec4u", Range: s.terms, Writable: true}, {Name: "zero_totals", Element: "vec4u", Range: s.totals, Writable: true}}
}

// build compiles the kernel. counters begins with the number of elements.
func (s *sums) build(o *gpu.Owner, d *design, counters gpu.Range) {
	s.declared, s.room = d.unit.Sums, d.room()
	s.kernel, s.group = arrays.Kernel(o, arrays.Desc{Label: "solver sums", Entry: "fold", Code: wgsl.Generated(sumsSource, diag.Span{}),
		Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 16}}, Arrays: append(s.arrays(), arrays.Array{Name: "counters", Element: "u32", Range: counters})})
}

// fold records the adding up of the terms, into one of the totals.
func (s *sums) fold(which int) {
	const fanIn = 128
	var whole uint32
	if s.declared[which].Type == material.TypeInt {
		whole = 1
	}
	terms := s.room
	for _, lanes := range [...]int{fanIn * fanIn, fanIn, 1} {
		if terms > lanes || lanes == 1 {
			s.uniforms, terms = [4]uint32{uint32(terms), uint32(lanes), uint32(which), whole}, lanes
			s.kernel.Dispatch(lanes, s.group.With(gpu.Bytes(s.uniforms[:])))
		}
	}
}
