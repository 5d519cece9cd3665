package gpu

import (
	"fmt"

	"github.com/procgen/procgen/internal/wgsl/ast"
)

// A Shader is a compiled WGSL module.
type Shader struct{ resource }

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
	wgsl, err := prepareWGSL(label, wgsl, edit)
	if err != nil {
		return nil, err
	}
	d.compiling.Lock()
	defer d.compiling.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.counters.Compiles++
	s := &Shader{}
	if err := d.create(&s.resource, label, func() (Handle, error) { return d.backend.CreateShader(&d.mu, label, wgsl) }); err != nil {
		return nil, err
	}
	return s, nil
}

// Release frees the shader. Pipelines made from it stay valid.
func (s *Shader) Release() {
	if s != nil {
		s.drop()
	}
}
