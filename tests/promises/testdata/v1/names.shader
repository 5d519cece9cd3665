#include "@builtin::shaderModules.billboard"
#include "@builtin::shaderModules.pbr_shading"
#property a float 1.0 0..1 "A."
#property b float2 [1, 2] "B."
#property c float3 [1, 2, 3] "C."
#property d float4 [1, 2, 3, 4] "D."
#property e color [1, 1, 1, 1] "E."
#property n int 1 0.. "N."
#property picture texture white "Picture."
#property vertexBoundsDilation float 2.0 "Metres."

fn vertex_clip(v: Vertex) -> Varyings {
    let axes = v.origin + v.axis_x + v.axis_y + v.axis_z + v.scale + f32(v.index + v.element);
    let world = zero_place(v, v.position) + axes + zero_sample_level(props_picture, v.uv, 0.0).rgb;
    var out = zero_vertex_at(v, world, zero_unit(v.normal, zero_view(world)));
    out.clip = zero_clip(out.world + out.normal) + zero_vertex(v).clip + zero_billboard(v).clip + zero_billboard_turned(v, 1.0).clip;
    out.uv = zero_billboard_axis(v, v.axis_y).uv + zero_billboard_streak(v).uv;
    out.color = v.color;
    out.data0 = v.data0;
    out.data1 = v.data1;
    out.data2 = v.data2;
    out.data3 = v.data3;
    return out;
}

fn of_scene() -> vec3f {
    let matrices = scene.view * scene.projection * scene.view_projection * scene.transform * scene.inverse_transform;
    let camera = scene.camera_position + scene.camera_right + scene.camera_up + scene.camera_forward + scene.origin;
    let stage = scene.sun_direction + scene.sun_color + scene.ambient + scene.sky_color + scene.horizon_color + scene.ground_color;
    return matrices[0].xyz + camera + stage + vec3f(scene.resolution, scene.time + scene.orthographic + scene.fog + scene.shadow_pass);
}

fn fragment(f: Fragment) -> vec4f {
    let lanes = f.color + f.data0 + f.data1 + f.data2 + f.data3 + props.d + props.e;
    let sampled = zero_sample(props_picture, f.uv + props.b) + zero_sample_clamp(props_picture, f.pixel);
    let behind = zero_scene_color(f.screen) + zero_refract(f, f.uv) + zero_scene_depth(f.screen) + zero_soft_fade(f, f.depth);
    var surface: PbrSurface = zero_pbr_surface(f);
    surface.base_color = zero_local(f.world) + f.origin + f.view + props.c;
    surface.metallic = props.a + f32(props.n) + f32(f.front_facing);
    surface.roughness = zero_sun_visibility(f.world, f.normal);
    surface.normal = zero_bump(f, f.uv.x);
    surface.emissive = zero_sky(f.normal, 0.5) + zero_volume_shade(f, behind, f.normal) + of_scene();
    surface.occlusion = 0.5;
    return vec4f(zero_pbr_shade(f, surface), 1.0) + lanes + sampled;
}
