// A counting sort of elements by cell and then by key, where keys are the numbers below the count.
// Here a cell is one slice of the solver's.
//
//   tally    counts each cell, and gives every element a ticket in order of arrival
//   (scan)   turns the counts into the cells' starts
//   gather   lists each cell's keys, by ticket
//   place    finds an element's slot by counting the smaller keys in its list, and moves it there
//
// Tickets depend on the order of atomics; slots do not. Counting is quadratic, so a crowded cell of k
// elements is first split by key into k buckets. A bucket holds at most min(k, count / k) keys: the count's square root.
// `gather` counts the buckets in a Fenwick tree, and `split` lists their keys. Few sorts have a crowded cell,
// and the tree spares the others the dispatches of a second scan.
//
// The sort also schedules the solver's dispatch, by giving each workgroup a batch of slots. Batches in full cells have long
// loops, so they take the spare workgroups at the front and overlap the rest. The schedule changes no result.
//
// grid.go declares the storage arrays, and live_count.

@group(0) @binding(0) var<uniform> gcfg: ZeroGrid;
@group(0) @binding(1) var<uniform> early: u32; // spare workgroups

const THREADS = 128u;
const BATCH = 64u;
const CROWD = 1024u;       // a cell with more elements than this is crowded
const SPLIT = 0x80000000u; // marks a ticket that has become the range of a bucket

// The words of status.
const CLAIMED = 0; // how many spare workgroups have been asked for
const CROWDED = 1; // not 0 if some cell is crowded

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
    return range.y - range.x > CROWD;
}

// Returns the number of a key's bucket within its cell. A cell keeps its buckets' counts and its tree at its own slots.
fn bucket_of(key: u32, range: vec2u) -> u32 {
    let size = range.y - range.x;
    return key / ((gcfg.count + size - 1u) / size);
}

// Adds an element to a bucket, and returns its order of arrival there.
fn join_bucket(bucket: u32, range: vec2u) -> u32 {
    for (var node = bucket; node < range.y - range.x; node |= node + 1u) {
        atomicAdd(&tree[range.x + node], 1u);
    }
    return atomicAdd(&bucket_counts[range.x + bucket], 1u);
}

fn bucket_range(bucket: u32, range: vec2u) -> vec2u {
    var start = range.x;
    for (var before = bucket; before > 0u; before &= before - 1u) {
        start += atomicLoad(&tree[range.x + before - 1u]);
    }
    return vec2u(start, start + atomicLoad(&bucket_counts[range.x + bucket]));
}

// Marks which of the four listed keys from k are below a key. The list has three spare words at its end.
fn smaller(k: u32, key: u32) -> vec4u {
    return vec4u(vec4u(lists[k], lists[k + 1u], lists[k + 2u], lists[k + 3u]) < vec4u(key));
}

fn schedule_batch(first: u32, in_full_cell: bool) {
    var own = first;
    if in_full_cell {
        let spare = atomicAdd(&status[CLAIMED], 1u);
        if spare < early {
            schedule[spare] = first;
            own = gcfg.count;
        }
    }
    schedule[early + first / BATCH] = own;
}

@compute @workgroup_size(THREADS)
fn tally(t: Thread) {
    let i = element(t);
    if i >= live_count() {
        return;
    }
    if i == 0u {
        atomicStore(&status[CLAIMED], 0u);
    }
    if i < early {
        schedule[i] = gcfg.count;
    }
    let p = vec3f(positions[3u * i], positions[3u * i + 1u], positions[3u * i + 2u]);
    let x = (p / gcfg.radius).x;
    let cell = zero_grid_index(zero_grid_cell(p)) + min(u32((x - floor(x)) * f32(gcfg.stride.x)), gcfg.stride.x - 1u);
    let ticket = atomicAdd(&cell_counts[cell], 1u);
    tickets[i] = vec2u(cell, ticket);
    if ticket == CROWD {
        atomicStore(&status[CROWDED], 1u);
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
        tickets[i].y = join_bucket(bucket_of(keys[i], range), range);
    } else {
        lists[range.x + ticket.y] = keys[i];
    }
}

@compute @workgroup_size(THREADS)
fn split(t: Thread) {
    if atomicLoad(&status[CROWDED]) == 0u {
        return;
    }
    for (var i = t.id.x; i < live_count(); i += t.groups.x * THREADS) {
        let ticket = tickets[i];
        let cell = range_of(ticket.x);
        if crowded(cell) {
            let range = bucket_range(bucket_of(keys[i], cell), cell);
            lists[range.x + ticket.y] = keys[i];
            tickets[i] = vec2u(range.x | SPLIT, range.y);
        }
    }
}

@compute @workgroup_size(THREADS)
fn place(t: Thread) {
    let i = element(t);
    if i >= live_count() {
        return;
    }
    if i == 0u {
        atomicStore(&status[CROWDED], 0u);
    }
    let key = keys[i];
    let ticket = tickets[i];
    let was_split = ticket.x >= SPLIT;
    var range = vec2u(ticket.x - SPLIT, ticket.y);
    if !was_split {
        range = range_of(ticket.x);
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
    if was_split {
        atomicStore(&tree[slot], 0u);
        atomicStore(&bucket_counts[slot], 0u);
    }
    if slot % BATCH == 0u {
        schedule_batch(slot, was_split || range.y - range.x >= BATCH);
    }
}

@compute @workgroup_size(THREADS)
fn unsort(t: Thread) {
    let i = element(t);
    if i < gcfg.count {
        carry(i, keys[i]);
    }
}
