// A plain lit surface, tinted by the vertex's colour. Unlike the built-in PBR material, its highlights take the host's tint too.
#include "@builtin::shaderModules.pbr_shading"

#property base_color color [1, 1, 1, 1] "The surface's colour."
#property metallic float 0.0 0..1 "1 for a metal."
#property roughness float 0.5 0..1 "Blurs the highlights."

fn fragment(f: Fragment) -> vec4f {
    var surface = zero_pbr_surface(f);
    surface.base_color = props.base_color.rgb * f.color.rgb;
    surface.metallic = props.metallic;
    surface.roughness = props.roughness;
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
