package render

import (
	"embed"
	"fmt"
	"strings"

	"github.com/procgen/procgen/internal/wgsl"
	"github.com/procgen/procgen/internal/wgsl/ast"
	"github.com/procgen/procgen/material"
)

//go:embed wgsl
var wgslFiles embed.FS

// wgslFile joins embedded files.
func wgslFile(names ...string) string {
	var text strings.Builder
	for _, name := range names {
		content, err := wgslFiles.ReadFile("wgsl/" + name + ".wgsl")
		if err != nil {
			panic(err)
		}
		text.Write(content)
	}
	return text.String()
}

// traits are what a shader's text shows that it needs.
type traits struct {
	hook, discards, loops  bool
	lit                    bool // it reads the shadow map
	shades, scatters       bool // its fragments have the engine light a surface, or a volume
	sixWay                 bool // its fragments have the engine light six-way lightmaps
	readsDepth, readsColor bool
	tintsItself            bool // see zero_tint in prelude.wgsl
}

// traitsOf gives none for a shader that does not parse, which fails when it is compiled.
func traitsOf(s *material.Shader) (t traits) {
	m, err := ast.Parse(s.Code)
	if err != nil {
		return t
	}
	for statement := range m.Statements() {
		t.discards = t.discards || statement.Kind == ast.Discard
		t.loops = t.loops || statement.Kind == ast.Loop
	}
	t.hook = m.Function("vertex_clip") != nil
	reached := map[string]bool{}
	reach(m, "fragment", reached)
	t.shades, t.scatters, t.sixWay = reached["procgen_shade"], reached["procgen_scatter"], reached["procgen_six_way"]
	t.lit = m.Mentions("procgen_shade", "procgen_scatter", "procgen_sunlight", "zero_sun_visibility")
	t.readsDepth = m.Mentions("zero_scene_depth", "zero_soft_fade", "zero_refract")
	t.readsColor = m.Mentions("zero_scene_color", "zero_refract")
	t.tintsItself = t.readsColor || m.Mentions("zero_tint")
	return t
}

// reach marks a function, and all that it calls directly or through others.
func reach(m *ast.Module, function string, reached map[string]bool) {
	reached[function] = true
	d := m.Function(function)
	if d == nil {
		return
	}
	for e := range d.Expressions() {
		if e.Kind == ast.Call && !reached[e.Text] {
			reach(m, e.Text, reached)
		}
	}
}

// materialHead returns all the WGSL that precedes a material's own.
func materialHead(s *material.Shader, t traits, v variant) string {
	return materialSupport(s, t, v) + wgslFile("raster")
}

// materialSupport is the head without its entry points.
func materialSupport(s *material.Shader, t traits, v variant) string {
	kind, blend := v.shape, v.blend
	var text strings.Builder
	if head := wgslFile("finite", "prelude", "lighting", "entry"); v.merged {
		text.WriteString(strings.Replace(head, "var<uniform> scene:", "var<uniform> procgen_common_scene:", 1) + wgslFile("merged"))
	} else {
		text.WriteString(head + wgslFile("single"))
	}
	fmt.Fprintf(&text, "const PROCGEN_TRIANGLES = %d;\nconst PROCGEN_DOTS = %d;\nconst PROCGEN_SHAPE = %d;\n", triangles, dots, kind)
	for i, b := range blends {
		fmt.Fprintf(&text, "const PROCGEN_%s = %d;\n", strings.ToUpper(string(b.name)), i)
	}
	fmt.Fprintf(&text, "const PROCGEN_BLEND = PROCGEN_%s;\n", strings.ToUpper(string(blend)))
	fmt.Fprintf(&text, "const PROCGEN_TINTS_ITSELF = %t;\n", t.tintsItself)
	place := "zero_vertex"
	if t.hook {
		place = "vertex_clip"
	}
	fmt.Fprintf(&text, "fn procgen_hook(v: Vertex) -> Varyings { return %s(v); }\n", place)
	text.WriteString(wgsl.NewLayout(s.Properties).Struct("procgen_Props"))
	text.WriteString("@group(2) @binding(0) var<uniform> props: procgen_Props;\n")
	binding := 1
	for _, p := range s.Properties {
		if p.Type == material.TypeTexture {
			fmt.Fprintf(&text, "@group(2) @binding(%d) var props_%s: texture_2d<f32>;\n", binding, p.Name)
			binding++
		}
	}
	return text.String()
}
