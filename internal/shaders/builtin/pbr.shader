// glTF's metallic-roughness material.
#include "@builtin::shaderModules.pbr_shading"

#property base_color color [1, 1, 1, 1] "Albedo and opacity, times the vertex colour."
#property metallic float 0.0 0..1 "0 for stone, wood or paint; 1 for bare metal."
#property roughness float 0.6 0..1 "0 is a mirror; 1 is matt."
#property emissive color [0, 0, 0, 1] "Light given off. It may exceed 1."
#property base_color_texture texture "Multiplies base_color."
#property metallic_roughness_texture texture linear "Its blue multiplies metallic, and its green roughness."
#property emissive_texture texture "Multiplies emissive."

fn fragment(f: Fragment) -> vec4f {
    let base = props.base_color * f.color * zero_sample(props_base_color_texture, f.uv);
    let finish = zero_sample(props_metallic_roughness_texture, f.uv);
    var surface = zero_pbr_surface(f);
    surface.base_color = base.rgb;
    surface.metallic = props.metallic * finish.b;
    surface.roughness = props.roughness * finish.g;
    surface.emissive = props.emissive.rgb * zero_sample(props_emissive_texture, f.uv).rgb;
    return vec4f(zero_pbr_shade(f, surface), base.a);
}
