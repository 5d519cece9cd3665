package gpu

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/internal/wgsl/ast"
)

// A Shader is a compiled WGSL module.
type Shader struct {
	resource
	bindings map[string][]binding // those that each entry point uses; nil if they are not known
}

// A binding is the place of a module's variable in a pipeline's layouts, and in its text.
type binding struct {
	name                        string
	group, number, line, column int
}

// A ShaderError is the compiler's complaint about WGSL.
// Line and Column count from 1, in characters, in the text given to NewShader; they are 0 when unknown.
type ShaderError struct {
	Label        string
	Line, Column int
	Message      string
	Report       string // the compiler's whole text
}

func (e *ShaderError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.Label, e.Line, e.Column, e.Message)
}

// NewShader compiles WGSL. A mistake in it gives a *ShaderError.
func (d *Device) NewShader(label, wgsl string) (*Shader, error) {
	return d.newShader(label, wgsl, func(*ast.Module) []ast.Edit { return nil })
}

func (d *Device) newShader(label, wgsl string, edit func(*ast.Module) []ast.Edit) (*Shader, error) {
	wgsl, tree, err := prepareWGSL(label, wgsl, edit)
	if err != nil {
		return nil, err
	}
	s := &Shader{bindings: bindingsOf(tree)}
	d.compiling.RLock()
	defer d.compiling.RUnlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.counters.Compiles++
	if err := d.create(&s.resource, label, func() (Handle, error) { return d.backend.CreateShader(&d.mu, label, wgsl) }); err != nil {
		return nil, err
	}
	return s, nil
}

func bindingsOf(m *ast.Module) map[string][]binding {
	if m == nil {
		return nil
	}
	bound, used := map[*ast.Decl]binding{}, map[string][]binding{}
	for _, d := range m.Decls {
		group, number := ast.Attribute(d.Attributes, "group"), ast.Attribute(d.Attributes, "binding")
		if group != nil && number != nil && len(group.Args) == 1 && len(number.Args) == 1 {
			b := binding{name: d.Name}
			if _, err := fmt.Sscan(group.Args[0].Text+" "+number.Args[0].Text, &b.group, &b.number); err == nil {
				b.line, b.column = m.Position(d.At)
				bound[d] = b
			}
		}
	}
	for _, d := range m.Decls {
		if !slices.ContainsFunc(d.Attributes, func(a *ast.Expr) bool { return a.Text == "compute" || a.Text == "vertex" || a.Text == "fragment" }) {
			continue
		}
		used[d.Name] = nil
		for _, global := range d.Uses.Globals {
			if b, ok := bound[global]; ok {
				used[d.Name] = append(used[d.Name], b)
			}
		}
	}
	return used
}

// checkEntryPoints finds the mistakes in WGSL that the back end would report only when it compiles the pipeline, which is too late
// to tell the caller. An empty name is no entry point.
func (s *Shader) checkEntryPoints(names []string, layouts []*Layout) error {
	for _, name := range names {
		used, declared := s.bindings[name]
		if !declared && name != "" && s.bindings != nil {
			return fmt.Errorf("GPU: shader %q has no entry point %s", s.label, name)
		}
		for _, b := range used {
			binds := func(e Entry) bool { return e.Binding == b.number }
			if b.group >= len(layouts) || !slices.ContainsFunc(layouts[b.group].entries, binds) && !slices.ContainsFunc(layouts[b.group].blocks, binds) {
				return &ShaderError{Label: s.label, Line: b.line, Column: b.column,
					Message: fmt.Sprintf("%s is at @group(%d) @binding(%d), where nothing is bound", b.name, b.group, b.number)}
			}
		}
	}
	return nil
}

// Release frees the shader. Pipelines made from it stay valid.
func (s *Shader) Release() {
	if s != nil {
		s.drop()
	}
}
