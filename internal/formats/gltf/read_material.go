package gltf

import (
	"cmp"
	"fmt"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/materials"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

type textureKey struct {
	image  whole
	linear bool
}

// dress gives a primitive its material, and the uv that the material's first texture is laid by.
func (r *reader) dress(g geometry.Geometry, i whole) (geometry.Geometry, error) {
	a, err := r.document.Materials.at("materials", i)
	if err != nil {
		return g, err
	}
	if glossy := a.Extensions.Glossy; glossy != nil {
		a.PBR.BaseColor, a.PBR.BaseTexture = glossy.Diffuse, glossy.Texture
		a.PBR.Metallic, a.PBR.Roughness = new(float32), new(1-or(glossy.Glossiness, 1))
	}
	if use := cmp.Or(a.PBR.BaseTexture, a.EmissiveTexture, a.PBR.FinishTexture); use != nil {
		g = use.lay(g)
	}
	if !r.Source.Materials {
		return g, nil
	}
	if r.materials[i] == nil {
		r.materials[i], err = materials.PBR{
			Name:      cmp.Or(a.Name, fmt.Sprint("material", i)),
			BaseColor: or(a.PBR.BaseColor, vec.Vec4{1, 1, 1, 1}),
			Metallic:  or(a.PBR.Metallic, 1), Roughness: or(a.PBR.Roughness, 1),
			Emissive:    a.Emissive.Scale(or(or(a.Extensions.Strength, emissiveStrength{}).Factor, 1)),
			BaseTexture: r.texture(a.PBR.BaseTexture, false), FinishTexture: r.texture(a.PBR.FinishTexture, true),
			EmissiveTexture: r.texture(a.EmissiveTexture, false),
			Blended:         a.AlphaMode == "BLEND" || a.AlphaMode == "MASK", DoubleSided: a.DoubleSided,
		}.Material()
	}
	g.Materials = []*material.Material{r.materials[i]}
	return g, err
}

// lay returns g with the coordinates that the texture is read at as its uv.
func (t *textureUse) lay(g geometry.Geometry) geometry.Geometry {
	set, transform := t.TexCoord, t.Extensions.Transform
	if transform != nil {
		set = or(transform.TexCoord, set)
	}
	if c, ok := g.Stored(fmt.Sprint("uv", set)); ok && set > 0 && c.Type == geometry.Vec2 {
		g = g.With("uv", c)
	}
	c, ok := g.Stored("uv")
	if !ok || transform == nil {
		return g
	}
	sin, cos := float32(math.Sin(transform.Rotation)), float32(math.Cos(transform.Rotation))
	scale, moved := or(transform.Scale, vec.Vec2{1, 1}), make([]vec.Vec2, g.Count)
	for i, uv := range c.Vec2s() {
		u, v := uv[0]*scale[0], uv[1]*scale[1]
		moved[i] = vec.Vec2{transform.Offset[0] + cos*u + sin*v, transform.Offset[1] - sin*u + cos*v}
	}
	return g.With("uv", geometry.ColumnOf(moved))
}

// texture returns nil, and warns, for one that cannot be read: the shape is still of use.
func (r *reader) texture(use *textureUse, linear bool) *material.Texture {
	if use == nil {
		return nil
	}
	t, err := r.Textures.at("textures", use.Index)
	if err != nil || t.Source == nil {
		r.Warnf("textures[%d] is left out: it has no PNG or JPEG source", use.Index)
		return nil
	}
	key := textureKey{*t.Source, linear}
	if _, tried := r.textures[key]; !tried {
		if r.textures[key], err = r.image(key); err != nil {
			r.Warnf("images[%d] is left out: %v", key.image, err)
		}
	}
	return r.textures[key]
}

func (r *reader) image(key textureKey) (*material.Texture, error) {
	p, err := r.Images.at("images", key.image)
	if err != nil {
		return nil, err
	}
	var data []byte
	if p.BufferView != nil {
		data, _, err = r.view(*p.BufferView)
	} else {
		data, err = r.fetch(p.URI)
	}
	if err != nil {
		return nil, err
	}
	return materials.NewTexture(r.Run, cmp.Or(p.Name, fmt.Sprint("image", key.image)), data, key.linear)
}
