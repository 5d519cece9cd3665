
// pressure_b and pressure_x hold every level. On the finest, they are the residual and its preconditioned form.
// A cell is red if the sum of its coordinates is even, and otherwise black.

struct PressureLevel {
    size: vec3u,
    first: u32, // the slot of its first cell
}

fn pressure_finest() -> PressureLevel {
    return PressureLevel(grid_size(), pressure_slot(0u));
}

fn pressure_coarser(l: PressureLevel) -> PressureLevel {
    let size = (l.size + 1u) / 2u;
    return PressureLevel(size, l.first + l.size.x * l.size.y * (l.size.z + 1u) + size.x * size.y);
}

fn pressure_level(n: i32) -> PressureLevel {
    var l = pressure_finest();
    for (var k = 0; k < n; k++) {
        l = pressure_coarser(l);
    }
    return l;
}

struct PressureStencil {
    lower: vec3f,
    upper: vec3f,
    open: f32,
    inverse: f32, // of the diagonal, or 0 for a cell that is left out
}

fn pressure_stencil(at: u32, size: vec3u) -> PressureStencil {
    let own = pressure_weights[at];
    let upper = vec3f(pressure_weights[at + 1u].x, pressure_weights[at + size.x].y, pressure_weights[at + size.x * size.y].z);
    let diagonal = own.w + dot(own.xyz + upper, vec3f(1.0));
    return PressureStencil(own.xyz, upper, own.w, select(0.0, 1.0 / max(diagonal, 1e-20), diagonal > 0.0));
}

// The weighted sum of how far a cell's neighbours lie above a value.
fn pressure_around(at: u32, size: vec3u, s: PressureStencil, value: Pressure) -> Pressure {
    let layer = size.x * size.y;
    return s.lower.x * (pressure_x[at - 1u] - value) + s.upper.x * (pressure_x[at + 1u] - value)
        + s.lower.y * (pressure_x[at - size.x] - value) + s.upper.y * (pressure_x[at + size.x] - value)
        + s.lower.z * (pressure_x[at - layer] - value) + s.upper.z * (pressure_x[at + layer] - value);
}

// Stores a right-hand side, and relaxes the cell as if its neighbours were zero.
fn pressure_begin(at: u32, inverse: f32, b: Pressure) {
    pressure_b[at] = b;
    pressure_x[at] = b * inverse;
}

fn pressure_coarsen(i: u32) {
    let fine = pressure_level(params.Level);
    let coarse = pressure_coarser(fine);
    let first = 2u * grid_cell(i, coarse.size);
    var sum = vec4f();
    for (var k = 0u; k < 8u; k++) {
        let corner = grid_corner(k);
        if all(first + corner < fine.size) {
            sum += pressure_weights[fine.first + grid_index(first + corner, fine.size)] * vec4f(vec3f(1u - corner), 1.0);
        }
    }
    pressure_weights[coarse.first + i] = 0.5 * sum;
}

fn pressure_residual(i: u32) {
    let size = grid_size();
    let at = pressure_slot(i);
    let layer = size.x * size.y;
    let s = pressure_stencil(at, size);
    let p = pressure[at];
    let around = s.lower.x * (pressure[at - 1u] - p) + s.upper.x * (pressure[at + 1u] - p)
        + s.lower.y * (pressure[at - size.x] - p) + s.upper.y * (pressure[at + size.x] - p)
        + s.lower.z * (pressure[at - layer] - p) + s.upper.z * (pressure[at + layer] - p);
    pressure_begin(at, s.inverse, pressure_b[at] + around - s.open * p);
}

// Cell number i of a colour. It may lie one past the end of its row.
fn pressure_coloured(i: u32, size: vec3u, colour: u32) -> vec3u {
    let cell = grid_cell(i, vec3u((size.x + 1u) / 2u, size.yz));
    return vec3u(2u * cell.x + ((cell.y + cell.z + colour) & 1u), cell.yz);
}

fn pressure_relax_in(l: PressureLevel, i: u32, colour: u32) {
    let cell = pressure_coloured(i, l.size, colour);
    let at = l.first + grid_index(cell, l.size);
    if cell.x < l.size.x && pressure_weights[at].w > 0.0 {
        let s = pressure_stencil(at, l.size);
        pressure_x[at] = s.inverse * (pressure_b[at] + pressure_around(at, l.size, s, Pressure()));
    }
}

// After a sweep from zero only red cells have a residual, and it is what their black neighbours have gained.
fn pressure_restrict_from(fine: PressureLevel, i: u32) {
    let coarse = pressure_coarser(fine);
    let first = 2u * grid_cell(i, coarse.size);
    var sum = Pressure();
    if pressure_weights[coarse.first + i].w > 0.0 {
        for (var k = 0u; k < 4u; k++) {
            let cell = first + vec3u((k ^ (k >> 1u)) & 1u, k & 1u, k >> 1u);
            if all(cell < fine.size) {
                let at = fine.first + grid_index(cell, fine.size);
                sum += pressure_around(at, fine.size, pressure_stencil(at, fine.size), Pressure());
            }
        }
    }
    pressure_begin(coarse.first + i, pressure_stencil(coarse.first + i, coarse.size).inverse, sum);
}

// Relaxes a black cell as if the coarse level's solution had been added to its neighbours, which the next pass then overwrites.
fn pressure_correct_in(fine: PressureLevel, i: u32) {
    let cell = pressure_coloured(i, fine.size, 1u);
    let at = fine.first + grid_index(cell, fine.size);
    if cell.x >= fine.size.x || pressure_weights[at].w == 0.0 {
        return;
    }
    let coarse = pressure_coarser(fine);
    let parent = coarse.first + grid_index(cell / 2u, coarse.size);
    let s = pressure_stencil(at, fine.size);
    let odd = (cell & vec3u(1u)) == vec3u(1u);
    let strides = vec3u(1u, coarse.size.x, coarse.size.x * coarse.size.y);
    let beyond = select(parent - strides, parent + strides, odd);
    let outward = select(s.lower, s.upper, odd);
    let correction = dot(select(s.upper, s.lower, odd), vec3f(1.0)) * pressure_x[parent]
        + outward.x * pressure_x[beyond.x] + outward.y * pressure_x[beyond.y] + outward.z * pressure_x[beyond.z];
    pressure_x[at] = s.inverse * (pressure_b[at] + pressure_around(at, fine.size, s, Pressure()) + correction);
}

fn pressure_relax(i: u32) {
    pressure_relax_in(pressure_level(params.Level), i, u32(params.Colour));
}

fn pressure_restrict(i: u32) {
    pressure_restrict_from(pressure_level(params.Level), i);
}

fn pressure_correct(i: u32) {
    pressure_correct_in(pressure_level(params.Level), i);
}

const PRESSURE_THREADS = 256u;

fn pressure_sweep(l: PressureLevel, thread: u32, colour: u32) {
    for (var i = thread; i < (l.size.x + 1u) / 2u * l.size.y * l.size.z; i += PRESSURE_THREADS) {
        pressure_relax_in(l, i, colour);
    }
    storageBarrier();
}

// The V-cycle from params.Level down to a single cell, in one workgroup.
fn pressure_bottom(group: u32, thread: u32) {
    for (var n = params.Level; n + 1 < params.Levels; n++) {
        let l = pressure_level(n);
        let size = pressure_coarser(l).size;
        pressure_sweep(l, thread, 1u);
        for (var i = thread; i < size.x * size.y * size.z; i += PRESSURE_THREADS) {
            pressure_restrict_from(l, i);
        }
        storageBarrier();
    }
    for (var n = params.Levels - 2; n >= params.Level; n--) {
        let l = pressure_level(n);
        for (var i = thread; i < (l.size.x + 1u) / 2u * l.size.y * l.size.z; i += PRESSURE_THREADS) {
            pressure_correct_in(l, i);
        }
        storageBarrier();
        pressure_sweep(l, thread, 0u);
    }
}

// Conjugate gradients with one sum in each iteration, after Chronopoulos and Gear (1989).
// pressure_sums starts with these numbers, and continues with two for each workgroup.
const PRESSURE_STEP = 0u;
const PRESSURE_KEPT = 1u; // the share of the last direction in the next
const PRESSURE_NORM = 2u;
const PRESSURE_FIRST_NORM = 3u;
const PRESSURE_PARTS = 4u;

struct PressureSums {
    norm: Pressure,
    curvature: Pressure,
}

var<workgroup> pressure_shared: array<PressureSums, PRESSURE_THREADS>;

fn pressure_add_shared(first: u32, stride: u32) -> PressureSums {
    var sum = PressureSums();
    for (var k = 0u; k < 16u; k++) {
        sum.norm += pressure_shared[first + k * stride].norm;
        sum.curvature += pressure_shared[first + k * stride].curvature;
    }
    return sum;
}

// Returns the workgroup's sums to thread 0.
fn pressure_add_up(thread: u32, own: PressureSums) -> PressureSums {
    pressure_shared[thread] = own;
    workgroupBarrier();
    if thread < 16u {
        pressure_shared[thread] = pressure_add_shared(thread, 16u);
    }
    workgroupBarrier();
    if thread == 0u {
        return pressure_add_shared(0u, 1u);
    }
    return own;
}

fn pressure_apply(group: u32, thread: u32) {
    let size = grid_size();
    var sum = PressureSums();
    for (var i = group * PRESSURE_THREADS + thread; i < size.x * size.y * size.z; i += u32(params.Groups) * PRESSURE_THREADS) {
        let at = pressure_slot(i);
        if pressure_weights[at].w > 0.0 {
            let s = pressure_stencil(at, size);
            let x = pressure_x[at];
            let ax = s.open * x - pressure_around(at, size, s, x);
            pressure_ax[at] = ax;
            sum.norm += x * pressure_b[at];
            sum.curvature += x * ax;
        }
    }
    sum = pressure_add_up(thread, sum);
    if thread == 0u {
        pressure_sums[PRESSURE_PARTS + 2u * group] = sum.norm;
        pressure_sums[PRESSURE_PARTS + 2u * group + 1u] = sum.curvature;
    }
}

fn pressure_total(group: u32, thread: u32) {
    var sum = PressureSums();
    for (var k = thread; k < u32(params.Groups); k += PRESSURE_THREADS) {
        sum.norm += pressure_sums[PRESSURE_PARTS + 2u * k];
        sum.curvature += pressure_sums[PRESSURE_PARTS + 2u * k + 1u];
    }
    sum = pressure_add_up(thread, sum);
    if thread != 0u {
        return;
    }
    let tiny = Pressure(1e-30);
    var kept = Pressure();
    var curvature = sum.curvature;
    if params.Iteration == 0 {
        pressure_sums[PRESSURE_FIRST_NORM] = sum.norm;
    } else {
        // Where rounding has spoilt the recurrence, the search starts afresh.
        let share = sum.norm / max(pressure_sums[PRESSURE_NORM], tiny);
        let rest = sum.curvature - share * sum.norm / max(pressure_sums[PRESSURE_STEP], Pressure(1e-6));
        let sound = (rest > 1e-3 * sum.curvature) & (pressure_sums[PRESSURE_STEP] > Pressure(1e-6));
        kept = select(kept, share, sound);
        curvature = select(curvature, rest, sound);
    }
    let going = (sum.norm > 1e-11 * pressure_sums[PRESSURE_FIRST_NORM]) & (curvature > tiny);
    pressure_sums[PRESSURE_STEP] = select(Pressure(), sum.norm / max(curvature, tiny), going);
    pressure_sums[PRESSURE_KEPT] = kept;
    pressure_sums[PRESSURE_NORM] = sum.norm;
}

fn pressure_advance(i: u32) {
    let at = pressure_slot(i);
    if pressure_weights[at].w == 0.0 {
        return;
    }
    var direction = pressure_x[at];
    var a_direction = pressure_ax[at];
    if params.Iteration > 0 {
        direction += pressure_sums[PRESSURE_KEPT] * pressure_direction[at];
        a_direction += pressure_sums[PRESSURE_KEPT] * pressure_a_direction[at];
    }
    pressure_direction[at] = direction;
    pressure_a_direction[at] = a_direction;
    pressure[at] += pressure_sums[PRESSURE_STEP] * direction;
    pressure_begin(at, pressure_stencil(at, grid_size()).inverse, pressure_b[at] - pressure_sums[PRESSURE_STEP] * a_direction);
}
