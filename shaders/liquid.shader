// A clear liquid for particles.surface: it refracts and tints what lies behind it, reflects the sky, and carries foam in data0.x.
#include "@builtin::shaderModules.surface"
#include "@builtin::shaderModules.pbr_shading"
#include "@builtin::shaderModules.noise"
#property color color [0.3, 0.72, 0.75, 1] "The colour that white light has after one metre of the liquid."
#property murk color [0.01, 0.06, 0.08, 1] "The colour that deep liquid scatters back."
#property roughness float 0.1 0..1 "Blurs the reflections."
#property refraction float 0.25 0..1 "How far the surface shifts what is behind it, as a fraction of the distance to that."
#property thickness float 1.0 0.001.. "The most liquid that a ray is taken to cross, in metres."
#property foam_size float 0.03 0.001.. "The size of the foam's cells, in metres."

fn vertex_clip(v: Vertex) -> Varyings {
    return surface_vertex(v);
}

fn fragment(f: Fragment) -> vec4f {
    // The liquid is taken to reach the solid surface behind it.
    let gap = clamp(zero_scene_depth(f.screen) - f.depth, 0.0, props.thickness);
    let bend = refract(-f.view, f.normal, 0.75) + f.view;
    let metres = select(f.depth, 1.0, scene.orthographic != 0.0) * 2.0 / abs(scene.projection[1][1]); // in one screen height
    let shift = vec2f(dot(bend, scene.camera_right), dot(bend, scene.camera_up)) * (4.0 * props.refraction * min(gap, 0.15 * props.thickness) / metres);
    let clear = pow(max(props.color.rgb * zero_tint().rgb, vec3f(1e-6)), vec3f(gap + 0.03));
    let facing = saturate(dot(f.normal, f.view));
    let mirrored = 0.02 + 0.98 * pow(1.0 - facing, 5.0);

    let p = zero_local(f.world) / props.foam_size;
    let detail = saturate(1.5 - 1.5 * length(fwidth(p)));
    var foam = 0.0;
    if f.data0.x > 0.07 {
        let lace = 0.6 * (0.22 - abs(noise_perlin3(0.45 * p, 1u))) + 0.4 * detail * noise_perlin3(2.3 * p, 2u);
        foam = smoothstep(0.1, 1.0, f.data0.x * (1.25 + 2.2 * lace));
    }

    var surface = zero_pbr_surface(f);
    surface.base_color = mix(props.murk.rgb * (1.0 - clear.g) + 0.25 * f.data0.x * sqrt(props.color.rgb), vec3f(0.85), foam);
    surface.roughness = mix(props.roughness, 0.6, foam);
    let through = zero_refract(f, shift) * clear * (1.0 - mirrored) * (1.0 - foam) * (1.0 - 0.4 * f.data0.x);
    return vec4f(zero_pbr_shade(f, surface) * zero_tint().rgb + through, 1.0);
}
