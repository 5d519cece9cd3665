// Package looks turns points into things to draw with the built-in materials: sprites, meshes, beams and trails.
package looks

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// Style holds the ports that sprites, beams and trails share.
type Style struct {
	Texture    graph.File     `port:"texture" extensions:".png .jpg .jpeg" doc:"Names a texture that multiplies the colour. Its top row is at v = 0."`
	Blend      material.Blend `port:"blend" default:"alpha" choices:"opaque alpha additive premultiplied screen multiply distortion" doc:"Chooses the blend mode."`
	Soft       float32        `port:"soft" default:"0" range:"0.." slider:"0..2" doc:"Sets the distance in front of an opaque surface over which it fades out, in metres, as soft particles do."`
	Distortion float32        `port:"distortion" default:"0.015" slider:"0..0.1" doc:"Sets the largest offset of the distortion blend mode, as a fraction of the screen."`
	Raw        bool           `port:"raw" default:"false" doc:"Blends as a bare GPU pipeline does. The screen and multiply modes ignore alpha, and pixels with an alpha of 0.001 or less are discarded."`
	Layer      int            `port:"layer" default:"0" slider:"-10..10" doc:"Sets the draw order, in which lower layers come first. It is added to the output's layer."`
	DepthSort  bool           `port:"depthSort" default:"true" doc:"Sorts alpha and premultiplied particles from far to near. Otherwise the newest particle is drawn on top."`
	Clip       *vec.Vec4      `port:"clip" doc:"Clips drawing to a rectangle, given as minimum x, minimum y, maximum x and maximum y."`
	ClipSpace  string         `port:"clipSpace" default:"picture" choices:"picture local" doc:"Chooses the units of clip. They are either fractions of the screen from its top left, or the generator's local X and Y."`
	Scaled     bool           `port:"scaled" default:"true" doc:"Multiplies sizes by the generator's average scale."`
}

// The shaders number their shapes in these orders.
var (
	spriteShapes = []string{"square", "soft", "glow", "spark", "smoke", "flame", "ring", "star", "disc"}
	ribbonShapes = []string{"square", "soft", "glow", "energy", "smoke"}
)

// properties are values for a shader, by name.
type properties []operator.Entry[operator.Value]

func (p *properties) add(name string, e *expr.Expr) {
	*p = append(*p, operator.Entry[operator.Value]{Name: name, Value: operator.ValueOf(e)})
}

func (p *properties) file(name string, f graph.File) {
	*p = append(*p, operator.Entry[operator.Value]{Name: name, Value: operator.ValueAt(expr.TextOf(f.Name), f.At, operator.Origin(f))})
}

func (p *properties) floats(name string, x ...float32) {
	p.add(name, expr.Literal(expr.VectorValue(x...)))
}
func (p *properties) whole(name string, n int)  { p.add(name, expr.Literal(expr.IntValue(int32(n)))) }
func (p *properties) flag(name string, on bool) { p.whole(name, int(expr.BoolValue(on).I)) }

// shape returns the number of a shape that may have been left out.
func (s *Style) shape(given string, known []string) int {
	if s.Texture.Name != "" {
		given = cmp.Or(given, "square")
	}
	return slices.Index(known, cmp.Or(given, "soft"))
}

// materials returns the one material of a look, with the shader's own properties added to the style's.
func (s *Style) materials(r *operator.Run, shader string, p properties, castShadows bool) ([]*material.Material, error) {
	p.file("texture", s.Texture)
	p.floats("soft", s.Soft)
	p.floats("distortion", s.Distortion)
	p.flag("raw", s.Raw)
	p.flag("scaled", s.Scaled)
	if clip := s.Clip; clip != nil {
		if clip[0] > clip[2] || clip[1] > clip[3] {
			return nil, r.Locate("clip").Errorf("a clip rectangle is its least x and y, then its greatest, which %v is not", *clip)
		}
		p.floats("clip", clip[:]...)
		p.whole("clip_space", 1+slices.Index([]string{"picture", "local"}, s.ClipSpace))
	}
	m, err := shading.Build(r, shading.Spec{Shader: operator.File{Name: shader}, Properties: p, Blend: s.Blend, Cull: material.CullNone,
		DepthSort: &s.DepthSort, Layer: s.Layer, CastShadows: castShadows, Default: true})
	return []*material.Material{m}, err
}
