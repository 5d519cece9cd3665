@group(0) @binding(0) var<uniform> params: ZeroParams;

@compute @workgroup_size(64)
fn zero_main(@builtin(global_invocation_id) zero_id: vec3u, @builtin(num_workgroups) zero_groups: vec3u) {
    let zero_i = zero_id.x + zero_id.y * zero_groups.x * 64u;
    if zero_i < u32(params.count) {
        solve(zero_begin(zero_i));
    }
}
