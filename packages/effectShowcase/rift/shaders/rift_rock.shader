// Lit basalt with glowing seams. data0.x is the heat of the seams, and data0.y sets each chunk's pattern apart.
#include "@builtin::shaderModules.pbr_shading"
#include "rift_noise"

#property base_color color [0.09, 0.085, 0.095, 1] "The bare stone."
#property glow_color color [1.0, 0.3, 3.0, 1] "The light in the seams and on the underside."

fn fragment(f: Fragment) -> vec4f {
    let heat = f.data0.x;
    let variation = f.data0.y;

    // The pattern follows the uv, so it tumbles with the chunk.
    let p = f.uv * vec2f(6.0, 3.0);
    let grain = rn_fbm2(p * 5.0, 3);
    let q = vec3f(p + 0.3 * grain, variation * 5.0);
    let veins = 2.0 * rn_noise3(q) - 1.0;

    // Dividing by the slope keeps a seam thin where the noise is flat. One under a pixel wide is drawn wider and dimmer.
    let beside = 2.0 * vec2f(rn_noise3(q + vec3f(0.1, 0.0, 0.0)), rn_noise3(q + vec3f(0.0, 0.1, 0.0))) - 1.0;
    let slope = max(length(beside - veins) / 0.1, 0.1) * (0.35 + 0.9 * grain);
    let sharpness = 0.045 / max(length(fwidth(p)), 0.045);
    let seam = pow(saturate(1.0 - abs(veins) * sharpness / slope), 30.0) * sharpness;

    // Leaning toward the normal of the triangle gives the stone its fractured faces.
    let facet = zero_unit(cross(dpdy(f.world), dpdx(f.world)), f.normal);
    let chipped = mix(f.normal, zero_bump(f, 0.022 * grain), sharpness * sharpness);
    let normal = normalize(mix(chipped, facet * sign(dot(facet, f.view)), 0.45));

    var surface = zero_pbr_surface(f);
    surface.normal = normal;
    surface.base_color = props.base_color.rgb * (0.65 + 0.7 * grain) * (1.0 - 0.8 * seam);
    surface.roughness = mix(0.73, 0.88, grain);

    // The underside is the one that faces the tear, and the plume just over it.
    let to_rift = f.origin + vec3f(0.0, 0.3, 0.0) - f.world;
    let facing = saturate(dot(normal, zero_unit(to_rift, normal)));
    let grazing = pow(1.0 - saturate(dot(normal, f.view)), 3.0);
    let under = 0.1 * saturate(-normal.y) + (12.0 * facing + 6.0 * grazing) / (2.0 + dot(to_rift, to_rift));
    let flicker = 0.8 + 0.2 * sin(scene.time * 9.0 + variation * 40.0);
    surface.emissive = props.glow_color.rgb * (seam * (2.0 * heat * flicker + 0.04) + under * surface.base_color);
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
