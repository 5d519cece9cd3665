package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"image/png"
	"path"
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
)

func (w *writer) material(m *material.Material) (integer, error) {
	p := formats.Appearance(m)
	key := digest.Builder{}.Text(p.Name).Uint(or(m, material.Material{}).Version).Sum()
	if i, ok := w.materials[key]; ok {
		return i, nil
	}
	w.omitted.Material(m)
	a := materialInfo{Name: p.Name, Emissive: triple(p.Emissive), DoubleSided: p.DoubleSided}
	a.PBR.BaseColor, a.PBR.Metallic, a.PBR.Roughness = new(quad(p.BaseColor)), &p.Metallic, &p.Roughness
	if p.Blended {
		if a.AlphaMode = "BLEND"; p.Cutoff > 0 {
			w.omitted.Add("alpha_cutoff is left out of these materials, since glTF cannot both blend and mask", p.Name)
		}
	} else if p.Cutoff > 0 {
		a.AlphaMode, a.AlphaCutoff = "MASK", &p.Cutoff
	}
	if strength := slices.Max(p.Emissive[:]); strength > 1 {
		a.Emissive = triple{p.Emissive[0] / strength, p.Emissive[1] / strength, p.Emissive[2] / strength}
		a.Extensions.Strength = &emissiveStrength{&strength}
		w.use(extensionStrength)
	}
	if m != nil && (!shading.IsPBR(m) || p.Blended && m.Blend != material.Alpha) {
		a.Extras, _ = json.Marshal(map[string]any{"shader": m.Shader.Name, "blend": m.Blend}) // strings always encode
	}
	var faults [5]error
	a.PBR.BaseTexture, faults[0] = w.texture(p.BaseTexture, p.BaseSampler)
	a.PBR.MetalRoughTexture, faults[1] = w.texture(p.MetalRoughTexture, p.MetalRoughSampler)
	a.EmissiveTexture, faults[2] = w.texture(p.EmissiveTexture, p.EmissiveSampler)
	if a.NormalTexture, faults[3] = w.texture(p.Normal.Texture, p.Normal.Sampler); a.NormalTexture != nil {
		a.NormalTexture.Scale = &p.Normal.Amount
	}
	if a.OcclusionTexture, faults[4] = w.texture(p.Occlusion.Texture, p.Occlusion.Sampler); a.OcclusionTexture != nil {
		a.OcclusionTexture.Strength = &p.Occlusion.Amount
	}
	w.materials[key] = w.Materials.add(a)
	return w.materials[key], errors.Join(faults[:]...)
}

// A textureUse is what makes one entry of the file's textures.
type textureUse struct {
	version uint64
	sampler shading.Sampler
}

func (w *writer) texture(t *material.Texture, sampler shading.Sampler) (*textureInfo, error) {
	if t == nil {
		return nil, nil
	}
	key := textureUse{t.Version, sampler}
	if _, ok := w.textures[key]; !ok {
		source, err := w.image(t)
		if err != nil {
			return nil, err
		}
		entry := texture{Source: &source}
		if sampler != (shading.Sampler{}) {
			entry.Sampler = new(w.Samplers.add(encodeSampler(sampler)))
		}
		w.textures[key] = w.Textures.add(entry)
	}
	return &textureInfo{Index: w.textures[key]}, nil
}

func (w *writer) image(t *material.Texture) (integer, error) {
	key := digest.Builder{}.Key(digest.Of(t.Image.Pix)).Uint(uint64(t.Image.Stride)).Sum()
	if _, ok := w.images[key]; !ok {
		var encoded bytes.Buffer
		if err := png.Encode(&encoded, t.Image); err != nil {
			return 0, err
		}
		w.images[key] = w.Images.add(imageInfo{Name: path.Base(t.Name), BufferView: new(w.view(encoded.Bytes(), 0)), MimeType: "image/png"})
	}
	return w.images[key], nil
}
