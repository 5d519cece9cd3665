package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/procgen/procgen/internal/wgsl/ast"
	"github.com/procgen/procgen/internal/wgsl/glsl"
	"github.com/procgen/procgen/material"
)

// godotLayers returns what replaces the engine's WGSL in Godot.
func godotLayers(t traits, v hostVariant) []string {
	settings := fmt.Sprintf("const PROCGEN_GODOT_LIGHTS = %t;\nconst PROCGEN_GODOT_PREMULTIPLIES = %t;\n", t.shades || t.scatters || t.sixWay, godotBlends[v.blend] == "")
	settings += fmt.Sprintf("const PROCGEN_GODOT_SOFT_SHADOW = %t;\n", v.softShadow)
	if v.blend == material.Opaque {
		settings += "struct procgen_Coverage { alpha: f32, weight: f32 }\n"
	} else if godotBlends[v.blend] != "" {
		settings += "struct procgen_Coverage { @builtin(ALPHA) alpha: f32, weight: f32 }\n"
	}
	if t.sixWay {
		settings += "struct procgen_Lightmaps { @builtin(PROCGEN_RIGHT) right: vec3f, @builtin(PROCGEN_TOP) top: vec3f, " +
			"@builtin(PROCGEN_POSITIVE) positive: vec3f, @builtin(PROCGEN_NEGATIVE) negative: vec3f }\n"
	} else {
		settings += "struct procgen_Lightmaps { right: vec3f, top: vec3f, positive: vec3f, negative: vec3f }\n"
	}
	return []string{wgslFile("godot"), settings}
}

var (
	// The other blends are blend_premul_alpha.
	godotBlends = map[material.Blend]string{material.Opaque: "blend_mix", material.Alpha: "blend_mix", material.Distortion: "blend_mix", material.Multiply: "blend_mul"}
	godotCulls  = map[material.Cull]string{material.CullBack: "cull_back", material.CullFront: "cull_front", material.CullNone: "cull_disabled"}
)

// The Compatibility renderer leaves the colours of textures sRGB-encoded.
const godotDecode = `
vec4 procgen_decode(vec4 c) {
	return OUTPUT_IS_SRGB ? vec4(mix(pow((max(c.rgb, vec3(0.0)) + 0.055) / 1.055, vec3(2.4)), c.rgb / 12.92, lessThan(c.rgb, vec3(0.04045))), c.a) : c;
}
`

// A shader that sets PREMUL_ALPHA_FACTOR does not compile in the Compatibility renderer of Godot 4.6.
// Without that factor Godot's fog is wrong for a premultiplied colour, so there the shader adds its own.
const godotWeight = `
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
render_mode fog_disabled;
#define PROCGEN_WEIGHT float procgen_unused_weight
#else
#define PROCGEN_WEIGHT PREMUL_ALPHA_FACTOR
#endif
`

// godotScatter is procgen_lit_volume of lighting.wgsl, for one of Godot's lights. A point light's attenuation stands for 1 over its squared distance.
const godotScatter = `
void light() {
	float wrapped = 0.6 + 0.4 * dot(NORMAL, LIGHT);
	float through = clamp(-dot(VIEW, LIGHT), 0.0, 1.0);
	float reach = LIGHT_IS_DIRECTIONAL ? ATTENUATION : ATTENUATION / (1.0 + 0.25 * ATTENUATION);
	DIFFUSE_LIGHT += LIGHT_COLOR * (reach * (wrapped * wrapped + 0.6 * through * through * through) / PI);
}
`

// godotSixWay is procgen_six_way of lighting.wgsl, for one of Godot's lights. The fragment function fills in godotLightmaps.
const (
	godotLightmaps = "varying vec3 PROCGEN_RIGHT;\nvarying vec3 PROCGEN_TOP;\nvarying vec3 PROCGEN_POSITIVE;\nvarying vec3 PROCGEN_NEGATIVE;\n"
	godotSixWay    = `
void light() {
	vec3 toward = vec3(dot(LIGHT, PROCGEN_RIGHT), dot(LIGHT, PROCGEN_TOP), -dot(LIGHT, NORMAL));
	float response = dot(toward * toward, mix(PROCGEN_NEGATIVE, PROCGEN_POSITIVE, step(0.0, toward)));
	float reach = LIGHT_IS_DIRECTIONAL ? ATTENUATION : ATTENUATION / (1.0 + 0.25 * ATTENUATION);
	DIFFUSE_LIGHT += LIGHT_COLOR * (reach * response / PI);
}
`
)

// godotShader completes the translation of a material.
func godotShader(body string, t traits, v hostVariant) string {
	if strings.Contains(body, "procgen_decode(") {
		body = godotDecode + body
	}
	if godotBlends[v.blend] == "" {
		body = godotWeight + body
	}
	if t.sixWay {
		body = godotLightmaps + body + godotSixWay
	} else if t.scatters && !t.shades {
		body += godotScatter
	}
	modes := []string{"skip_vertex_transform", "diffuse_lambert", cmp.Or(godotBlends[v.blend], "blend_premul_alpha"), godotCulls[v.cull]}
	if v.softShadow {
		modes = append(modes, "depth_prepass_alpha")
	} else if !v.depthWrite {
		modes = append(modes, "depth_draw_never")
	} else if v.blend != material.Opaque {
		modes = append(modes, "depth_draw_always")
	}
	if !t.shades && !t.scatters && !t.sixWay {
		modes = append(modes, "unshaded")
	}
	if v.blend == material.Multiply || v.blend == material.Distortion { // Their results are not light, which Godot's fog would mix with.
		modes = append(modes, "fog_disabled")
	}
	return "shader_type spatial;\nrender_mode " + strings.Join(modes, ", ") + ";\n" + body
}

// holdsColor reports whether a texture is sRGB-encoded in Godot. A property is if its default is, or if it has none.
func holdsColor(texture *ast.Decl, s *material.Shader) bool {
	if i := propertyOf(texture, s); i >= 0 {
		fallback := s.Properties[i].Default.Texture
		return fallback == nil || !fallback.Linear
	}
	return texture.Name == "procgen_behind"
}

func godotDecoder(texture *ast.Decl, s *material.Shader) string {
	if holdsColor(texture, s) {
		return "procgen_decode"
	}
	return ""
}

// godotHint returns what follows the name of a uniform: its hints, or its default value.
func godotHint(r glsl.Resource, s *material.Shader, defaults func(glsl.Resource) []byte) string {
	switch property := propertyOf(r.Variable, s); {
	case r.Path != nil && defaults != nil:
		return " = " + glsl.Literal(r.Type, defaults(r))
	case r.Path != nil:
		return ""
	case r.Variable.Name == "procgen_depth":
		return " : hint_depth_texture, filter_nearest, repeat_disable"
	case r.Variable.Name == "procgen_behind":
		return " : hint_screen_texture, filter_linear, repeat_disable"
	case property >= 0:
		hints := " : hint_default_white, filter_linear_mipmap, repeat_disable"
		if r.Sampler != nil && r.Sampler.Name == "procgen_repeat" {
			hints = " : hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable"
		}
		if holdsColor(r.Variable, s) {
			hints += ", source_color"
		}
		return hints
	}
	return " : filter_nearest, repeat_disable"
}
