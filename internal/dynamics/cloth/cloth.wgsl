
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
const CLOTH_CANDIDATES = 96u;   // in one cell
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
        let reach = 2.0 * params.Thickness + params.Edge + params.Round * (2.0 * length(v) + 2.0);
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

// Lists the vertices that this one may touch during the round. If there are too many, it keeps the nearest.
fn cloth_search(slot: u32) {
    let i = gorder[slot];
    let position = vertices_P(i);
    let v = velocities[u32(params.Read) + i].xyz;
    let rest = rests[i].xyz;
    var found: array<vec3f, CLOTH_CONTACTS>;
    var count = 0u;
    let home = zero_grid_cell(position);
    for (var cell = 0; cell < 27; cell++) {
        let range = zero_grid_range(home + vec3i(cell % 3, cell / 3 % 3, cell / 9) - 1);
        for (var k = range.x; k < min(range.y, range.x + CLOTH_CANDIDATES); k++) {
            let j = gorder[k];
            let apart = vertices_P(j) - position;
            if j == i || dot(apart, apart) > gcfg.radius * gcfg.radius {
                continue;
            }
            let kept = min(params.Edge, 0.7 * distance(rests[j].xyz, rest));
            let travel = (velocities[u32(params.Read) + j].xyz - v) * params.Round;
            let closest = length(apart + travel * collider_along(-apart, travel)) - 0.3 * length(travel);
            if closest >= 1.15 * kept {
                continue;
            }
            var into = count;
            if count == CLOTH_CONTACTS {
                var furthest = closest;
                for (var n = 0u; n < CLOTH_CONTACTS; n++) {
                    if found[n].z > furthest {
                        furthest = found[n].z;
                        into = n;
                    }
                }
            }
            if into < CLOTH_CONTACTS {
                found[into] = vec3f(f32(j), kept, closest);
                count = max(count, into + 1u);
            }
        }
    }
    contact_counts[i] = count;
    for (var n = 0u; n < count; n++) {
        contacts[CLOTH_CONTACTS * i + n] = found[n].xy;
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

// The accelerations that change slowly.
fn cloth_forces(i: u32, origin: vec3f, v: vec3f) -> vec3f {
    var sum = params.Gravity;
    let range = cloth_range(i).zw;
    for (var k = range.x; k < range.y; k++) {
        let hinge = hinge_uses[k];
        sum -= hinge.y * moments[u32(hinge.x)].xyz;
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

// The change of velocity from a contact. Both vertices get the same impulse.
fn cloth_push(i: u32, contact: vec2f, origin: vec3f, ahead: vec3f, v: vec3f) -> vec3f {
    let j = u32(contact.x);
    let toward = cloth_toward(j, origin, ahead);
    let span = length(toward);
    if span >= contact.y || span < 1e-12 {
        return vec3f();
    }
    let normal = toward / span;
    let relative = velocities[u32(params.Read) + j].xyz - v;
    let push = max(CLOTH_CONTACT_STIFFNESS * (contact.y - span) / params.Substep - CLOTH_CONTACT_DAMPING * dot(relative, normal), 0.0);
    let along = relative - normal * dot(relative, normal);
    let grip = min(params.Friction * push / max(length(along), 1e-20), CLOTH_CONTACT_DAMPING);
    return (along * grip - normal * push) * min(rests[j].w / rests[i].w, 1.0);
}

fn cloth_substep(i: u32) {
    let h = params.Substep;
    let origin = origins[i];
    var offset = offsets[i].xyz;
    var v = velocities[u32(params.Read) + i].xyz;
    if origin.w == 0.0 {
        let ahead = aheads[u32(params.Read) + i].xyz;
        var acceleration = forces[i].xyz;
        if params.Refresh != 0 {
            acceleration = cloth_forces(i, origin.xyz, v);
            forces[i] = vec4f(acceleration, 0.0);
        }
        let range = cloth_range(i).xy;
        for (var k = range.x; k < range.y; k += 3u) {
            acceleration += cloth_pull(springs[k], origin.xyz, ahead) + cloth_pull(springs[k + 1u], origin.xyz, ahead)
                + cloth_pull(springs[k + 2u], origin.xyz, ahead);
        }
        var change = h * acceleration - params.Loss * v;
        for (var k = 0u; k < contact_counts[i]; k++) {
            change += cloth_push(i, contacts[CLOTH_CONTACTS * i + k], origin.xyz, ahead, v);
        }
        v = cloth_limited(v + change);

        let tether = tethers[i];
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
        let plane = planes[i];
        if any(plane.xyz != vec3f()) {
            let surface = plane_velocities[i].xyz;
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
