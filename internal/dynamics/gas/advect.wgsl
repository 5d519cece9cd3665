
// Advection is MacCormack's method with a limiter (Selle and others, 2008): one step forward, one back, and half the error taken off.
// Positions are in cells, with the first centre at 0. For each cell:
//   scalars  density, temperature, fuel and flame, and carried holds them after the forward step
//   traces   how far its gas has come in this substep, with w = 1 if a collider was in the way
//   forces   the change of velocity, and the rate of expansion

const GAS_FASTEST = 64.0; // cells in a substep
const GAS_CORRECTION = 0.45; // Slightly less than half damps ripples of velocity that are one cell long.

fn gas_limited(v: vec3f) -> vec3f {
    let fastest = GAS_FASTEST * params.Cell / params.Substep;
    return clamp(select(v, vec3f(), (bitcast<vec3u>(v) & vec3u(0x7fffffffu)) > vec3u(0x7f800000u)), -fastest, fastest);
}

fn gas_index(cell: vec3i) -> u32 {
    return grid_index(vec3u(clamp(cell, vec3i(), vec3i(grid_size()) - 1)), grid_size());
}

fn gas_velocity(cell: vec3i) -> vec3f {
    return gas_v(gas_index(cell));
}

// The eight samples around a position, and its place between them.
struct GasTaps {
    near: vec4u, // the four at the lower z
    far: vec4u,
    t: vec3f,
}

// last is the highest sample along each axis.
fn gas_taps(position: vec3f, last: vec3u, size: vec3u) -> GasTaps {
    let at = clamp(position, vec3f(), vec3f(last));
    let low = vec3u(at);
    let step = vec3u(low < last) * vec3u(1u, size.x, size.x * size.y);
    let near = grid_index(low, size) + vec4u(0u, step.x, step.y, step.x + step.y);
    return GasTaps(near, near + step.z, at - vec3f(low));
}

fn gas_cell_taps(position: vec3f) -> GasTaps {
    return gas_taps(position, grid_size() - 1u, grid_size());
}

// For the faces along an axis, with the first of them at 0.
fn gas_face_taps(position: vec3f, axis: u32) -> GasTaps {
    return gas_taps(position, grid_size() - 1u + grid_axis(axis), gas_face_size());
}

fn gas_square(t: vec3f) -> vec4f {
    return vec4f(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4f(1.0 - t.y, 1.0 - t.y, t.y, t.y);
}

fn gas_blend(near: mat4x4f, far: mat4x4f, t: vec3f) -> vec4f {
    return mix(near * gas_square(t), far * gas_square(t), t.z);
}

fn gas_scalars(at: vec4u) -> mat4x4f {
    return mat4x4f(scalars[at.x], scalars[at.y], scalars[at.z], scalars[at.w]);
}

fn gas_carried(at: vec4u) -> mat4x4f {
    return mat4x4f(carried[at.x], carried[at.y], carried[at.z], carried[at.w]);
}

fn gas_velocities(at: vec4u) -> mat4x3f {
    return mat4x3f(gas_v(at.x), gas_v(at.y), gas_v(at.z), gas_v(at.w));
}

fn gas_flows(at: vec4u, axis: u32) -> vec4f {
    return vec4f(flow[at.x][axis], flow[at.y][axis], flow[at.z][axis], flow[at.w][axis]);
}

fn gas_forwards(at: vec4u, axis: u32) -> vec4f {
    return vec4f(forward[at.x][axis], forward[at.y][axis], forward[at.z][axis], forward[at.w][axis]);
}

// How far a position lies outside the open sides, from 0 at the outermost centres to 1 a cell beyond them.
fn gas_outside(position: vec3f) -> f32 {
    let beyond = max(-position * params.OpenLow, (position + 1.0 - params.Cells) * params.OpenHigh);
    return saturate(max(beyond.x, max(beyond.y, beyond.z)));
}

struct GasSeen {
    scalars: vec4f,
    hindered: bool,
}

// Walks from a cell toward a position until a collider stops it, and interpolates the cells that can be reached from there.
fn gas_seen(start: vec3u, wanted: vec3f) -> GasSeen {
    var position = clamp(wanted, vec3f(), params.Cells - 1.0);
    let goal = vec3i(round(position));
    let path = max(abs(position - vec3f(start)), vec3f(1e-6));
    var cell = vec3i(start);
    var hindered = false;
    while any(cell != goal) {
        let due = select((vec3f(abs(cell - vec3i(start))) + 0.5) / path, vec3f(1e30), cell == goal);
        let axis = select(select(2u, 1u, due.y <= due.z), 0u, due.x <= min(due.y, due.z));
        let next = cell + vec3i(grid_axis(axis)) * sign(goal - cell);
        if ((gas_blocked(vec3u(max(cell, next))) >> axis) & 1u) == 1u {
            position = vec3f(cell);
            hindered = true;
            break;
        }
        cell = next;
    }
    let lowest = vec3i(floor(position));
    let block = collider_block(lowest);
    if !hindered && all(block.shut == vec3u()) {
        return GasSeen(vec4f(), false);
    }
    let seen = collider_flood(block, 1u << dot(vec3u(cell - lowest), vec3u(1u, 2u, 4u)));
    var sum = vec4f();
    var total = 0.0;
    for (var k = 0u; k < 8u; k++) {
        let corner = lowest + vec3i(grid_corner(k));
        let w = 1.0 - abs(position - vec3f(corner));
        let weight = f32((seen >> k) & 1u) * w.x * w.y * w.z;
        sum += weight * scalars[gas_index(corner)];
        total += weight;
    }
    return GasSeen(sum / max(total, 1e-6), true);
}

fn gas_trace(i: u32) {
    let cell = grid_cell(i, grid_size());
    let scale = params.Substep / params.Cell;
    let middle = gas_cell_taps(vec3f(cell) - 0.5 * scale * gas_v(i));
    let trace = scale * mix(gas_velocities(middle.near) * gas_square(middle.t), gas_velocities(middle.far) * gas_square(middle.t), middle.t.z);
    let origin = vec3f(cell) - trace;
    var seen = GasSeen();
    if params.Collide != 0 {
        seen = gas_seen(cell, origin);
    }
    if !seen.hindered {
        let taps = gas_cell_taps(origin);
        seen.scalars = gas_blend(gas_scalars(taps.near), gas_scalars(taps.far), taps.t);
    }
    carried[i] = seen.scalars * (1.0 - gas_outside(origin));
    traces[i] = vec4f(trace, f32(seen.hindered));
    forces[i] = gas_force(i, vec3i(cell));
}

fn gas_correct_scalars(i: u32) {
    let cell = grid_cell(i, grid_size());
    let trace = traces[i];
    let origin = vec3f(cell) - trace.xyz;
    let destination = vec3f(cell) + 2.0 * gas_v(i) * params.Substep / params.Cell - trace.xyz;
    var value = carried[i];
    let there = gas_cell_taps(origin);
    let near = gas_scalars(there.near);
    let far = gas_scalars(there.far);
    let most = max(max(max(near[0], near[1]), max(near[2], near[3])), max(max(far[0], far[1]), max(far[2], far[3])));
    let least = min(min(min(near[0], near[1]), min(near[2], near[3])), min(min(far[0], far[1]), min(far[2], far[3])));
    if trace.w == 0.0 && any(least != most) && max(gas_outside(origin), gas_outside(destination)) == 0.0 {
        let taps = gas_cell_taps(destination);
        if params.Collide == 0 || traces[taps.near.x].w + traces[taps.far.w].w == 0.0 {
            value = clamp(value + 0.5 * (scalars[i] - gas_blend(gas_carried(taps.near), gas_carried(taps.far), taps.t)), least, most);
        }
    }
    // Traces of smoke are dropped, so that empty space stays empty and can be skipped.
    value = select(value, vec4f(), (abs(value) < vec4f(1e-5)) | vec4(gas_blocked(cell) >= GAS_SOLID));
    set_gas_density(i, value.x);
    set_gas_temperature(i, value.y);
    set_gas_fuel(i, value.z);
    set_gas_flame(i, value.w);
}

// The two cells on either side of a cell's lower face.
fn gas_beside(cell: vec3u, axis: u32) -> vec2u {
    return vec2u(gas_index(vec3i(cell)), gas_index(vec3i(cell) - vec3i(grid_axis(axis))));
}

fn gas_carry_face(cell: vec3u, axis: u32) -> f32 {
    let sides = gas_beside(cell, axis);
    let taps = gas_face_taps(vec3f(cell) - 0.5 * (traces[sides.x].xyz + traces[sides.y].xyz), axis);
    return dot(mix(gas_flows(taps.near, axis), gas_flows(taps.far, axis), taps.t.z), gas_square(taps.t));
}

fn gas_carry(at: u32) {
    let cell = grid_cell(at, gas_face_size());
    forward[at] = vec4f(gas_carry_face(cell, 0u), gas_carry_face(cell, 1u), gas_carry_face(cell, 2u), 0.0);
}

fn gas_correct_face(at: u32, cell: vec3u, axis: u32) -> f32 {
    let sides = gas_beside(cell, axis);
    let trace = 0.5 * (traces[sides.x] + traces[sides.y]);
    let origin = vec3f(cell) - trace.xyz;
    let destination = origin + (gas_v(sides.x) + gas_v(sides.y)) * params.Substep / params.Cell;
    let shift = 0.5 * vec3f(grid_axis(axis));
    var value = forward[at][axis];
    if trace.w == 0.0 && max(gas_outside(origin - shift), gas_outside(destination - shift)) == 0.0 {
        let back = gas_face_taps(destination, axis);
        value += GAS_CORRECTION * (flow[at][axis] - dot(mix(gas_forwards(back.near, axis), gas_forwards(back.far, axis), back.t.z), gas_square(back.t)));
        let there = gas_face_taps(origin, axis);
        let low = min(gas_flows(there.near, axis), gas_flows(there.far, axis));
        let high = max(gas_flows(there.near, axis), gas_flows(there.far, axis));
        value = clamp(value, min(min(low.x, low.y), min(low.z, low.w)), max(max(high.x, high.y), max(high.z, high.w)));
    }
    if params.Windy != 0 {
        value = mix(value, params.Wind[axis], gas_outside(origin - shift));
    }
    return value + 0.5 * (forces[sides.x][axis] + forces[sides.y][axis]);
}

fn gas_correct(at: u32) {
    let cell = grid_cell(at, gas_face_size());
    let velocity = vec3f(gas_correct_face(at, cell, 0u), gas_correct_face(at, cell, 1u), gas_correct_face(at, cell, 2u));
    corrected[at] = vec4f(gas_constrained(cell, gas_limited(velocity)), 0.0);
}
