package store

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/sim/particles/rules"
)

var (
	//go:embed wgsl/step.wgsl
	stepSource string
	//go:embed wgsl/counters.wgsl
	countersSource string
	//go:embed wgsl/admit.wgsl
	admitSource string
	//go:embed wgsl/compact.wgsl
	compactSource string
	//go:embed wgsl/evict.wgsl
	evictSource string

	stepTemplate = template.Must(template.New("step").Parse(stepSource))
)

const (
	workgroup    = 256
	headerWords  = 8 // of Step, before its row
	stateBinding = 4 // the first of the state buffers
	// maxBuffers keeps a step within the eight storage buffers that every adapter can bind. Several are used
	// because an adapter limits the size of each.
	maxBuffers = 4
)

// A layout deals the columns among the state buffers. Lead is the first plane of the first.
type layout struct {
	buffer, plane []int // by column
	planes        []int // by buffer
}

func newLayout(columns []rules.Column) layout {
	l := layout{planes: make([]int, min(len(columns), maxBuffers))}
	for _, c := range columns {
		lightest := slices.Index(l.planes, slices.Min(l.planes))
		l.buffer, l.plane = append(l.buffer, lightest), append(l.plane, l.planes[lightest])
		l.planes[lightest] += c.Type.Width()
	}
	return l
}

// A shader writes the WGSL of a step. Each column is a local variable there, which the kernels read and assign.
type shader struct {
	*layout
	plan    *rules.Plan
	parents *Parents
}

func (s shader) describe(ring bool) (gpu.KernelDesc, error) {
	var (
		bodies  [rules.KernelCount]string
		kernels []*expr.Kernel
		words   int
	)
	for which := range s.plan.Kernels {
		k := &s.plan.Kernels[which]
		bodies[which], kernels = s.body(k, words), append(kernels, k.Kernel)
		words += k.UniformWords()
	}
	words = max(words, 1)
	desc := gpu.KernelDesc{Label: "particles", Workgroup: workgroup, Entries: []gpu.Entry{
		{Kind: gpu.Uniforms, Size: 4*(headerWords+rules.RowWords) + 16*words}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}}
	var bindings []int
	for i := range s.planes {
		bindings, desc.Entries = append(bindings, stateBinding+i), append(desc.Entries, gpu.Entry{Kind: gpu.Storage})
	}
	parts := s.traffic()
	parts["Ring"], parts["Words"], parts["Workgroup"], parts["Bindings"], parts["ParentStride"] = ring, words, workgroup, bindings, s.parents.Stride
	parts["RowVectors"] = rules.RowWords / 4
	parts["Birth"], parts["Age"], parts["Move"], parts["MoveNew"] = bodies[rules.Birth], bodies[rules.Age], bodies[rules.Move], bodies[rules.MoveNew]

	var text strings.Builder
	err := stepTemplate.Execute(&text, parts)
	desc.Source = text.String() + countersSource + expr.Helpers("tables", kernels...)
	return desc, err
}

// traffic writes the loads and stores. An old particle loads only what a kernel reads, and stores only what may have changed.
// One that is too young to die does not even load its age, unless moving needs it.
func (s shader) traffic() map[string]any {
	age, move := &s.plan.Kernels[rules.Age], &s.plan.Kernels[rules.Move]
	var declare, load, loadMortal, storeOld, storeHit, storeNew strings.Builder
	for i, column := range s.plan.Columns {
		fmt.Fprintf(&declare, "var %s: %s;\n", local(i), column.Type.WGSL())
		storeNew.WriteString(s.store(i))
		read := rules.Input{Origin: rules.FromColumn, Index: i, Type: column.Type}
		writes := slices.Contains(move.Writes, i)
		fetch := fmt.Sprintf("%s = %s;\n", local(i), assemble(column.Type, func(c int) string { return s.word(i, c) }))
		if slices.Contains(move.Reads, read) || writes && !column.OfHit {
			load.WriteString(fetch)
		} else if slices.Contains(age.Reads, read) {
			loadMortal.WriteString(fetch)
		}
		switch {
		case i == rules.LeadColumn:
			fmt.Fprintf(&storeOld, "if lead != was {\n%s}\n", s.store(i))
		case writes && column.OfHit:
			storeHit.WriteString(s.store(i))
		case writes:
			storeOld.WriteString(s.store(i))
		}
	}
	if hit := s.plan.HitColumn; hit >= 0 {
		step := rowWord(rules.StepWord)
		fmt.Fprintf(&load, "%s = bitcast<i32>(%s - 1u);\n", local(hit), step)
		fmt.Fprintf(&storeOld, "if %s == bitcast<i32>(%s) {\n%s}\n", local(hit), step, &storeHit)
	}
	return map[string]any{"Declare": &declare, "LoadOld": &load, "LoadMortal": &loadMortal, "StoreOld": &storeOld, "StoreNew": &storeNew}
}

func (s shader) body(k *rules.Kernel, firstWord int) string {
	return k.WGSL(expr.Bindings{
		Load:    func(input int) string { return s.load(k.Reads[input]) },
		Store:   func(output int, value string) string { return fmt.Sprintf("%s = %s;", local(k.Writes[output]), value) },
		Uniform: func(word int) string { return fmt.Sprintf("this_step.words[%d]", firstWord+word) },
		Index:   "0i",
		Count:   "0i",
	})
}

func (s shader) load(in rules.Input) string {
	switch in.Origin {
	case rules.FromRow:
		return assemble(in.Type, func(c int) string { return rowWord(in.Index + c) })
	case rules.FromParent:
		return assemble(in.Type, func(c int) string { return fmt.Sprintf("parents[parent + %du]", s.parents.Offsets[in.Index]+c) })
	case rules.FromID:
		return "id"
	case rules.FromBirth:
		return "i32(nth)"
	default:
		return local(in.Index)
	}
}

func (s shader) word(column, component int) string {
	return fmt.Sprintf("state%d[%du * capacity + slot]", s.buffer[column], s.plane[column]+component)
}

func (s shader) store(column int) string {
	var text strings.Builder
	width := s.plan.Columns[column].Type.Width()
	for c := range width {
		value := local(column)
		if width > 1 {
			value += "." + "xyzw"[c:c+1]
		}
		fmt.Fprintf(&text, "%s = bitcast<u32>(%s);\n", s.word(column, c), value)
	}
	return text.String()
}

func local(column int) string {
	if column == rules.LeadColumn {
		return "lead"
	}
	return fmt.Sprintf("column%d", column)
}

func rowWord(word int) string { return fmt.Sprintf("this_step.row[%d][%d]", word/4, word%4) }

// assemble returns a value of type t from the u32 of each of its components.
func assemble(t expr.Type, word func(component int) string) string {
	if t.Width() == 1 {
		return fmt.Sprintf("bitcast<%s>(%s)", t.WGSL(), word(0))
	}
	parts := make([]string, t.Width())
	for c := range parts {
		parts[c] = "bitcast<f32>(" + word(c) + ")"
	}
	return t.WGSL() + "(" + strings.Join(parts, ", ") + ")"
}
