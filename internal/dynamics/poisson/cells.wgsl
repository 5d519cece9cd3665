// Cells are numbered along x, then y, then z. The equation of cell i is
//
//     open · p[i] + the sum over its six faces of weight · (p[i] − p[neighbour]) = source
//
// A face on the grid's border has no weight. Each level has a layer of zeros before and after it, so no neighbour needs a test.

fn grid_size() -> vec3u {
    return vec3u(params.Cells);
}

fn grid_cell(i: u32, size: vec3u) -> vec3u {
    let row = i / size.x;
    return vec3u(i - row * size.x, row % size.y, row / size.y);
}

fn grid_index(cell: vec3u, size: vec3u) -> u32 {
    return cell.x + size.x * (cell.y + size.y * cell.z);
}

fn grid_axis(axis: u32) -> vec3u {
    return vec3u(vec3u(0u, 1u, 2u) == vec3u(axis));
}

fn grid_corner(k: u32) -> vec3u {
    return vec3u(k & 1u, (k >> 1u) & 1u, k >> 2u);
}

fn grid_bits(mask: u32) -> vec3<bool> {
    return (vec3u(mask) & vec3u(1u, 2u, 4u)) != vec3u();
}

fn grid_mask(bits: vec3<bool>) -> u32 {
    return dot(vec3u(bits), vec3u(1u, 2u, 4u));
}

fn grid_strides() -> vec3u {
    return vec3u(1u, grid_size().x, grid_size().x * grid_size().y);
}

fn pressure_slot(i: u32) -> u32 {
    return i + grid_size().x * grid_size().y;
}

// States one cell's equation. lower has the weights of its three lower faces, and open is the weight of its faces to a pressure of zero.
// The slight leak gives sealed fluid a solution too, in which a source that cannot escape is spread evenly.
fn pressure_set_cell(i: u32, lower: vec3f, open: f32, source: Pressure) {
    let side = max(params.Cells.x, max(params.Cells.y, params.Cells.z));
    pressure_weights[pressure_slot(i)] = vec4f(lower, open + 0.005 / (side * side));
    pressure_b[pressure_slot(i)] = source;
}

// Changes only the source of a cell's equation.
fn pressure_set_source(i: u32, source: Pressure) {
    pressure_b[pressure_slot(i)] = source;
}

// Leaves a cell out, with a pressure of zero. No face of it may have a weight.
fn pressure_omit_cell(i: u32) {
    pressure_weights[pressure_slot(i)] = vec4f();
    pressure_b[pressure_slot(i)] = Pressure();
    pressure[pressure_slot(i)] = Pressure();
}

fn pressure_of(i: u32) -> Pressure {
    return pressure[pressure_slot(i)];
}
