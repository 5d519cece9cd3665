// Prepares a draw of records that stay on the GPU: its indirect arguments, and its order from far to near.
// The order comes from a stable radix sort of 24-bit keys, a byte a pass, so equal depths stay in id order.
// Each pass counts digits in tiles, sums the counts, and scatters. No result depends on the order of atomics.

const THREADS = 256u;
const ROUNDS = 8u;
const TILE = THREADS * ROUNDS;
const WORDS = THREADS / 32u;

struct Job {
    plane: vec4f,       // depth = dot(this, (position, 1))
    first: u32,         // of the first record's position
    stride: u32,
    count_at: u32,
    limit: u32,
    shift: u32,         // of this pass's digit
    corners: u32,       // vertices or indices for each element
    instanced: u32,     // 1 if each element is an instance of the draw call, 0 if all are one run of vertices
    scanned: u32,       // 0 if the tiles are so few that scatter sums them itself, with no scan
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> counts: array<u32>;
@group(0) @binding(2) var<storage> records: array<f32>;
@group(0) @binding(3) var<storage, read_write> unsorted: array<vec2u>;  // element, key
@group(0) @binding(4) var<storage, read_write> sorted: array<vec2u>;
// The total of each digit, then a row of digits for each tile.
@group(0) @binding(5) var<storage, read_write> table: array<u32>;
@group(0) @binding(6) var<storage, read_write> arguments: array<u32, 5>;

// wgpu-native does not zero workgroup memory.
var<workgroup> tally: array<atomic<u32>, THREADS>;
var<workgroup> sums: array<u32, THREADS>;
// For each digit, a bit for each thread that holds it; word-major, to spread over the banks.
var<workgroup> holders: array<atomic<u32>, THREADS * WORDS>;

fn live() -> u32 {
    return min(counts[job.count_at], job.limit);
}

@compute @workgroup_size(1)
fn write_arguments() {
    arguments[0] = select(job.corners * live(), job.corners, job.instanced == 1u);
    arguments[1] = select(1u, live(), job.instanced == 1u);
}

// The same as depthKey in Go. A positive float's bits rise with it.
fn depth_key(element: u32) -> u32 {
    let i = job.first + element * job.stride;
    let depth = dot(job.plane, vec4f(records[i], records[i + 1u], records[i + 2u], 1.0));
    return 0xffffffu - u32(max(bitcast<i32>(depth), 0) >> 7u);
}

fn digit(pair: vec2u) -> u32 {
    return (pair.y >> job.shift) & 255u;
}

// The sum of the values of the threads before this one.
fn sum_before(thread: u32, value: u32) -> u32 {
    sums[thread] = value;
    workgroupBarrier();
    var sum = 0u;
    for (var i = thread & ~15u; i < thread; i++) {
        sum += sums[i];
    }
    workgroupBarrier();
    sums[thread] = sum + value;
    workgroupBarrier();
    for (var i = 15u; i < thread; i += 16u) {
        sum += sums[i];
    }
    workgroupBarrier();
    return sum;
}

@compute @workgroup_size(THREADS)
fn count(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let n = live();
    if tile.x * TILE >= n {
        return;
    }
    atomicStore(&tally[thread], 0u);
    workgroupBarrier();
    for (var i = tile.x * TILE + thread; i < min((tile.x + 1u) * TILE, n); i += THREADS) {
        if job.shift == 0u {
            unsorted[i] = vec2u(i, depth_key(i));
        }
        atomicAdd(&tally[digit(unsorted[i])], 1u);
    }
    workgroupBarrier();
    table[(tile.x + 1u) * THREADS + thread] = atomicLoad(&tally[thread]);
}

// A workgroup for each digit turns its count in each tile into the count in the tiles before.
@compute @workgroup_size(THREADS)
fn scan(@builtin(workgroup_id) column: vec3u, @builtin(local_invocation_index) thread: u32) {
    let tiles = (live() + TILE - 1u) / TILE;
    let share = (tiles + THREADS - 1u) / THREADS;
    let end = min((thread + 1u) * share, tiles);
    var own = 0u;
    for (var tile = thread * share; tile < end; tile++) {
        own += table[(tile + 1u) * THREADS + column.x];
    }
    var sum = sum_before(thread, own);
    for (var tile = thread * share; tile < end; tile++) {
        let at = (tile + 1u) * THREADS + column.x;
        let here = table[at];
        table[at] = sum;
        sum += here;
    }
    if thread == THREADS - 1u {
        table[column.x] = sum;
    }
}

@compute @workgroup_size(THREADS)
fn scatter(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let n = live();
    if tile.x * TILE >= n {
        return;
    }
    for (var w = 0u; w < WORDS; w++) {
        atomicStore(&holders[w * THREADS + thread], 0u);
    }
    var total = 0u;     // of this thread's digit
    var earlier = 0u;   // in the tiles before this one
    if job.scanned == 1u {
        total = table[thread];
        earlier = table[(tile.x + 1u) * THREADS + thread];
    } else {
        for (var other = 0u; other * TILE < n; other++) {
            let here = table[(other + 1u) * THREADS + thread];
            total += here;
            earlier += select(0u, here, other < tile.x);
        }
    }
    // From here on sums holds where the next pair of each digit goes.
    let start = sum_before(thread, total) + earlier;
    sums[thread] = start;
    let word = thread / 32u;
    let bit = 1u << (thread % 32u);
    for (var first = tile.x * TILE; first < min((tile.x + 1u) * TILE, n); first += THREADS) {
        let present = first + thread < n;
        let pair = unsorted[min(first + thread, n - 1u)];
        let d = digit(pair);
        if present {
            atomicOr(&holders[word * THREADS + d], bit);
        }
        workgroupBarrier();
        if present {
            var place = sums[d] + countOneBits(atomicLoad(&holders[word * THREADS + d]) & (bit - 1u));
            for (var w = 0u; w < word; w++) {
                place += countOneBits(atomicLoad(&holders[w * THREADS + d]));
            }
            sorted[place] = pair;
        }
        workgroupBarrier();
        var taken = 0u;
        for (var w = 0u; w < WORDS; w++) {
            taken += countOneBits(atomicLoad(&holders[w * THREADS + thread]));
            atomicStore(&holders[w * THREADS + thread], 0u);
        }
        sums[thread] += taken;
        workgroupBarrier();
    }
}
