// A waxy leaf with pale veins. uv is the position in the leaf's plane, from its stalk.
// data0 is how far the leaf is folded, a random number, and how much of the sky the other leaves hide.
#include "@builtin::shaderModules.pbr_shading"

#property vein_color color [0.14, 0.23, 0.06, 1] "The veins."
#property roughness float 0.5 0..1 "Of the upper side."
#property vertexBoundsDilation float 0.1 "Metres by which folding may move a vertex."

fn vertex_clip(v: Vertex) -> Varyings {
    let angle = 1.45 * v.data0.x * sign(v.position.x);
    let rotation = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
    var folded = v;
    folded.position = vec3f(rotation * v.position.xy, v.position.z);
    folded.normal = vec3f(rotation * v.normal.xy, v.normal.z);
    return zero_vertex(folded);
}

fn fragment(f: Fragment) -> vec4f {
    // Five veins run from the stalk to the tips of the lobes, one radian apart, and finer ones branch off them.
    let radius = length(f.uv);
    let angle = atan2(f.uv.x, f.uv.y + 1e-5);
    let aside = radius * abs(angle - clamp(round(angle), -2.0, 2.0));
    let pixel = length(fwidth(f.uv));
    let width = 0.02 * (1.1 - radius);
    let thick = smoothstep(width + pixel, 0.0, aside) * width / (width + 0.5 * pixel);
    let fine = smoothstep(0.16, 0.0, abs(fract(6.0 * (radius - 0.9 * aside) + f.data0.y) - 0.5)) * saturate(1.0 - 14.0 * pixel);

    var surface = zero_pbr_surface(f);
    surface.base_color = mix(f.color.rgb * (0.8 + 0.4 * radius), props.vein_color.rgb, saturate(thick + 0.12 * fine));
    surface.normal = zero_bump(f, 0.004 * smoothstep(0.0, 0.25, aside));
    surface.roughness = select(0.8, props.roughness + 0.15 * f.data0.y, f.front_facing);
    surface.occlusion = f.data0.z;
    // The sun shines through a leaf from behind.
    let behind = saturate(-dot(f.normal, scene.sun_direction)) * zero_sun_visibility(f.world, -f.normal);
    surface.emissive = surface.base_color * vec3f(0.5, 0.55, 0.15) * scene.sun_color * behind;
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
