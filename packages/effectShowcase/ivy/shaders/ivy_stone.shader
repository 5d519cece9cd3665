// Weathered sandstone in the colour of its vertices, with lichen, and moss near the ground. It does not read data0 to data3.
#include "@builtin::shaderModules.pbr_shading"
#include "fx_noise"

#property moss_color color [0.06, 0.085, 0.025, 1] "The moss."
#property lichen_color color [0.46, 0.45, 0.34, 1] "The lichen."

fn fragment(f: Fragment) -> vec4f {
    let p = zero_local(f.world);
    // Each stone has a pattern of its own. The rotation keeps the noise's cells from lining up with the courses.
    let own = mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64) * p + floor(97.0 * f.color.r);
    let sharp = saturate(1.3 - 45.0 * length(fwidth(p)));
    let patches = fx_value_noise3(own * 7.0, 1u);
    let pits = fx_value_noise3(own * 23.0, 2u);
    let grain = (fx_value_noise3(own * 75.0, 3u) - 0.5) * sharp;
    let runs = fx_value_noise2(vec2f(7.0 * (p.x + p.z), 0.6 * p.y), 4u);
    let lichen = smoothstep(0.68, 0.76, 0.55 * fx_value_noise3(p * 4.0, 5u) + 0.45 * pits + 0.2 * grain);
    let moss = smoothstep(0.45, 0.9, 0.5 * patches + 0.25 * pits + 0.6 * exp(-2.6 * p.y));

    var color = f.color.rgb * (0.62 + 0.4 * patches + 0.35 * pits + 0.45 * grain) * (1.0 - 0.4 * smoothstep(0.5, 0.9, runs) * smoothstep(0.6, 2.0, p.y));
    color = mix(mix(color, props.lichen_color.rgb, 0.6 * lichen), props.moss_color.rgb, 0.85 * moss);
    var surface = zero_pbr_surface(f);
    surface.normal = zero_bump(f, 0.018 * patches + 0.007 * pits + 0.002 * grain);
    surface.base_color = color;
    surface.roughness = 0.92;
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
