// The crown of droplets that a raindrop throws up, on an upright unit quad. Draw it additive.
// data0.x runs from 0 to 1 over its life, and data0.y sets each apart.
#include "@builtin::shaderModules.billboard"
#include "@builtin::shaderModules.pbr_shading"

#property gain float 1.8 0..10 "Brightness."

fn vertex_clip(v: Vertex) -> Varyings {
    var standing = v;
    standing.position.y += 0.5;
    return zero_billboard_axis(standing, vec3f(0.0, 1.0, 0.0));
}

fn fragment(f: Fragment) -> vec4f {
    let life = f.data0.x;
    let p = vec2f(f.uv.x - 0.5, f.uv.y);
    let drawn = max(0.025, 0.7 * fwidth(p.x));
    var cover = 0.5 * exp(-90.0 * p.x * p.x - 14.0 * p.y) * (1.0 - life);
    for (var i = 0.0; i < 5.0; i += 1.0) {
        let h = fract((f.data0.y + 0.37 * i) * vec2f(13.7, 29.3));
        let off = p - vec2f(0.17 * (i + h.x - 2.5) * life, (0.9 + 2.0 * h.y) * life * (1.0 - life));
        cover += exp(-dot(off, off) / (drawn * drawn)) * 0.000625 / (drawn * drawn);
    }
    if cover < 0.01 {
        discard;
    }
    let light = zero_volume_shade(f, vec3f(props.gain), vec3f(0.0, 1.0, 0.0));
    return vec4f(light / (1.0 + 2.0 * light.b), saturate(cover) * (1.0 - life * life));
}
