// One step of a particle system: the first threads age and move the old particles, and the rest spawn one batch.
// Component c of a column is a plane of `capacity` words, so that neighbouring threads touch neighbouring words.

struct Step {
    old: u32,         // particles that were there before
    births: u32,
    head: u32,        // the slot of the first of them all
    capacity: u32,
    first_id: u32,    // of the particle at head
    skip: u32,        // idle threads in front, which keep every subgroup's words in whole cache lines
    parent_base: u32, // the first parent's record
    mortal: u32,      // how many of the oldest particles may be dead by the end of the step
    row: array<vec4u, {{.RowVectors}}>,
    words: array<vec4u, {{.Words}}>,
}

@group(0) @binding(0) var<uniform> this_step: Step;
@group(0) @binding(1) var<storage, read> tables: array<u32>;
@group(0) @binding(2) var<storage, read> parents: array<u32>;
@group(0) @binding(3) var<storage, read_write> counters: Counters;
{{.Bindings}}

@compute @workgroup_size({{.Workgroup}})
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    let capacity = this_step.capacity;
    // Odd steps go backward, and so begin with the particles that the step before left in the cache.
    let forward = group.x + group.y * groups.x;
    let ordered = select(forward, groups.x * groups.y - 1u - forward, (this_step.row[0].w & 1u) == 1u);
    let i = ordered * {{.Workgroup}}u + thread - this_step.skip;
{{.Find}}
    if i >= old + births {
        return;
    }
    let slot = select(head + i, head + i - capacity, head + i >= capacity);
    let mortal = this_step.mortal;
{{.Particle}}

    if {{.Counted}} && lead < 0.0 {
        atomicAdd(&counters.dying, 1u);
    }
}
