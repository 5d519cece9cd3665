package store

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
)

var (
	//go:embed wgsl/step.wgsl
	stepSource string
	//go:embed wgsl/step_ring.wgsl
	ringSource string
	//go:embed wgsl/step_counted.wgsl
	countedSource string
	//go:embed wgsl/particle.wgsl
	particleSource string
	//go:embed wgsl/rows.wgsl
	rowsSource string
	//go:embed wgsl/counters.wgsl
	countersSource string
	//go:embed wgsl/admit.wgsl
	admitSource string
	//go:embed wgsl/wide.wgsl
	wideSource string
	//go:embed wgsl/compact.wgsl
	compactSource string
	//go:embed wgsl/evict.wgsl
	evictSource string
)

// fill replaces each {{.Name}} in a source with a part. It does not use text/template, whose reflection would make the linker keep
// every exported method in the program. That adds a tenth to the size of the WebAssembly build.
func fill(source string, parts map[string]any) string {
	var pairs []string
	for name, part := range parts {
		pairs = append(pairs, "{{."+name+"}}", fmt.Sprint(part))
	}
	return strings.NewReplacer(pairs...).Replace(source)
}

const (
	workgroup    = 256
	headerWords  = 8 // of Step, before its row
	stateBinding = 4 // the first of the state buffers
	// maxBuffers keeps a step within the eight storage buffers that every adapter can bind. Several are used
	// because an adapter limits the size of each.
	maxBuffers = 4
)

// A layout divides the columns among the state buffers. Lead is the first plane of the first.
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
	row     []int // see rowVectors
}

// rowVectors returns the vectors of a Row that a step is given, in order: the two that step.wgsl reads, and those that the kernels read.
// Most steps' uniforms are then small enough to be push constants.
func rowVectors(plan *rules.Plan) []int {
	vectors := []int{0, 1}
	for _, k := range plan.Kernels {
		for _, read := range k.Reads {
			if read.Origin == rules.FromRow {
				vectors = append(vectors, read.Index/4) // No field spans two.
			}
		}
	}
	slices.Sort(vectors)
	return slices.Compact(vectors)
}

func (s shader) describe(ring bool) gpu.KernelDesc {
	source, words := s.write(ring)
	desc := gpu.KernelDesc{Label: "particles", Source: source + countersSource, Workgroup: workgroup, Entries: []gpu.Entry{
		{Kind: gpu.Uniforms, Size: 4*headerWords + 16*(len(s.row)+max(words, 1))}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}}
	for range s.planes {
		desc.Entries = append(desc.Entries, gpu.Entry{Kind: gpu.Storage})
	}
	return desc
}

// write fills step.wgsl in, and also returns how many vec4u of uniforms the kernels read.
func (s shader) write(ring bool) (source string, words int) {
	var (
		bodies   [rules.KernelCount]string
		kernels  []*expr.Kernel
		bindings strings.Builder
	)
	for which := range s.plan.Kernels {
		k := &s.plan.Kernels[which]
		bodies[which], kernels = s.body(k, words), append(kernels, k.Kernel)
		words += k.UniformWords()
	}
	for i := range s.planes {
		fmt.Fprintf(&bindings, "@group(0) @binding(%d) var<storage, read_write> state%d: array<u32>;\n", stateBinding+i, i)
	}
	parts := s.traffic()
	parts["Counted"], parts["Words"], parts["Workgroup"], parts["Bindings"], parts["ParentStride"] = !ring, max(words, 1), workgroup, &bindings, s.parents.Stride
	parts["RowVectors"] = len(s.row)
	parts["Birth"], parts["Age"], parts["Move"], parts["MoveNew"] = bodies[rules.Birth], bodies[rules.Age], bodies[rules.Move], bodies[rules.MoveNew]
	parts["Particle"], parts["Find"] = fill(particleSource, parts), countedSource
	if ring {
		parts["Find"] = ringSource
	}
	return fill(stepSource, parts) + expr.Helpers("tables", kernels...), words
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
		fetch := fmt.Sprintf("%s = %s;\n", local(i), column.Type.FromWords(func(c int) string { return s.word(i, c) }))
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
		step := s.rowWord(rules.StepWord)
		fmt.Fprintf(&load, "%s = bitcast<i32>(%s - 1u);\n", local(hit), step)
		fmt.Fprintf(&storeOld, "if %s == bitcast<i32>(%s) {\n%s}\n", local(hit), step, &storeHit)
	}
	return map[string]any{"Declare": &declare, "LoadOld": &load, "LoadMortal": &loadMortal, "StoreOld": &storeOld, "StoreNew": &storeNew}
}

func (s shader) body(k *rules.Kernel, firstWord int) string {
	return k.WGSL(expr.Bindings{
		Load:    func(input int) string { return s.load(k.Reads[input]) },
		Store:   func(output int, value string) string { return fmt.Sprintf("%s = %s;", local(k.Writes[output]), value) },
		Uniform: func(word int) string { return s.uniform(firstWord + word) },
		Index:   "0i",
		Count:   "0i",
	})
}

func (s shader) load(in rules.Input) string {
	switch in.Origin {
	case rules.FromRow:
		return in.Type.FromWords(func(c int) string { return s.rowWord(in.Index + c) })
	case rules.FromParent:
		return in.Type.FromWords(func(c int) string { return fmt.Sprintf("parents[parent + %du]", s.parents.Offsets[in.Index]+c) })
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
	return s.plan.Columns[column].Type.ToWords(local(column), func(c int) string { return s.word(column, c) })
}

func local(column int) string {
	if column == rules.LeadColumn {
		return "lead"
	}
	return fmt.Sprintf("column%d", column)
}

func (s shader) rowWord(word int) string {
	return fmt.Sprintf("this_step.row[%d][%d]", slices.Index(s.row, word/4), word%4)
}

func (s shader) uniform(vector int) string {
	return fmt.Sprintf("this_step.words[%d]", vector)
}
