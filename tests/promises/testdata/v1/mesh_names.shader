#include "@builtin::shaderModules.surface"
#include "@builtin::shaderModules.pbr_shading"

fn vertex_clip(v: Vertex) -> Varyings {
    return surface_vertex(v);
}

fn fragment(f: Fragment) -> vec4f {
    return vec4f(zero_normal_map(f, f.uv, vec3f(0.5, 0.5, 1.0), 1.0), 1.0);
}
