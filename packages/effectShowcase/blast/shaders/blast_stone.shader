// Weathered stone, tinted by the instance's colour. The grain is in the element's own space, so it tumbles with it.
// data0 is a seed from 0 to 1, the soot on it, and the moss on it.
#include "@builtin::shaderModules.pbr_shading"
#include "fx_noise"

#property relief float 0.03 0..0.2 "The depth of the pitting, in metres."
#property moss_color color [0.075, 0.08, 0.04, 1] "What grows on damp stone."

fn vertex_clip(v: Vertex) -> Varyings {
    var out = zero_vertex(v);

    // The second largest coordinate of a unit box nears a half only along its edges.
    let a = abs(v.position);
    let edge = a.x + a.y + a.z - max(a.x, max(a.y, a.z)) - min(a.x, min(a.y, a.z));
    out.data1 = vec4f(v.position * v.scale + 50.0 * v.data0.x, edge);
    return out;
}

fn fragment(f: Fragment) -> vec4f {
    let p = f.data1.xyz;
    let skewed = p + 0.6 * p.yzx;
    let blotch = fx_value_noise3(5.0 * skewed, 0u);
    let pits = fx_value_noise3(17.0 * skewed.zxy + 1.5 * blotch, 1u);
    let grit = mix(0.5, fx_value_noise3(55.0 * skewed, 2u), saturate(1.6 - 30.0 * length(fwidth(p))));
    let joint = smoothstep(0.43, 0.5, f.data1.w + 0.04 * (pits - 0.5));

    var color = f.color.rgb * (0.55 + 0.45 * blotch + 0.25 * pits + 0.3 * grit);
    color = mix(color, props.moss_color.rgb, 0.8 * smoothstep(0.55, 1.0, f.data0.z * (0.3 + 0.7 * blotch + 0.4 * pits + 0.3 * joint)));
    color *= 1.0 - 0.85 * saturate(f.data0.y * (1.7 - blotch - 0.4 * pits));

    var surface = zero_pbr_surface(f);
    surface.base_color = color;
    surface.roughness = 0.92;
    surface.normal = zero_bump(f, props.relief * (blotch + 0.4 * min(pits, 0.6) + 0.06 * grit));
    surface.occlusion = max(0.45 * joint, 0.6 * smoothstep(0.25, 0.0, zero_local(f.world).y));
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
