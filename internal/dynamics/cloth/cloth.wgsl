
// For each vertex:
//   ranges     its first spring and the one after its last, then likewise in hinge_uses
//   rests      its rest position and its mass
//   frames     four vertices, whose two chords give its normal
//   tethers    its nearest pin or -1, the distance to that over the cloth, and its first point
//   goals      where its pin takes it in this step, with w = 1 if it is pinned
//   origins    where it began the step. Offsets from there keep the tiny motions of a substep exact.
//   checked    its offset when it was last tested against the colliders
//   planes     the normal of the nearest collider, and the least that its offset may be along that normal
//   aheads     its offset a moment from now. Springs that act on these positions damp their own vibration.
// A spring is the other vertex, the rest length, and the stiffness for each unit of mass when pulled and when pushed.
// A hinge's material is its stiffness and rest angle. A use of one is its number and the vertex's weight over its mass.
// A contact is the other vertex and the distance to keep from it.

const CLOTH_AHEAD = 0.25;       // in substeps
const CLOTH_FASTEST = 300.0;    // metres a second
const CLOTH_SEPARATION = 0.25;  // the speed at which a vertex leaves a collider that it began too close to
const CLOTH_CONTACTS = 8u;
const CLOTH_CANDIDATES = 256u;  // in a row of three cells
const CLOTH_CONTACT_STIFFNESS = 0.04;
const CLOTH_CONTACT_DAMPING = 0.03;

fn cloth_range(i: u32) -> vec4u {
    return bitcast<vec4u>(ranges[i]) & vec4u(0x3fffffffu);
}

fn cloth_limited(v: vec3f) -> vec3f {
    let bounded = clamp(v, vec3f(-1e9), vec3f(1e9));
    return bounded * (CLOTH_FASTEST / max(length(bounded), CLOTH_FASTEST));
}

fn cloth_load(i: u32) {
    let point = u32(tethers[i].z);
    let position = points_P(point);
    var v = points_v(point);
    v = cloth_limited(select(v, vec3f(), (bitcast<vec3u>(v) & vec3u(0x7fffffffu)) > vec3u(0x7f800000u)));
    let goal = goals[i];
    if goal.w > 0.0 {
        v = (goal.xyz - position) / params.dt;
    }
    origins[i] = vec4f(position, goal.w);
    offsets[i] = vec4f();
    checked[i] = vec4f();
    velocities[i] = vec4f(v, 0.0);
    contact_counts[i] = 0u;
}

// Ends a round and begins the next: undoes any passage through a collider, and finds the collider's plane and the air's velocity.
fn cloth_settle(i: u32) {
    let origin = origins[i];
    let read = u32(params.Read) + i;
    var offset = offsets[i].xyz;
    var v = velocities[read].xyz;
    var plane = vec4f(0.0, 0.0, 0.0, -1.0);
    if origin.w == 0.0 && params.Collide != 0 {
        let reach = 2.0 * params.Thickness + params.Round * (1.5 * length(v) + 2.0);
        let end = origin.xyz + offset;
        let moved = collider_move(origin.xyz + checked[i].xyz, end, v, params.Times, 0.1 * params.Thickness, reach, params.Friction);
        offset += moved.position - end;
        v = moved.velocity;
        if moved.contact.kind != COLLIDER_NONE {
            plane = vec4f(moved.contact.normal, dot(moved.contact.position - origin.xyz, moved.contact.normal) + params.Thickness);
        }
        plane_velocities[i] = vec4f(moved.contact.velocity, 0.0);
    }
    planes[i] = plane;
    offsets[i] = vec4f(offset, 0.0);
    checked[i] = vec4f(offset, 0.0);
    velocities[read] = vec4f(v, 0.0);
    aheads[read] = vec4f(offset + CLOTH_AHEAD * params.Substep * v, 0.0);
    set_vertices_P(i, origin.xyz + offset);

    if params.Drag > 0.0 {
        let wind = select(params.Wind, winds[i].xyz, params.WindVaries != 0);
        let speed = length(wind);
        let eddy = (origin.xyz + offset) * (2.0 / params.Size); // Gusts are about half as large as the cloth.
        let phase = vec3f(0.9, 1.7, 1.3) * params.Clock;
        let gust = noise_vector3(eddy + phase, 1u) + 0.5 * noise_vector3(2.7 * eddy - 1.9 * phase.yzx, 2u);
        airs[i] = vec4f(cloth_limited(wind + 1.5 * params.Gusts * speed * gust), 0.0);
    }
}

// Copies what the search reads into the grid's order, so that it needs no indirection.
fn cloth_sort(slot: u32) {
    let i = gorder[slot];
    sorted_positions[slot] = vec4f(vertices_P(i), f32(i));
    sorted_rests[slot] = rests[i];
    sorted_travels[slot] = velocities[u32(params.Read) + i] * params.Round;
}

// How close two vertices may come during the round, as a share of the distance that they keep.
fn cloth_closeness(slot: u32, position: vec3f, rest: vec3f, travel: vec3f) -> f32 {
    let apart = sorted_positions[slot].xyz - position;
    let relative = sorted_travels[slot].xyz - travel;
    let closest = length(apart + relative * collider_along(-apart, relative)) - 0.3 * length(relative);
    let kept = cloth_kept(sorted_rests[slot].xyz, rest);
    return select(9.0, closest / max(kept, 1e-12), dot(apart, apart) <= gcfg.radius * gcfg.radius && kept > 0.0);
}

fn cloth_kept(rest: vec3f, other: vec3f) -> f32 {
    return min(params.Edge, 0.7 * distance(rest, other));
}

// Lists the vertices that this one may touch during the round. If there are too many, it keeps the nearest.
fn cloth_search(slot: u32) {
    let own = sorted_positions[slot];
    let rest = sorted_rests[slot].xyz;
    let travel = sorted_travels[slot].xyz;
    var found: array<vec2f, CLOTH_CONTACTS>; // closeness and slot
    var count = 0u;
    let home = zero_grid_cell(own.xyz);
    for (var row = 0; row < 9; row++) {
        // Three cells along x follow each other, unless the grid wraps between them. Then so do the slots.
        let middle = home + vec3i(0, row % 3 - 1, row / 3 - 1);
        let left = middle - vec3i(1, 0, 0);
        let right = middle + vec3i(1, 0, 0);
        let first = zero_grid_range(left).x;
        let wraps = zero_grid_index(right) < zero_grid_index(left);
        let slots = min(zero_grid_range(right).y + select(0u, gcfg.count, wraps) - first, CLOTH_CANDIDATES);
        for (var n = 0u; n < slots; n += 4u) {
            let numbers = n + vec4u(0u, 1u, 2u, 3u);
            let k = (first + numbers) % gcfg.count;
            var closeness = select(vec4f(9.0), vec4f(cloth_closeness(k.x, own.xyz, rest, travel), cloth_closeness(k.y, own.xyz, rest, travel),
                cloth_closeness(k.z, own.xyz, rest, travel), cloth_closeness(k.w, own.xyz, rest, travel)), numbers < vec4u(slots));
            for (var m = 0u; m < 4u && any(closeness < vec4f(1.15)); m++) {
                var entry = vec2f(closeness[m], f32(k[m]));
                if entry.x < 1.15 {
                    for (var place = 0u; place < CLOTH_CONTACTS; place++) {
                        let held = select(vec2f(9.0), found[place], place < count);
                        found[place] = select(held, entry, entry.x < held.x);
                        entry = select(entry, held, entry.x < held.x);
                    }
                    count = min(count + 1u, CLOTH_CONTACTS);
                }
            }
        }
    }
    let i = u32(own.w);
    contact_counts[i] = count;
    for (var n = 0u; n < CLOTH_CONTACTS; n++) {
        var contact = vec2f(own.w, 0.0);
        if n < count {
            let other = u32(found[n].y);
            contact = vec2f(sorted_positions[other].w, cloth_kept(sorted_rests[other].xyz, rest));
        }
        contacts[CLOTH_CONTACTS * i + n] = contact;
    }
}

// Where a vertex will be, relative to a position. Bending is held for several substeps, so it looks ahead to their middle, and further for damping.
fn cloth_later(corner: f32, base: vec3f) -> vec3f {
    let i = u32(corner);
    let ahead = (0.5 + CLOTH_AHEAD) * params.BendStep - 0.5 * params.Substep;
    return (origins[i].xyz - base) + (offsets[i].xyz + ahead * velocities[u32(params.Read) + i].xyz);
}

fn cloth_bend(h: u32) {
    let corners = hinge_corners[h];
    let weights = hinge_weights[h];
    let base = origins[u32(corners.x)].xyz;
    let first = cloth_later(corners.x, base);
    let angle = weights.y * (cloth_later(corners.y, base) - first) + weights.z * (cloth_later(corners.z, base) - first)
        + weights.w * (cloth_later(corners.w, base) - first);
    let material = hinge_materials[h];
    moments[h] = vec4f(angle * (material.x * (1.0 - material.y / max(length(angle), 0.5 * material.y + 1e-12))), 0.0);
}

fn cloth_toward(j: u32, origin: vec3f, ahead: vec3f) -> vec3f {
    return (origins[j].xyz - origin) + (aheads[u32(params.Read) + j].xyz - ahead);
}

// Air pushes a sheet along its normal, and a rope across its length. A little of it drags along either.
fn cloth_air(i: u32, origin: vec3f, v: vec3f) -> vec3f {
    let ends = vec4u(frames[i]);
    let first = cloth_toward(ends.x, origin, vec3f()) - cloth_toward(ends.y, origin, vec3f());
    let normal = cross(first, cloth_toward(ends.z, origin, vec3f()) - cloth_toward(ends.w, origin, vec3f()));
    let flow = airs[i].xyz - v;
    var felt = normal * (dot(flow, normal) / max(dot(normal, normal), 1e-30));
    if ends.z == ends.w {
        felt = flow - first * (dot(flow, first) / max(dot(first, first), 1e-30));
    }
    return mix(felt, flow, 0.04) * min(params.Drag * length(flow), 0.5 / params.BendStep);
}

fn cloth_moment(k: u32, end: u32) -> vec3f {
    let hinge = hinge_uses[min(k, end - 1u)];
    return select(0.0, hinge.y, k < end) * moments[u32(hinge.x)].xyz;
}

// The accelerations that change slowly.
fn cloth_forces(i: u32, origin: vec3f, v: vec3f) -> vec3f {
    var sum = params.Gravity;
    let range = cloth_range(i).zw;
    for (var k = range.x; k < range.y; k += 4u) {
        sum -= cloth_moment(k, range.y) + cloth_moment(k + 1u, range.y) + cloth_moment(k + 2u, range.y) + cloth_moment(k + 3u, range.y);
    }
    if params.Drag > 0.0 {
        sum += cloth_air(i, origin, v);
    }
    return sum;
}

fn cloth_pull(spring: vec4f, origin: vec3f, ahead: vec3f) -> vec3f {
    let toward = cloth_toward(u32(spring.x), origin, ahead);
    let span = max(length(toward), 1e-12);
    return toward * (select(spring.w, spring.z, span > spring.y) * ((span - spring.y) / span));
}

fn cloth_pulls(k: u32, origin: vec3f, ahead: vec3f) -> vec3f {
    return cloth_pull(springs[k], origin, ahead) + cloth_pull(springs[k + 1u], origin, ahead) + cloth_pull(springs[k + 2u], origin, ahead);
}

// The change of velocity from a contact. Both vertices get the same impulse.
fn cloth_push(i: u32, contact: vec2f, origin: vec3f, ahead: vec3f, v: vec3f) -> vec3f {
    let j = u32(contact.x);
    let toward = cloth_toward(j, origin, ahead);
    let span = max(length(toward), 1e-12);
    let normal = toward / span;
    let relative = velocities[u32(params.Read) + j].xyz - v;
    let push = max(CLOTH_CONTACT_STIFFNESS * (contact.y - span) / params.Substep - CLOTH_CONTACT_DAMPING * dot(relative, normal), 0.0);
    let along = relative - normal * dot(relative, normal);
    let grip = min(params.Friction * push / max(length(along), 1e-20), CLOTH_CONTACT_DAMPING);
    return (along * grip - normal * push) * select(0.0, min(rests[j].w / rests[i].w, 1.0), span < contact.y);
}

// A cloth has too few vertices to hide the latency of memory, so loads come early and in groups.
fn cloth_substep(i: u32) {
    let h = params.Substep;
    let origin = origins[i];
    let ahead = aheads[u32(params.Read) + i].xyz;
    let range = cloth_range(i).xy;
    let touching = contact_counts[i];
    let tether = tethers[i];
    let plane = planes[i];
    let surface = plane_velocities[i].xyz;
    var acceleration = forces[i].xyz;
    var offset = offsets[i].xyz;
    var v = velocities[u32(params.Read) + i].xyz;
    if origin.w == 0.0 {
        if params.Refresh != 0 {
            acceleration = cloth_forces(i, origin.xyz, v);
            forces[i] = vec4f(acceleration, 0.0);
        }
        for (var k = range.x; k < range.y; k += 6u) {
            acceleration += cloth_pulls(k, origin.xyz, ahead) + cloth_pulls(k + 3u, origin.xyz, ahead);
        }
        var change = h * acceleration - params.Loss * v;
        for (var k = CLOTH_CONTACTS * i; k < CLOTH_CONTACTS * i + touching; k += 4u) {
            change += cloth_push(i, contacts[k], origin.xyz, ahead, v) + cloth_push(i, contacts[k + 1u], origin.xyz, ahead, v)
                + cloth_push(i, contacts[k + 2u], origin.xyz, ahead, v) + cloth_push(i, contacts[k + 3u], origin.xyz, ahead, v);
        }
        v = cloth_limited(v + change);

        if params.Tethered != 0 && tether.x >= 0.0 {
            let pin = u32(tether.x);
            let toward = cloth_toward(pin, origin.xyz, offset + h * v) + (1.0 - CLOTH_AHEAD) * h * velocities[u32(params.Read) + pin].xyz;
            let span = length(toward);
            if span > tether.y {
                // An excess that is there already, as after a collision, is taken up slowly.
                let parting = dot(velocities[u32(params.Read) + pin].xyz - v, toward) / span;
                v += toward / span * clamp(parting + CLOTH_SEPARATION, 0.0, (span - tether.y) / h);
            }
        }
        if any(plane.xyz != vec3f()) {
            let gap = dot(offset - surface * params.Since, plane.xyz) - plane.w;
            v = collider_slide(v, plane.xyz, surface, max(gap / h, -CLOTH_SEPARATION), params.Friction);
        }
    }
    offset += h * v;
    offsets[i] = vec4f(offset, 0.0);
    velocities[u32(params.Write) + i] = vec4f(v, 0.0);
    aheads[u32(params.Write) + i] = vec4f(offset + CLOTH_AHEAD * h * v, 0.0);
}

fn cloth_store(point: u32) {
    let i = u32(vertex_of[point]);
    set_points_P(point, select(origins[i].xyz + offsets[i].xyz, goals[i].xyz, origins[i].w > 0.0));
    set_points_v(point, velocities[u32(params.Read) + i].xyz);
}
