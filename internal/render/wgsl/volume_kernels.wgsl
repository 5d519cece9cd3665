// What the compute passes of volumes share.

struct Job {
    volume: u32,
    grids: u32,         // a bit for each of the three grids that the volume has
    axis: u32,
    lamps: u32,         // how many of procgen_lights are not fires
    own_lights: u32,    // where in procgen_lights the volume's fire is
}

@group(1) @binding(0) var<uniform> job: Job;
@group(1) @binding(1) var<storage> procgen_volumes: array<procgen_Volume>;
@group(1) @binding(2) var medium: texture_3d<f32>;
@group(1) @binding(3) var coarse: texture_3d<f32>;
@group(1) @binding(4) var gaps: texture_3d<f32>;
@group(1) @binding(5) var procgen_ambient: texture_3d<f32>;
@group(1) @binding(6) var source: texture_3d<f32>;

const LARGEST_HALF = 60000.0;

// The linear colour of a black body, with a largest channel of 1. The Planckian locus is the fit of Krystek,
// "An algorithm to calculate correlated colour temperature" (1985).
fn black_body(kelvin: f32) -> vec3f {
    let k = clamp(kelvin, 1000.0, 15000.0);
    let powers = vec3f(1.0, k, k * k);
    let u = dot(powers, vec3f(0.860117757, 1.54118254e-4, 1.28641212e-7)) / dot(powers, vec3f(1.0, 8.42420235e-4, 7.08145163e-7));
    let v = dot(powers, vec3f(0.317398726, 4.22806245e-5, 4.20481691e-8)) / dot(powers, vec3f(1.0, -2.89741816e-5, 1.61456053e-7));
    let xyz = vec3f(3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v);
    let color = max(xyz * mat3x3f(3.2406, -1.5372, -0.4986, -0.9689, 1.8758, 0.0415, 0.0557, -0.2040, 1.0570), vec3f());
    return color / max(color.r, max(color.g, color.b));
}

// What a texel of the medium emits: its smoke glows as a black body, and its flame adds to that.
fn emission(volume: u32, here: vec4f) -> vec3f {
    let heat = here.g * here.g;
    if heat < 1e-4 {
        return vec3f();
    }
    return procgen_volumes[volume].fire * black_body(mix(300.0, procgen_volumes[volume].kelvin, here.g)) * (heat * heat * (here.r + here.b));
}

// How many bricks away the nearest one with any smoke or fire is, along the axis on which it is farthest.
fn gap_at(corner: vec3f, size: vec3f, at: vec3f) -> f32 {
    return textureLoad(gaps, vec3u((corner + clamp(at, vec3f(), size - 0.5)) / PROCGEN_BRICK), 0).r;
}

// The share of a stretch's own light that leaves it, for its optical depth.
fn escaping(depth: f32) -> f32 {
    return select((1.0 - exp(-depth)) / depth, 1.0 - 0.5 * depth, depth < 1e-2);
}
