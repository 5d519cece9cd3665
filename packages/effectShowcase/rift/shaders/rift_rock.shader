// Lit basalt with glowing seams. data0.x is the heat of the seams, and data0.y sets each chunk's pattern apart.
#include "@builtin::shaderModules.pbr_shading"
#include "rift_noise"

#property base_color color [0.09, 0.085, 0.095, 1] "The bare stone."
#property glow_color color [1.0, 0.3, 3.0, 1] "The light in the seams and on the underside."

fn fragment(f: Fragment) -> vec4f {
    let heat = f.data0.x;
    let variation = f.data0.y;

    // The pattern follows the uv, so it tumbles with the chunk.
    let p = vec3f(f.uv * vec2f(6.0, 3.0), 0.0) + variation * 37.0;
    let grain = rn_noise3(p * 4.0 + 9.0);
    let veins = rn_noise3(p + 0.25 * grain);
    let seam = pow(1.0 - abs(2.0 * veins - 1.0), 30.0);

    // Leaning toward the normal of the triangle gives the stone its fractured faces.
    let facet = zero_unit(cross(dpdy(f.world), dpdx(f.world)), f.normal);
    let normal = normalize(mix(f.normal, facet * sign(dot(facet, f.view)), 0.8));

    var surface = zero_pbr_surface(f);
    surface.normal = normal;
    surface.base_color = props.base_color.rgb * (0.65 + 0.7 * grain) * (1.0 - 0.8 * seam);
    surface.roughness = mix(0.73, 0.88, grain);

    // The underside is the one that faces the tear, and the plume just over it.
    let to_rift = f.origin + vec3f(0.0, 0.3, 0.0) - f.world;
    let facing = saturate(dot(normal, zero_unit(to_rift, normal)));
    let under = 0.1 * saturate(-normal.y) + 9.0 * facing / (2.0 + dot(to_rift, to_rift));
    let flicker = 0.8 + 0.2 * sin(scene.time * 9.0 + variation * 40.0);
    surface.emissive = props.glow_color.rgb * (seam * (heat * flicker + 0.04) + under * surface.base_color);
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
