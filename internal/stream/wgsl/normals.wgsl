// Gives each point the mean normal of its triangles, weighted by area, as meshes.RecomputeNormals does.
// One thread serves all the points of a vertex, and gathers its sums in the triangles' order, so no atomics' order reaches them.

struct Job {
    count: u32,
    stride: u32,
    position: u32,
    normal: u32,
    seams: u32, // 0 if each point is a vertex
}

const GROUP = 256u;
const LARGEST = 3.4e38;
const NOT_FIRST = 0x80000000u;
const MOST_COMPARED = 32u;

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage, read> corners: array<u32>;
@group(0) @binding(2) var<storage, read> fans: array<u32>;
@group(0) @binding(3) var<storage, read> seams: array<u32>;
@group(0) @binding(4) var<storage, read_write> records: array<f32>;

fn vector(point: u32, offset: u32) -> vec3f {
    let at = point * job.stride + offset;
    return vec3f(records[at], records[at + 1u], records[at + 2u]);
}

fn area(point: u32) -> vec3f {
    var sum = vec3f();
    let end = fans[point + 1u];
    for (var k = fans[point]; k < end; k++) {
        let first = fans[k];
        let a = vector(corners[first], job.position);
        sum += cross(vector(corners[first + 1u], job.position) - a, vector(corners[first + 2u], job.position) - a);
    }
    return sum;
}

fn store(point: u32, sum: vec3f) {
    // Scaled first, so that the squares of a tiny or a vast area stay in range. With no area the old normal stays.
    let size = abs(sum.x) + abs(sum.y) + abs(sum.z);
    if size > 0.0 && size < LARGEST {
        let normal = normalize(sum / size);
        let at = point * job.stride + job.normal;
        records[at] = normal.x;
        records[at + 1u] = normal.y;
        records[at + 2u] = normal.z;
    }
}

// The next point of the same vertex, or 0.
fn after(point: u32) -> u32 {
    return seams[point] & ~NOT_FIRST;
}

// Whether a point shares the normal of first, whose own has not been written yet.
fn joins(point: u32, first: u32) -> bool {
    let old = vector(first, job.normal);
    let gap = vector(point, job.normal) - old;
    return dot(gap, gap) < 1e-8 * dot(old, old) && all(vector(point, job.position) == vector(first, job.position));
}

// Writes the normal of first, which is its vertex's point number rank, and of the later points that share it.
// done has a bit for each point that is written already. With crowded, the other points get normals of their own.
fn store_group(first: u32, rank: u32, done: u32, crowded: bool) -> u32 {
    var sum = area(first);
    var written = done;
    var bit = 1u << rank;
    for (var point = after(first); point != 0u; point = after(point)) {
        bit <<= 1u;
        if (done & bit) == 0u && joins(point, first) {
            sum += area(point);
        }
    }
    bit = 1u << rank;
    for (var point = after(first); point != 0u; point = after(point)) {
        bit <<= 1u;
        if (done & bit) == 0u && joins(point, first) {
            store(point, sum);
            written |= bit;
        } else if crowded {
            store(point, area(point));
        }
    }
    store(first, sum);
    return written;
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let first = id.x + id.y * groups.x * GROUP;
    if first >= job.count {
        return;
    }
    if job.seams == 0u || seams[first] == 0u {
        store(first, area(first));
        return;
    }
    if (seams[first] & NOT_FIRST) != 0u {
        return;
    }
    var count = 1u;
    for (var point = after(first); point != 0u && count <= MOST_COMPARED; point = after(point)) {
        count++;
    }
    let crowded = count > MOST_COMPARED;
    var done = 0u;
    var point = first;
    for (var rank = 0u; rank < select(count, 1u, crowded); rank++) {
        if (done & (1u << rank)) == 0u {
            done = store_group(point, rank, done, crowded);
        }
        point = after(point);
    }
}
