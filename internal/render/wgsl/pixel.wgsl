// A pixel's four samples, as compute passes keep them. A picture of one sample has four alike.

struct procgen_Pixel {
    red_green: vec4u,   // pairs of half floats
    blue_alpha: vec4u,
    depth: vec4f,
}

// Where Vulkan, Metal and Direct3D all put the samples, from the pixel's middle.
const PROCGEN_SAMPLE_X = vec4f(-0.125, 0.375, -0.375, 0.125) * f32(PROCGEN_SAMPLES / 4);
const PROCGEN_SAMPLE_Y = vec4f(-0.375, -0.125, 0.125, 0.375) * f32(PROCGEN_SAMPLES / 4);

// A column for each sample.
fn procgen_unpack(pixel: procgen_Pixel) -> mat4x4f {
    var colors: mat4x4f;
    for (var i = 0; i < 4; i++) {
        colors[i] = vec4f(unpack2x16float(pixel.red_green[i]), unpack2x16float(pixel.blue_alpha[i]));
    }
    return colors;
}

fn procgen_pack(colors: mat4x4f, depth: vec4f) -> procgen_Pixel {
    var pixel = procgen_Pixel(vec4u(), vec4u(), depth);
    for (var i = 0; i < 4; i++) {
        let color = min(colors[i], vec4f(65504.0));
        pixel.red_green[i] = pack2x16float(color.rg);
        pixel.blue_alpha[i] = pack2x16float(color.ba);
    }
    return pixel;
}
