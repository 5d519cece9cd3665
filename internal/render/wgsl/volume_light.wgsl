// The passes that load a volume and light it, in the order in which they run.

@group(2) @binding(0) var result: texture_storage_3d<rgba16float, write>;
@group(2) @binding(1) var second_result: texture_storage_3d<rgba16float, write>;
@group(2) @binding(2) var<storage> densities: array<f32>;
@group(2) @binding(3) var<storage> temperatures: array<f32>;
@group(2) @binding(4) var<storage> flames: array<f32>;
@group(2) @binding(5) var<storage, read_write> fire_lights: array<procgen_Light>;

var<private> v: procgen_Volume;

// These load the volume, and report whether a thread has one of its cells, or one of its bricks.
fn has_cell(cell: vec3u) -> bool {
    v = procgen_volumes[job.volume];
    return all(vec3f(cell) < v.size);
}

fn has_brick(brick: vec3u) -> bool {
    v = procgen_volumes[job.volume];
    return all(vec3f(brick) < procgen_bricks(v.size));
}

fn brick_texel(brick: vec3i) -> vec3i {
    return vec3i(v.corner / PROCGEN_BRICK) + clamp(brick, vec3i(), vec3i(procgen_bricks(v.size)) - 1);
}

fn coarse_at(image: texture_3d<f32>, at: vec3f) -> vec4f {
    return procgen_linear(image, v.corner / PROCGEN_BRICK, procgen_bricks(v.size), at / PROCGEN_BRICK);
}

// A direction in the world as a unit vector among the cells.
fn among_cells(direction: vec3f) -> vec3f {
    return zero_unit((v.to_cells * vec4f(direction, 0.0)).xyz, vec3f(0.0, 1.0, 0.0));
}

fn positive(x: f32) -> f32 {
    return select(clamp(x, 0.0, 1e20), 0.0, (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u);
}

// The density, the temperature and the flame of the nearest cell.
fn grids_at(near: vec3i) -> vec3f {
    let size = vec3i(v.size);
    let cell = clamp(near, vec3i(), size - 1);
    let i = cell.x + size.x * (cell.y + size.y * cell.z);
    var here = vec3f(0.0, 0.0, 1.0);
    if (job.grids & 1u) != 0u {
        here.r = positive(densities[i]);
    }
    if (job.grids & 2u) != 0u {
        here.g = min(positive(temperatures[i]), 100.0);
    }
    if (job.grids & 4u) != 0u {
        here.b = positive(flames[i]);
    }
    return here;
}

// Undoes the blur that the B-spline will add. The result stays within the neighbours' values, so edges do not ring.
fn sharpened(cell: vec3i) -> vec3f {
    let own = grids_at(cell);
    var low = own;
    var high = own;
    var curvature = vec3f();
    for (var i = 0; i < 6; i++) {
        let other = grids_at(cell + vec3i(vec3i(0, 1, 2) == vec3i(i / 2)) * (i % 2 * 2 - 1));
        low = min(low, other);
        high = max(high, other);
        curvature += other - own;
    }
    return clamp(own - curvature / 6.0, low, high);
}

// The medium holds extinction, temperature and flame.
@compute @workgroup_size(8, 4, 4)
fn load_grids(@builtin(global_invocation_id) cell: vec3u) {
    if !has_cell(cell) {
        return;
    }
    var here = vec4f(sharpened(vec3i(cell)) * vec3f(v.extinction, 1.0, v.flame), 0.0);
    let at = vec3f(cell) + 0.5;
    let inset = min(vec3f(at.x, v.size.y, at.z), v.size - at) - 0.5;
    let fades = smoothstep(vec3f(), vec3f(1.0), inset / max(v.edge_fade, 1e-6));
    let fade = select(1.0, fades.x * fades.y * fades.z, v.edge_fade > 0.0);
    here *= vec4f(fade * fade, 1.0, fade * fade, 1.0);
    textureStore(result, vec3u(v.corner) + cell, min(here, vec4f(LARGEST_HALF)));
}

// A brick holds the mean emission and extinction of its cells.
@compute @workgroup_size(4, 4, 4)
fn fill_bricks(@builtin(global_invocation_id) brick: vec3u) {
    if !has_brick(brick) {
        return;
    }
    var sum = vec4f();
    for (var i = 0u; i < 64u; i++) {
        let cell = min(4u * brick + vec3u(i & 3u, (i >> 2u) & 3u, i >> 4u), vec3u(v.size) - 1u);
        let here = textureLoad(medium, vec3u(v.corner) + cell, 0);
        sum += vec4f(emission(job.volume, here), here.r) / 64.0;
    }
    let largest = max(max(sum.r, sum.g), max(sum.b, sum.a));
    textureStore(result, brick_texel(vec3i(brick)), sum * min(LARGEST_HALF / max(largest, 1.0), 1.0));
    // What is thinner than this would not show across the whole box.
    textureStore(second_result, brick_texel(vec3i(brick)), vec4f(select(FARTHEST_GAP, 0.0, largest > 5e-4)));
}

const FARTHEST_GAP = 9.0;

// A pass along each axis gives the Chebyshev distance to the nearest brick that is not empty.
@compute @workgroup_size(4, 4, 4)
fn measure_gaps(@builtin(global_invocation_id) brick: vec3u) {
    if !has_brick(brick) {
        return;
    }
    let along = vec3i(vec3u(0u, 1u, 2u) == vec3u(job.axis));
    var gap = textureLoad(source, brick_texel(vec3i(brick)), 0).r;
    for (var i = 1; f32(i) < gap; i++) {
        let before = textureLoad(source, brick_texel(vec3i(brick) - along * i), 0).r;
        let after = textureLoad(source, brick_texel(vec3i(brick) + along * i), 0).r;
        gap = min(gap, max(f32(i), min(before, after)));
    }
    textureStore(result, brick_texel(vec3i(brick)), vec4f(gap));
}

// The optical depth along a ray through the bricks, for at most `most` cells.
fn coarse_depth(start: vec3f, direction: vec3f, most: f32, stride: f32) -> f32 {
    let reach = clamp(procgen_box_span(start, direction, v.size).y, 0.0, most);
    let steps = clamp(ceil(reach / stride), 1.0, 128.0);
    var sum = 0.0;
    for (var i = 0.5; i < steps; i += 1.0) {
        sum += coarse_at(coarse, start + direction * (reach * i / steps)).a;
    }
    return sum * reach / steps * v.per_cell;
}

// Light that is scattered goes on, so diffuse light passes through pale smoke as if that were thinner.
fn diffuse_share() -> f32 {
    let albedo = max(v.albedo.r, max(v.albedo.g, v.albedo.b));
    return 1.0 - 0.75 * albedo * min(v.scattering, 1.0);
}

// One of n directions that cover the sphere evenly. A fraction in i turns the whole set.
fn spiral(i: f32, n: f32) -> vec3f {
    let y = 1.0 - (2.0 * i + 1.0) / n;
    let angle = 6.2831853 * fract(0.381966 * round(i) + i);
    return vec3f(cos(angle), 0.0, sin(angle)) * sqrt(1.0 - y * y) + vec3f(0.0, y, 0.0);
}

// Gathers the light of the sky, the fire and the point lights at each brick, and the sun's in alpha. Neighbours look in different
// directions, which the next pass averages. The second result is the part of the brick's emission that leaves the volume.
@compute @workgroup_size(4, 4, 4)
fn gather_light(@builtin(global_invocation_id) brick: vec3u) {
    if !has_brick(brick) {
        return;
    }
    const RAYS = 16u;
    let texel = brick_texel(vec3i(brick));
    let at = min((vec3f(brick) + 0.5) * PROCGEN_BRICK, v.size - 0.5);
    var light = vec3f();
    var escaped = vec3f();
    if textureLoad(gaps, texel, 0).r <= 2.0 {
        let share = diffuse_share();
        let pattern = dot(brick & vec3u(1u), vec3u(1u, 2u, 4u));
        var open = 0.0;
        for (var i = 0u; i < RAYS; i++) {
            // Each of the eight patterns is a whole spiral, turned and shifted by an eighth of a step.
            let outward = spiral(f32(i) + (f32((pattern * 3u) & 7u) - 3.5) / 8.0, f32(RAYS));
            let direction = among_cells(outward);
            let reach = procgen_box_span(at, direction, v.size).y;
            var depth = 0.0;
            for (var t = 0.75 * PROCGEN_BRICK; t < reach && depth * share < 6.0;) {
                let stride = min(max(PROCGEN_BRICK, 0.25 * t), reach - t + 1e-2);
                let here = coarse_at(coarse, at + direction * (t + 0.5 * stride)) * (stride * v.per_cell);
                light += here.rgb * (v.fire_light * escaping(here.a) * exp(-depth * share));
                depth += here.a;
                t += stride;
            }
            light += mix(procgen_bounce(), scene.ambient, smoothstep(-0.3, 0.3, outward.y)) * exp(-depth * share);
            open += exp(-depth);
        }
        light /= f32(RAYS);
        let own = textureLoad(coarse, texel, 0);
        let kept = escaping(own.a * PROCGEN_BRICK * v.per_cell);
        light += own.rgb * (v.fire_light * kept * 0.75 * PROCGEN_BRICK * v.per_cell);
        escaped = own.rgb * (kept * open / f32(RAYS));
        for (var i = 0u; i < job.lamps; i++) {
            light += point_light(procgen_lights[i], at);
        }
    }
    let node = vec3f(brick) / (procgen_bricks(v.size) - 1.0) * v.size;
    let sun = coarse_depth(clamp(node, vec3f(1e-2), v.size - 1e-2), among_cells(scene.sun_direction), 1e9, 0.75 * PROCGEN_BRICK);
    textureStore(result, texel, vec4f(min(light, vec3f(LARGEST_HALF)), exp(-sun / PROCGEN_SUN_ROOT)));
    textureStore(second_result, texel, vec4f(escaped, 0.0));
}

// What the smoke at a position scatters of a light. One bounce sends on a quarter of what a white surface would.
fn point_light(lamp: procgen_Light, at: vec3f) -> vec3f {
    let toward = lamp.position - (v.to_world * vec4f(at, 1.0)).xyz;
    let brick = v.to_world[0].xyz * (0.5 * PROCGEN_BRICK);
    let arriving = procgen_reach(lamp, dot(toward, toward) + dot(brick, brick));
    if max(arriving.r, max(arriving.g, arriving.b)) < 1e-3 {
        return vec3f();
    }
    let cells = length((v.to_cells * vec4f(toward, 0.0)).xyz);
    let depth = coarse_depth(at, among_cells(toward), cells, max(PROCGEN_BRICK, cells / 16.0));
    return 0.25 * arriving * (exp(-depth) + 3.0 * v.albedo * v.scattering * exp(-0.3 * depth));
}

var<workgroup> sums: array<array<vec4f, 2>, 64>;

// Turns the light that leaves each eighth of the box into a point light, at its centroid and with its spread.
@compute @workgroup_size(64)
fn find_fire_lights(@builtin(workgroup_id) octant: vec3u, @builtin(local_invocation_index) thread: u32) {
    v = procgen_volumes[job.volume];
    let bricks = vec3u(procgen_bricks(v.size));
    let first = octant * (bricks / 2u);
    let side = select(bricks / 2u, bricks - first, octant == vec3u(1u));
    var color = vec4f();    // and the weight
    var moments = vec4f();  // of the position, and of its square
    for (var i = thread; i < side.x * side.y * side.z; i += 64u) {
        let brick = first + vec3u(i % side.x, i / side.x % side.y, i / side.x / side.y);
        let low = vec3f(brick) * PROCGEN_BRICK;
        let cells = clamp(v.size - low, vec3f(), vec3f(PROCGEN_BRICK));
        let light = textureLoad(source, brick_texel(vec3i(brick)), 0).rgb * (cells.x * cells.y * cells.z);
        let weight = light.r + light.g + light.b;
        let at = low + 0.5 * cells;
        color += vec4f(light, weight);
        moments += vec4f(at, dot(at, at)) * weight;
    }
    sums[thread][0] = color;
    sums[thread][1] = moments;
    workgroupBarrier();
    if thread != 0u {
        return;
    }
    for (var i = 1u; i < 64u; i++) {
        color += sums[i][0];
        moments += sums[i][1];
    }
    moments /= max(color.a, 1e-20);
    let area = pow(abs(determinant(mat3x3f(v.to_world[0].xyz, v.to_world[1].xyz, v.to_world[2].xyz))), 2.0 / 3.0);    // of a cell's face
    var lamp: procgen_Light;
    lamp.position = (v.to_world * vec4f(moments.xyz, 1.0)).xyz;
    lamp.color = color.rgb * (v.fire_light * v.per_cell * area / 3.14159265);
    lamp.spread = (max(moments.w - dot(moments.xyz, moments.xyz), 0.0) + PROCGEN_BRICK * PROCGEN_BRICK) * area;
    lamp.inverse_range_squared = select(1e20, 0.0, color.a > 0.0);
    fire_lights[job.own_lights - job.lamps + octant.x + 2u * octant.y + 4u * octant.z] = lamp;
}

// Averages the gathered light over the eight patterns, and adds the fires of other volumes.
@compute @workgroup_size(4, 4, 4)
fn blur_light(@builtin(global_invocation_id) brick: vec3u) {
    if !has_brick(brick) {
        return;
    }
    let texel = brick_texel(vec3i(brick));
    let at = (vec3f(brick) + 0.5) * PROCGEN_BRICK;
    var light = vec3f();
    if textureLoad(gaps, texel, 0).r <= 2.0 {
        for (var i = 0u; i < 8u; i++) {
            light += coarse_at(source, at + (vec3f(vec3u(i, i >> 1u, i >> 2u) & vec3u(1u)) - 0.5) * PROCGEN_BRICK).rgb / 8.0;
        }
        for (var i = job.lamps; i < procgen_lighting.light_count; i++) {
            if i < job.own_lights || i >= job.own_lights + 8u {
                light += point_light(procgen_lights[i], min(at, v.size - 0.5));
            }
        }
    }
    textureStore(result, texel, vec4f(min(light, vec3f(LARGEST_HALF)), textureLoad(source, texel, 0).a));
}

fn extinction_at(at: vec3f) -> f32 {
    let inside = all(at >= vec3f()) && all(at <= v.size);
    return select(0.0, procgen_linear(medium, v.corner, v.size, at).r * v.per_cell, inside);
}

// Gives each cell near smoke the bricks' light, with the shadows of the cells around it.
@compute @workgroup_size(4, 4, 4)
fn light_cells(@builtin(global_invocation_id) cell: vec3u) {
    if !has_cell(cell) {
        return;
    }
    let at = vec3f(cell) + 0.5;
    if gap_at(v.corner, v.size, at) > 1.0 {
        textureStore(result, vec3u(v.corner) + cell, vec4f(0.0, 0.0, 0.0, 1.0));
        return;
    }
    let toward = among_cells(scene.sun_direction);
    let reach = procgen_box_span(at, toward, v.size).y;
    var depth = 0.0;
    var t = 0.0;
    for (var i = 0; i < 18 && t < reach; i++) {
        let stride = min(0.8 + 0.08 * f32(i), reach - t);
        depth += procgen_linear(medium, v.corner, v.size, at + toward * (t + 0.5 * stride)).r * stride;
        t += stride;
    }
    var sun = exp(-depth * v.per_cell / PROCGEN_SUN_ROOT);
    if t < reach - 1e-2 {
        sun *= procgen_linear(procgen_ambient, v.corner / PROCGEN_BRICK, procgen_bricks(v.size), procgen_sun_texel(at + toward * t, v.size)).a;
    }
    let world = (v.to_world * vec4f(at, 1.0)).xyz;
    sun *= procgen_sun_through_volumes(world, job.volume) * sqrt(sqrt(procgen_sunlight(world, scene.sun_direction, true)));

    // The bricks' rays began a few cells out. These cover the way there, and count the sky above for more than the floor.
    var open = vec2f();
    for (var i = 0.0; i < 8.0; i += 1.0) {
        let outward = spiral(i, 8.0);
        let direction = among_cells(outward);
        let near = extinction_at(at + direction) * 1.75 + extinction_at(at + direction * 2.75) * 2.0;
        open += vec2f(exp(-near * diffuse_share()), 1.0) * (1.0 + 0.6 * outward.y);
    }
    textureStore(result, vec3u(v.corner) + cell, vec4f(coarse_at(procgen_ambient, at).rgb * (open.x / open.y), sun));
}
