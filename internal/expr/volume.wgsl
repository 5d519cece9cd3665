// Trilinear interpolation in a grid. `at` is in cells from the box's least corner.
// A value takes `width` words, of which the first `width` components of the result are meant.
fn expr_sample_grid(table: u32, width: u32, at: vec3f, size: vec3f) -> vec3f {
    if !(all(at >= vec3f(0.0)) && all(at <= size)) {
        return vec3f();
    }
    let cells = vec3u(size);
    let p = clamp(at - 0.5, vec3f(0.0), size - 1.0);
    let low = vec3u(p);
    let t = p - vec3f(low);
    let strides = vec3u(1u, cells.x, cells.x * cells.y) * width;
    let next = (min(low + 1u, cells - 1u) - low) * strides;
    let near = table + dot(low, strides);
    let far = near + next.z;
    return expr_grid_blend(
        expr_grid_blend(expr_grid_row(near, next.x, width, t.x), expr_grid_row(near + next.y, next.x, width, t.x), t.y),
        expr_grid_blend(expr_grid_row(far, next.x, width, t.x), expr_grid_row(far + next.y, next.x, width, t.x), t.y), t.z);
}

fn expr_grid_row(first: u32, next: u32, width: u32, t: f32) -> vec3f {
    return expr_grid_blend(expr_grid_value(first, width), expr_grid_value(first + next, width), t);
}

fn expr_grid_blend(a: vec3f, b: vec3f, t: f32) -> vec3f { return a + (b - a) * t; }

fn expr_grid_value(at: u32, width: u32) -> vec3f {
    if width == 1u {
        return vec3f(bitcast<f32>(expr_tables[at]));
    }
    return bitcast<vec3f>(vec3u(expr_tables[at], expr_tables[at + 1u], expr_tables[at + 2u]));
}
