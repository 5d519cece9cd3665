// Shades the floor and the sky at every pixel. backdrop.wgsl puts the result behind the opaque draws.

struct Stage {
    ground_depth: vec3f,    // depth = dot(this, (x, y, 1)) in clip space; zero without a floor
    ground_height: f32,
    ground_roughness: f32,
    melt: f32,              // metres over which the floor fades into the horizon
}

@group(1) @binding(0) var<uniform> stage: Stage;
@group(1) @binding(1) var backdrop: texture_storage_2d<rgba16float, write>;

fn hash(cell: vec2i) -> f32 {
    var h = bitcast<u32>(cell.x) * 0x9e3779b1u;
    h = (h ^ (h >> 15u) ^ (bitcast<u32>(cell.y) * 0x85ebca6bu)) * 0xc2b2ae35u;
    return f32((h ^ (h >> 13u)) * 0x27d4eb2fu) / 4294967296.0 - 0.5;
}

// Value noise in ±0.5, which fades to zero as its cells near the size of a pixel.
fn mottle(p: vec2f, frequency: f32, pixel: f32) -> f32 {
    let cell = vec2i(floor(p * frequency));
    let t = smoothstep(vec2f(), vec2f(1.0), fract(p * frequency));
    let near = mix(hash(cell), hash(cell + vec2i(1, 0)), t.x);
    let far = mix(hash(cell + vec2i(0, 1)), hash(cell + vec2i(1, 1)), t.x);
    return mix(near, far, t.y) * saturate(1.0 - pixel * frequency);
}

struct Hit {
    world: vec3f,
    ray: vec3f,
    reach: f32,
}

fn hit_ground(at: vec2f) -> Hit {
    let start = scene.camera_position + across(at) * scene.orthographic;
    let ray = normalize(scene.camera_forward + across(at) * (1.0 - scene.orthographic));
    let reach = (stage.ground_height - start.y) / min(ray.y, -1e-6);
    return Hit(start + ray * reach, ray, reach);
}

fn ground(at: vec2f) -> vec4f {
    let hit = hit_ground(at);
    var f: Fragment;
    f.world = hit.world;
    f.normal = vec3f(0.0, 1.0, 0.0);
    f.view = -hit.ray;

    // A faint wear gives the eye a scale, and light something to catch.
    let beside = hit_ground(at + vec2f(2.0 / scene.resolution.x, 0.0)).world - f.world;
    let below = hit_ground(at - vec2f(0.0, 2.0 / scene.resolution.y)).world - f.world;
    let pixel = length(abs(beside.xz) + abs(below.xz));
    let turned = mat2x2f(0.8, 0.6, -0.6, 0.8) * f.world.xz;
    let wear = 0.5 * mottle(turned, 0.6, pixel) + 0.4 * mottle(f.world.xz, 2.9, pixel) + 0.45 * mottle(turned, 13.0, pixel);
    let roughness = stage.ground_roughness * (1.0 + 0.1 * wear);
    let lit = procgen_shade(f, f.normal, scene.ground_color * (1.0 + 0.4 * wear), 0.0, roughness, 0.0);

    let far = max(hit.reach / stage.melt - 0.25, 0.0);
    let clarity = procgen_clarity(f.world) / (1.0 + far * far);
    return procgen_finite(vec4f(mix(scene.horizon_color, lit, clarity), 1.0));
}

fn sky(at: vec2f) -> vec4f {
    // An orthographic camera has one direction, so it borrows a lens for its gradient.
    let offset = select(across(at), scene.camera_up * (0.4 * at.y), scene.orthographic > 0.5);
    let height = abs(normalize(scene.camera_forward + offset).y);
    let rise = height * height * 25.0;
    let overhead = rise / (1.0 + rise) * (26.0 / 25.0) * exp(-scene.fog * 4.0 / max(height, 1e-3));
    return vec4f(mix(scene.horizon_color, scene.sky_color, overhead), 1.0);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= textureDimensions(backdrop)) {
        return;
    }
    procgen_pixel = vec2f(id.xy) + 0.5;
    let at = (procgen_pixel / scene.resolution - 0.5) * vec2f(2.0, -2.0);
    let depth = dot(stage.ground_depth, vec3f(at, 1.0));
    if depth > 0.0 && depth <= 1.0 {
        textureStore(backdrop, id.xy, ground(at));
    } else {
        textureStore(backdrop, id.xy, sky(at));
    }
}
