// WGSL's own conversion stops at 2147483520, the last float in range, and leaves NaN undefined.
fn expr_to_int(x: f32) -> i32 {
    let is_nan = (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u;
    return select(select(i32(x), 2147483647i, x >= 2147483648.0), 0i, is_nan);
}
