// An exclusive prefix sum in two passes over tiles: `reduce` totals each tile, then `spread` adds up
// the totals before its own tile and scans within it. No workgroup waits on another.

const THREADS = 256u;
const EACH = 8u;
const TILE = THREADS * EACH;

@group(0) @binding(0) var<uniform> count: u32;
@group(0) @binding(1) var<storage, read> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> sums: array<u32>;
@group(0) @binding(3) var<storage, read_write> totals: array<u32>;

var<workgroup> total: atomic<u32>;
var<workgroup> partial: array<u32, THREADS>;
var<workgroup> sixteens: array<u32, 16>;

// wgpu-native does not zero workgroup memory.
fn clear_total(thread: u32) {
    if thread == 0u {
        atomicStore(&total, 0u);
    }
    workgroupBarrier();
}

fn value(i: u32) -> u32 {
    if i < count {
        return values[i];
    }
    return 0u;
}

fn four(i: u32) -> vec4u {
    return vec4u(value(i), value(i + 1u), value(i + 2u), value(i + 3u));
}

// Returns the sum before each component.
fn before(v: vec4u) -> vec4u {
    return vec4u(0u, v.x, v.x + v.y, v.x + v.y + v.z);
}

fn put(i: u32, v: vec4u) {
    if i <= count { sums[i] = v.x; }
    if i + 1u <= count { sums[i + 1u] = v.y; }
    if i + 2u <= count { sums[i + 2u] = v.z; }
    if i + 3u <= count { sums[i + 3u] = v.w; }
}

@compute @workgroup_size(THREADS)
fn reduce(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    clear_total(thread);
    let first = tile.x * TILE + thread * EACH;
    atomicAdd(&total, dot(four(first) + four(first + 4u), vec4u(1u)));
    workgroupBarrier();
    if thread == 0u {
        totals[tile.x] = atomicLoad(&total);
    }
}

@compute @workgroup_size(THREADS)
fn spread(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    clear_total(thread);
    let first = tile.x * TILE + thread * EACH;
    let low = four(first);
    let high = four(first + 4u);
    partial[thread] = dot(low + high, vec4u(1u));
    var earlier = 0u;
    for (var t = thread; t < tile.x; t += THREADS) {
        earlier += totals[t];
    }
    atomicAdd(&total, earlier);
    workgroupBarrier();

    if thread < 16u {
        var sum = 0u;
        for (var t = 16u * thread; t < 16u * thread + 16u; t++) {
            let own = partial[t];
            partial[t] = sum;
            sum += own;
        }
        sixteens[thread] = sum;
    }
    workgroupBarrier();

    var sum = atomicLoad(&total) + partial[thread];
    for (var s = 0u; s < thread / 16u; s++) {
        sum += sixteens[s];
    }
    put(first, sum + before(low));
    put(first + 4u, sum + dot(low, vec4u(1u)) + before(high));
}
