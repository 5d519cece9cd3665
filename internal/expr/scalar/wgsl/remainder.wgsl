// Works on magnitudes, because some drivers leave % undefined for negative operands.
fn expr_remainder(a: i32, b: i32) -> i32 {
    let size = bitcast<i32>(bitcast<u32>(abs(a)) % max(bitcast<u32>(abs(b)), 1u));
    return select(size, -size, a < 0i);
}
