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
	if err := checkDepth(label, wgsl); err != nil {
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

// maxDepth bounds an expression's tree. The compiler recurses once for each operator in a chain such
// as a + b + c, and tens of thousands overflow its stack, which ends the process.
const maxDepth = 2000

// checkDepth overestimates depth as the open brackets, plus the operators so far within each.
func checkDepth(label, wgsl string) error {
	var opened []int // the depth inside each open bracket
	depth, line, column := 0, 1, 0
	for _, r := range wgsl {
		column++
		switch r {
		case '\n':
			line, column = line+1, 0
		case '+', '-', '*', '/', '%', '&', '|', '^', '<', '>', '.':
			depth++
		case '(', '[', '{':
			depth++
			opened = append(opened, depth)
		case ')', ']', '}':
			if n := len(opened); n > 0 {
				depth, opened = opened[n-1], opened[:n-1]
			}
		}
		if r == ',' || r == ';' || r == '}' {
			if depth = 0; len(opened) > 0 {
				depth = opened[len(opened)-1]
			}
		}
		if depth > maxDepth {
			message := fmt.Sprintf("this expression is over the limit of %d operators; split it with let", maxDepth)
			return &ShaderError{Label: label, Line: line, Column: column, Message: message}
		}
	}
	return nil
}
