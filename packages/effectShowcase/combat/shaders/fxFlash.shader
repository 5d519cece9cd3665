// Burning gas, on a unit mesh.quad with the premultiplied blend. data0 is the colour and the strength.
// data1 is the life, a seed from 0 to 1, and the form:
//   0  a ragged star in a halo, facing the camera
//   1  a tongue of flame that leaves the point along the element's Y axis, scale.y long
//   2  a scorched pit with a cooling ember, flat in the element's XZ plane
#include "@builtin::shaderModules.billboard"
#include "fx_noise"

#property gain float 1.0 0..20 "Multiplies the light."

fn vertex_clip(v: Vertex) -> Varyings {
    if v.data1.z < 0.5 {
        return zero_billboard_turned(v, 40.0 * v.data1.y);
    }
    if v.data1.z < 1.5 {
        var card = v;
        card.origin += v.axis_y * (0.46 * v.scale.y);
        return zero_billboard_streak(card);
    }
    return zero_vertex_at(v, zero_place(v, vec3f(v.position.x, 0.0, -v.position.y)), v.axis_y);
}

// Blue dies first and then green, so a flame reddens toward its edge.
fn flame(color: vec3f, heat: f32) -> vec3f {
    let h = clamp(heat, 0.0, 1.2);
    return color * h * h * vec3f(1.0, 0.2 + 0.8 * h, 0.05 + 0.95 * h * h);
}

fn fragment(f: Fragment) -> vec4f {
    let p = 2.0 * f.uv - 1.0;
    let life = f.data1.x;
    let shift = 90.0 * f.data1.y;
    let radius = length(p);
    let inside = saturate(1.0 - radius);
    let color = f.data0.rgb * (f.data0.a * props.gain);

    if f.data1.z > 0.5 && f.data1.z < 1.5 {
        let y = f.uv.y;
        let q = vec2f(p.x * 2.4 / (0.35 + y) + shift, 4.0 * y - 2.5 * life);
        let licks = fx_fbm2(q, 4u, 2.3, 0.62, 0u);
        let outline = 2.5 * y * sqrt(saturate(y)) * (1.0 - y) + 0.2 * (1.0 - y);
        let body = 1.0 - abs(p.x) / max(outline, 0.01);
        let heat = body * (1.15 - 0.6 * y) + licks * (0.25 + 0.9 * y) - 0.45 * life;
        return vec4f(flame(color, heat * saturate(3.0 * body + 0.9) * saturate(12.0 * y) * saturate(5.0 - 5.0 * y) * saturate(6.0 - 6.0 * abs(p.x))), 0.0);
    }

    let around = p / max(radius, 1e-4);
    let rays = 0.65 * fx_value_noise2(2.6 * around + shift, 1u) + 0.35 * fx_value_noise2(8.0 * around + shift, 2u);
    let grain = fx_value_noise2(9.0 * p + shift, 3u);
    if f.data1.z < 0.5 {
        let reach = 0.16 + 1.1 * rays * rays * rays;
        let heat = saturate(1.0 - radius / reach) * (1.05 + 0.35 * grain) * saturate(4.0 * inside) - 0.4 * life;
        let halo = 0.035 * inside * inside * inside * vec3f(1.0, 0.55, 0.3);
        return vec4f((flame(color, heat) + color * halo) * zero_soft_fade(f, 0.02), 0.0);
    }

    let soot = smoothstep(0.0, 0.8, inside * (0.35 + 1.1 * rays) + 0.2 * (grain - 0.5) * inside);
    let pit = smoothstep(0.24, 0.17, radius + 0.14 * (grain - rays));
    let ember = pit * (0.35 + 0.8 * grain) * exp(-7.0 * life);
    return vec4f(flame(color, ember), max(0.7 * soot, 0.92 * pit) * f.data0.a);
}
