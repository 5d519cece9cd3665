// Turns the depth buffer into metres ahead of the camera. Depth and SAMPLES are written for the sample count.

struct Lens {
    scale: f32,
    bias: f32,
    orthographic: f32,
}

@group(0) @binding(0) var<uniform> lens: Lens;
@group(0) @binding(1) var depth: Depth;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(procgen_cover(corner), 0.0, 1.0);
}

// The farthest sample counts, so that a soft card leaves no dark fringe around what stands in front of it.
@fragment
fn metres(@builtin(position) pixel: vec4f) -> @location(0) f32 {
    var z = 1.0;
    for (var i = 0; i < SAMPLES; i++) {
        z = min(z, textureLoad(depth, vec2i(pixel.xy), i));
    }
    return select(lens.scale * select(1.0 / z, z, lens.orthographic > 0.5) + lens.bias, 1e30, z <= 0.0);
}
