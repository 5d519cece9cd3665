// Dyed wool with an embroidered sun and border. Light shines through it. data0.xy is metres over the cloth, and data0.z is metres from its hem.
#include "@builtin::shaderModules.pbr_shading"
#include "fx_noise"
#include "fx_wisps"

#property field color [0.26, 0.006, 0.012, 1] "The colour of the cloth."
#property charge color [0.62, 0.36, 0.06, 1] "The colour of the embroidery."
#property center float2 [1.2, 0.0] "Where the emblem lies, in metres."
#property translucency float 0.4 0..1 "How much sunlight shines through."

// The signed distance to a sun with sixteen rays, of which every second one waves.
fn banner_sun(p: vec2f) -> f32 {
    let r = length(p);
    let turns = 16.0 * atan2(p.y, p.x) / FX_TAU;
    let odd = abs(round(turns)) % 2.0;
    let aside = (turns - round(turns)) * FX_TAU / 16.0 * r + odd * 0.016 * sin(36.0 * r);
    let ray = max(abs(aside) - 0.15 * (0.66 - 0.09 * odd - r), 0.305 - r);
    let star = r - 0.15 - 0.045 * abs(cos(FX_TAU * turns / 4.0));
    return min(min(ray, abs(r - 0.255) - 0.02), max(star, 0.06 - r));
}

fn fragment(f: Fragment) -> vec4f {
    let p = f.data0.xy;
    let pixel = max(length(fwidth(p)), 1e-5);
    let lozenge = abs(f.data0.z - 0.135) + 0.02 * abs(2.0 * fract(9.0 * (p.x + p.y)) - 1.0) - 0.02;
    let pattern = min(banner_sun(p - props.center), min(abs(f.data0.z - 0.045) - 0.048, lozenge));
    let gold = saturate(0.5 - pattern / pixel);

    let slub = fx_wisps(vec2f(9.0, 90.0) * p, 0u).x + fx_wisps(vec2f(90.0, 9.0) * p, 1u).x;
    let weave = slub * saturate(1.4 - 70.0 * pixel);
    let wear = fx_wisps(2.2 * p, 2u).x;
    let dye = mix(props.field.rgb, props.charge.rgb, gold) * (0.95 + 0.3 * wear + 0.2 * weave);

    var surface = zero_pbr_surface(f);
    surface.base_color = dye;
    surface.metallic = 0.35 * gold;
    surface.roughness = mix(0.8, 0.45, gold);
    surface.normal = zero_bump(f, 0.0005 * weave + 0.004 * fx_wisps(vec2f(5.0, 13.0) * p, 3u).x + 0.002 * smoothstep(0.008, -0.008, pattern));
    let behind = saturate(-dot(f.normal, scene.sun_direction)) * zero_sun_visibility(f.world, -f.normal);
    let sheen = pow(1.0 - saturate(dot(surface.normal, f.view)), 3.0);
    surface.emissive = dye * scene.sun_color * behind * props.translucency * (1.0 - 0.6 * gold) + 0.5 * sheen * sqrt(dye) * scene.ambient;
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
