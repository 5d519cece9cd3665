#property tint color [1, 0.5, 0.15, 1] "Multiplies each element's colour."
#property gain float 2.0 0..20 "Brightness."

fn fragment(f: Fragment) -> vec4f {
    let glow = 1.0 - smoothstep(0.0, 0.5, distance(f.uv, vec2f(0.5)));
    let color = f.color * props.tint;
    return vec4f(color.rgb * props.gain, color.a * glow);
}
