// Averages the four samples of each pixel.

@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;
@group(0) @binding(1) var mean: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(mean)) {
        let sum = textureLoad(samples, id.xy, 0) + textureLoad(samples, id.xy, 1)
            + textureLoad(samples, id.xy, 2) + textureLoad(samples, id.xy, 3);
        textureStore(mean, id.xy, sum / 4.0);
    }
}
