// Makes an infinity or a NaN at run time; as a constant, either is an error.
fn expr_from_bits(bits: u32) -> f32 {
    return bitcast<f32>(bits);
}
