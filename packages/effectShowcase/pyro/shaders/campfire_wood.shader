// Bark that chars, cracks and glows toward the generator's origin. data0.x is a seed, and data0.y is 1 for a coal, which has no grain.
#include "@builtin::shaderModules.pbr_shading"
#include "fx_noise"
#include "fx_wisps"

#property glow float 1.0 0..4 "How brightly the cracks glow."
#property reach float 0.34 0.01.. "How far from the origin the wood is charred, in metres."
#property vertexBoundsDilation float 0.0 "Vertices do not move."

fn vertex_clip(v: Vertex) -> Varyings {
    var out = zero_vertex(v);
    out.data1 = vec4f(v.position * v.scale + 9.0 * v.data0.x, 0.0);
    return out;
}

fn fragment(f: Fragment) -> vec4f {
    let p = f.data1.xyz;
    let here = zero_local(f.world);
    let grain = fx_wisps3(p * vec3f(110.0, mix(12.0, 110.0, f.data0.y), 110.0), 0u).x;
    let cracks = smoothstep(0.55, 0.85, fx_worley3(p * vec3f(48.0, 36.0, 48.0), 1u).dist);
    let charred = smoothstep(1.05, 0.7, length(here.xz) / props.reach + 0.3 * grain);
    let breathing = saturate(0.5 + 1.5 * fx_wisps3(14.0 * here + vec3f(0.0, -0.8 * scene.time, 0.0), 2u).x);
    let heat = smoothstep(0.95, 0.3, length(here * vec3f(1.0, 0.5, 1.0)) / props.reach) * breathing * mix(0.12 + 0.3 * f.data0.y, 1.0, cracks);

    var surface = zero_pbr_surface(f);
    let ash = mix(vec3f(0.006), vec3f(0.06), smoothstep(0.1, 0.4, grain) * (1.0 - cracks));
    surface.base_color = mix(vec3f(0.09, 0.05, 0.028) * (1.0 + 1.3 * grain), ash, charred);
    surface.roughness = 0.9;
    surface.normal = zero_bump(f, 0.003 * grain - 0.003 * cracks * charred);
    surface.emissive = props.glow * vec3f(7.0 * heat * heat, 1.6 * heat * heat * heat, 0.2 * pow(heat, 5.0));
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
