// Queries of the buffer that collider.go writes, whose layout package spatial describes. A time is a fraction of the step.

const COLLIDER_NONE = 0u;
const COLLIDER_NEAR = 1u;
const COLLIDER_CROSSED = 2u;

struct ColliderContact {
    kind: u32,
    distance: f32,   // to the surface if it is near, or else the fraction of the path at which it was crossed
    position: vec3f, // of the surface point, at the end of the path
    normal: vec3f,   // toward the side that the path came from
    velocity: vec3f,
    triangle: u32,
    behind: bool,    // the path started behind the triangle
}

fn collider_along(p: vec3f, edge: vec3f) -> f32 {
    return saturate(dot(p, edge) / max(dot(edge, edge), 1e-30));
}

// The weights of corners b and c at the foot of a point on a triangle's plane.
fn collider_foot(ap: vec3f, ab: vec3f, ac: vec3f) -> vec2f {
    let n = cross(ab, ac);
    return vec2f(dot(cross(ap, ac), n), dot(cross(ab, ap), n)) / max(dot(n, n), 1e-37);
}

// The same weights for the nearest point of the triangle itself.
fn collider_closest(ap: vec3f, ab: vec3f, ac: vec3f) -> vec2f {
    let foot = collider_foot(ap, ab, ac);
    if foot.x > 0.0 && foot.y > 0.0 && foot.x + foot.y < 1.0 {
        return foot;
    }
    let t = vec3f(collider_along(ap, ab), collider_along(ap, ac), collider_along(ap - ab, ac - ab));
    let gaps = vec3f(distance(ap, ab * t.x), distance(ap, ac * t.y), distance(ap, mix(ab, ac, t.z)));
    if gaps.z < min(gaps.x, gaps.y) {
        return vec2f(1.0 - t.z, t.z);
    }
    return select(vec2f(0.0, t.y), vec2f(t.x, 0.0), gaps.x <= gaps.y);
}

fn collider_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(collider[at], collider[at + 1u], collider[at + 2u]));
}

fn collider_face(at: u32) -> mat3x3f {
    return mat3x3f(collider_vector(at), collider_vector(at + 3u), collider_vector(at + 6u));
}

// Returns the first triangle that a point crosses as it goes from start to end between two times.
// If it crosses none, it returns the triangle nearest to end, within reach.
fn collider_touch(start: vec3f, end: vec3f, times: vec2f, reach: f32) -> ColliderContact {
    var contact = ColliderContact(COLLIDER_NONE, reach, end, vec3f(), vec3f(), 0u, false);
    let first_leaf = collider[0];
    let firsts = 5u + 12u * first_leaf;
    let order = firsts + first_leaf + 1u;
    let after = order + collider[1];
    let before = after + 9u * collider[2];
    let path = end - start;
    let inverse = 1.0 / select(path, vec3f(1e-20), abs(path) < vec3f(1e-20));
    let slack = 1e-6 * (abs(end) + abs(path)) + 1e-7;
    var k = 1u;
    loop {
        let low = collider_vector(5u + 6u * k);
        let high = collider_vector(8u + 6u * k);
        let margin = slack + 1e-4 * (high - low);
        let near = (low - margin - start) * inverse;
        let far = (high + margin - start) * inverse;
        let enter = min(near, far);
        let leave = max(near, far);
        let on_path = max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, 1.0));
        let gap = length(max(max(low - margin - end, end - high - margin), vec3f()));
        let in_reach = contact.kind != COLLIDER_CROSSED && gap <= contact.distance && reach > 0.0;
        let visit = on_path || in_reach;
        if visit && k < first_leaf {
            k *= 2u;
            continue;
        }
        var faces = vec2u();
        if visit {
            faces = vec2u(collider[firsts + k - first_leaf], collider[firsts + k - first_leaf + 1u]);
        }
        for (var n = faces.x; n < faces.y; n++) {
            let number = collider[order + n];
            let last = collider_face(after + 9u * n);
            var motion = mat3x3f();
            if before != after {
                motion = last - collider_face(before + 9u * n);
            }
            let at_start = last - motion * (1.0 - times.x);
            let at_end = last - motion * (1.0 - times.y);
            let a0 = at_start[0];
            let ab0 = at_start[1] - a0;
            let ac0 = at_start[2] - a0;
            let a = at_end[0];
            let ab = at_end[1] - a;
            let ac = at_end[2] - a;
            let area = cross(ab, ac);
            if !(dot(area, area) > 1e-30) {
                continue;
            }
            let was = dot(start - a0, cross(ab0, ac0));
            let is = dot(end - a, area);
            var normal = normalize(area) * select(-1.0, 1.0, was >= 0.0);
            var kind = COLLIDER_NONE;
            var measure = 0.0;
            var weights = vec2f();
            if (was >= 0.0) != (is >= 0.0) {
                measure = was / (was - is);
                weights = collider_foot(mix(start - a0, end - a, measure), mix(ab0, ab, measure), mix(ac0, ac, measure));
                kind = select(kind, COLLIDER_CROSSED, min(weights.x, weights.y) >= -5e-5 && weights.x + weights.y <= 1.00005);
            }
            if kind == COLLIDER_NONE && in_reach {
                weights = collider_closest(end - a, ab, ac);
                let away = end - a - weights.x * ab - weights.y * ac;
                measure = length(away);
                kind = select(kind, COLLIDER_NEAR, measure < reach);
                if abs(dot(away, normal)) < 0.9999 * measure && measure > 4.0 * length(slack) {
                    normal = away / measure;
                } else {
                    normal = normalize(area) * select(-1.0, 1.0, is >= 0.0);
                }
            }
            let better = measure < contact.distance || (measure == contact.distance && number < contact.triangle);
            if kind > contact.kind || (kind == contact.kind && kind != COLLIDER_NONE && better) {
                let velocity = motion * vec3f(1.0 - weights.x - weights.y, weights) / params.dt;
                contact = ColliderContact(kind, measure, a + weights.x * ab + weights.y * ac, normal, velocity, number, was < 0.0);
            }
        }
        k = (k + 1u) >> countTrailingZeros(k + 1u);
        if k == 1u {
            break;
        }
    }
    return contact;
}

// Reports whether a triangle belongs to a closed shell. The Mesh needs Solids.
fn collider_closed(triangle: u32) -> bool {
    return collider[6u + 13u * collider[0] + 10u * collider[1] + 9u * collider[2] + triangle] == 1u;
}

// Returns whether a point is inside a closed shell at the end of the step, in w, and the velocity of that shell.
fn collider_inside(position: vec3f) -> vec4f {
    let low = collider_vector(11u);
    let high = collider_vector(14u);
    if any((position < low) | (position > high)) {
        return vec4f();
    }
    let ray = vec3f(0.5381307, 0.7243891, 0.4309474) * distance(low, high);
    var start = position;
    for (var sheets = 0u; sheets < 4u; sheets++) {
        let contact = collider_touch(start, start + ray, vec2f(1.0), 0.0);
        if contact.kind == COLLIDER_NONE {
            break;
        }
        if collider_closed(contact.triangle) {
            return vec4f(contact.velocity, 1.0) * f32(contact.behind);
        }
        start += ray * (contact.distance + 1e-5);
    }
    return vec4f();
}

// Takes away the part of a velocity that approaches a surface faster than allowed, with Coulomb friction.
fn collider_slide(velocity: vec3f, normal: vec3f, surface: vec3f, allowed: f32, friction: f32) -> vec3f {
    let relative = velocity - surface;
    let push = max(-dot(relative, normal) - allowed, 0.0);
    let along = relative - normal * dot(relative, normal);
    return velocity + normal * push - along * min(friction * push / max(length(along), 1e-20), 1.0);
}

struct ColliderMove {
    position: vec3f,
    velocity: vec3f,
    contact: ColliderContact, // the nearest surface within reach afterwards
}

// Moves a point toward end. It slides along what it crosses, and is pushed out to a clearance from what it nears.
// It never ends behind a triangle: where a corner allows nothing else, it stays on the triangle that it hit.
fn collider_move(start: vec3f, end: vec3f, velocity: vec3f, times: vec2f, clearance: f32, reach: f32, friction: f32) -> ColliderMove {
    var moved = ColliderMove(end, velocity, ColliderContact());
    var safe = moved;
    for (var attempt = 0u; attempt < 4u; attempt++) {
        var contact = collider_touch(start, moved.position, times, max(reach, clearance));
        moved.contact = contact;
        let crossed = contact.kind == COLLIDER_CROSSED;
        if !crossed && (contact.kind == COLLIDER_NONE || contact.distance >= 0.9 * clearance) {
            return moved;
        }
        moved.velocity = collider_slide(moved.velocity, contact.normal, contact.velocity, 0.0, friction);
        if !crossed {
            safe = moved;
        } else if attempt == 0u {
            // The point backs off along its own path, since the normal could lead it through the next face of a corner.
            let back = (start - end) + contact.velocity * params.dt * (times.y - times.x);
            let off = min(clearance / max(dot(back, contact.normal), 1e-20), contact.distance);
            safe = ColliderMove(contact.position + back * off, contact.velocity, contact);
        }
        moved.position += contact.normal * (clearance - dot(moved.position - contact.position, contact.normal));
    }
    return safe;
}
