// Averages the four samples of each pixel that compute passes have drawn.

@group(0) @binding(0) var<storage> pixels: array<procgen_Pixel>;
@group(0) @binding(1) var mean: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(mean);
    if all(id.xy < size) {
        textureStore(mean, id.xy, procgen_unpack(pixels[id.y * size.x + id.x]) * vec4f(0.25));
    }
}
