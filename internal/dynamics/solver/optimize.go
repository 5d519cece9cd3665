package solver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/wgsl/ast"
)

// The rewrites in this file shorten a solver's loop over its neighbours, and change no result. Every line keeps its number.

const (
	unrollFactor     = 4
	alignedPositions = "zero_positions" // prev_P as an array of vec4f
	// The function loads the whole vector. Indexing the array and then the vector would load each component alone.
	alignedWGSL = "fn zero_position(i: u32) -> vec4f { return " + alignedPositions + "[i]; }"
)

// optimize rewrites the user's code, and reports whether it now reads alignedPositions.
func (m *module) optimize(d *design, limits gpu.Limits) bool {
	if d.grid {
		m.rewrite(unroll)
	}
	if !d.reorder {
		return false
	}
	m.rewrite(withoutOrder)
	bound := slices.ContainsFunc(d.columns, func(c column) bool { return c.name == "P" && c.prev != nil })
	fits := 16*d.room() <= limits.BufferSize/8 // A large array could take a buffer of its own, of which a kernel binds few.
	return bound && fits && !d.gather && m.rewrite(alignPositions)
}

// rewrite makes the edits that a function asks for. It leaves code with a mistake for the compiler to report.
func (m *module) rewrite(edit func(*ast.Module) []ast.Edit) (changed bool) {
	tree, err := ast.Parse(m.parts[0].Text)
	if err != nil {
		return false
	}
	edits := edit(tree)
	m.parts[0].Text = tree.Apply(edits)
	return len(edits) > 0
}

func indexes(e *ast.Expr, array string) bool {
	return e.Kind == ast.Index && e.Args[0].Kind == ast.Name && e.Args[0].Text == array
}

// loadsOf returns the expressions that read an element of one of the engine's arrays.
func loadsOf(m *ast.Module, array string) (loads []*ast.Expr) {
	if m.HasLocal(array) {
		return nil
	}
	addressed := map[*ast.Expr]bool{}
	for e := range m.Expressions() {
		if e.Kind == ast.Unary && e.Text == "&" {
			addressed[e.Args[0]] = true
		}
		if indexes(e, array) && !addressed[e] {
			loads = append(loads, e)
		}
	}
	return loads
}

// around returns the edits that replace what lies before and after a part of an expression.
func around(m *ast.Module, e, part *ast.Expr, before, after string) []ast.Edit {
	replace := func(start, end int, text string) ast.Edit {
		return ast.Edit{Span: ast.Span{Start: start, End: end}, Text: text + strings.Repeat("\n", strings.Count(m.Source[start:end], "\n"))}
	}
	return []ast.Edit{replace(e.Whole.Start, part.Whole.Start, before), replace(part.Whole.End, e.Whole.End, after)}
}

// withoutOrder turns gorder[k] into u32(k), which it equals while elements are kept in cell order.
// That takes a dependent load out of the loop. Any other use of gorder still works.
func withoutOrder(m *ast.Module) (edits []ast.Edit) {
	for _, e := range loadsOf(m, "gorder") {
		edits = append(edits, around(m, e, e.Args[1], "(u32(", "))")...)
	}
	return edits
}

// alignPositions turns prev_P[3u * i + c] into a component of one vec4f, so that a position takes one load and one bounds check.
func alignPositions(m *ast.Module) (edits []ast.Edit) {
	for _, e := range loadsOf(m, previous+"P") {
		if element, component := splitIndex(e.Args[1]); element != nil {
			edits = append(edits, around(m, e, element, "(zero_position(u32(", fmt.Sprintf("))[%d])", component))...)
		}
	}
	return edits
}

// splitIndex matches 3 * element + component, where the component is 0, 1 or 2 and may be left out. Otherwise it returns nil.
func splitIndex(index *ast.Expr) (element *ast.Expr, component int) {
	digit := func(e *ast.Expr) int {
		if e.Kind != ast.Literal {
			return -1
		}
		return slices.Index([]string{"0", "1", "2", "3"}, strings.TrimSuffix(e.Text, "u"))
	}
	if index.Kind == ast.Binary && index.Text == "+" {
		index, component = index.Args[0], digit(index.Args[1])
	}
	if index.Kind == ast.Binary && index.Text == "*" && component >= 0 && component < 3 {
		if three := slices.IndexFunc(index.Args, func(e *ast.Expr) bool { return digit(e) == 3 }); three >= 0 {
			return index.Args[1-three], component
		}
	}
	return nil, 0
}

// unroll repeats the body of each innermost for loop that reads gorder. The shader compiler adds a 64-bit counter to every loop,
// to make sure that it ends, and several neighbours then share that cost.
func unroll(m *ast.Module) (edits []ast.Edit) {
	// A thread that continues would sit out the remaining copies.
	prevents := func(s *ast.Stmt) bool { return s.Kind == ast.Loop || s.Kind == ast.Continue }
	for s := range m.Statements() {
		if !s.Header || s.Value == nil || s.Continuing == nil || slices.ContainsFunc(slices.Collect(s.Body.Statements()), prevents) ||
			!slices.ContainsFunc(slices.Collect(s.Body.Expressions()), func(e *ast.Expr) bool { return indexes(e, "gorder") }) {
			continue
		}
		again := fmt.Sprintf(" %s; if !(%s) { break; } %s", m.Line(s.Continuing.Whole), m.Line(s.Value.Whole), m.Line(s.Body.Whole))
		edits = append(edits, ast.Insert(s.Body.Whole.Start, "{"), ast.Insert(s.Body.Whole.End, strings.Repeat(again, unrollFactor-1)+"}"))
	}
	return edits
}
