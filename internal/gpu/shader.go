package gpu

import (
	"errors"
	"fmt"
	"strings"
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
	if err := checkComplexity(label, wgsl); err != nil {
		return nil, err
	}
	wgsl = strings.ReplaceAll(wgsl, "\t", " ") // so that the compiler's report has one column for each character
	c := &cShader{source: &cShaderSource{chain{sType: sTypeShaderWGSL}, view(wgsl + "\n")}, label: view(label)}
	d.mu.Lock()
	defer d.unlock()
	d.counters.Compiles++
	s := &Shader{}
	err := d.create(&s.resource, label, wgpu.DeviceCreateShaderModule, wgpu.ShaderModuleRelease, d.device, address(d, c))
	if native, ok := errors.AsType[*nativeError](err); ok {
		return nil, parseShaderError(label, wgsl, native.text)
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Shader) stage(entry string) cStage { return cStage{module: s.handle, entry: view(entry)} }

// Release frees the shader. Pipelines made from it stay valid.
func (s *Shader) Release() {
	if s != nil {
		s.drop()
	}
}
