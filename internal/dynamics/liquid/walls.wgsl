
// A point exchanges values with the block of eight cells whose centres surround it, and with their faces.
// Its whole weight is shared among those that no wall hides from it. A cell's capacity is the weight that it gets when liquid is all around.

const LIQUID_RAYS = 48u;

struct LiquidStencil {
    block: vec3i,  // the lowest of those cells
    inner: vec3f,  // the point's position between their centres
    home: vec3u,   // the corner of the block that holds the point
    within: vec3f, // the point's position in that cell
}

fn liquid_stencil(position: vec3f) -> LiquidStencil {
    let at = clamp((position - params.Low) / params.Cell, vec3f(), params.Cells * 0.999999);
    let block = floor(at - 0.5);
    return LiquidStencil(vec3i(block), at - 0.5 - block, vec3u(floor(at) - block), fract(at));
}

fn liquid_weight(s: LiquidStencil, k: u32) -> f32 {
    let w = select(1.0 - s.inner, s.inner, grid_corner(k) == vec3u(1u));
    return w.x * w.y * w.z;
}

fn liquid_seen_weight(s: LiquidStencil, seen: u32) -> f32 {
    var sum = 1e-9;
    for (var k = 0u; k < 8u; k++) {
        sum += f32((seen >> k) & 1u) * liquid_weight(s, k);
    }
    return sum;
}

// The cells of its block that a point can see.
fn liquid_visible(s: LiquidStencil, position: vec3f) -> u32 {
    let block = collider_block(s.block);
    if all(block.shut == vec3u()) {
        return block.exists;
    }
    var seen = 0u;
    let nearest = dot(s.home, vec3u(1u, 2u, 4u));
    for (var n = 0u; n < 8u && seen == 0u; n++) {
        let k = nearest ^ ((0x76534210u >> (4u * n)) & 7u);
        if ((block.exists >> k) & 1u) == 1u {
            let center = collider_cell_center(vec3u(s.block + vec3i(grid_corner(k))));
            seen = u32(collider_touch(position, center, params.Times.xx, 0.0).kind == COLLIDER_NONE) << k;
        }
    }
    return collider_flood(block, seen);
}

// Finds a cell's blocked faces. It marks the cells near a collider with a capacity of 0, for the next pass.
fn liquid_walls(i: u32) {
    let cell = grid_cell(i, grid_size());
    var wall = vec4f(0.0, 0.0, 0.0, 1.0);
    var mask = grid_mask(cell == vec3u());
    let center = collider_cell_center(cell);
    if params.Collide != 0 && collider_touch(center, center, params.Times.xx, 0.8 * length(params.Cell)).kind != COLLIDER_NONE {
        let found = collider_faces(cell, params.Times.x);
        mask |= found.blocked;
        wall = vec4f(liquid_limited(found.velocity), 0.0);
    }
    walls[i] = wall;
    blocked[i] = mask;
}

// Integrates the weight that a cell gets from points along a ray from its centre, out to a radius in cells.
fn liquid_weight_along(cell: vec3u, direction: vec3f, radius: f32, colliders: bool) -> f32 {
    var sum = 0.0;
    for (var n = 0u; n < 2u; n++) {
        let gauss = select(vec2f(0.45585, 0.10079), vec2f(0.87749, 0.23255), n == 1u); // Gauss's rule for the weight r²
        let s = liquid_stencil(params.Low + (vec3f(cell) + 0.5 + direction * (gauss.x * radius)) * params.Cell);
        let k = dot(vec3u(vec3i(cell) - s.block), vec3u(1u, 2u, 4u));
        var block = collider_block(s.block);
        block.shut *= u32(colliders);
        sum += gauss.y * liquid_weight(s, k) / liquid_seen_weight(s, collider_flood(block, 1u << k));
    }
    return sum * radius * radius * radius;
}

fn liquid_capacity(i: u32) {
    if walls[i].w > 0.0 {
        return;
    }
    let cell = grid_cell(i, grid_size());
    let center = collider_cell_center(cell);
    var sums = vec2f(); // without the colliders, and with them
    for (var k = 0u; k < LIQUID_RAYS; k++) {
        // Opposite pairs on a golden spiral.
        let height = (f32(k / 2u) + 0.5) / f32(LIQUID_RAYS / 2u);
        let angle = 2.39996 * f32(k / 2u);
        let direction = select(1.0, -1.0, k % 2u == 1u) * vec3f(sqrt(1.0 - height * height) * vec2f(cos(angle), sin(angle)), height).xzy;
        let room = min(select(vec3f(cell), params.Cells - 1.0 - vec3f(cell), direction > vec3f()) + 0.5, vec3f(1.0));
        let exits = room / max(abs(direction), vec3f(1e-6));
        let radius = min(min(exits.x, exits.y), exits.z);
        let contact = collider_touch(center, center + radius * direction * params.Cell, params.Times.xx, 0.0);
        let radii = radius * vec2f(1.0, select(1.0, contact.distance, contact.kind == COLLIDER_CROSSED));
        for (var n = 0u; n < 2u; n++) {
            sums += vec2f(vec2u(0u, 1u) == vec2u(n)) * liquid_weight_along(cell, direction, radii[n], n == 1u);
        }
    }
    walls[i].w = max(sums.y / sums.x, 0.1);
}
