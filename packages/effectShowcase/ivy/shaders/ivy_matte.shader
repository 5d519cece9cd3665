// Grass and shrubs in the colour of its vertices, with no reflection of the sky. It does not read data0 to data3.
#include "@builtin::shaderModules.pbr_shading"

fn fragment(f: Fragment) -> vec4f {
    let sun = saturate(0.2 + 0.8 * dot(f.normal, scene.sun_direction)) * zero_sun_visibility(f.world, f.normal);
    return vec4f(f.color.rgb * (scene.ambient + sun * scene.sun_color), 1.0);
}
