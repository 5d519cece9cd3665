// A layer of drifting clouds, drawn on the inside of a sphere. It does not read data0 to data3.
#include "fx_noise"

#property cover float 0.5 0..1 "How much of the sky the clouds hide."
#property drift float 0.035 "How fast they move along X."

fn banner_cloud(p: vec2f) -> f32 {
    return fx_fbm2(p, 6u, 2.1, 0.55, 5u) + 0.6 * (props.cover - 0.5);
}

fn fragment(f: Fragment) -> vec4f {
    let up = max(-f.view.y, 0.0);
    let p = -1.5 * f.view.xz / (up + 0.22) * vec2f(0.75, 1.0) - vec2f(props.drift * scene.time, 0.0);
    let depth = banner_cloud(p);
    let lit = saturate(0.55 + 4.5 * (depth - banner_cloud(p + 0.1 * scene.sun_direction.xz)) - 1.1 * depth);
    let color = 1.1 * scene.ambient + 0.25 * scene.horizon_color + 0.27 * lit * scene.sun_color;
    return vec4f(color, smoothstep(0.0, 0.3, depth) * smoothstep(0.0, 0.14, up));
}
