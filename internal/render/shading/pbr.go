package shading

import (
	"bytes"
	"fmt"
	"image"
	"strings"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// PBR is a material as model files describe it: the values of the default shader.
type PBR struct {
	Name                string
	BaseColor           vec.Vec4
	Metallic, Roughness float32
	Emissive            vec.Vec3

	BaseTexture, MetalRoughTexture, EmissiveTexture *material.Texture // metallic is in the blue channel, and roughness in the green
	BaseSampler, MetalRoughSampler, EmissiveSampler Sampler
	Normal, Occlusion                               Map

	Blended, DoubleSided bool
	Cutoff               float32 // if above 0, there are holes where the opacity is less
}

// A Map is a normal or occlusion texture.
type Map struct {
	Texture *material.Texture
	Sampler Sampler
	Amount  float32 // the normal map's scale, or the occlusion's strength
}

// cutoutShader is the default shader with holes.
const cutoutShader = "@builtin::pbr_cutout"

// IsPBR reports whether a PBR holds all that m's shader does.
func IsPBR(m *material.Material) bool {
	return m.Shader.Name == DefaultShader || m.Shader.Name == cutoutShader
}

// Material returns p as a material of the default shader, or of its cut-out.
func (p PBR) Material() (*material.Material, error) {
	var file operator.File
	if p.Cutoff > 0 {
		file.Name = cutoutShader
	}
	shader, err := loadShader(file, false)
	if err != nil {
		return nil, err
	}
	given := map[string]material.Value{
		"base_color": {Floats: p.BaseColor}, "base_color_texture": {Texture: p.BaseTexture},
		"metallic": {Floats: vec.Vec4{p.Metallic}}, "roughness": {Floats: vec.Vec4{p.Roughness}},
		"emissive": {Floats: vec.Vec4{p.Emissive[0], p.Emissive[1], p.Emissive[2], 1}}, "emissive_texture": {Texture: p.EmissiveTexture},
		"metallic_roughness_texture": {Texture: p.MetalRoughTexture}, "alpha_cutoff": {Floats: vec.Vec4{p.Cutoff}},
		"base_color_sampler": {Floats: p.BaseSampler.floats()}, "emissive_sampler": {Floats: p.EmissiveSampler.floats()},
		"metallic_roughness_sampler": {Floats: p.MetalRoughSampler.floats()},
	}
	if p.Normal.Texture != nil {
		given["normal_texture"], given["normal_scale"] = material.Value{Texture: p.Normal.Texture}, material.Value{Floats: vec.Vec4{p.Normal.Amount}}
		given["normal_sampler"] = material.Value{Floats: p.Normal.Sampler.floats()}
	}
	if p.Occlusion.Texture != nil {
		given["occlusion_texture"], given["occlusion_strength"] = material.Value{Texture: p.Occlusion.Texture}, material.Value{Floats: vec.Vec4{p.Occlusion.Amount}}
		given["occlusion_sampler"] = material.Value{Floats: p.Occlusion.Sampler.floats()}
	}
	m := &material.Material{Name: p.Name, Shader: shader.Shader, Blend: material.Opaque, Cull: material.CullBack, DepthWrite: !p.Blended}
	for _, property := range shader.Properties {
		value, ok := given[property.Name]
		if !ok || value == (material.Value{}) && property.Type == material.TypeTexture {
			value = property.Default
		}
		m.Values = append(m.Values, value)
	}
	if p.Blended {
		m.Blend = material.Alpha
	}
	if p.DoubleSided {
		m.Cull = material.CullNone
	}
	markIgnoredAlpha(m)
	m.Version = version(m)
	return m, nil
}

// AsPBR returns the values of a material of the default shader, or a stand-in for any other. nil is the renderer's plain grey.
func AsPBR(m *material.Material) PBR {
	if m == nil {
		return PBR{Name: "plain", BaseColor: vec.Vec4{0.35, 0.35, 0.35, 1}, Roughness: 0.6}
	}
	p := PBR{Name: m.Name, BaseColor: vec.Vec4{1, 1, 1, 1}, Roughness: 0.6, Blended: m.Blend != material.Opaque, DoubleSided: m.Cull == material.CullNone}
	p.Normal.Amount, p.Occlusion.Amount = 1, 1
	colored := false
	for i, property := range m.Shader.Properties {
		value, isColor := m.Values[i], property.Type == material.TypeColor
		if value.Texture != nil && bytes.Equal(value.Texture.Image.Pix, []byte{255, 255, 255, 255}) {
			value.Texture = nil // a default, which multiplies by one
		}
		switch name := property.Name; {
		case name == "metallic" && property.Type == material.TypeFloat:
			p.Metallic = value.Floats[0]
		case name == "roughness" && property.Type == material.TypeFloat:
			p.Roughness = value.Floats[0]
		case name == "alpha_cutoff" && property.Type == material.TypeFloat:
			p.Cutoff = value.Floats[0]
		case name == "emissive" && isColor:
			p.Emissive = vec.Vec3(value.Floats[:])
		case name == "base_color_texture":
			p.BaseTexture = value.Texture
		case name == "metallic_roughness_texture":
			p.MetalRoughTexture = value.Texture
		case name == "emissive_texture":
			p.EmissiveTexture = value.Texture
		case name == "base_color_sampler":
			p.BaseSampler = samplerOf(value.Floats)
		case name == "metallic_roughness_sampler":
			p.MetalRoughSampler = samplerOf(value.Floats)
		case name == "emissive_sampler":
			p.EmissiveSampler = samplerOf(value.Floats)
		case name == "normal_texture":
			p.Normal.Texture = value.Texture
		case name == "normal_sampler":
			p.Normal.Sampler = samplerOf(value.Floats)
		case name == "normal_scale" && property.Type == material.TypeFloat:
			p.Normal.Amount = value.Floats[0]
		case name == "occlusion_texture":
			p.Occlusion.Texture = value.Texture
		case name == "occlusion_sampler":
			p.Occlusion.Sampler = samplerOf(value.Floats)
		case name == "occlusion_strength" && property.Type == material.TypeFloat:
			p.Occlusion.Amount = value.Floats[0]
		case isColor && (!colored || name == "base_color"):
			p.BaseColor, colored = value.Floats, true
		}
	}
	if IsPBR(m) {
		return p
	}
	rgb := vec.Vec3(p.BaseColor[:])
	if lit := strings.Contains(m.Shader.Code, "zero_pbr_shade(") || strings.Contains(m.Shader.Code, "zero_volume_shade("); colored && !lit {
		p.Emissive = rgb
	}
	rgb = rgb.Scale(1 / max(1, rgb[0], rgb[1], rgb[2]))
	copy(p.BaseColor[:], rgb[:])
	if m.Blend == material.Distortion {
		p.BaseColor[3], p.Emissive = 0, vec.Vec3{}
	} else if p.Blended {
		p.BaseColor[3] /= 2 // the shader's own shape is lost, so a billboard must not hide what is behind it
	}
	return p
}

// mostPixelsPerByte is what a PNG can hold: eight one-bit pixels a byte, deflated 1,032 to 1. A JPEG holds fewer.
const mostPixelsPerByte = 8 * 1032

// NewTexture decodes a PNG or JPEG image that a model file holds or names.
func NewTexture(r *operator.Run, name string, data []byte, linear bool) (*material.Texture, error) {
	if header, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && max(header.Width, header.Height) <= MaxTextureSide {
		if header.Width*header.Height > mostPixelsPerByte*len(data) {
			return nil, fmt.Errorf("its %d bytes cannot hold %d by %d pixels", len(data), header.Width, header.Height)
		}
		if err := r.Reserve(4 * float64(header.Width*header.Height)); err != nil {
			return nil, err
		}
	}
	picture, err := decode(data, table.Limit(r.Env.Memory))
	if err != nil {
		return nil, fmt.Errorf("cannot read it as a PNG or JPEG image: %w", err)
	}
	key := digest.Builder{}.Key(digest.Of(data)).Text(fmt.Sprint(linear)).Sum()
	return &material.Texture{Name: name, Version: key.Uint64(), Image: picture, Linear: linear}, nil
}
