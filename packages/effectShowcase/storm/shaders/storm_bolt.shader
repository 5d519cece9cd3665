// Lightning, on a thin ribbon that is opened here to face the camera. Draw it additive.
// data0.x is the strength of the branch, data0.y is 1 on a fork, and data0.z runs from 0 at the cloud to 1 where it lands.
// data1.xyz is the direction along the branch.

#property color color [0.55, 0.6, 1.0, 1] "The glow. The core burns white."
#property channel float 1.0 "Brightness of the main channel; 1 at the peak of a stroke."
#property forks float 1.0 "Brightness of the forks."
#property leader float 0.0 0..1 "How far down the faint leader has felt its way, before the first stroke."
#property width float 0.6 0..5 "Metres across the main channel's glow."

// A ribbon is never drawn under this many pixels across: it is dimmed instead.
const LEAST_PIXELS = 5.0;

fn vertex_clip(v: Vertex) -> Varyings {
    let centre = zero_place(v, v.position);
    let view = zero_view(centre);
    let along = (scene.transform * vec4f(v.data1.xyz, 0.0)).xyz;
    let pixel = 2.0 * abs(zero_clip(centre).w) / (scene.projection[1][1] * scene.resolution.y);
    let width = props.width * v.data0.x;
    let drawn = max(width, LEAST_PIXELS * pixel);

    let feeling = 0.05 * smoothstep(0.0, 0.1, props.leader - v.data0.z) * step(1e-4, props.leader);
    let light = (mix(props.channel, 0.3 * props.forks, v.data0.y) + feeling) * smoothstep(0.0, 0.25, v.data0.z) * width / drawn;
    // Between strikes it has no area, and so costs nothing.
    let open = f32(props.channel + props.forks + props.leader > 1e-4);
    let across = zero_unit(cross(along, view), scene.camera_right) * ((v.uv.y - 0.5) * drawn * open);
    var out = zero_vertex_at(v, centre + across, view);
    out.data0.w = light * open;
    return out;
}

fn fragment(f: Fragment) -> vec4f {
    let side = f.uv.y * 2.0 - 1.0;
    let core = exp(-side * side * 22.0);
    let sheath = saturate(1.0 - side * side);
    return vec4f(props.color.rgb * (48.0 * core + 2.0 * sheath * sheath), f.data0.w);
}
