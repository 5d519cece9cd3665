// Several motes for the price of one element. Each quad of the mesh is collapsed to a point on the unit sphere;
// here it is set orbiting and opened into a sprite. The element's scale spreads the cluster. Draw it additive.
// data0 is the colour and opacity, and data1.x a phase from 0 to 1 that keeps the clusters out of step.
#include "rift_noise"

#property gain float 1.0 0..50 "Brightness."
#property size float 0.06 0..1 "Metres across a mote of middling size."
#property vertexBoundsDilation float 2.1 "Metres that a mote may orbit out of its cluster's bounds."

// A sprite is never drawn under this many pixels across: it is dimmed instead, so that it does not flicker.
const LEAST_PIXELS = 4.0;

fn vertex_clip(v: Vertex) -> Varyings {
    let cell = bitcast<vec3u>(vec3i(round(v.position * 64.0)));
    let id = rn_hash(cell.x + rn_hash(cell.y + rn_hash(cell.z)));
    let h = fract(rn_random3(id, 0u) + v.data1.x * vec3f(7.0, 13.0, 29.0));

    let axis = zero_unit(h.yzx - 0.5, vec3f(0.0, 1.0, 0.0));
    let angle = scene.time * mix(0.35, 1.25, h.x) + h.y * RN_TAU;
    let turned = mix(axis * dot(axis, v.position), v.position, cos(angle)) + cross(axis, v.position) * sin(angle);
    let breath = 0.6 + 0.4 * sin(scene.time * (0.4 + 0.5 * h.y) + h.z * RN_TAU);
    let centre = zero_place(v, turned * breath);

    let size = props.size * mix(0.55, 1.45, h.z);
    let pixel = 2.0 * abs(zero_clip(centre).w) / (scene.projection[1][1] * scene.resolution.y);
    let drawn = max(size, LEAST_PIXELS * pixel);
    let corner = (v.uv - 0.5) * drawn;

    var out = zero_vertex_at(v, centre + scene.camera_right * corner.x + scene.camera_up * corner.y, -scene.camera_forward);
    out.color = vec4f(h, 1.0);
    // Most motes are dust and a few are stars; none swells into a blob at the camera.
    let rank = fract(h.x * 17.0);
    let near = smoothstep(1.0, 5.0, distance(centre, scene.camera_position));
    out.data0.a *= (0.5 + 0.9 * pow(rank, 5.0)) * near * size / max(drawn, 1e-6);
    return out;
}

fn fragment(f: Fragment) -> vec4f {
    let h = f.color.rgb;
    let offset = f.uv * 2.0 - 1.0;
    let r2 = dot(offset, offset);
    let core = exp(-r2 * 10.0);
    let halo = exp(-r2 * 2.0) * saturate(1.0 - r2);
    let wave = 0.5 + 0.5 * sin(scene.time * mix(1.5, 7.5, h.y) + h.x * RN_TAU);
    let twinkle = 0.4 + 0.6 * wave * wave;

    let tinted = f.data0.rgb * mix(vec3f(0.75, 0.85, 1.25), vec3f(1.25, 0.8, 1.0), h.x);
    let color = mix(tinted, vec3f(max(tinted.r, max(tinted.g, tinted.b))), 0.3 * core * twinkle);
    let coverage = saturate(0.8 * core + 0.3 * halo) * twinkle * f.data0.a;
    return vec4f(color * coverage * props.gain, coverage);
}
