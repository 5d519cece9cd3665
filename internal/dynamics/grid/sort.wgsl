// A counting sort of elements by cell and then by key, where keys are the numbers below the count.
// Here a cell is one slice of the solver's.
//
//   tally    counts each cell, and gives every element a ticket in order of arrival
//   (scan)   turns the counts into the cells' starts
//   gather   lists each cell's keys, by ticket
//   place    finds an element's slot by counting the smaller keys in its list, and moves it there
//
// Tickets depend on the order of atomics; slots do not. Counting is quadratic, so a crowded cell of k
// elements is first split by key into k buckets, with a second tally, scan and `split` that are dispatched
// only when there is such a cell. A bucket holds at most min(k, count / k) keys: the count's square root.
//
// The sort also schedules the solver's dispatch, by giving each workgroup a batch of slots. Batches in full cells have long
// loops, so they take the spare workgroups at the front and overlap the rest. The schedule changes no result.
//
// grid.go declares the storage arrays, and live_count.

struct Sort {
    crowd: u32,          // a cell with more elements than this is crowded
    scan_groups: u32,
    split_groups: vec2u,
    early: u32,          // spare workgroups
}

@group(0) @binding(0) var<uniform> gcfg: ZeroGrid;
@group(0) @binding(1) var<uniform> sort: Sort;

const THREADS = 128u;
const BATCH = 64u;

struct Thread {
    @builtin(global_invocation_id) id: vec3u,
    @builtin(num_workgroups) groups: vec3u,
}

fn element(t: Thread) -> u32 {
    return t.id.x + t.id.y * t.groups.x * THREADS;
}

fn range_of(cell: u32) -> vec2u {
    return vec2u(grange[cell], grange[cell + 1u]);
}

fn crowded(range: vec2u) -> bool {
    return range.y - range.x > sort.crowd;
}

// Buckets are numbered as the slots of their cell are.
fn bucket_of(key: u32, range: vec2u) -> u32 {
    let size = range.y - range.x;
    return range.x + key / ((gcfg.count + size - 1u) / size);
}

fn bucket_range(bucket: u32, range: vec2u) -> vec2u {
    return vec2u(bucket_starts[bucket], bucket_starts[bucket + 1u]) - bucket_starts[range.x] + range.x;
}

// Marks which of the four listed keys from k are below a key. The list has three spare words at its end.
fn smaller(k: u32, key: u32) -> vec4u {
    return vec4u(vec4u(lists[k], lists[k + 1u], lists[k + 2u], lists[k + 3u]) < vec4u(key));
}

fn schedule_batch(first: u32, cell_size: u32) {
    var own = first;
    if cell_size >= BATCH {
        let spare = atomicAdd(&claimed[0], 1u);
        if spare < sort.early {
            schedule[spare] = first;
            own = gcfg.count;
        }
    }
    schedule[sort.early + first / BATCH] = own;
}

@compute @workgroup_size(THREADS)
fn tally(t: Thread) {
    let i = element(t);
    if i >= live_count() {
        return;
    }
    if i == 0u {
        atomicStore(&claimed[0], 0u);
    }
    if i < sort.early {
        schedule[i] = gcfg.count;
    }
    let p = vec3f(positions[3u * i], positions[3u * i + 1u], positions[3u * i + 2u]);
    let x = (p / gcfg.radius).x;
    let cell = zero_grid_index(zero_grid_cell(p)) + min(u32((x - floor(x)) * f32(gcfg.stride.x)), gcfg.stride.x - 1u);
    let ticket = atomicAdd(&cell_counts[cell], 1u);
    tickets[i] = vec2u(cell, ticket);
    if ticket == sort.crowd {
        atomicStore(&launch[0], sort.scan_groups);
        atomicStore(&launch[3], sort.split_groups.x);
        atomicStore(&launch[4], sort.split_groups.y);
    }
}

@compute @workgroup_size(THREADS)
fn gather(t: Thread) {
    let i = element(t);
    if i >= live_count() {
        return;
    }
    let ticket = tickets[i];
    let range = range_of(ticket.x);
    if ticket.y == 0u {
        atomicStore(&cell_counts[ticket.x], 0u);
    }
    if crowded(range) {
        tickets[i].y = atomicAdd(&bucket_counts[bucket_of(keys[i], range)], 1u);
    } else {
        lists[range.x + ticket.y] = keys[i];
    }
}

@compute @workgroup_size(THREADS)
fn split(t: Thread) {
    let i = element(t);
    if i >= live_count() {
        return;
    }
    atomicStore(&bucket_counts[i], 0u);
    let ticket = tickets[i];
    let range = range_of(ticket.x);
    if crowded(range) {
        lists[bucket_range(bucket_of(keys[i], range), range).x + ticket.y] = keys[i];
    }
}

@compute @workgroup_size(THREADS)
fn place(t: Thread) {
    let i = element(t);
    if i >= live_count() {
        return;
    }
    if i == 0u {
        atomicStore(&launch[0], 0u);
        atomicStore(&launch[3], 0u);
    }
    let key = keys[i];
    let cell = range_of(tickets[i].x);
    var range = cell;
    if crowded(range) {
        range = bucket_range(bucket_of(key, range), range);
    }
    var slot = range.x;
    // Several loads at once hide each other's latency.
    var k = range.x;
    for (; k + 16u <= range.y; k += 16u) {
        slot += dot(smaller(k, key) + smaller(k + 4u, key) + smaller(k + 8u, key) + smaller(k + 12u, key), vec4u(1u));
    }
    for (; k < range.y; k += 4u) {
        slot += dot(smaller(k, key), vec4u(k + vec4u(0u, 1u, 2u, 3u) < vec4u(range.y)));
    }
    sorted_keys[slot] = key;
    carry(i, slot);
    if slot % BATCH == 0u {
        schedule_batch(slot, cell.y - cell.x);
    }
}

@compute @workgroup_size(THREADS)
fn unsort(t: Thread) {
    let i = element(t);
    if i < gcfg.count {
        carry(i, keys[i]);
    }
}
