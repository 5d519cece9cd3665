
// Each cell owns its three lower faces. For each cell:
//   sums      what the points gave it, in fixed point: the faces' momenta, the cell's weight, and the faces' weights
//   blocked   a bit for each face that the tank or a collider blocks
//   walls     the velocities of those faces, and the cell's capacity, which is 1 away from colliders
//   averages  the faces' velocities as the points gave them, and the density, which is 1 at rest
//   flows     the velocities at a later stage, and a bit for each face that takes part in that stage
//   shifts    how far the points at each face move to even out the density
// faces has one more cell along each axis. It holds what the points read: the velocity, its change, the shift and the density.

const LIQUID_WEIGHT_ONE = 1024.0;
const LIQUID_SPEED_ONE = 128.0;  // for one cell in a substep
const LIQUID_FASTEST = 16.0;     // cells in a substep
const LIQUID_SURFACE = 0.5;      // the density there

fn liquid_sums(at: u32) -> vec4f {
    return vec4f(vec4i(atomicLoad(&sums[at]), atomicLoad(&sums[at + 1u]), atomicLoad(&sums[at + 2u]), atomicLoad(&sums[at + 3u])));
}

// The velocities of a cell's faces after gravity. A blocked face has the velocity of its wall.
fn liquid_fallen(i: u32, average: vec3f) -> vec3f {
    return select(average + params.Gravity * params.Substep, walls[i].xyz, grid_bits(blocked[i]));
}

fn liquid_average(i: u32) {
    let momenta = liquid_sums(8u * i);
    let weights = liquid_sums(8u * i + 4u).xyz;
    let speeds = clamp(momenta.xyz / (LIQUID_SPEED_ONE * max(weights, vec3f(1.0))), vec3f(-LIQUID_FASTEST), vec3f(LIQUID_FASTEST));
    let average = speeds * params.Cell / params.Substep;
    averages[i] = vec4f(average, momenta.w * params.Share / (LIQUID_WEIGHT_ONE * walls[i].w));
    flows[i] = vec4f(liquid_fallen(i, average), f32(grid_mask(weights > vec3f())));
}

// One Jacobi iteration of implicit viscosity. The liquid clings to walls, and slides freely at its surface.
fn liquid_diffuse(i: u32) {
    let own = flows[u32(params.Read) + i];
    let moving = u32(own.w) & ~blocked[i];
    if moving == 0u {
        flows[u32(params.Write) + i] = own;
        return;
    }
    let cell = grid_cell(i, grid_size());
    var sum = liquid_fallen(i, averages[i].xyz);
    var total = vec3f(1.0);
    for (var side = 0u; side < 6u; side++) {
        let axis = side / 2u;
        let upward = side % 2u == 1u;
        let weight = params.Diffusion / (params.Cell[axis] * params.Cell[axis]);
        let stride = grid_strides()[axis];
        if cell[axis] == select(0u, grid_size()[axis] - 1u, upward) {
            total += weight * (2.0 - vec3f(grid_axis(axis)));
            continue;
        }
        let j = select(i - stride, i + stride, upward);
        let across = max(i, j);
        if ((blocked[across] >> axis) & 1u) == 1u {
            let grip = weight * (2.0 - vec3f(grid_axis(axis)));
            sum += grip * walls[across].xyz;
            total += grip;
        } else {
            let other = flows[u32(params.Read) + j];
            let grip = weight * vec3f(grid_bits(u32(other.w) | blocked[j]));
            sum += grip * other.xyz;
            total += grip;
        }
    }
    flows[u32(params.Write) + i] = vec4f(select(own.xyz, sum / total, grid_bits(moving)), own.w);
}

// One over the share of the way from a liquid cell to its neighbour that lies in the liquid.
fn liquid_ghost(inside: f32, outside: f32) -> f32 {
    return clamp((inside - outside) / max(inside - LIQUID_SURFACE, 1e-6), 1.0, 20.0);
}

fn liquid_face_weights() -> vec3f {
    let ratio = params.Cell.x / params.Cell;
    return ratio * ratio;
}

// The first unknown is the pressure, scaled so that its gradient is a change of velocity. The second's gradient is a shift.
fn liquid_equations(i: u32) {
    let density = averages[i].w;
    if density < LIQUID_SURFACE {
        pressure_omit_cell(i);
        return;
    }
    let cell = grid_cell(i, grid_size());
    let weights = liquid_face_weights();
    var lower = vec3f();
    var open = 0.0;
    var outflow = -flows[u32(params.Read) + i].xyz;
    for (var axis = 0u; axis < 3u; axis++) {
        let stride = grid_strides()[axis];
        if ((blocked[i] >> axis) & 1u) == 0u {
            let other = averages[i - stride].w;
            if other >= LIQUID_SURFACE {
                lower += weights * vec3f(grid_axis(axis));
            } else {
                open += weights[axis] * liquid_ghost(density, other);
            }
        }
        if cell[axis] + 1u < grid_size()[axis] {
            outflow += flows[u32(params.Read) + i + stride].xyz * vec3f(grid_axis(axis));
            let other = averages[i + stride].w;
            if ((blocked[i + stride] >> axis) & 1u) == 0u && other < LIQUID_SURFACE {
                open += weights[axis] * liquid_ghost(density, other);
            }
        }
    }
    // A cell at the surface is only partly full, so it may expand but not contract.
    let excess = clamp(density - 1.0, select(-0.25, 0.0, open > 0.0), 1.0);
    pressure_set_cell(i, lower, open, vec2f(-dot(outflow, params.Cell.x / params.Cell), 0.5 * excess));
}

fn liquid_project(i: u32) {
    let density = averages[i].w;
    var flow = flows[u32(params.Read) + i].xyz;
    var shift = vec3f();
    var solved = 0u;
    for (var axis = 0u; axis < 3u; axis++) {
        if ((blocked[i] >> axis) & 1u) == 1u {
            continue;
        }
        let below = i - grid_strides()[axis];
        let other = averages[below].w;
        if max(density, other) >= LIQUID_SURFACE {
            var gradient = (pressure_of(i) - pressure_of(below)) * (params.Cell.x / params.Cell[axis]);
            if min(density, other) < LIQUID_SURFACE {
                gradient *= liquid_ghost(max(density, other), min(density, other));
            }
            flow -= gradient.x * vec3f(grid_axis(axis));
            shift -= clamp(gradient.y, -0.75, 0.75) * params.Cell.x * vec3f(grid_axis(axis));
            solved |= 1u << axis;
        }
    }
    flows[u32(params.Write) + i] = vec4f(flow, f32(solved));
    shifts[i] = vec4f(shift, 0.0);
}

// Writes what the points read. A face just outside the liquid takes the mean of the solved faces beside it.
fn liquid_extend(n: u32) {
    let cell = grid_cell(n, grid_size() + 1u);
    let within = min(cell, grid_size() - 1u);
    let i = grid_index(within, grid_size());
    let average = averages[i];
    if any(cell != within) {
        for (var axis = 0u; axis < 3u; axis++) {
            faces[3u * n + axis] = vec4f(0.0, 0.0, 0.0, average.w);
        }
        return;
    }
    let own = flows[u32(params.Read) + i];
    let solved = grid_bits(u32(own.w));
    var flow = select(vec3f(), own.xyz, solved);
    var shift = shifts[i].xyz;
    var count = vec3f(solved);
    var below = vec3f(average.w);
    for (var side = 0u; side < 6u; side++) {
        let axis = side / 2u;
        let upward = side % 2u == 1u;
        if cell[axis] == select(0u, grid_size()[axis] - 1u, upward) {
            continue;
        }
        let j = select(i - grid_strides()[axis], i + grid_strides()[axis], upward);
        if ((blocked[max(i, j)] >> axis) & 1u) == 0u {
            let other = flows[u32(params.Read) + j];
            let taken = vec3f(grid_bits(u32(other.w) & ~u32(own.w)));
            flow += taken * other.xyz;
            shift += taken * shifts[j].xyz;
            count += taken;
            if !upward {
                below = select(below, vec3f(averages[j].w), grid_axis(axis) == vec3u(1u));
            }
        }
    }
    flow = select(own.xyz, flow / max(count, vec3f(1.0)), count > vec3f());
    shift /= max(count, vec3f(1.0));
    for (var axis = 0u; axis < 3u; axis++) {
        var face = vec4f(flow[axis], flow[axis] - average[axis], shift[axis], 0.5 * (average.w + below[axis]));
        if cell[axis] == 0u {
            face = vec4f(0.0, 0.0, 0.0, average.w);
        } else if ((blocked[i] >> axis) & 1u) == 1u {
            face.w = -1.0;
        }
        faces[3u * n + axis] = face;
    }
}
