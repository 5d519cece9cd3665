package sprites

import (
	"fmt"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/render/shading"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// maxColors is the most materials that the sprites of one material become.
const maxColors = 96

// headroom is the least emission of an additive sprite. The brighter it is, the less it must cover to add the same light,
// but the more it dims in a viewer that clamps colours before it blends them.
const headroom = 2

// A Look is the sprites that share a cell of their texture, and nearly a colour.
type Look struct {
	Mesh     geometry.Geometry
	Material *material.Material
	Rows     []int32 // of the points
}

// HasLooks reports whether Looks can stand in for a sprite material, which it can unless that has a user's shader or distorts.
func HasLooks(m *material.Material) bool {
	return (m.Shader.Name == "@builtin::sprite" || m.Shader.Name == "@builtin::flipbook") && m.Blend != material.Distortion
}

// LosesMaps reports whether a material has textures that its Looks leave out.
func LosesMaps(m *material.Material) bool {
	return property(m, "six_way").Int == 1 || property(m, "emission").Floats != vec.Vec4{}
}

// Looks sorts sprites into PBR materials that have their shape and colour, since glTF has no colour for an instance.
// The points' attributes must be finite.
func Looks(quad, points geometry.Geometry, m *material.Material) ([]Look, error) {
	colors, hue := make([]vec.Vec4, points.Count), vec.Vec3{}
	for i, c := range lane(points, "color") {
		colors[i] = asAlphaBlend(c, m)
		hue = hue.Add(vec.Vec3(colors[i][:3]).Scale(colors[i][3] / float32(points.Count)))
	}
	s := newSheet(m, hue)
	indices, palette := quantize(colors)
	materials := make([]*material.Material, len(palette))
	for i, c := range palette {
		p := shading.PBR{Name: fmt.Sprintf("%s.%d", m.Name, i), BaseColor: c, BaseTexture: s.Texture, Roughness: 1, DoubleSided: true}
		if p.Blended = m.Blend != material.Opaque; !p.Blended {
			p.Cutoff = 0.5
		}
		if brightest := max(c[0], c[1], c[2]); property(m, "lit").Int == 0 && m.Blend != material.Multiply || brightest > 1 {
			// A black metal reflects nothing, so only its emission shows.
			p.BaseColor, p.Metallic, p.Emissive, p.EmissiveTexture = vec.Vec4{3: c[3]}, 1, vec.Vec3(c[:3]), s.Texture
		}
		var err error
		if materials[i], err = p.Material(); err != nil {
			return nil, err
		}
		materials[i].Blend = m.Blend // for the writer's warning, and for hosts that read the file's extras
	}
	var looks []Look
	places := map[[2]int]int{}
	for i, data := range lane(points, "data1") {
		key := [2]int{indices[i], s.cellOf(data)}
		if _, ok := places[key]; !ok {
			places[key], looks = len(looks), append(looks, Look{Mesh: s.showing(quad, key[1]), Material: materials[key[0]]})
		}
		looks[places[key]].Rows = append(looks[places[key]].Rows, int32(i))
	}
	return looks, nil
}

// asAlphaBlend returns the colour and opacity with which alpha blending comes nearest to the material's blend mode.
func asAlphaBlend(c vec.Vec4, m *material.Material) vec.Vec4 {
	const brightest = 65504 // that a half float holds
	for k, x := range c {
		c[k] = min(max(x, 0), brightest)
	}
	light, alpha := vec.Vec3(c[:3]), min(c[3], 1)
	switch {
	case m.Blend == material.Opaque:
		alpha = 1
	case m.Blend == material.Multiply:
		light, alpha = vec.Vec3{}, alpha*number.Saturate(1-(c[0]+c[1]+c[2])/3)
	case m.Blend == material.Additive || m.Blend == material.Screen:
		light = light.Scale(c[3])
		alpha = min(max(light[0], light[1], light[2])/headroom, 1)
		light = light.Scale(1 / max(alpha, 1e-6))
	case m.Blend == material.Premultiplied && property(m, "straight_alpha").Int == 0:
		alpha = max(alpha, min(max(c[0], c[1], c[2])/headroom, 1))
		light = light.Scale(1 / max(alpha, 1e-6))
	}
	return vec.Vec4{light[0], light[1], light[2], alpha}
}

// quantize returns a palette of mean colours, and each colour's index in it. The colours of one entry lie within a third of
// a stop, or within as much more as keeps the palette short.
func quantize(colors []vec.Vec4) (indices []int, palette []vec.Vec4) {
	indices = make([]int, len(colors))
	var bins map[[4]int]int
	for stops := 1.0 / 3; bins == nil || len(bins) > maxColors; stops *= 1.5 {
		bins = map[[4]int]int{}
		level := func(x float32) int { return int(math.Round(number.Log(float64(x)) / math.Ln2 / stops)) }
		for i := 0; i < len(colors) && len(bins) <= maxColors; i++ {
			c := colors[i]
			floor := 0.03*max(c[0], c[1], c[2]) + 0.002 // Differences below this do not show.
			key := [4]int{level(c[0] + floor), level(c[1] + floor), level(c[2] + floor), level(c[3] + 0.01)}
			if _, ok := bins[key]; !ok {
				bins[key] = len(bins)
			}
			indices[i] = bins[key]
		}
	}
	palette = make([]vec.Vec4, len(bins))
	counts := make([]int, len(bins))
	for i, at := range indices {
		counts[at]++
		palette[at] = Mean(palette[at], colors[i], counts[at])
	}
	return indices, palette
}

// Mean returns the mean of n values, given the last of them and the mean of the others.
func Mean(others, last vec.Vec4, n int) vec.Vec4 {
	for k := range others {
		others[k] += (last[k] - others[k]) / float32(n)
	}
	return others
}
