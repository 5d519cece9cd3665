package shading

import (
	"slices"
	"sync"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/internal/wgsl/ast"
	"github.com/procgen/procgen/material"
)

const vertexHook = "vertex_clip"

// lookPrefix keeps the names in a look's vertex stage apart from those in a user's shader. The engine reserves procgen_.
const lookPrefix = "procgen_look_"

// ReplaceDefault returns the material that draws a look with m instead of the look's default material.
// Sprites, beams and trails get their shape from their vertex stage, so they keep it unless m has its own.
func ReplaceDefault(look, m *material.Material) *material.Material {
	out := *m
	out.Layer, out.CastShadows = look.Layer, look.CastShadows
	stage := vertexStageOf(look.Shader)
	if stage.code.Text != "" {
		out.Cull = material.CullNone // a negative size mirrors a billboard, and a ribbon twists
	}
	if own := (wgsl.Code{Text: m.Shader.Code, Lines: m.Shader.Lines}); stage.code.Text != "" && !own.Defines(vertexHook) {
		shader, code := *m.Shader, wgsl.Join(own, stage.code)
		shader.Code, shader.Lines = code.Text, code.Lines
		shader.Version = digest.Builder{}.Uint(m.Shader.Version).Uint(look.Shader.Version).Sum().Uint64()
		shader.Properties, out.Values = slices.Clone(shader.Properties), slices.Clone(m.Values)
		for i, p := range look.Shader.Properties {
			if p.Name = lookPrefix + p.Name; stage.properties[p.Name] {
				shader.Properties, out.Values = append(shader.Properties, p), append(out.Values, look.Values[i])
			}
		}
		out.Shader = &shader
	}
	out.Version = version(&out)
	return &out
}

// LookValue returns a property of a look's material, or of the vertex stage that ReplaceDefault has kept from one.
func LookValue(m *material.Material, name string) (material.Value, bool) {
	if value, ok := m.Value(lookPrefix + name); ok {
		return value, true
	}
	return m.Value(name)
}

// A vertexStage is a built-in shader's vertex_clip and all that it uses, renamed with lookPrefix.
type vertexStage struct {
	code       wgsl.Code
	properties map[string]bool
}

var vertexStages sync.Map // a built-in shader's version to its vertexStage

// vertexStageOf returns empty code for a shader that has no vertex_clip.
func vertexStageOf(builtin *material.Shader) vertexStage {
	if known, ok := vertexStages.Load(builtin.Version); ok {
		return known.(vertexStage)
	}
	m, err := ast.Parse(builtin.Code)
	if err != nil {
		panic(err)
	}
	stage := vertexStage{properties: map[string]bool{}}
	var needed []*ast.Decl
	if hook := m.Function(vertexHook); hook != nil {
		needed = append(needed, hook)
	}
	var edits []ast.Edit
	rename := func(at ast.Span) {
		edits = append(edits, ast.Edit{Span: at, Text: lookPrefix + m.Source[at.Start:at.End]})
	}
	for i := 0; i < len(needed); i++ {
		for e := range needed[i].Expressions() {
			if e.Kind == ast.Member && e.Args[0].Kind == ast.Name && e.Args[0].Text == "props" {
				stage.properties[lookPrefix+e.Text] = true
				rename(e.At)
			}
			// No built-in shader has a local name that hides one of its own declarations.
			if d := m.Find(e.Text); d != nil && (e.Kind == ast.Name || e.Kind == ast.Call) {
				if rename(e.At); !slices.Contains(needed, d) {
					needed = append(needed, d)
					rename(d.At)
				}
			}
		}
	}
	if needed != nil {
		stage.code = wgsl.Generated(m.Apply(append(edits, m.Removals(func(d *ast.Decl) bool { return !slices.Contains(needed, d) })...)), builtin.Lines[0])
	}
	vertexStages.Store(builtin.Version, stage)
	return stage
}
