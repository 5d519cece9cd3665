// Weathered stone, tinted by the instance's colour. The grain is in the element's own space, so it tumbles with it.
// data0 is a seed from 0 to 1, the soot on it, the moss on it, and how far its corners are knocked off.
#include "@builtin::shaderModules.pbr_shading"
#include "fx_noise"
#include "fx_wisps"

#property relief float 0.03 0..0.2 "The depth of the pitting, in metres."
#property vertexBoundsDilation float 0.0 "Vertices only move inward."
#property moss_color color [0.075, 0.08, 0.04, 1] "What grows on damp stone."

fn vertex_clip(v: Vertex) -> Varyings {
    // Planes slice corners off the unit box, and bare paler stone.
    var chipped = v;
    var fresh = 0.0;
    for (var i = 0u; i < 4u; i++) {
        let random = fx_spread(fx_hash_u2(i, u32(v.data0.x * 4096.0)));
        let normal = normalize(select(vec3f(-0.6), vec3f(0.6), fract(9.0 * random.xyz) > vec3f(0.5)) + 0.9 * (random.xyz - 0.5));
        let corner = dot(abs(normal), vec3f(0.5));
        let over = max(dot(chipped.position, normal) - corner + v.data0.w * (0.15 + 0.3 * random.w), 0.0) * step(1e-3, v.data0.w);
        chipped.position -= normal * over;
        chipped.normal = mix(chipped.normal, normal, saturate(14.0 * over));
        fresh = max(fresh, saturate(10.0 * over));
    }
    var out = zero_vertex(chipped);
    out.color = vec4f(v.color.rgb * (1.0 + 0.3 * fresh), 1.0);
    out.data0 = vec4f(v.data0.x, v.data0.yz * (1.0 - 0.7 * fresh), fresh);

    // The second largest coordinate of a unit box nears a half only along its edges.
    let a = abs(v.position);
    let edge = a.x + a.y + a.z - max(a.x, max(a.y, a.z)) - min(a.x, min(a.y, a.z));
    out.data1 = vec4f(chipped.position * v.scale + 50.0 * v.data0.x, edge);
    return out;
}

fn fragment(f: Fragment) -> vec4f {
    let p = f.data1.xyz;
    let skewed = p + 0.6 * p.yzx;
    let blotch = 0.5 + fx_wisps3(5.0 * skewed, 0u).x;
    let pits = 0.5 + fx_wisps3(17.0 * skewed.zxy + 1.5 * blotch, 1u).x;
    let grit = 0.5 + fx_wisps3(55.0 * skewed, 2u).x * saturate(1.6 - 30.0 * length(fwidth(p)));
    let joint = smoothstep(0.43, 0.5, f.data1.w + 0.04 * (pits - 0.5));

    var color = f.color.rgb * (0.55 + 0.45 * blotch + 0.25 * pits + 0.3 * grit);
    color = mix(color, props.moss_color.rgb, 0.8 * smoothstep(0.55, 1.0, f.data0.z * (0.3 + 0.7 * blotch + 0.4 * pits + 0.3 * joint)));
    color *= 1.0 - 0.85 * saturate(f.data0.y * (1.7 - blotch - 0.4 * pits));

    var surface = zero_pbr_surface(f);
    surface.base_color = color;
    surface.roughness = 0.92;
    surface.normal = zero_bump(f, props.relief * (1.0 + 0.6 * f.data0.w) * (blotch + 0.4 * min(pits, 0.6) + 0.06 * grit));
    surface.occlusion = max(0.45 * joint, 0.6 * smoothstep(0.25, 0.0, zero_local(f.world).y));
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
