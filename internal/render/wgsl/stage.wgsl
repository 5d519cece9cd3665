// The floor and the sky: each one triangle over the whole picture. A plane's depth is affine in the picture,
// so the floor needs no depth from its fragments, and is clipped at the horizon.

struct Stage {
    ground_depth: vec3f,    // depth = dot(this, (x, y, 1)) in clip space
    ground_height: f32,
    ground_roughness: f32,
    melt: f32,              // metres over which the floor fades into the horizon
}

@group(1) @binding(0) var<uniform> stage: Stage;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
}

@vertex
fn ground_vertex(@builtin(vertex_index) corner: u32) -> Corner {
    let at = procgen_cover(corner);
    return Corner(vec4f(at, dot(stage.ground_depth, vec3f(at, 1.0)), 1.0), at);
}

@vertex
fn sky_vertex(@builtin(vertex_index) corner: u32) -> Corner {
    let at = procgen_cover(corner);
    return Corner(vec4f(at, 0.0, 1.0), at);
}

// The offset across the picture: at 1 m ahead for a perspective camera.
fn across(at: vec2f) -> vec3f {
    return scene.camera_right * (at.x / scene.projection[0].x) + scene.camera_up * (at.y / scene.projection[1].y);
}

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

@fragment
fn ground_fragment(c: Corner) -> @location(0) vec4f {
    let start = scene.camera_position + across(c.at) * scene.orthographic;
    let ray = normalize(scene.camera_forward + across(c.at) * (1.0 - scene.orthographic));
    let reach = (stage.ground_height - start.y) / min(ray.y, -1e-6);
    var f: Fragment;
    f.world = start + ray * reach;
    f.normal = vec3f(0.0, 1.0, 0.0);
    f.view = -ray;
    procgen_pixel = c.clip.xy;

    // A faint wear gives the eye a scale, and light something to catch.
    let pixel = length(fwidth(f.world.xz));
    let turned = mat2x2f(0.8, 0.6, -0.6, 0.8) * f.world.xz;
    let wear = 0.5 * mottle(turned, 0.6, pixel) + 0.4 * mottle(f.world.xz, 2.9, pixel) + 0.45 * mottle(turned, 13.0, pixel);
    let roughness = stage.ground_roughness * (1.0 + 0.1 * wear);
    let lit = procgen_shade(f, f.normal, scene.ground_color * (1.0 + 0.4 * wear), 0.0, roughness, 0.0);

    let far = max(reach / stage.melt - 0.25, 0.0);
    let clarity = procgen_clarity(f.world) / (1.0 + far * far);
    return procgen_finite(vec4f(mix(scene.horizon_color, lit, clarity), 1.0));
}

@fragment
fn sky_fragment(c: Corner) -> @location(0) vec4f {
    // An orthographic camera has one direction, so it borrows a lens for its gradient.
    let offset = select(across(c.at), scene.camera_up * (0.4 * c.at.y), scene.orthographic > 0.5);
    let height = abs(normalize(scene.camera_forward + offset).y);
    let rise = height * height * 25.0;
    let overhead = rise / (1.0 + rise) * (26.0 / 25.0) * exp(-scene.fog * 4.0 / max(height, 1e-3));
    return vec4f(mix(scene.horizon_color, scene.sky_color, overhead), 1.0);
}
