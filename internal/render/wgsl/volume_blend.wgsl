// Blends what volume_march.wgsl has found over the solid draws. Instance 0 covers each pixel's far samples, and instance 1 its near ones.

@group(0) @binding(0) var marched: texture_2d<u32>;

struct Covered {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat) near: u32,
}

@vertex
fn cover(@builtin(vertex_index) corner: u32, @builtin(instance_index) near: u32) -> Covered {
    return Covered(vec4f(procgen_cover(corner), 0.0, 1.0), near);
}

struct Blended {
    @location(0) color: vec4f,
    @builtin(sample_mask) samples: u32,
}

@fragment
fn blend_volumes(c: Covered) -> Blended {
    let texel = textureLoad(marched, vec2i(c.pixel.xy), 0);
    let halves = select(texel.xy, texel.zw & vec2u(0xffffffffu, 0xfffffff0u), c.near == 1u);
    let samples = select(~texel.w, texel.w, c.near == 1u) & 15u;
    return Blended(vec4f(unpack2x16float(halves.x), unpack2x16float(halves.y)), select(samples, 0u, all(halves == vec2u())));
}
