// The sprite shader with the other passes of a flipbook: motion vectors, six-way lighting and emission. They are packed as
// in Unity's Visual Effect Graph, and all have the layout of `texture`.
#include "@builtin::shaderModules.sprite"
#property motion_texture texture normal "Motion vectors. Red is rightward, green is upward, and one half is rest."
#property motion_scale float 0.0 "The fraction of a frame's size that a full motion vector moves in one frame."
#property six_way int 0 0..1 "1 takes the opacity from the six-way lightmaps, and lights a lit sprite by them."
#property six_way_positive texture linear "Light from the right, the top and the back, and then opacity."
#property six_way_negative texture linear "Light from the left, the bottom and the front, and then emission."
#property six_way_scale float 1.0 0.. "Multiplies the six-way lightmaps."
#property six_way_linear int 0 0..1 "1 if the six-way lightmaps are linear, and 0 if they are sRGB-encoded."
#property emission_texture texture white "Light that is added whatever the opacity and the lighting."
#property emission float3 [0, 0, 0] "Multiplies the emission."
#property emission_from_six_way int 0 0..1 "1 takes the emission from the alpha of six_way_negative."
#property straight_alpha int 0 0..1 "1 says that the colours have straight alpha, although the blend is premultiplied."

// What one frame holds at a point.
struct FlipbookTexel {
    color: vec4f,
    positive: vec3f,
    negative: vec3f,
    emission: vec3f,
}

// The lightmaps are data textures because their alpha is not the opacity of their colours, so they are decoded here.
fn flipbook_decode(stored: vec3f) -> vec3f {
    let decoded = select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
    return select(decoded, stored, props.six_way_linear == 1);
}

// Returns a frame as it would be `ahead` frames later.
fn flipbook_texel(at: vec2f, frame: f32, ahead: f32) -> FlipbookTexel {
    let motion = (zero_sample_clamp(props_motion_texture, sprite_cell(textureDimensions(props_motion_texture), at, frame)).rg * 2.0 - 1.0) * vec2f(1.0, -1.0);
    let uv = at - motion * (props.motion_scale * ahead);
    let color = zero_sample_clamp(props_texture, sprite_cell(textureDimensions(props_texture), uv, frame));
    let positive = zero_sample_clamp(props_six_way_positive, sprite_cell(textureDimensions(props_six_way_positive), uv, frame));
    let negative = zero_sample_clamp(props_six_way_negative, sprite_cell(textureDimensions(props_six_way_negative), uv, frame));
    let emission = zero_sample_clamp(props_emission_texture, sprite_cell(textureDimensions(props_emission_texture), uv, frame));
    return FlipbookTexel(
        vec4f(color.rgb, select(color.a, positive.a, props.six_way == 1)), flipbook_decode(positive.rgb), flipbook_decode(negative.rgb),
        select(emission.rgb * emission.a, vec3f(negative.a), props.emission_from_six_way == 1));
}

// Each frame's colour and lightmaps count by its opacity, so a transparent frame fades the other without darkening it.
fn flipbook_crossfade(first: FlipbookTexel, second: FlipbookTexel, weight: f32) -> FlipbookTexel {
    let alpha = mix(first.color.a, second.color.a, weight);
    let share = select(weight, weight * second.color.a / max(alpha, 1e-9), alpha > 0.0);
    var color = sprite_crossfade(first.color, second.color, weight);
    if props.straight_alpha == 1 {
        color = vec4f(mix(first.color.rgb, second.color.rgb, share), alpha);
    }
    return FlipbookTexel(
        color, mix(first.positive, second.positive, share), mix(first.negative, second.negative, share), mix(first.emission, second.emission, weight));
}

fn vertex_clip(v: Vertex) -> Varyings {
    return sprite_vertex(v);
}

fn fragment(f: Fragment) -> vec4f {
    let p = vec2f(2.0, -2.0) * (f.uv - 0.5);
    let shape = sprite_shape(props.shape, p, f.data1.x, f.data1.y);
    let heading = f.data3.w;
    var t = flipbook_texel(f.uv, f.data0.x, f.data0.z * heading);
    if props.frame_blend == 1 {
        t = flipbook_crossfade(t, flipbook_texel(f.uv, f.data0.y, (f.data0.z - 1.0) * heading), f.data0.z);
    }
    var rgb = look_tint(f.color.rgb, shape) * t.color.rgb;
    if props.lit == 1 && scene.shadow_pass < 0.5 {
        if props.six_way == 1 {
            let axes = mat3x3f(f.data2.xyz, f.data3.xyz, -sprite_front(f));
            let maps = procgen_SixWay(axes, t.positive * props.six_way_scale, t.negative * props.six_way_scale);
            rgb *= procgen_six_way(f, maps, f.data2.w, 0.25 * f.data1.w);
        } else {
            rgb *= sprite_light(f, zero_unit(sprite_ball(f, p, f.data2.xyz * p.x + f.data3.xyz * p.y), f.view), shape.cover * t.color.a);
        }
    }
    let emitted = t.emission * props.emission * zero_tint().rgb;
    if PROCGEN_BLEND == PROCGEN_PREMULTIPLIED {
        // The colour's alpha includes the host's tint, which look_finish applies to premultiplied light as well.
        let fade = f.color.a / max(zero_tint().a, 1e-9);
        rgb = select(rgb + emitted, (rgb * t.color.a + emitted) * fade, props.straight_alpha == 1);
    } else if PROCGEN_BLEND == PROCGEN_ADDITIVE && props.raw == 0 {
        rgb = rgb * t.color.a + emitted;
        t.color.a = 1.0;
    } else {
        rgb += emitted;
    }
    return look_finish(f, vec4f(rgb, f.color.a), vec4f(1.0, 1.0, 1.0, t.color.a), shape.cover * f.data1.z, look_texel_bend(t.color.rg));
}
