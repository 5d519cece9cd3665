@group(0) @binding(1) var<storage> pixels: array<procgen_Pixel>;

fn farthest(pixel: vec2u, width: u32) -> f32 {
    let z = pixels[pixel.y * width + pixel.x].depth;
    return min(min(z.x, z.y), min(z.z, z.w));
}
