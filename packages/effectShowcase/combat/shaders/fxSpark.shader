// A hot streak that trails behind its point, on a unit mesh.quad with the additive blend.
// It lies along the element's Y axis, scale.y long and scale.x wide. data0 is the colour and opacity.
#include "@builtin::shaderModules.billboard"

#property gain float 1.0 0..50 "Multiplies the colour."

fn vertex_clip(v: Vertex) -> Varyings {
    // A streak thinner than a few pixels is drawn wider and dimmer, so that it does not flicker.
    let pixel = 2.0 * zero_clip(v.origin).w / (scene.projection[1][1] * scene.resolution.y);
    var card = v;
    card.scale.x = max(v.scale.x, 3.0 * pixel);
    card.scale.y = max(v.scale.y, card.scale.x);
    card.origin -= v.axis_y * (0.5 * (card.scale.y - card.scale.x));
    var out = zero_billboard_streak(card);
    out.data0.a *= v.scale.x / max(card.scale.x, 1e-6);
    out.data1.x = 0.5 * card.scale.x / max(card.scale.y, 1e-6);
    return out;
}

fn fragment(f: Fragment) -> vec4f {
    let cap = f.data1.x;
    let tail = saturate(f.uv.y / (1.0 - cap));
    let p = vec2f((2.0 * f.uv.x - 1.0) / (0.45 + 0.55 * tail), max(f.uv.y - 1.0 + cap, 0.0) / max(cap, 1e-4));
    let body = saturate(1.0 - dot(p, p));
    let heat = body * body * tail;

    // Blue dies first and then green, so the edge and the tail are redder than the head.
    let cooling = vec3f(1.0, 0.25 + 0.75 * heat, heat * heat);
    return vec4f(f.data0.rgb * cooling * props.gain, f.data0.a * heat * body);
}
