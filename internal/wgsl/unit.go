// Package wgsl turns a shader file into plain WGSL and a list of what it declares. It pastes includes in,
// takes directives out, and remembers where each line came from. It needs no GPU.
package wgsl

import (
	"io/fs"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/source/assets"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/shaders"
)

// A Role is what a shader is for. Its text is the extension of the shader's file.
type Role string

// The roles.
const (
	Material Role = ".shader"
	Solver   Role = ".computeShader"
	Module   Role = ".shaderModule"
)

// BuiltinPrefix starts the name of a shader that is part of the program.
const BuiltinPrefix = "@builtin::"

// MaxDepth is the greatest number of levels of includes.
const MaxDepth = 64

// A Unit is a shader with all that it includes. It is immutable and shared.
type Unit struct {
	Code
	Key        digest.Key // of the code and the declarations
	Bindings   []Binding
	Params     []Declaration // without the StepParams
	Properties []Declaration
	Passes     []Pass
	Sums       []Declaration
	Files      []*assets.File // the shader's own, then its includes
}

// A Binding is an attribute, or a part of the neighbour grid, that a solver names with #binding.
type Binding struct {
	Name     string
	Writable bool
	At       diag.Span // of the name
}

// A Declaration is a #param, a #sum or a #property.
type Declaration struct {
	material.Property
	At diag.Span // of the name
}

// StepParams are the members of a solver's params that the engine sets. A solver may declare them again.
var StepParams = []material.Property{
	{Name: "count", Type: material.TypeInt},
	{Name: "dt", Type: material.TypeFloat},
	{Name: "time", Type: material.TypeFloat},
}

// Properties returns the declarations without their locations.
func Properties(declarations []Declaration) []material.Property {
	properties := make([]material.Property, len(declarations))
	for i, d := range declarations {
		properties[i] = d.Property
	}
	return properties
}

// Includes reports whether u includes the named built-in module, directly or not.
func (u *Unit) Includes(name string) bool {
	module, err := findBuiltin(name, Module)
	return err == nil && slices.Contains(u.Files, module)
}

// Load finds and processes the shader that the file from calls name. A name that leads nowhere is reported at the span.
// from may be nil for a built-in name.
func Load(from *assets.File, name string, at diag.Span, role Role) (*Unit, error) {
	file, err := find(from, name, role)
	if err != nil {
		return nil, diag.From(err, at)
	}
	return Process(file, role)
}

// Builtin processes a built-in shader, whose name may leave out BuiltinPrefix.
func Builtin(name string, role Role) (*Unit, error) {
	return Load(nil, BuiltinPrefix+strings.TrimPrefix(name, BuiltinPrefix), diag.Span{}, role)
}

// Process returns the unit of a file, or every problem in it and its includes. The work is done once for each file.
func Process(file *assets.File, role Role) (*Unit, error) {
	return assets.Derive(file, role, func() (*Unit, error) { return process(file, role) })
}

// builtinFS holds the embedded folder, and the noise functions that expressions use too.
var builtinFS = func() fs.FS {
	files := fstest.MapFS{"shaderModules.noise" + string(Module): {Data: []byte(noise.Module())}}
	entries, _ := fs.ReadDir(shaders.FS, ".") // embedded, so neither read can fail
	for _, entry := range entries {
		data, _ := fs.ReadFile(shaders.FS, entry.Name())
		files[entry.Name()] = &fstest.MapFile{Data: data}
	}
	return files
}()

var builtins = assets.New(assets.Root{FS: builtinFS, Dir: builtinDir})

const builtinDir = "@builtin"

// InBuiltin reports whether a span, which must have a source, lies in a built-in shader.
func InBuiltin(at diag.Span) bool { return strings.HasPrefix(at.Source.Name, builtinDir+"/") }

func find(from *assets.File, name string, role Role) (*assets.File, error) {
	if strings.HasPrefix(name, builtinDir) {
		return findBuiltin(name, role)
	}
	return from.Find(name, string(role))
}

func findBuiltin(name string, role Role) (*assets.File, error) {
	bare := strings.TrimPrefix(name, BuiltinPrefix)
	if file, err := builtins.Open(strings.TrimSuffix(bare, string(role)) + string(role)); err == nil {
		return file, nil
	}
	known := BuiltinNames(role)
	var short []string
	for _, k := range known {
		short = append(short, strings.TrimPrefix(k, BuiltinPrefix))
	}
	return nil, diag.Span{}.Errorf("there is no built-in %s named %q", role[1:], name).
		Suggest(bare, short).Notef("the built-in ones are %s", diag.Enumerate(known))
}

// BuiltinNames lists the built-in shaders of a role, in order.
func BuiltinNames(role Role) []string {
	names, _ := fs.Glob(builtinFS, "*"+string(role)) // fails only for a malformed pattern
	for i, name := range names {
		names[i] = BuiltinPrefix + strings.TrimSuffix(name, string(role))
	}
	return names
}
