// A draw without a material: grey PBR for surfaces, and its own colour, unlit, for lines and dots.
fn fragment(f: Fragment) -> vec4f {
    if PROCGEN_SHAPE != PROCGEN_TRIANGLES {
        return vec4f(0.8 * f.color.rgb, 1.0);
    }
    return vec4f(procgen_shade(f, f.normal, 0.35 * f.color.rgb, 0.0, 0.6, 0.0), 1.0);
}
