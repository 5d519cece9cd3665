// What all passes know of an image's volumes. volumes.go describes the textures, in which each volume has a region.
// Positions are in cells from the box's least corner. Extinction and emission are per length of the box's longest side.

struct procgen_Volume {
    to_cells: mat4x4f,      // from the world
    to_world: mat4x4f,
    size: vec3f,            // in cells
    per_cell: f32,          // 1 over the longest side
    corner: vec3f,          // of its region in the fine textures
    extinction: f32,        // of a density of 1
    albedo: vec3f,
    anisotropy: f32,
    fire: vec3f,
    kelvin: f32,
    flame: f32,
    scattering: f32,
    fire_light: f32,
    edge_fade: f32,         // in cells
    detail: f32,
    detail_frequency: f32,
    time: f32,
    count: u32,             // of the image's volumes
}

const PROCGEN_BRICK = 4.0;  // cells along the side of a coarse texel

fn procgen_bricks(size: vec3f) -> vec3f {
    return max(ceil(size / PROCGEN_BRICK), vec3f(2.0));
}

// Where a ray enters and leaves a box at the origin. It misses unless x < y.
fn procgen_box_span(start: vec3f, direction: vec3f, size: vec3f) -> vec2f {
    let rate = 1.0 / select(direction, vec3f(1e-20), abs(direction) < vec3f(1e-20));
    let near = min(-start * rate, (size - start) * rate);
    let far = max(-start * rate, (size - start) * rate);
    return vec2f(max(max(near.x, near.y), max(near.z, 0.0)), min(min(far.x, far.y), far.z));
}

// Trilinear filtering within a region of a texture. All are in texels.
fn procgen_linear(image: texture_3d<f32>, corner: vec3f, size: vec3f, at: vec3f) -> vec4f {
    return textureSampleLevel(image, procgen_clamp, (corner + clamp(at, vec3f(0.5), size - 0.5)) / vec3f(textureDimensions(image)), 0.0);
}

// A quadratic B-spline from eight trilinear taps. Its slope is continuous, so no cells show.
// After Sigg and Hadwiger, "Fast Third-Order Texture Filtering" (2005).
fn procgen_smooth(image: texture_3d<f32>, corner: vec3f, size: vec3f, at: vec3f) -> vec4f {
    let middle = floor(at) + 0.5;
    let f = at - middle;
    let t = 0.5 + 0.5 * f;
    let scale = 1.0 / vec3f(textureDimensions(image));
    // The taps close up toward the outermost texels, which so keep their own values.
    let inside = clamp(at, vec3f(0.5), size - 0.5);
    let apart = saturate(2.0 * min(at, size - at) - 1.0);
    let a = (corner + mix(inside, max(middle - (0.5 - f) * (0.5 - f) / (1.0 - f), vec3f(0.5)), apart)) * scale;
    let b = (corner + mix(inside, min(middle + (0.5 + f) * (0.5 + f) / (1.0 + f), size - 0.5), apart)) * scale;
    return mix(
        mix(procgen_tap_pair(image, a, b.x, t.x), procgen_tap_pair(image, vec3f(a.x, b.y, a.z), b.x, t.x), t.y),
        mix(procgen_tap_pair(image, vec3f(a.xy, b.z), b.x, t.x), procgen_tap_pair(image, vec3f(a.x, b.yz), b.x, t.x), t.y), t.z);
}

fn procgen_tap_pair(image: texture_3d<f32>, at: vec3f, other_x: f32, t: f32) -> vec4f {
    return mix(textureSampleLevel(image, procgen_clamp, at, 0.0), textureSampleLevel(image, procgen_clamp, vec3f(other_x, at.yz), 0.0), t);
}

// Sunlight is stored as exp(−optical depth / 8), which filters well and gives the orders of scattering as its powers.
const PROCGEN_SUN_ROOT = 8.0;

fn procgen_direct_sun(stored: f32) -> f32 {
    let fourth = stored * stored * stored * stored;
    return fourth * fourth;
}

// The coarse texel that holds the sunlight at a position. The outermost texels lie on the box's faces, where shadows leave it.
fn procgen_sun_texel(at: vec3f, size: vec3f) -> vec3f {
    return 0.5 + at / size * (procgen_bricks(size) - 1.0);
}

// The stored sunlight that reaches a point through every volume but one.
fn procgen_sun_through_volumes(world: vec3f, except: u32) -> f32 {
    var through = 1.0;
    for (var i = 0u; i < procgen_volumes[0].count; i++) {
        let to_cells = procgen_volumes[i].to_cells;
        let size = procgen_volumes[i].size;
        let start = (to_cells * vec4f(world, 1.0)).xyz;
        let toward = (to_cells * vec4f(scene.sun_direction, 0.0)).xyz;
        let span = procgen_box_span(start, toward, size);
        if i != except && span.x < span.y {
            let texel = procgen_sun_texel(start + toward * span.x, size);
            through *= procgen_smooth(procgen_ambient, procgen_volumes[i].corner / PROCGEN_BRICK, procgen_bricks(size), texel).a;
        }
    }
    return through;
}

// A knot is a point of a ray: metres ahead of the camera, and the optical depth and the summed light in front of it.
// Between two knots the volume is taken as uniform.
fn procgen_between_knots(a: vec3f, b: vec3f, ahead: f32) -> vec2f {
    let u = saturate((ahead - a.x) / max(b.x - a.x, 1e-20));
    let thickness = max(b.y - a.y, 1e-2);
    return vec2f(mix(a.y, b.y, u), mix(a.z, b.z, (1.0 - exp(-thickness * u)) / (1.0 - exp(-thickness))));
}
