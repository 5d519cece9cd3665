// A glowing crack for a ribbon on the ground, with uv.x along it and uv.y across. Draw it additive.
#include "rift_noise"

#property gain float 1.0 0..20 "Brightness."
#property center float3 [-147.5, 0, 148] "Where in the world the surges start. Its height is ignored."
#property reach float 3.5 "Metres over which the light falls to 1/e."
#property glow_color color [1.0, 0.25, 3.2, 1] "The light on either side of the seam."

// A train of pulses, each with a steep front and a long tail.
fn surge(phase: f32) -> f32 {
    let t = fract(phase);
    return t * t * t * (1.0 - smoothstep(0.85, 1.0, t));
}

fn fragment(f: Fragment) -> vec4f {
    let p = f.world.xz - props.center.xz;
    let away = length(p);
    let side = f.uv.y * 2.0 - 1.0;
    let pixel = fwidth(side);

    // The seam zigzags and pinches within the ribbon, finer than the ribbon's own points could.
    let zigzag = rn_fbm2_jagged(vec2f(away * 5.0 + p.x * 1.5, p.y * 0.8), 3) - 0.5;
    let across = side - 0.55 * zigzag * smoothstep(0.0, 0.08, f.uv.x);
    let thickness = 0.012 + 0.1 * pow(rn_noise2(p * 4.5), 2.0);
    let drawn = max(thickness, pixel * 0.6);
    let seam = exp(-across * across / (drawn * drawn)) * thickness / drawn;
    let grit = 0.4 + 1.2 * rn_fbm2(p * 9.0, 2);
    let glow = (0.35 * exp(-across * across * 45.0) + 0.13 * grit * exp(-across * across * 3.5)) * (1.0 - side * side);

    let lag = rn_noise2(p * 0.5);
    let surges = 1.9 * surge(away * 0.3 - scene.time * 0.55 + lag) + 0.9 * surge(away * 0.75 - scene.time * 0.9 - lag);
    let flicker = 0.65 + 0.7 * rn_noise3(vec3f(p * 1.3, scene.time * 1.5));
    let energy = (0.62 + surges) * flicker * exp(-away / props.reach) * (1.0 - smoothstep(0.7, 1.0, f.uv.x));

    // Only the strongest stretches burn white; the rest cool to the glow's colour.
    let hot = mix(props.glow_color.rgb, vec3f(3.6, 3.3, 4.4), smoothstep(0.2, 1.3, energy));
    let light = (hot * seam * 1.6 + props.glow_color.rgb * glow) * energy * props.gain;
    if max(light.r, max(light.g, light.b)) < 0.002 {
        discard;
    }
    return vec4f(light, 1.0);
}
