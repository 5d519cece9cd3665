var<private> zero_lane: u32; // within the workgroup

fn zero_count() -> u32 {
    return u32(params.count);
}

// Which repeat of its #pass line this is, counted from 0.
fn zero_iteration() -> u32 {
    return u32(params.zero_iteration);
}

fn zero_substep() -> u32 {
    return u32(params.zero_substep);
}

@compute @workgroup_size(64)
fn zero_main(
    @builtin(workgroup_id) zero_id: vec3u,
    @builtin(num_workgroups) zero_groups: vec3u,
    @builtin(local_invocation_index) zero_local: u32,
) {
    zero_lane = zero_local;
    zero_read_params();
    let zero_i = zero_batch(zero_id.x + zero_id.y * zero_groups.x) + zero_lane;
    if zero_i < zero_count() {
        zero_solve(zero_begin(zero_i));
        zero_check_loops();
    }
}
