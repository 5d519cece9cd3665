package scalar

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/procgen/procgen/internal/base/noise"
)

// Bindings join a program's WGSL to the shader around it. The program's own names begin with "expr_".
// Values are f32, vec2f, vec3f, vec4f or i32; a truth value is an i32 that is 0 or 1.
type Bindings struct {
	Load    func(input int) string                // an expression for an input of this element
	Store   func(output int, value string) string // a statement that keeps an output, whose value is in the given name
	Uniform func(word int) string                 // an expression for one vec4u of AppendUniforms
	Index   string                                // an i32 expression for the element's number
	Count   string                                // an i32 expression for the number of elements
}

var fromBitsHelper = helper("from_bits")

// WGSL returns one block that loads the inputs, computes, and then stores the outputs.
// widths holds each input's number of components.
func (p *Program) WGSL(b Bindings, widths []int) string {
	var w strings.Builder
	let := func(name, value string) { fmt.Fprintf(&w, "    let %s = %s;\n", name, value) }
	uniform := func(i int) string { return fmt.Sprintf("expr_uniform%d.%c", i/4, "xyzw"[i%4]) }

	w.WriteString("{\n")
	for word := range p.UniformWords() {
		let(fmt.Sprint("expr_uniform", word), b.Uniform(word))
	}
	for i, r := range p.uniform {
		let(p.name(r), fmt.Sprintf("bitcast<%s>(%s)", [...]string{Float: "f32", Int: "i32"}[p.at(r).kind], uniform(i)))
	}
	table := func(in *instruction) string { return uniform(len(p.uniform) + slices.Index(p.looked, in.table)) }
	loaded, staged := make([]bool, len(widths)), p.stages()
	for _, r := range p.loop {
		switch in := p.at(r); in.source {
		case fromInput:
			value := fmt.Sprint("expr_input", in.index)
			if !loaded[in.index] {
				loaded[in.index] = true
				let(value, b.Load(int(in.index)))
			}
			if widths[in.index] > 1 {
				value += "." + "xyzw"[in.part:in.part+1]
			}
			let(p.name(r), value)
		case fromIndex:
			let(p.name(r), b.Index)
		case fromCount:
			let(p.name(r), b.Count)
		default:
			if staged == nil {
				let(p.name(r), p.call(in, table))
			}
		}
	}
	if staged != nil {
		p.writeStages(&w, staged, table)
	}
	for i, output := range p.outputs {
		parts := make([]string, len(output))
		for c, r := range output {
			parts[c] = p.operand(r)
		}
		value := parts[0]
		if len(parts) > 1 {
			value = fmt.Sprintf("vec%df(%s)", len(parts), strings.Join(parts, ", "))
		}
		let(fmt.Sprint("expr_output", i), value)
	}
	for i := range p.outputs {
		fmt.Fprintf(&w, "    %s\n", b.Store(i, fmt.Sprint("expr_output", i)))
	}
	w.WriteString("}\n")
	return w.String()
}

// call returns the expression of an operation. table gives where an instruction's table starts.
func (p *Program) call(in *instruction, table func(*instruction) string) string {
	text := spell(in, func(i int) string { return p.operand(in.args[i]) })
	if in.table != 0 {
		text = strings.ReplaceAll(text, "$T", table(in))
	}
	return text
}

// spell returns an operation's WGSL with its arguments.
func spell(in *instruction, argument func(i int) string) string {
	text := in.op.WGSL
	for i := range slices.Backward(in.operands()) { // $10 before $1
		text = strings.ReplaceAll(text, "$"+strconv.Itoa(i), argument(i))
	}
	return text
}

func (p *Program) name(r Reg) string { return "expr_" + strconv.Itoa(int(r)) }

func (p *Program) operand(r Reg) string {
	switch in := p.at(r); {
	case in.source == fromConstant:
		return literal(in)
	case in.varying && in.source == fromPrevious:
		return p.name(in.args[0]) + "." + "xyzw"[in.part:in.part+1]
	case in.varying && in.op != nil && in.op.results() > 1:
		return p.name(r) + ".x"
	}
	return p.name(r)
}

// literal writes a constant with the fewest digits that give back its bits.
func literal(in *instruction) string {
	var text string
	switch {
	case in.kind == Int && int32(in.bits) == math.MinInt32:
		return "i32(-2147483648)"
	case in.kind == Int:
		text = strconv.Itoa(int(int32(in.bits))) + "i"
	case needsBits(in):
		return fmt.Sprintf("expr_from_bits(%#xu)", in.bits)
	default:
		text = strconv.FormatFloat(float64(math.Float32frombits(in.bits)), 'g', -1, 32) + "f"
	}
	if text[0] == '-' {
		return "(" + text + ")"
	}
	return text
}

// needsBits reports whether in is a float constant that WGSL cannot write: an infinity or a NaN.
func needsBits(in *instruction) bool {
	const exponent = 0x7f800000
	return in.source == fromConstant && in.kind == Float && in.bits&exponent == exponent
}

// Helpers returns the module-scope WGSL that the programs need, each part once.
// tables is the name of the array<u32> that holds AppendTables's words.
func Helpers(tables string, programs ...*Program) string {
	var parts []string
	var calls strings.Builder
	need := func(helper string) {
		if helper != "" && !slices.Contains(parts, helper) {
			parts = append(parts, helper)
		}
	}
	for _, p := range programs {
		for _, r := range p.shared {
			if needsBits(p.at(r)) {
				need(fromBitsHelper)
			}
		}
		for _, r := range p.loop {
			if op := p.at(r).op; op != nil {
				need(op.Helper)
				calls.WriteString(op.WGSL + "\n")
			}
		}
	}
	need(noise.WGSL(calls.String()))
	return strings.ReplaceAll(strings.Join(parts, "\n"), "expr_tables", tables)
}

// UniformWords returns how many vec4u the WGSL reads: the hoisted values, and then where each table starts.
func (p *Program) UniformWords() int { return (len(p.uniform) + len(p.looked) + 3) / 4 }

// Tables returns the tables that the WGSL reads.
func (p *Program) Tables() []TableRef {
	refs := make([]TableRef, len(p.looked))
	for i, table := range p.looked {
		refs[i] = TableRef(table)
	}
	return refs
}

// Table returns one of the tables.
func (p *Program) Table(ref TableRef) Table { return p.tables[ref-1] }

// AppendTables adds the tables that the WGSL reads.
func (p *Program) AppendTables(words []uint32) []uint32 {
	for _, table := range p.looked {
		words = p.tables[table-1].AppendWords(words)
	}
	return words
}

// AppendUniforms adds the 4 × UniformWords numbers that the WGSL reads, as of the last Prepare.
// tableBase is where in their buffer the program's tables begin.
func (m *Machine) AppendUniforms(words []uint32, tableBase int) []uint32 {
	p := m.program
	end := len(words) + 4*p.UniformWords()
	for _, r := range p.uniform {
		words = append(words, math.Float32bits(m.once[r]))
	}
	for _, table := range p.looked {
		words = append(words, uint32(tableBase))
		tableBase += p.tables[table-1].WordCount()
	}
	for len(words) < end {
		words = append(words, 0)
	}
	return words
}
