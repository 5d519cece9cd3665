// pow as C has it: WGSL's is undefined unless x is positive.
fn expr_pow(x: f32, y: f32) -> f32 {
    if y == 0.0 {
        return 1.0;
    }
    if x == 0.0 {
        return bitcast<f32>(select(0u, 0x7f800000u, y < 0.0));
    }
    if x < 0.0 && fract(y) != 0.0 {
        return bitcast<f32>(bitcast<u32>(x) | 0x7fc00000u);
    }
    let size = pow(abs(x), y);
    return select(size, -size, x < 0.0 && fract(y * 0.5) != 0.0);
}
