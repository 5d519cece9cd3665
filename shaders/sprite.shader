// Draws each instance of a unit mesh.quad as a billboard that is scale.x wide and scale.y tall.
// data0 holds the velocity and the roll. data1 holds the position in the flipbook, the life, a seed, and the stretch minus 1.
#include "@builtin::shaderModules.sprite"

// The fragment needs only its place on the sprite, and not both axes. Each further varying slows the drawing of many small sprites.
fn vertex_clip(v: Vertex) -> Varyings {
    var out = sprite_vertex(v);
    out.data2 = vec4f(2.0 * (out.data2.xyz * v.position.x + out.data3.xyz * v.position.y), out.data2.w);
    out.data3 = vec4f();
    return out;
}

fn fragment(f: Fragment) -> vec4f {
    let p = vec2f(2.0, -2.0) * (f.uv - 0.5);
    let shape = sprite_shape(props.shape, p, f.data1.x, f.data1.y);
    let slope = look_slope(shape.height, p);
    var texel = zero_sample_clamp(props_texture, sprite_cell(textureDimensions(props_texture), f.uv, f.data0.x));
    if props.frame_blend == 1 {
        texel = sprite_crossfade(texel, zero_sample_clamp(props_texture, sprite_cell(textureDimensions(props_texture), f.uv, f.data0.y)), f.data0.z);
    }
    var color = vec4f(look_tint(f.color.rgb, shape), f.color.a);
    if props.lit == 1 && scene.shadow_pass < 0.5 {
        let relief = (scene.camera_right * slope.x + scene.camera_up * slope.y) * f32(props.shape == SPRITE_SMOKE);
        color = vec4f(color.rgb * sprite_light(f, zero_unit(sprite_ball(f, p, f.data2.xyz) + relief, f.view), shape.cover * texel.a), color.a);
    }
    let bend = select(slope / max(length(slope), 1.0), look_texel_bend(texel.rg), props.shape == SPRITE_SQUARE);
    return look_finish(f, color, texel, shape.cover * f.data1.z, bend);
}
