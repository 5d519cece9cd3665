// Glazed tiles on the generator's XZ plane, with the caustics of the water above them. It does not read data0 to data3.
#include "@builtin::shaderModules.pbr_shading"
#include "fx_noise"

#property size float 0.075 0.001.. "The width of a tile, in metres."
#property caustics float 1.0 0..1 "How bright the caustics are."

fn fragment(f: Fragment) -> vec4f {
    let p = zero_local(f.world).xz;
    let tile = floor(p / props.size);
    let within = abs(fract(p / props.size) - 0.5);
    let glazed = smoothstep(0.48, 0.44, max(within.x, within.y));
    let motif = abs(fract(tile / 8.0) * 8.0 - 4.0);
    let glaze = select(vec3f(0.2, 0.27, 0.27), vec3f(0.015, 0.07, 0.17), abs(motif.x + motif.y - 3.0) < 0.5) * (0.75 + 0.4 * fx_hash21(tile));

    let drifting = vec3f(8.0 * p - vec2f(1.5 * scene.time, 0.0), 1.4 * scene.time);
    let ridges = 1.0 - abs(vec2f(fx_gradient_noise3(drifting, 0u), fx_gradient_noise3(1.7 * drifting, 1u)));
    let focused = dot(pow(ridges, vec2f(14.0)), vec2f(1.0, 0.6)) - 0.3;

    var surface = zero_pbr_surface(f);
    surface.base_color = mix(vec3f(0.14, 0.13, 0.11), glaze, glazed) * (1.0 + props.caustics * focused * zero_sun_visibility(f.world, f.normal));
    surface.roughness = mix(0.9, 0.35, glazed);
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
