@group(0) @binding(1) var depth: procgen_Depth;

fn farthest(pixel: vec2u, width: u32) -> f32 {
    var z = 1.0;
    for (var i = 0; i < PROCGEN_SAMPLES; i++) {
        z = min(z, textureLoad(depth, pixel, i));
    }
    return z;
}
