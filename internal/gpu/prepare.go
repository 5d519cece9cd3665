package gpu

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/wgsl/ast"
)

// prepareWGSL refuses WGSL that is so large that the compiler or a driver would end the process, and leaves every other
// mistake for the compiler to report. It rewrites two things that the compiler in wgpu 27 gets wrong. Every line keeps its number.
// If the WGSL has no mistake, the edits that edit returns are made too, and the tree of the text as given is returned.
func prepareWGSL(label, wgsl string, edit func(*ast.Module) []ast.Edit) (string, *ast.Module, error) {
	m, err := ast.Load(wgsl)
	if e, ok := errors.AsType[*ast.Error](err); ok && e.Limit {
		return "", nil, &ShaderError{Label: label, Line: e.Line, Column: e.Column, Message: e.Message}
	} else if ok {
		return wgsl, nil, nil
	}
	r := repairs{Module: m, guarded: map[*ast.Decl]bool{}}
	for _, d := range m.Decls {
		r.zeroInLoops(d.Body, false)
	}
	for e := range m.Expressions() {
		r.shortCircuit(e)
	}
	return m.Apply(append(r.edits, edit(m)...)) + r.added.String(), m, nil
}

type repairs struct {
	*ast.Module
	edits   []ast.Edit
	added   strings.Builder
	guarded map[*ast.Decl]bool // the functions that have a guarded form
	guards  map[*ast.Expr][]string
}

func (r *repairs) insert(at int, text string) {
	r.edits = append(r.edits, ast.Insert(at, text))
}

// zeroInLoops gives a value to each variable in a loop that has none. The compiler would zero it only before the first pass.
func (r *repairs) zeroInLoops(s *ast.Stmt, inLoop bool) {
	if s == nil {
		return
	}
	if d := s.Decl; inLoop && d != nil && d.Init == nil {
		r.insert(d.Written.Whole.End, " = "+r.Line(d.Written.Whole)+"()")
	}
	r.zeroInLoops(s.Init, inLoop)
	for _, inner := range append([]*ast.Stmt{s.Body, s.Else, s.Continuing}, s.List...) {
		r.zeroInLoops(inner, inLoop || s.Kind == ast.Loop)
	}
}

// shortCircuit keeps a call with side effects on the right of && or || from running when the left decides. The compiler
// evaluates both sides. So the left side leaves its value in a variable, and the call goes through a function that tests it.
// It must see each expression before that expression's operands.
func (r *repairs) shortCircuit(e *ast.Expr) {
	hasEffects := func(e *ast.Expr) bool { return e.Kind == ast.Call && e.Decl != nil && e.Decl.Uses.Effects }
	if conditions := r.guards[e]; conditions != nil {
		r.guard(e, conditions)
	}
	if e.Kind != ast.Binary || e.Text != "&&" && e.Text != "||" {
		return
	}
	calls := slices.DeleteFunc(slices.Collect(e.Args[1].Expressions()), func(e *ast.Expr) bool { return !hasEffects(e) })
	if len(calls) == 0 {
		return
	}
	left, name := e.Args[0].Whole, fmt.Sprintf("zero_left%d", e.At.Start)
	r.insert(left.Start, name+"_keep(")
	r.insert(left.End, ")")
	fmt.Fprintf(&r.added, "\nvar<private> %s: bool;\nfn %[1]s_keep(value: bool) -> bool { %[1]s = value; return value; }", name)
	if r.guards == nil {
		r.guards = map[*ast.Expr][]string{}
	}
	for _, call := range calls {
		r.guards[call] = append(r.guards[call], map[string]string{"||": "!"}[e.Text]+name)
	}
}

// guard makes a call run only if all the conditions hold.
func (r *repairs) guard(call *ast.Expr, conditions []string) {
	f := call.Decl
	open := call.At.End + strings.IndexByte(r.Source[call.At.End:], '(')
	r.insert(call.At.Start, "zero_if_")
	r.insert(open+1, strings.Join(conditions, " && ")+", ")
	if r.guarded[f] {
		return
	}
	r.guarded[f] = true
	var parameters, arguments string
	for i, p := range f.Fields {
		parameters += fmt.Sprintf("zero_%d: %s, ", i, r.Line(p.Written.Whole))
		arguments += fmt.Sprintf("zero_%d, ", i)
	}
	fmt.Fprintf(&r.added, "\nfn zero_if_%s(zero_runs: bool, %s) -> %s { if zero_runs { return %[1]s(%[4]s); } return %[3]s(); }", f.Name, parameters, r.Line(f.Written.Whole), arguments)
}
