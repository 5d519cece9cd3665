// The fragment functions of the viewport's view modes. One of them replaces each material's own.

fn procgen_view_light(f: Fragment) -> f32 {
    return select(1.0, 0.45 + 0.55 * abs(dot(f.normal, f.view)), dot(f.normal, f.normal) > 0.5);
}

// Each channel of the colour falls to 0 at one side of the triangle, if that side is an edge of its polygon.
fn procgen_view_wireframe(f: Fragment) -> vec4f {
    let pixels = f.color.rgb / max(fwidth(f.color.rgb), vec3f(1e-9));
    let line = saturate(1.1 - min(pixels.x, min(pixels.y, pixels.z)));
    return vec4f(mix(vec3f(0.07, 0.08, 0.1) * procgen_view_light(f), vec3f(0.85), line), 1.0);
}

// A back face shows the normal that the mesh has, so that a flipped face stands out.
fn procgen_view_normals(f: Fragment) -> vec4f {
    return vec4f(pow(saturate(0.5 + select(-0.5, 0.5, f.front_facing) * f.normal), vec3f(2.2)), 1.0);
}

fn procgen_view_uv(f: Fragment) -> vec4f {
    let cell = floor(16.0 * f.uv);
    let tint = pow(vec3f(0.2 + 0.8 * fract(f.uv), 0.5), vec3f(2.2));
    return vec4f(tint * select(1.0, 0.35, fract(0.5 * (cell.x + cell.y)) > 0.25) * procgen_view_light(f), 1.0);
}

fn procgen_view_attribute(f: Fragment) -> vec4f {
    return vec4f(f.color.rgb * procgen_view_light(f), 1.0);
}
