// A raindrop, blurred along its fall on a unit quad and lit by the scene. Draw it additive.
// data0.xyz is its velocity, and data0.w its brightness.
#include "@builtin::shaderModules.pbr_shading"
#include "fx_noise"

#property gain float 0.7 0..10 "Brightness."
#property width float 0.016 0..0.2 "Metres across a streak."
#property shutter float 0.04 0..0.2 "Seconds of its fall that a streak shows."
#property time float 0.0 "Seconds, for the gusts and for wrapped drops."
#property wrap float 0.0 "Above 0, the drops are still points in a cube of this many metres, which are made to fall and repeated round the camera."

fn vertex_clip(v: Vertex) -> Varyings {
    let velocity = (scene.transform * vec4f(v.data0.xyz, 0.0)).xyz;
    var centre = v.origin;
    var fade = 1.0;
    if props.wrap > 0.0 {
        let middle = scene.camera_position + 0.45 * props.wrap * scene.camera_forward;
        let within = fract((centre + velocity * props.time - middle) / props.wrap) - 0.5;
        centre = middle + within * props.wrap;
        fade = 1.0 - smoothstep(0.4, 0.5, max(abs(within.x), max(abs(within.y), abs(within.z))));
    }
    let gust = fx_value_noise2(0.11 * (centre.xz + vec2f(0.5 * centre.y - 9.0 * props.time, 0.0)), 0u);
    fade *= (0.3 + 1.6 * gust * gust) * smoothstep(0.8, 2.5, distance(centre, scene.camera_position));

    // A streak thinner than a pixel is drawn wider and dimmer, so that it does not crawl.
    let view = zero_view(centre);
    let pixel = 2.0 * abs(zero_clip(centre).w) / (scene.projection[1][1] * scene.resolution.y);
    let drawn = max(props.width, 1.5 * pixel);
    let across = zero_unit(cross(velocity, view), scene.camera_right);
    var out = zero_vertex_at(v, centre + across * (v.position.x * drawn) + velocity * (v.position.y * props.shutter), view);
    out.data0.w *= fade * props.width / drawn;
    return out;
}

fn fragment(f: Fragment) -> vec4f {
    let p = f.uv * 2.0 - 1.0;
    let cover = saturate(1.0 - p.x * p.x) * saturate(1.0 - p.y * p.y);
    let light = zero_volume_shade(f, vec3f(props.gain), vec3f(0.0, 1.0, 0.0));
    return vec4f(light / (1.0 + 2.2 * light.b), cover * f.data0.w);
}
