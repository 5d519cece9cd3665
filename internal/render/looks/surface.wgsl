// Turns points into quads: splats them into cells, blurs the density, and joins the cubes between cell centres where it crosses a threshold.
// Cube c has the centres of cells c - 1 to c as its corners. It owns the three edges that end at its highest corner.

struct Job {
    low: vec3f,
    cell: f32,
    size: vec3f,
    threshold: f32,
    cells: vec3i,
    axis: u32,
    first: u32,
    count_at: u32,
    read: u32,
    write: u32,
    limit: u32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> points: array<f32>;
@group(0) @binding(2) var<storage, read> point_counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> values: array<u32>; // density and foam as half floats, twice over
@group(0) @binding(5) var<storage, read_write> tallies: array<u32>;
@group(0) @binding(6) var<storage, read_write> starts: array<u32>;
@group(0) @binding(7) var<storage, read_write> quads: array<vec4f>;
@group(0) @binding(8) var<storage, read_write> quad_count: u32;

const POINT_WORDS = 7u;
const ONE = 4096.0;

struct Thread {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

fn element(t: Thread) -> u32 {
    return t.id.x + t.id.y * t.groups.x * 64u;
}

fn volume(size: vec3i) -> u32 {
    return u32(size.x * size.y * size.z);
}

fn coordinates(i: u32, size: vec3i) -> vec3i {
    return vec3i(i32(i) % size.x, i32(i) / size.x % size.y, i32(i) / (size.x * size.y));
}

fn corner(k: i32) -> vec3i {
    return vec3i(k & 1, (k >> 1u) & 1, k >> 2u);
}

fn unit(axis: u32) -> vec3i {
    return vec3i(vec3u(0u, 1u, 2u) == vec3u(axis));
}

fn index(cell: vec3i) -> u32 {
    let c = clamp(cell, vec3i(), job.cells - 1);
    return u32(c.x + job.cells.x * (c.y + job.cells.y * c.z));
}

fn value(cell: vec3i) -> vec2f {
    return unpack2x16float(values[job.read + index(cell)]);
}

// Positive in the liquid. The box's outside is empty.
fn depth(cell: vec3i) -> f32 {
    return select(min(value(cell).x, 1.0), 0.0, any(cell < vec3i()) || any(cell >= job.cells)) - job.threshold;
}

@compute @workgroup_size(64)
fn splat(t: Thread) {
    if element(t) >= point_counts[job.count_at] {
        return;
    }
    let at = job.first + POINT_WORDS * element(t);
    let p = (vec3f(points[at], points[at + 1u], points[at + 2u]) - job.low) / job.cell;
    if !all((p >= vec3f(-1.0)) & (p <= job.size / job.cell + 1.0)) {
        return;
    }
    let foam = saturate(points[at + 3u]);
    let low = floor(p - 0.5);
    for (var k = 0; k < 8; k++) {
        let w = 1.0 - abs(p - 0.5 - low - vec3f(corner(k)));
        let weight = w.x * w.y * w.z * ONE;
        let i = 2u * index(vec3i(low) + corner(k));
        atomicAdd(&sums[i], u32(weight + 0.5));
        if foam > 0.004 {
            atomicAdd(&sums[i + 1u], u32(weight * foam + 0.5));
        }
    }
}

@compute @workgroup_size(64)
fn convert(t: Thread) {
    let i = element(t);
    if i < volume(job.cells) {
        values[i] = pack2x16float(min(vec2f(vec2u(atomicLoad(&sums[2u * i]), atomicLoad(&sums[2u * i + 1u]))) / ONE, vec2f(1000.0)));
    }
}

@compute @workgroup_size(64)
fn blur(t: Thread) {
    let i = element(t);
    if i < volume(job.cells) {
        let c = coordinates(i, job.cells);
        let d = unit(job.axis);
        values[job.write + i] = pack2x16float((6.0 * value(c) + 4.0 * (value(c - d) + value(c + d)) + value(c - 2 * d) + value(c + 2 * d)) / 16.0);
    }
}

fn crossed_edges(cube: vec3i) -> vec3<bool> {
    return vec3(depth(cube) > 0.0) != (vec3f(depth(cube - unit(0u)), depth(cube - unit(1u)), depth(cube - unit(2u))) > vec3f());
}

@compute @workgroup_size(64)
fn count(t: Thread) {
    let i = element(t);
    if i < volume(job.cells + 1) {
        tallies[i] = dot(vec3u(crossed_edges(coordinates(i, job.cells + 1))), vec3u(1u));
    }
}

// Packs a normal into twice 9 bits, as a point of the octahedron, and the foam into 6. shaderModules.surface unpacks them.
fn packed(normal: vec3f, foam: f32) -> f32 {
    let n = normal / max(dot(abs(normal), vec3f(1.0)), 1e-20);
    let folded = select(n.xz, (1.0 - abs(n.zx)) * select(vec2f(-1.0), vec2f(1.0), n.xz >= vec2f()), n.y < 0.0);
    return dot(round(vec3f(255.0 * folded + 256.0, 63.0 * saturate(foam))), vec3f(1.0, 512.0, 262144.0));
}

fn vertex(cube: vec3i) -> vec4f {
    var depths: array<f32, 8>;
    for (var k = 0; k < 8; k++) {
        depths[k] = depth(cube - 1 + corner(k));
    }
    var sum = vec4f();
    for (var edge = 0; edge < 24; edge++) {
        let k = edge & 7;
        let other = k | (1 << u32(edge >> 3u));
        if (depths[k] > 0.0) != (depths[other] > 0.0) {
            sum += vec4f(mix(vec3f(corner(k)), vec3f(corner(other)), depths[k] / (depths[k] - depths[other])), 1.0);
        }
    }
    let at = vec3f(cube - 1) + sum.xyz / sum.w;

    // The gradient of a quadratic B-spline is continuous, so the cells do not show in reflections.
    let nearest = round(at);
    var gradient = vec3f();
    var total = vec2f();
    for (var k = 0; k < 27; k++) {
        let step = vec3f(vec3i(k % 3, k / 3 % 3, k / 9) - 1);
        let d = at - nearest;
        let w = select(0.5 * (0.5 + step * d) * (0.5 + step * d), 0.75 - d * d, step == vec3f());
        let slope = select(step * (0.5 + step * d), -2.0 * d, step == vec3f());
        let v = value(vec3i(nearest + step));
        gradient += v.x * slope * w.yzx * w.zxy;
        total += v * (w.x * w.y * w.z);
    }
    // On a side of the box the normal is the side's, unless the free surface meets it here.
    let side = vec3f(cube == job.cells) - vec3f(cube == vec3i());
    let normal = 2.0 * smoothstep(0.15, 0.4, total.x - job.threshold) * side - gradient;
    let position = select(clamp((at + 0.5) * job.cell, vec3f(), job.size), job.size * max(side, vec3f()), side != vec3f());
    return vec4f(job.low + position, packed(normal, total.y / max(total.x, 1e-6)));
}

// Replaces each corner's cube by its vertex. In a pass of its own, every thread has work.
@compute @workgroup_size(64)
fn place(t: Thread) {
    if element(t) < 4u * quad_count {
        quads[element(t)] = vertex(vec3i(quads[element(t)].xyz));
    }
}

@compute @workgroup_size(64)
fn emit(t: Thread) {
    let i = element(t);
    let cubes = volume(job.cells + 1);
    if i == 0u {
        quad_count = min(starts[cubes], job.limit);
    }
    if i >= cubes || tallies[i] == 0u {
        return;
    }
    let cube = coordinates(i, job.cells + 1);
    let crossed = vec3u(crossed_edges(cube));
    let reversed = depth(cube) > 0.0;
    var quad = starts[i];
    for (var axis = 0u; axis < 3u; axis++) {
        if crossed[axis] == 1u && quad < job.limit {
            let first = unit((axis + select(1u, 2u, reversed)) % 3u);
            let second = unit((axis + select(2u, 1u, reversed)) % 3u);
            for (var k = 0; k < 4; k++) {
                quads[4u * quad + u32(k)] = vec4f(vec3f(cube + (k & 1) * first + (k >> 1u) * second), 0.0);
            }
            quad++;
        }
    }
}
