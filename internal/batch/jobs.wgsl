// Runs each chain of jobs in a workgroup of its own. What follows this file defines
//
//     fn work(thread: u32)
//
// which all of the threads call for each job. It finds the job's parameters in `sheet`, and its data in `memory`.

const THREADS = 64u;

struct Run {
    first: u32, // in `jobs`, of the list of chains
    count: u32,
}

@group(0) @binding(0) var<uniform> this_run: Run;
// A chain is the four words of `chain` in queue.go. A job is the distance to the next, a count of changes to the sheet,
// and for each of those a place and a word.
@group(0) @binding(1) var<storage, read> jobs: array<u32>;
@group(0) @binding(2) var<storage, read> tables: array<u32>;
@group(0) @binding(3) var<storage, read_write> memory: array<u32>;

var<workgroup> sheet: array<u32, SHEET>;

fn sheet4(at: u32) -> vec4u {
    return vec4u(sheet[at], sheet[at + 1u], sheet[at + 2u], sheet[at + 3u]);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32) {
    let number = group.x + group.y * groups.x;
    if number >= this_run.count {
        return;
    }
    let chain = this_run.first + 4u * number;
    let home = jobs[chain];
    let fresh = jobs[chain + 3u];
    for (var i = thread; i < SHEET; i += THREADS) {
        if fresh == 0u {
            sheet[i] = memory[home + i];
        } else {
            sheet[i] = jobs[fresh + i];
        }
    }
    var job = jobs[chain + 1u];
    for (var left = jobs[chain + 2u]; left > 0u; left--) {
        storageBarrier();
        workgroupBarrier();
        for (var i = thread; i < jobs[job + 1u]; i += THREADS) {
            let change = job + 2u + 2u * i;
            sheet[jobs[change]] = jobs[change + 1u];
        }
        workgroupBarrier();
        work(thread);
        job += jobs[job];
    }
    for (var i = thread; i < SHEET; i += THREADS) {
        memory[home + i] = sheet[i];
    }
}
