// Package glsl translates a checked WGSL module to the dialects of GLSL and to Godot's shading language.
//
// One printer serves all targets, so it writes only what all of them take. Every name is unique, arrays and matrices that
// are not square are wrapped in structs, a switch is a run of ifs, and a function that takes a texture is written once
// for each texture. Where GLSL leaves a result undefined that WGSL defines, or lacks a function, library.wgsl supplies it.
// A read-only storage buffer becomes a texture.
package glsl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/internal/wgsl/ast"
)

// A Target is a shading language.
type Target uint8

// The targets.
const (
	Desktop Target = iota // GLSL 3.30
	ES                    // GLSL ES 3.00
	Vulkan                // GLSL 4.50, with each resource in set 0 at its index in Program.Resources
	Godot
)

var preambles = [...]string{
	Desktop: "#version 330 core\n",
	ES:      "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\nprecision highp usampler2D;\n",
	Vulkan:  "#version 450\n",
}

// DataWidth is the number of texels in each row of a texture that stands for a storage buffer.
// It is the least size that OpenGL ES 3.0 promises.
const DataWidth = 2048

// A Resource is something that the host binds.
type Resource struct {
	Name     string    // in the translated shader
	Variable *ast.Decl // in the WGSL

	// Sampler is the sampler that a texture is combined with. It is nil for a texture that is only loaded from.
	Sampler *ast.Decl
	// Godot has no uniform blocks, so each member of one is a resource. Path holds the names that lead to it.
	// It is a Type at an Offset, in bytes, within the variable.
	Path   []string
	Type   *ast.Type
	Offset int
}

// Options say what to translate.
type Options struct {
	Target           Target
	Vertex, Fragment string // the entry points

	// Hint returns what follows the name of a uniform in Godot, such as " : source_color".
	Hint func(Resource) string
	// Decoder returns the name of a function that Godot must apply to each texel of a texture, or "". The caller declares it.
	Decoder func(texture *ast.Decl) string
}

// A Program is the translation of two entry points. For Godot, Vertex holds both, and Fragment is empty.
//
// In Godot, the argument of @builtin is the name of one of Godot's own variables.
type Program struct {
	Vertex, Fragment string
	Resources        []Resource // only those that the entry points use
}

// Translate returns an *ast.Error for WGSL that the target cannot express.
func Translate(m *ast.Module, options Options) (Program, error) {
	program, sampled, err := translate(m, options, nil)
	// A texture whose size is read before it is first sampled has taken two texture units. Knowing its sampler saves one.
	if err == nil && slices.ContainsFunc(program.Resources, func(r Resource) bool {
		return r.Sampler == nil && slices.ContainsFunc(sampled, func(pair [2]*ast.Decl) bool { return pair[0] == r.Variable })
	}) {
		program, _, err = translate(m, options, sampled)
	}
	return program, err
}

func translate(m *ast.Module, options Options, sampled [][2]*ast.Decl) (program Program, _ [][2]*ast.Decl, err error) {
	t := &translator{Options: options, pieces: map[any]*piece{}, names: newNamer(), sampled: sampled}
	err = m.Catch(func() {
		vertex, fragment := t.entry(m.Find(options.Vertex), false), t.entry(m.Find(options.Fragment), true)
		if t.Target == Godot {
			program.Vertex = assemble(vertex, fragment)
		} else {
			program.Vertex, program.Fragment = preambles[t.Target]+assemble(vertex), preambles[t.Target]+assemble(fragment)
		}
		program.Resources = t.resources
	})
	return program, t.sampled, err
}

type translator struct {
	Options
	pieces    map[any]*piece
	current   *piece // the one being written
	names     namer
	resources []Resource

	sampled [][2]*ast.Decl // each texture, with a sampler that it has been combined with
}

// A piece is one declaration of the output. Both stages share the pieces, so they agree on every name.
type piece struct {
	name, text string
	needs      []*piece
}

// need returns the piece of a key, which write makes on first need, and notes that the current piece uses it.
func (t *translator) need(key any, write func() (name, text string)) *piece {
	p, outer := t.pieces[key], t.current
	if p == nil {
		p = &piece{}
		t.current = p
		p.name, p.text = write()
		t.pieces[key], t.current = p, outer
	}
	if outer != nil && !slices.Contains(outer.needs, p) {
		outer.needs = append(outer.needs, p)
	}
	return p
}

// assemble writes pieces, each after those that it needs.
func assemble(roots ...*piece) string {
	var out strings.Builder
	written := map[*piece]bool{}
	var write func(p *piece)
	write = func(p *piece) {
		if !written[p] {
			written[p] = true
			for _, needed := range p.needs {
				write(needed)
			}
			if p.text != "" {
				out.WriteString("\n" + p.text)
			}
		}
	}
	for _, root := range roots {
		write(root)
	}
	return out.String()
}

// A namer gives out names that differ from each other and from all that a target reserves.
type namer struct {
	taken map[string]bool
	count map[string]int
}

func newNamer() namer { return namer{map[string]bool{}, map[string]int{}} }

// fresh returns a new name that resembles a WGSL one. No target reserves a name that ends in _ or in _ and a number,
// or one with the engine's prefixes, so those are the only forms that it takes.
func (n namer) fresh(wanted string) string {
	const longest = 100 // WebGL refuses names of over 256 characters.
	words := strings.FieldsFunc(wanted, func(r rune) bool { return r == '_' || r > 'z' })
	stem := strings.Join(words, "_")
	if stem == "" || stem[0] <= '9' || slices.Contains([]string{"gl", "GL", "webgl"}, words[0]) {
		stem = "x" + stem
	}
	stem = strings.TrimSuffix(stem[:min(len(stem), longest)], "_")
	name := stem + "_"
	if len(words) > 1 && slices.Contains([]string{"procgen", "zero", "props"}, words[0]) {
		name = stem
	}
	for n.taken[name] {
		n.count[stem]++
		name = fmt.Sprintf("%s_%d", stem, n.count[stem]+1)
	}
	n.taken[name] = true
	return name
}

// indent lays out lines by their braces.
func indent(lines []string) string {
	const deepest = 32 // This keeps the size of the text linear in that of the WGSL.
	var out strings.Builder
	level := 0
	for _, line := range lines {
		if strings.HasPrefix(line, "}") {
			level--
		}
		out.WriteString(strings.Repeat("\t", min(level, deepest)) + line + "\n")
		if strings.HasSuffix(line, "{") {
			level++
		}
	}
	return out.String()
}

func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}
