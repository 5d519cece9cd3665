// WGSL's own is defined only for an exponent that a float could have, however large or small x is.
fn expr_ldexp(x: f32, exponent: i32) -> f32 {
    let bits = bitcast<i32>(x);
    let stored = (bits >> 23u) & 0xff;
    if stored == 0 || stored == 0xff {
        return x;
    }
    let raised = clamp(stored + clamp(exponent, -0xff, 0xff), 0, 0xff);
    let fraction = select(bits & 0x7fffff, 0, raised == 0 || raised == 0xff);
    return bitcast<f32>((bits & ~0x7fffffff) | (raised << 23u) | fraction);
}
