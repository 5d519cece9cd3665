// Turns depth into metres ahead of the camera. Binding 1 and farthest are written for where the depth is kept.
// The farthest sample counts, so that a soft card leaves no dark fringe around what stands in front of it.

struct Lens {
    scale: f32,
    bias: f32,
    orthographic: f32,
}

@group(0) @binding(0) var<uniform> lens: Lens;
@group(0) @binding(2) var metres: texture_storage_2d<r32float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(metres)) {
        return;
    }
    let z = farthest(id.xy, textureDimensions(metres).x);
    let ahead = select(lens.scale * select(1.0 / z, z, lens.orthographic > 0.5) + lens.bias, 1e30, z <= 0.0);
    textureStore(metres, id.xy, vec4f(ahead));
}
