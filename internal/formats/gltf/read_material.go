package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

type textureKey struct {
	image  integer
	linear bool
}

type materialKey struct {
	index integer
	unlit bool
}

// applyMaterial gives a part its material, and the coordinates that the material's first texture is mapped with.
func (r *reader) applyMaterial(p *part, i integer) error {
	a, err := r.document.Materials.at("materials", i)
	if err != nil {
		return err
	}
	if glossy := a.Extensions.Glossy; glossy != nil {
		a.PBR.BaseColor, a.PBR.BaseTexture = glossy.Diffuse, glossy.Texture
		a.PBR.Metallic, a.PBR.Roughness = new(float32), new(1-or(glossy.Glossiness, 1))
	}
	uses := slices.DeleteFunc([]*textureInfo{a.PBR.BaseTexture, a.EmissiveTexture, a.PBR.MetalRoughTexture}, func(t *textureInfo) bool { return t == nil })
	for _, detail := range []**textureInfo{&a.NormalTexture, &a.OcclusionTexture} {
		switch {
		case *detail == nil || !r.Materials:
		case len(uses) > 0 && (*detail).uvTransform() != uses[0].uvTransform(): // With the wrong coordinates, it would do more harm than good.
			r.omitted.Add("the normal or occlusion maps of these materials are left out, since their coordinates differ from the other textures'", label(a.Name, "materials", i))
			*detail = nil
		default:
			uses = append(uses, *detail)
		}
	}
	if len(uses) > 0 {
		p.uv = new(uses[0].uvTransform())
	}
	if !r.Materials {
		return nil
	}
	for _, use := range uses {
		if use.uvTransform() != uses[0].uvTransform() {
			r.omitted.Add("the textures of these materials have different coordinates, and all take those of the first", label(a.Name, "materials", i))
		}
	}
	_, painted := p.rest.Stored("color")
	key := materialKey{i, a.Extensions.Unlit != nil && !painted} // vertex colours do not tint emission
	if r.materials[key] == nil {
		r.materials[key], err = r.material(a, key)
	}
	p.rest.Materials = []*material.Material{r.materials[key]}
	return err
}

func (r *reader) material(a *materialInfo, key materialKey) (*material.Material, error) {
	p := shading.PBR{
		Name:      cmp.Or(a.Name, fmt.Sprint("material", key.index)),
		BaseColor: vec.Vec4(or(a.PBR.BaseColor, quad{1, 1, 1, 1})), BaseTexture: r.texture(a.PBR.BaseTexture, false),
		BaseSampler: r.sampler(a.PBR.BaseTexture), Roughness: 1, DoubleSided: a.DoubleSided,
	}
	r.noteMaterial(a, key)
	switch a.AlphaMode {
	case "BLEND":
		p.Blended = true
	case "MASK":
		p.Cutoff = or(a.AlphaCutoff, 0.5)
	case "OPAQUE", "":
	default:
		return nil, fmt.Errorf("materials[%d].alphaMode is %q, and must be OPAQUE, MASK or BLEND", key.index, a.AlphaMode)
	}
	switch {
	case key.unlit: // black metal reflects next to nothing
		p.Emissive, p.EmissiveTexture, p.EmissiveSampler = vec.Vec3(p.BaseColor[:]), p.BaseTexture, p.BaseSampler
		p.BaseColor, p.Metallic = vec.Vec4{3: p.BaseColor[3]}, 1
	case a.Extensions.Unlit == nil:
		p.Metallic, p.Roughness, p.MetalRoughTexture = or(a.PBR.Metallic, 1), or(a.PBR.Roughness, 1), r.texture(a.PBR.MetalRoughTexture, true)
		p.Emissive = vec.Vec3(a.Emissive).Scale(or(or(a.Extensions.Strength, emissiveStrength{}).Factor, 1))
		p.EmissiveTexture = r.texture(a.EmissiveTexture, false)
		p.MetalRoughSampler, p.EmissiveSampler = r.sampler(a.PBR.MetalRoughTexture), r.sampler(a.EmissiveTexture)
		p.Normal, p.Occlusion = r.detail(a.NormalTexture, or(a.NormalTexture, textureInfo{}).Scale), r.detail(a.OcclusionTexture, or(a.OcclusionTexture, textureInfo{}).Strength)
	}
	return p.Material()
}

func (r *reader) detail(use *textureInfo, amount *float32) shading.Map {
	return shading.Map{Texture: r.texture(use, true), Sampler: r.sampler(use), Amount: or(amount, 1)}
}

// sampler returns the wrap modes and filters of a texture, which may be nil.
func (r *reader) sampler(use *textureInfo) shading.Sampler {
	if use == nil {
		return shading.Sampler{}
	}
	t, err := r.Textures.at("textures", use.Index)
	if err != nil || t.Sampler == nil {
		return shading.Sampler{}
	}
	s, err := r.Samplers.at("samplers", *t.Sampler)
	sampler, known := or(s, textureSampler{}).decode()
	if err != nil || !known {
		r.omitted.Add("these samplers are missing or have unknown modes, which are left out", label("", "samplers", *t.Sampler))
	}
	return sampler
}

// A uvTransform is the set of coordinates that a texture is read at, and their KHR_texture_transform.
type uvTransform struct {
	set           integer
	offset, scale pair
	rotation      float64
}

func (t *textureInfo) uvTransform() uvTransform {
	if x := t.Extensions.Transform; x != nil {
		return uvTransform{or(x.TexCoord, t.TexCoord), x.Offset, or(x.Scale, pair{1, 1}), x.Rotation}
	}
	return uvTransform{set: t.TexCoord, scale: pair{1, 1}}
}

// apply returns g with those coordinates as its uv. If they replace TEXCOORD_0, that is kept as uv0.
func (p uvTransform) apply(g geometry.Geometry) geometry.Geometry {
	if c, ok := g.Stored(fmt.Sprint("uv", p.set)); ok && p.set > 0 && c.Type == geometry.Vec2 {
		if first, ok := g.Stored("uv"); ok {
			g = g.With("uv0", first)
		}
		g = g.With("uv", c)
	}
	c, ok := g.Stored("uv")
	if !ok || p == (uvTransform{set: p.set, scale: pair{1, 1}}) {
		return g
	}
	// The rotation is counter-clockwise with v downward, as the extension's text and example say. Its GLSL has had the other sign.
	sin, cos := float32(math.Sin(p.rotation)), float32(math.Cos(p.rotation))
	moved := make([]vec.Vec2, g.Count)
	for i, uv := range c.Vec2s() {
		u, v := uv[0]*p.scale[0], uv[1]*p.scale[1]
		moved[i] = vec.Vec2{p.offset[0] + cos*u + sin*v, p.offset[1] - sin*u + cos*v}
	}
	return g.With("uv", geometry.ColumnOf(moved))
}

// texture returns nil, and warns, for a texture that cannot be read, since the mesh is still useful.
func (r *reader) texture(use *textureInfo, linear bool) *material.Texture {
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
	return shading.NewTexture(r.Run, cmp.Or(p.Name, fmt.Sprint("image", key.image)), data, key.linear)
}
