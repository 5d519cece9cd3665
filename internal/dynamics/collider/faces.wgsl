
// A fluid's grid starts at params.Low, and its cells have the size params.Cell.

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
                // Only motion along the normal displaces fluid.
                faces.blocked |= 1u << axis;
                faces.velocity += select(vec3f(), contact.normal * dot(contact.velocity, contact.normal), along);
            }
        }
    }
    return faces;
}
