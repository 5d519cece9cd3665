// A ramp is its number of keys, whether it repeats, and then 14 words a key:
//
//   0  1              2 … 5  6 … 9     10 … 13
//   t  interpolation  value  slope in  slope out

fn expr_ramp_time(key: u32) -> f32 {
    return bitcast<f32>(expr_tables[key]);
}

fn expr_ramp_vector(at: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(expr_tables[at], expr_tables[at + 1u], expr_tables[at + 2u], expr_tables[at + 3u]));
}

fn expr_sample(ramp: u32, position: f32) -> vec4f {
    let count = expr_tables[ramp];
    if count == 0u {
        return vec4f();
    }
    let first = ramp + 2u;
    let last = first + 14u * (count - 1u);
    let start = expr_ramp_time(first);
    let span = expr_ramp_time(last) - start;
    var t = position;
    if expr_tables[ramp + 1u] != 0u && span > 0.0 {
        t -= span * floor((t - start) / span);
    }
    if t >= expr_ramp_time(last) {
        return expr_ramp_vector(last + 2u);
    }
    if !(t >= start) {
        return expr_ramp_vector(first + 2u);
    }

    var a = first;
    for (var n = count - 1u; n > 1u; n -= n / 2u) {
        let middle = a + 14u * (n / 2u);
        a = select(a, middle, t >= expr_ramp_time(middle));
    }
    let b = a + 14u;
    let width = expr_ramp_time(b) - expr_ramp_time(a);
    let u = (t - expr_ramp_time(a)) / width;
    let left = expr_ramp_vector(a + 2u);
    let rise = expr_ramp_vector(b + 2u) - left;
    let eased = left + rise * (u * u * (3.0 - 2.0 * u));
    switch expr_tables[a + 1u] {
        case 1u: { // step
            return left;
        }
        case 2u: { // smooth
            return eased;
        }
        case 3u: { // Hermite
            return eased + width * u * (1.0 - u) * (expr_ramp_vector(a + 10u) * (1.0 - u) - expr_ramp_vector(b + 6u) * u);
        }
        default: {
            return left + rise * u;
        }
    }
}
