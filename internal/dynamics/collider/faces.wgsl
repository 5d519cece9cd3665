
// A fluid's grid starts at params.Low, and its cells have the size params.Cell.
// Its buffer named blocked holds the bits of each cell's blocked faces, and params.Collide says whether there are colliders.

// The centre of a cell, moved slightly so that it does not lie on a collider of round dimensions.
fn collider_cell_center(cell: vec3u) -> vec3f {
    return params.Low + (vec3f(cell) + vec3f(0.50113, 0.50171, 0.50139)) * params.Cell;
}

struct ColliderFaces {
    blocked: u32,    // a bit for each axis
    velocity: vec3f, // of each blocked face, along its axis
}

// Tests a cell's three lower faces. A collider blocks a face if it passes between the two cells' centres.
fn collider_faces(cell: vec3u, time: f32) -> ColliderFaces {
    var faces = ColliderFaces();
    for (var axis = 0u; axis < 3u; axis++) {
        let along = vec3u(0u, 1u, 2u) == vec3u(axis);
        if cell[axis] > 0u {
            let contact = collider_touch(collider_cell_center(cell - vec3u(along)), collider_cell_center(cell), vec2f(time), 0.0);
            if contact.kind == COLLIDER_CROSSED {
                faces.blocked |= 1u << axis;
                faces.velocity += select(vec3f(), contact.velocity, along);
            }
        }
    }
    return faces;
}

// Each of these has a bit for each cell of a block of 2 × 2 × 2.
struct ColliderBlock {
    exists: u32,  // it is in the grid
    shut: vec3u,  // a collider lies between it and the block's cell below it, along each axis
}

fn collider_block(lowest: vec3i) -> ColliderBlock {
    var block = ColliderBlock();
    for (var k = 0u; k < 8u; k++) {
        let cell = vec3u(lowest + vec3i(grid_corner(k)));
        if all(cell < grid_size()) {
            block.exists |= 1u << k;
            if params.Collide != 0 {
                block.shut |= (vec3u(grid_bits(blocked[grid_index(cell, grid_size())] & k)) & vec3u(cell != vec3u())) << vec3u(k);
            }
        }
    }
    return block;
}

// Adds the cells that can be reached from some others within the block.
fn collider_flood(block: ColliderBlock, start: u32) -> u32 {
    let upper = vec3u(0xaau, 0xccu, 0xf0u) & ~block.shut;
    let steps = vec3u(1u, 2u, 4u);
    var seen = start;
    for (var n = 0u; n < 3u; n++) {
        let spread = ((vec3u(seen) << steps) & upper) | ((vec3u(seen) & upper) >> steps);
        seen |= (spread.x | spread.y | spread.z) & block.exists;
    }
    return seen;
}
