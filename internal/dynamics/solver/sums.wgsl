// One level of a sum. Each lane adds every term whose index leaves it as the remainder, and keeps the result in its first.

struct Level {
    terms: u32,
    lanes: u32,
    total: u32, // where the last level puts its result
    whole: u32, // the terms are integers
}

@group(0) @binding(0) var<uniform> level: Level;

@compute @workgroup_size(64)
fn fold(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= level.lanes {
        return;
    }
    var sum = vec4u();
    for (var i = id.x; i < min(level.terms, counters[0]); i += level.lanes) {
        sum = select(bitcast<vec4u>(bitcast<vec4f>(sum) + bitcast<vec4f>(zero_terms[i])), sum + zero_terms[i], level.whole != 0u);
    }
    if level.lanes == 1u {
        zero_totals[level.total] = sum;
    } else {
        zero_terms[id.x] = sum;
    }
}
