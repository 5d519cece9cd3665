package render

import (
	"errors"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/internal/wgsl/ast"
	"github.com/procgen/procgen/material"
)

// A materialText is the whole WGSL of a material: the engine's head, and then the user's code. Its errors are diagnostics
// in the user's files.
type materialText struct {
	head   string
	shader *material.Shader
}

// locate maps a line and column of the whole text to the user's files. It returns false for a line of the head.
func (t materialText) locate(line, column int) (diag.Span, bool) {
	code, own := wgsl.Code{Text: t.shader.Code, Lines: t.shader.Lines}, line-strings.Count(t.head, "\n")
	if own < 1 {
		return code.Locate(len(code.Lines), 0), false
	}
	return code.Locate(min(own, len(code.Lines)), column), true
}

// load parses and checks the text.
func (t materialText) load() (*ast.Module, error) {
	m, err := ast.Load(t.head + t.shader.Code)
	if failure, ok := errors.AsType[*ast.Error](err); ok {
		return nil, t.blame(m, failure)
	}
	return m, err
}

// compile gives the text to the device, which has the last word on whether it is valid.
func (t materialText) compile(d *gpu.Device) (*gpu.Shader, error) {
	module, err := d.NewShader(t.shader.Name, t.head+t.shader.Code)
	failure, ok := errors.AsType[*gpu.ShaderError](err)
	if !ok {
		return module, err
	}
	if _, err := t.load(); err != nil { // This gives the message that a machine with no GPU gives.
		return nil, err
	}
	return nil, t.report(failure)
}

func (t materialText) report(failure *gpu.ShaderError) *diag.Diagnostic {
	at, _ := t.locate(failure.Line, failure.Column)
	return at.Errorf("%s", failure.Message)
}

// entryFunctions are the functions of the user's that the engine calls.
var entryFunctions = []struct{ name, parameter, result, signature string }{
	{"fragment", "Fragment", "vec4<f32>", "fn fragment(f: Fragment) -> vec4f"},
	{"vertex_clip", "Vertex", "Varyings", "fn vertex_clip(v: Vertex) -> Varyings"},
}

// blame explains a mistake. m is nil if it is one of syntax.
func (t materialText) blame(m *ast.Module, failure *ast.Error) *diag.Diagnostic {
	const taken = "the engine declares props, scene, Fragment, Vertex, Varyings, and names that begin with zero_, props_ or procgen_"
	at, own := t.locate(failure.Line, failure.Column)
	if m == nil {
		return at.Errorf("%s", failure.Message)
	}
	declaredAt := func(d *ast.Decl) diag.Span {
		at, _ := t.locate(m.Position(d.At))
		return at
	}
	if hook := m.Function("vertex_clip"); hook != nil && hook.Uses.FragmentOnly != nil && hook.Uses.FragmentOnly.At == failure.Span {
		if !own {
			at = declaredAt(hook)
		}
		return at.Errorf("vertex_clip uses something that only fragment may").
			Notef("discard, derivatives and zero_sample need a pixel; zero_sample_level does not")
	}
	if own {
		problem := at.Errorf("%s", failure.Message)
		if slices.ContainsFunc(m.Decls, func(d *ast.Decl) bool { return d.At == failure.Span && m.Find(d.Name).At.Start < len(t.head) }) {
			problem = problem.Notef(taken)
		}
		return problem
	}
	// The mistake shows in the engine's code, so the user's does not fit it.
	if m.Function("fragment") == nil {
		return at.Errorf("shader %q has no fragment function", t.shader.Name).Hintf("add %s", entryFunctions[0].signature)
	}
	for _, f := range entryFunctions {
		d := m.Function(f.name)
		if d != nil && d.Checked() && (len(d.Fields) != 1 || d.Fields[0].Type.Name != f.parameter || d.Type.String() != f.result) {
			return declaredAt(d).Errorf("%s has the wrong signature", f.name).Hintf("write %s", f.signature)
		}
	}
	// A declaration that hides one of WGSL's own names, such as mix, breaks the engine's uses of it.
	if d := m.Find(m.Source[failure.Start:failure.End]); d != nil && d.At.Start >= len(t.head) {
		return declaredAt(d).Errorf("%s hides a built-in name that the engine needs", d.Name).Hintf("choose another name")
	}
	return at.Errorf("%s", failure.Message).Notef(taken)
}

// Check reports the mistakes in a material's shader at the user's files and lines. With a device it also compiles the shader.
func Check(d *gpu.Device, s *material.Shader) error {
	text := materialText{materialHead(s, traitsOf(s), variant{shape: triangles, blend: material.Opaque}), s}
	if d == nil {
		_, err := text.load()
		return err
	}
	module, err := text.compile(d)
	module.Release()
	return err
}
