// A ramp is its number of keys, whether it repeats, and then 14 words a key:
//
//   0  1              2 … 5  6 … 9     10 … 13
//   t  interpolation  value  slope in  slope out

const expr_ramp_linear = 0u;
const expr_ramp_step = 1u;
const expr_ramp_hermite = 3u;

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

    // The last key at or before t, or else the first.
    var a = first;
    for (var n = count; n > 1u; n -= n / 2u) {
        let middle = a + 14u * (n / 2u);
        a = select(a, middle, t >= expr_ramp_time(middle));
    }
    let left = expr_ramp_vector(a + 2u);
    let interpolation = expr_tables[a + 1u];
    if a == last || !(t >= start) || interpolation == expr_ramp_step {
        return left;
    }
    let b = a + 14u;
    let since = expr_ramp_time(a);
    let width = expr_ramp_time(b) - since;
    let u = (t - since) / width;
    let eased = select(u * u * (3.0 - 2.0 * u), u, interpolation == expr_ramp_linear);
    var value = left + (expr_ramp_vector(b + 2u) - left) * eased;
    if interpolation == expr_ramp_hermite {
        value += width * u * (1.0 - u) * (expr_ramp_vector(a + 10u) * (1.0 - u) - expr_ramp_vector(b + 6u) * u);
    }
    return value;
}
