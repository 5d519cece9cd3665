
// The scalars lie at the cells' centres, and the velocity on their faces. The arrays of faces have one more cell along each axis,
// and each of their cells holds its three lower faces. The velocity goes from flow to forward and corrected, and the pressure returns it to flow.
// For each cell:
//   blocked  a bit for each of its lower faces that a collider blocks, and GAS_SOLID if it is inside one
//   walls    the velocities of those faces
// params.OpenLow and params.OpenHigh are 1 for each side of the box that is open.

const GAS_SOLID = 8u;

fn gas_face_size() -> vec3u {
    return grid_size() + 1u;
}

fn gas_blocked(cell: vec3u) -> u32 {
    if params.Collide == 0 || any(cell >= grid_size()) {
        return 0u;
    }
    return blocked[grid_index(cell, grid_size())];
}

fn gas_walls(i: u32) {
    let cell = grid_cell(i, grid_size());
    let center = collider_cell_center(cell);
    let inside = collider_inside(center);
    var mask = u32(inside.w) * (GAS_SOLID | 7u);
    var velocity = inside.xyz;
    if collider_touch(center, center, vec2f(1.0), 1.01 * params.Cell.x).kind != COLLIDER_NONE {
        let found = collider_faces(cell, 1.0);
        mask |= found.blocked;
        velocity = select(velocity, found.velocity, grid_bits(found.blocked));
    }
    blocked[i] = mask;
    walls[i] = vec4f(gas_limited(velocity), 0.0);
}

// Which of a cell's lower faces a wall or a collider holds, so that the pressure does not act on them. The cell may lie one past the box.
fn gas_held(cell: vec3u) -> vec3<bool> {
    let beyond = vec3u(cell == grid_size());
    var held = (cell == vec3u()) & (params.OpenLow == vec3f());
    held |= (beyond == vec3u(1u)) & (params.OpenHigh == vec3f());
    held |= beyond.yzx + beyond.zxy > vec3u(); // There is no such face.
    if params.Collide != 0 {
        let below = vec3u(gas_blocked(cell - grid_axis(0u)), gas_blocked(cell - grid_axis(1u)), gas_blocked(cell - grid_axis(2u)));
        held |= grid_bits(gas_blocked(cell)) | (below >= vec3u(GAS_SOLID));
    }
    return held;
}

// Gives the held faces of a cell the velocity of what holds them.
fn gas_constrained(cell: vec3u, velocity: vec3f) -> vec3f {
    var wall = vec3f();
    if params.Collide != 0 && all(cell < grid_size()) {
        wall = select(walls[grid_index(cell, grid_size())].xyz, vec3f(), cell == vec3u());
    }
    return select(velocity, wall, gas_held(cell));
}

fn gas_weights(i: u32) {
    let cell = grid_cell(i, grid_size());
    if gas_blocked(cell) >= GAS_SOLID {
        pressure_omit_cell(i);
        return;
    }
    let free = vec3f(!gas_held(cell));
    let outer = free * vec3f(cell == vec3u()) + params.OpenHigh * vec3f(cell + 1u == grid_size());
    pressure_set_cell(i, free * vec3f(cell != vec3u()), dot(outer, vec3f(1.0)), 0.0);
}

// The pressure is scaled so that its difference across a face is a change of velocity.
fn gas_equations(i: u32) {
    let cell = grid_cell(i, grid_size());
    let at = grid_index(cell, gas_face_size());
    let size = gas_face_size();
    let outflow = dot(vec3f(corrected[at + 1u].x, corrected[at + size.x].y, corrected[at + size.x * size.y].z) - corrected[at].xyz, vec3f(1.0));
    pressure_set_source(i, select(forces[i].w * params.Cell.x - outflow, 0.0, gas_blocked(cell) >= GAS_SOLID));
}

fn gas_pressure(cell: vec3u) -> f32 {
    return select(0.0, pressure_of(grid_index(min(cell, grid_size() - 1u), grid_size())), all(cell < grid_size()));
}

fn gas_project(at: u32) {
    let cell = grid_cell(at, gas_face_size());
    let below = vec3f(gas_pressure(cell - grid_axis(0u)), gas_pressure(cell - grid_axis(1u)), gas_pressure(cell - grid_axis(2u)));
    flow[at] = vec4f(gas_limited(corrected[at].xyz - select(gas_pressure(cell) - below, vec3f(), gas_held(cell))), 0.0);
}

fn gas_center(i: u32) {
    let at = grid_index(grid_cell(i, grid_size()), gas_face_size());
    let size = gas_face_size();
    set_gas_v(i, 0.5 * (flow[at].xyz + vec3f(flow[at + 1u].x, flow[at + size.x].y, flow[at + size.x * size.y].z)));
}

// Turns the starting velocity into that of the faces.
fn gas_begin(at: u32) {
    let cell = vec3i(grid_cell(at, gas_face_size()));
    let below = vec3f(gas_velocity(cell - vec3i(1, 0, 0)).x, gas_velocity(cell - vec3i(0, 1, 0)).y, gas_velocity(cell - vec3i(0, 0, 1)).z);
    corrected[at] = vec4f(gas_constrained(vec3u(cell), 0.5 * (gas_limited(below) + gas_limited(gas_velocity(cell)))), 0.0);
    if all(vec3u(cell) < grid_size()) {
        forces[gas_index(cell)] = vec4f();
    }
}
