// Lists the elements of a merged draw, with a workgroup for each generator's records, in the order of drawing.

const THREADS = 64u;

struct Job {
    plane: vec4f,   // depth, from a position in the world
    members: u32,   // the first, in `table`
    count: u32,
    entries: u32,   // the first, in `table`
    stride: u32,    // of a record
    position: i32,  // in a record, or -1 to keep the stored order
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> records: array<u32>;
@group(0) @binding(2) var<storage, read_write> table: array<u32>;  // see merge.go

var<workgroup> keys: array<u32, SMALL>;

fn column(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(table[at], table[at + 1u], table[at + 2u]));
}

// The same as depthKey in Go.
fn depth_key(place: u32, at: u32) -> u32 {
    let axes = mat3x3f(column(place), column(place + 3u), column(place + 6u));
    let plane = vec4f(job.plane.xyz * axes, dot(job.plane, vec4f(column(place + 9u), 1.0)));
    let position = bitcast<vec3f>(vec3u(records[at], records[at + 1u], records[at + 2u]));
    return 0xffffffu - (u32(max(bitcast<i32>(dot(plane, vec4f(position, 1.0))), 0)) >> 7u);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = group.x + group.y * groups.x;
    if number >= job.count {
        return;
    }
    let member = job.members + 5u * number;
    let place = table[member];
    let first = table[member + 1u];
    let limit = table[member + 3u];
    let living = min(records[table[member + 2u]], limit);
    let sorted = select(0u, living, job.position >= 0);
    for (var i = thread; i < sorted; i += THREADS) {
        keys[i] = depth_key(place, first + i * job.stride + u32(job.position));
    }
    workgroupBarrier();
    for (var i = thread; i < limit; i += THREADS) {
        var rank = i;
        if i < sorted {
            rank = 0u;
            for (var other = 0u; other < sorted; other++) {
                rank += u32(keys[other] < keys[i] || (keys[other] == keys[i] && other < i));
            }
        }
        let entry = job.entries + 3u * (table[member + 4u] + rank);
        table[entry] = select(0xffffffffu, i, i < living);
        table[entry + 1u] = first + i * job.stride;
        table[entry + 2u] = place;
    }
}
