package expr

import (
	"fmt"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/expr/scalar"
)

// An Input is an attribute that a kernel reads.
type Input struct {
	Name string
	Type Type
}

// A Kernel computes several expressions for each element, on either back end. It is immutable, and carries its
// uniforms, ramps and geometry as data: compiling again with others gives the same Key and the same WGSL.
type Kernel struct {
	Inputs    []Input
	Outputs   []Type
	Key       digest.Key // of the instructions, and of the inputs' and outputs' names and types
	TablesKey digest.Key // of what AppendTables adds

	program *scalar.Program
	clock   []clockUse
}

// Compile returns the kernel for expressions that use no slot. attributes lists those that the caller can supply.
// A standard one that is not listed has its absent value; @index and @id are then the element's number.
//
// Uniforms are identified by their addresses and never by their values. So the kernel does not change when two sliders have the
// same value.
func Compile(attributes map[string]Type, outputs ...*Expr) (*Kernel, error) {
	outputs, err := SubstituteAll(outputs, UsesElement, binder(attributes))
	if err != nil {
		return nil, err
	}
	l, k := newLowerer(attributes), &Kernel{}
	results := make([][]scalar.Reg, len(outputs))
	for i, e := range outputs {
		if e.Uses&UsesSlot != 0 {
			return nil, e.Span.Errorf("this expression depends on a value that is not known yet")
		}
		if !e.Type.Numeric() {
			return nil, e.Span.Errorf("expected a number or a vector, found %s", e.Type.phrase())
		}
		results[i], k.Outputs = l.lower(e), append(k.Outputs, e.Type)
	}
	if l.err != nil {
		return nil, l.err
	}
	k.Inputs, k.clock, k.program = l.inputs, l.clock, l.Finish(results)

	key := digest.Builder{}.Key(k.program.Key)
	for _, t := range k.Outputs {
		key = append(key, byte(t))
	}
	for _, input := range k.Inputs {
		key = append(key.Text(input.Name), byte(input.Type))
	}
	var tables digest.Builder
	for _, ref := range k.program.Tables() {
		tables = tables.Key(l.tableKeys[ref-1])
	}
	k.Key, k.TablesKey = key.Sum(), tables.Sum()
	return k, nil
}

// Bindings join a kernel's WGSL to the shader around it.
type Bindings = scalar.Bindings

// WGSL returns one block that loads an element's inputs, computes, and then stores its outputs. None of the user's text is in it.
func (k *Kernel) WGSL(b Bindings) string {
	widths := make([]int, len(k.Inputs))
	for i, input := range k.Inputs {
		widths[i] = input.Type.Width()
	}
	return k.program.WGSL(b, widths)
}

// Helpers returns the module-scope WGSL that the kernels need, whose names begin with expr_ or noise_.
// tables names an array<u32> in storage, which need exist only if a kernel HasTables.
func Helpers(tables string, kernels ...*Kernel) string {
	programs := make([]*scalar.Program, len(kernels))
	for i, k := range kernels {
		programs[i] = k.program
	}
	return scalar.Helpers(tables, programs...)
}

// Cost returns about how many nanoseconds an element takes on one core.
func (k *Kernel) Cost() float64 { return k.program.Cost() }

// UniformWords returns how many vec4u the WGSL reads through Bindings.Uniform.
func (k *Kernel) UniformWords() int { return k.program.UniformWords() }

// HasTables reports whether the WGSL reads ramps or other geometry.
func (k *Kernel) HasTables() bool { return len(k.program.Tables()) > 0 }

// AppendTables adds the ramps and geometry that the WGSL reads.
func (k *Kernel) AppendTables(words []uint32) []uint32 { return k.program.AppendTables(words) }

// WGSL returns the type that a kernel holds values of a numeric type in. A Bool is an i32 that is 0 or 1.
func (t Type) WGSL() string {
	return [...]string{Float: "f32", Vec2: "vec2f", Vec3: "vec3f", Vec4: "vec4f", Int: "i32", Bool: "i32"}[t]
}

// FromWords returns the WGSL of a value of type t from the u32 of each of its components.
func (t Type) FromWords(word func(component int) string) string {
	if t.Width() == 1 {
		return fmt.Sprintf("bitcast<%s>(%s)", t.WGSL(), word(0))
	}
	parts := make([]string, t.Width())
	for c := range parts {
		parts[c] = "bitcast<f32>(" + word(c) + ")"
	}
	return t.WGSL() + "(" + strings.Join(parts, ", ") + ")"
}

// ToWords returns WGSL that assigns the u32 of each component of a value of type t, which is a name.
func (t Type) ToWords(value string, word func(component int) string) string {
	var text strings.Builder
	for c := range t.Width() {
		part := value
		if t.Width() > 1 {
			part += "." + "xyzw"[c:c+1]
		}
		fmt.Fprintf(&text, "%s = bitcast<u32>(%s);\n", word(c), part)
	}
	return text.String()
}

// A View is where one of a kernel's inputs or outputs lies in memory.
type View = scalar.View

// Interleaved views a column.
func Interleaved(c geometry.Column) View {
	if c.Type >= geometry.Int {
		return PlanarInts(c.Ints)
	}
	v := View{Stride: c.Type.Width()}
	for part := range v.Stride {
		v.Parts[part] = c.Floats[min(part, len(c.Floats)):]
	}
	return v
}

// Planar views one slice for each component, which is the quickest layout. A nil slice of an output is not written.
func Planar(components ...[]float32) View {
	v := View{Stride: 1}
	copy(v.Parts[:], components)
	return v
}

// Broadcast views an input that has one value for all elements, given the bits of its components.
func Broadcast(components []uint32) (v View) {
	for c := range components {
		v.Parts[c] = scalar.Cast[float32](components[c:])
	}
	return v
}

// PlanarInts views an Int, or a Bool as 0 or 1.
func PlanarInts(values []int32) View { return Planar(scalar.Cast[float32](values)) }

// A Machine runs a kernel on the CPU, on one goroutine. Once it has grown to fit the kernel, it allocates nothing.
type Machine struct {
	kernel  *Kernel
	machine scalar.Machine
	clock   Clock
	count   int
}

// NewMachine returns a machine for k, with the clock and the count at zero.
func NewMachine(k *Kernel) *Machine {
	m := &Machine{}
	m.Load(k)
	return m
}

// Load changes the kernel, and keeps the clock, the count and the machine's memory.
func (m *Machine) Load(k *Kernel) {
	m.kernel = k
	m.machine.Load(k.program)
	m.Set(m.clock, m.count)
}

// Set gives the clock and @count, and does the work that is the same for all elements.
func (m *Machine) Set(clock Clock, count int) {
	m.clock, m.count = clock, count
	for _, use := range m.kernel.clock {
		v := clock.Read(use.leaf)
		for c := range use.value {
			m.machine.Parameters[use.first+c] = v.bits(c)
		}
	}
	m.machine.Prepare(count)
}

// Run computes the elements from start up to end. The views are in the order of the kernel's Inputs and Outputs,
// and an output may be the same memory as an input.
func (m *Machine) Run(start, end int, inputs, outputs []View) {
	m.machine.Run(start, end, inputs, outputs)
}

// Lend is like Run from 0, but does not copy the results. It points the outputs at the machine's own memory, which the caller
// may read until the machine's next call. If n is more than the machine holds at once, Lend does nothing and returns false.
func (m *Machine) Lend(n int, inputs, outputs []View) bool { return m.machine.Lend(n, inputs, outputs) }

// AppendUniforms adds the 4 × UniformWords numbers that the WGSL reads, which hold the results of Set's work.
// tableBase is where in their buffer the kernel's tables begin, in words.
func (m *Machine) AppendUniforms(words []uint32, tableBase int) []uint32 {
	return m.machine.AppendUniforms(words, tableBase)
}
