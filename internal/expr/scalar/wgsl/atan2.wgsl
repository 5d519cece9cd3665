// WGSL leaves atan2 undefined on the axes.
fn expr_atan2(y: f32, x: f32) -> f32 {
    if y == 0.0 {
        return select(0.0, 3.14159265359, x < 0.0);
    }
    if x == 0.0 {
        return sign(y) * 1.57079632679;
    }
    return atan2(y, x);
}
