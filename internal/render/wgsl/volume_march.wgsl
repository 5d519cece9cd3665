// Marches each pixel's ray through all the volumes at once, as far as the solid surface behind them. `source` is the cells' light.
// With SURFACES, the normal and the depth take the place of light, as DrawSurfaces describes.

@group(2) @binding(0) var<uniform> lens: vec4f;     // as in depth.wgsl; w is 1 if knots are wanted
@group(2) @binding(1) var solids: procgen_Depth;
@group(2) @binding(2) var marched: texture_storage_2d<rgba32uint, write>;
@group(2) @binding(3) var knot_texels: texture_storage_2d<rgba32uint, write>;

const STRIDE = 0.8;     // cells in a step through thin smoke
const OPAQUE = 7.0;     // the optical depth at which a ray ends

struct Ray {
    start: vec3f,
    direction: vec3f,   // of a length that goes 1 m ahead of the camera
    jitter: f32,
}

// A Sample is what the volumes do to a ray at one point, for each metre ahead of the camera.
struct Sample {
    light: vec3f,
    extinction: f32,
    clear: f32,         // how far ahead there is certainly nothing
}

var<private> ray: Ray;
var<private> light: vec3f;      // summed so far
var<private> depth: f32;        // optical

fn hash3(cell: vec3i) -> vec3f {
    var h = bitcast<vec3u>(cell) * vec3u(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u);
    var x = h.x ^ h.y ^ h.z;
    x = (x ^ (x >> 15u)) * 0x27d4eb2fu;
    x ^= x >> 13u;
    return vec3f(vec3u(x, x >> 10u, x >> 20u) & vec3u(1023u)) / 511.5 - 1.0;
}

fn noise_row(cell: vec3i, t: f32) -> vec3f {
    return mix(hash3(cell), hash3(cell + vec3i(1, 0, 0)), t);
}

// Value noise in ±1.
fn noise3(p: vec3f) -> vec3f {
    let cell = vec3i(floor(p));
    let t = smoothstep(vec3f(), vec3f(1.0), fract(p));
    return mix(
        mix(noise_row(cell, t.x), noise_row(cell + vec3i(0, 1, 0), t.x), t.y),
        mix(noise_row(cell + vec3i(0, 0, 1), t.x), noise_row(cell + vec3i(0, 1, 1), t.x), t.y), t.z);
}

// The Henyey-Greenstein phase function, scaled so that its mean is 1.
fn phase(g: f32, cosine: f32) -> f32 {
    let x = 1.0 + g * g - 2.0 * g * cosine;
    return (1.0 - g * g) * inverseSqrt(x) / x;
}

// The light that smoke sends toward the camera. Each later order of scattering is rounder and reaches deeper:
// Wrenninge and others, "Oz: The Great and Volumetric" (2013).
fn scattered(volume: u32, lit: vec4f) -> vec3f {
    let albedo = procgen_volumes[volume].albedo;
    let g = procgen_volumes[volume].anisotropy;
    let cosine = dot(normalize(ray.direction), scene.sun_direction);
    let later = albedo * (2.0 * phase(0.5 * g, cosine) * lit.a * lit.a * lit.a + albedo * (1.2 * lit.a));
    let sun = phase(g, cosine) * procgen_direct_sun(lit.a) + later * procgen_volumes[volume].scattering;
    return albedo * (lit.rgb + 0.25 * scene.sun_color * sun);
}

// How much a texel of the medium counts toward normals and depth. Fire counts by its brightness.
fn presence(volume: u32, here: vec4f) -> f32 {
    let glow = emission(volume, here);
    return max(max(here.r, glow.r), max(glow.g, glow.b));
}

// The normal points down the slope of presence.
fn normal_and_depth(volume: u32, at: vec3f, world: vec3f) -> vec3f {
    let size = procgen_volumes[volume].size;
    let corner = procgen_volumes[volume].corner;
    var normal = vec3f();
    for (var axis = 0; axis < 3; axis++) {
        let apart = vec3f(vec3i(0, 1, 2) == vec3i(axis));
        let fall = presence(volume, procgen_linear(medium, corner, size, at - apart)) - presence(volume, procgen_linear(medium, corner, size, at + apart));
        normal += procgen_volumes[volume].to_world[axis].xyz * fall;
    }
    normal = zero_unit(normal, vec3f());
    return vec3f(dot(normal, scene.camera_right), dot(normal, scene.camera_up), dot(world, scene.camera_forward));
}

fn sample_volume(volume: u32, world: vec3f) -> Sample {
    let to_cells = procgen_volumes[volume].to_cells;
    let size = procgen_volumes[volume].size;
    let corner = procgen_volumes[volume].corner;
    var at = (to_cells * vec4f(world, 1.0)).xyz;
    if any(at < vec3f(-1e-2)) || any(at > size + 1e-2) {
        return Sample(vec3f(), 0.0, 1e30);
    }
    let along = abs((to_cells * vec4f(ray.direction, 0.0)).xyz);
    let detail = procgen_volumes[volume].detail;
    let gap = (gap_at(corner, size, at) - 1.0) * PROCGEN_BRICK - 1.0 - detail;
    if gap > 0.0 {
        return Sample(vec3f(), 0.0, gap / max(along.x, max(along.y, along.z)));
    }
    if detail > 0.0 {
        // The noise is turned off the grid's axes, and drifts upward as smoke does.
        const TURN = mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
        at += detail * noise3(TURN * (at * procgen_volumes[volume].detail_frequency - vec3f(0.0, 2.0 * procgen_volumes[volume].time, 0.0)));
    }
    let here = procgen_smooth(medium, corner, size, at);
    let scale = length(along) * procgen_volumes[volume].per_cell;
    if SURFACES {
        let weight = presence(volume, here) * scale;
        return Sample(normal_and_depth(volume, at, world) * weight, weight, 0.0);
    }
    var out = emission(volume, here);
    if here.r > 1e-4 {
        out += here.r * scattered(volume, procgen_smooth(source, corner, size, at));
    }
    return Sample(out * scale, here.r * scale, 0.0);
}

// Transparent draws need the light and the optical depth in front of any point of the ray. A few knots describe them.
// When there are too many, the one that matters least is dropped: Salvi and others, "Adaptive Volumetric Shadow Maps" (2010).
const KNOTS = 6;
var<private> knots: array<vec3f, KNOTS + 1>;
var<private> knot_count: i32;

fn add_knot(ahead: f32) {
    let knot = vec3f(ahead, depth, select(light.r + light.g + light.b, 1.0 - exp(-depth), SURFACES));
    if knot_count == 0 {
        for (var i = 0; i < KNOTS; i++) {
            knots[i] = knot;
        }
    }
    knot_count++;
    knots[KNOTS] = knot;
    var least = 1e30;
    var dropped = 1;
    for (var i = 1; i < KNOTS; i++) {
        let error = abs(procgen_between_knots(knots[i - 1], knots[i + 1], knots[i].x) - knots[i].yz);
        let cost = (error.x * exp(-knots[i].y) + error.y / max(knot.z, 1e-4)) * (knots[i + 1].x - knots[i - 1].x);
        dropped = select(dropped, i, cost < least);
        least = min(least, cost);
    }
    for (var i = 1; i < KNOTS; i++) {
        knots[i] = select(knots[i], knots[i + 1], i >= dropped);
    }
}

// A Stretch is a part of the ray in which no volume begins or ends.
struct Stretch {
    end: f32,
    stride: f32,
    first: u32,     // the volumes that it is in are among those from first up to last
    last: u32,
}

fn stretch_from(t: f32, end: f32) -> Stretch {
    var s = Stretch(end, 1e30, procgen_volumes[0].count, 0u);
    for (var i = 0u; i < procgen_volumes[0].count; i++) {
        let to_cells = procgen_volumes[i].to_cells;
        let along = (to_cells * vec4f(ray.direction, 0.0)).xyz;
        let span = procgen_box_span((to_cells * vec4f(ray.start, 1.0)).xyz, along, procgen_volumes[i].size);
        if span.x >= span.y || span.y <= t {
            continue;
        }
        if span.x > t {
            s.end = min(s.end, span.x);
        } else {
            // A coarse volume takes shorter steps, since its cells are large on the screen.
            let cells = min(STRIDE, 1.0 / (128.0 * procgen_volumes[i].per_cell));
            s = Stretch(min(s.end, span.y), min(s.stride, cells / length(along)), min(s.first, i), i + 1u);
        }
    }
    return s;
}

fn march_stretch(start: f32, s: Stretch) {
    let shortest = max(s.stride / 4.0, s.end * 1e-6);
    var before = 0.0;   // the extinction of the last step
    var unknotted = 0;  // steps in smoke or fire since the last knot, or 0 outside them
    var t = start;
    while t < s.end && depth < OPAQUE {
        // Steps shorten in dense smoke, and lengthen where little of them shows.
        let longest = max(s.stride * (1.0 + 0.5 * max(depth - 1.5, 0.0)), shortest);
        var stride = min(clamp(0.3 * (1.0 + depth) / max(before, 1e-20), shortest, longest), s.end - t);
        let world = ray.start + ray.direction * (t + ray.jitter * stride);
        var sum = Sample(vec3f(), 0.0, 1e30);
        for (var i = s.first; i < s.last; i++) {
            let one = sample_volume(i, world);
            sum = Sample(sum.light + one.light, sum.extinction + one.extinction, min(sum.clear, one.clear));
        }
        let thickness = sum.extinction * stride;
        let filled = thickness + dot(abs(sum.light), vec3f(stride)) > 1e-6;
        if lens.w > 0.0 && (filled != (unknotted > 0) || unknotted > 4) {
            add_knot(t);
            unknotted = 0;
        }
        unknotted = select(0, unknotted + 1, filled);
        let fogged = mix(scene.horizon_color * sum.extinction, sum.light, procgen_clarity(world));
        light += fogged * (stride * escaping(thickness) * exp(-depth));
        depth += thickness;
        before = sum.extinction;
        // Whole steps are skipped, so that where a ray samples does not depend on the bricks.
        t = min(t + max(stride, shortest) + floor(min(sum.clear, s.end) / longest) * longest, s.end);
    }
    if lens.w > 0.0 && unknotted > 0 {
        add_knot(t);
    }
}

// The premultiplied colour so far, as four halves.
fn packed_color() -> vec2u {
    let color = procgen_finite(vec4f(abs(light), select(1.0 - exp(-depth), 1.0, depth >= OPAQUE))) * vec4f(select(vec3f(1.0), vec3f(-1.0), light < vec3f()), 1.0);
    return vec2u(pack2x16float(color.rg), pack2x16float(color.ba));
}

fn metres_to_solid(pixel: vec2u, sample: i32) -> f32 {
    let z = textureLoad(solids, pixel, sample % PROCGEN_SAMPLES);
    return select(lens.x * select(1.0 / z, z, lens.z > 0.5) + lens.y, 1e30, z <= 0.0);
}

// An inner knot is kept as its shares of the way from the first knot to the last, in 12, 10 and 10 bits.
fn packed_knot(knot: vec3f) -> u32 {
    let share = saturate((knot - knots[0]) / max(knots[KNOTS - 1] - knots[0], vec3f(1e-20)));
    let bits = vec3u(share * vec3f(4095.0, 1023.0, 1023.0) + 0.5);
    return bits.x | (bits.y << 12u) | (bits.z << 22u);
}

// A pixel on a solid's outline has samples at two depths. So there is a colour for the far samples and one for the near ones,
// which volume_blend.wgsl tells apart by four bits in the second.
@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(marched)) {
        return;
    }
    let pixel = vec2f(id.xy) + 0.5;
    let offset = across((pixel / scene.resolution - 0.5) * vec2f(2.0, -2.0));
    ray = Ray(scene.camera_position + offset * scene.orthographic, scene.camera_forward + offset * (1.0 - scene.orthographic), procgen_pixel_noise(pixel));

    let solid = vec4f(metres_to_solid(id.xy, 0), metres_to_solid(id.xy, 1), metres_to_solid(id.xy, 2), metres_to_solid(id.xy, 3));
    let near = min(min(solid.x, solid.y), min(solid.z, solid.w));
    let far = max(max(solid.x, solid.y), max(solid.z, solid.w));
    let outline = far - near > 0.005 * near;
    let near_samples = select(0u, dot(vec4u(solid - near < far - solid), vec4u(1u, 2u, 4u, 8u)), outline);
    var near_color = vec2u();
    var t = 0.0;
    for (var part = select(1, 0, outline); part < 2; part++) {
        near_color = packed_color();
        let end = select(far, near, part == 0);
        while t < end && depth < OPAQUE {
            let s = stretch_from(t, end);
            if s.first < s.last {
                march_stretch(t, s);
            }
            t = s.end;
        }
    }
    let color = packed_color();
    textureStore(marched, id.xy, vec4u(color, near_color.x, (near_color.y & 0xfffffff0u) | near_samples));
    if lens.w > 0.0 {
        let ends = bitcast<vec2u>(vec2f(knots[0].x, knots[KNOTS - 1].x));
        textureStore(knot_texels, vec2u(2u * id.x, id.y), vec4u(color, ends));
        textureStore(knot_texels, vec2u(2u * id.x + 1u, id.y), vec4u(packed_knot(knots[1]), packed_knot(knots[2]), packed_knot(knots[3]), packed_knot(knots[4])));
    }
}
