// Takes over the rasteriser's samples, and puts the floor and the sky behind them if it has not.

struct Stage {
    ground_depth: vec3f,    // as in stage.wgsl
    pending: f32,           // 1 or 0
    drawn: f32,             // 0 if the rasteriser has not run
}

@group(0) @binding(0) var<uniform> stage: Stage;
@group(0) @binding(1) var color: procgen_Color;
@group(0) @binding(2) var depth: procgen_Depth;
@group(0) @binding(3) var backdrop: texture_2d<f32>;
@group(0) @binding(4) var<storage, read_write> pixels: array<procgen_Pixel>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(color);
    if any(id.xy >= size) {
        return;
    }
    var colors: mat4x4f;
    var depths: vec4f;
    for (var i = 0; i < 4; i++) {
        if stage.drawn > 0.5 {
            colors[i] = textureLoad(color, id.xy, i % PROCGEN_SAMPLES);
            depths[i] = textureLoad(depth, id.xy, i % PROCGEN_SAMPLES);
        }
        let at = ((vec2f(id.xy) + 0.5 + vec2f(PROCGEN_SAMPLE_X[i], PROCGEN_SAMPLE_Y[i])) / vec2f(size) - 0.5) * vec2f(2.0, -2.0);
        let ground = dot(stage.ground_depth, vec3f(at, 1.0));
        let z = select(0.0, ground, ground > 0.0 && ground <= 1.0);
        if stage.pending > 0.5 && z >= depths[i] {
            colors[i] = textureLoad(backdrop, id.xy, 0);
            depths[i] = z;
        }
    }
    pixels[id.y * size.x + id.x] = procgen_pack(colors, depths);
}
