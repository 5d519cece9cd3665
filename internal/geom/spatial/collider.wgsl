// This repeats sweep.go, which explains it. A collider is its numbers of leaves, faces and moving faces, and two extents. Then come
// 6 words for each box, each leaf's first face and the end of the last, each face's triangle, and 9 words for each face after the
// step and then before it.

struct expr_Collider {
    leaves: u32,
    boxes: u32,
    firsts: u32,
    order: u32,
    end: u32,
    start: u32,
    left: f32,
    skin: f32,
}

struct expr_Triangle {
    at: mat3x3f,
    by: mat3x3f,
    noise: f32,
}

struct expr_Contact {
    normal: vec3f,
    distance: f32,
    by: vec3f,
    on_face: bool,
    plane: vec3f,
    area: f32, // negative if plane is the face's back
}

fn expr_collider_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(expr_tables[at], expr_tables[at + 1u], expr_tables[at + 2u]));
}

fn expr_collider_face(at: u32) -> mat3x3f {
    return mat3x3f(expr_collider_vector(at), expr_collider_vector(at + 3u), expr_collider_vector(at + 6u));
}

fn expr_collider_largest(v: vec3f) -> f32 {
    return max(max(abs(v.x), abs(v.y)), abs(v.z));
}

fn expr_collider(table: u32, p: vec3f, left: f32) -> expr_Collider {
    let leaves = expr_tables[table];
    let faces = expr_tables[table + 1u];
    let firsts = table + 5u + 12u * leaves;
    let end = firsts + leaves + 1u + faces;
    let moving = expr_tables[table + 2u] > 0u && left > 0.0;
    let skin = 2e-6 * (1.0 + max(bitcast<f32>(expr_tables[table + 3u + u32(moving)]), expr_collider_largest(p)));
    return expr_Collider(leaves, table + 5u, firsts, end - faces, end, end + 9u * expr_tables[table + 2u], select(0.0, left, moving), skin);
}

fn expr_collider_seen(c: expr_Collider, face: u32, p: vec3f) -> expr_Triangle {
    let end = expr_collider_face(c.end + 9u * face);
    var now = end;
    if c.left > 0.0 {
        now = end * (1.0 - c.left) + expr_collider_face(c.start + 9u * face) * c.left;
    }
    let size = expr_collider_largest(max(max(abs(now[0]), abs(now[1])), abs(now[2])));
    return expr_Triangle(now - mat3x3f(p, p, p), end - now, size * 2.5e-7);
}

fn expr_collider_after(f: expr_Triangle, t: f32) -> expr_Triangle {
    return expr_Triangle(f.at + f.by * t, f.by, f.noise);
}

fn expr_collider_area(f: expr_Triangle) -> vec3f {
    let ab = f.at[1] - f.at[0];
    let ac = f.at[2] - f.at[0];
    return cross(ab, ac - ab * (dot(ab, ac) / max(dot(ab, ab), 1e-30)));
}

// The offset of the centre from an edge's nearest point, and how far along the edge that is.
fn expr_collider_edge(a: vec3f, b: vec3f) -> vec4f {
    let edge = b - a;
    let squared = max(dot(edge, edge), 1e-30);
    let s = saturate(-dot(a, edge) / squared);
    let offset = -(a + edge * s);
    // A second projection removes what rounding has left along the edge.
    return vec4f(offset - edge * select(0.0, dot(offset, edge) / squared, s > 0.0 && s < 1.0), s);
}

fn expr_collider_nearest(f: expr_Triangle, skin: f32) -> expr_Contact {
    var c: expr_Contact;
    let area = expr_collider_area(f);
    c.area = length(area);
    let solid = c.area > 1e-18;
    c.plane = select(vec3f(), area / max(c.area, 1e-18), solid);
    let weights = c.plane * mat3x3f(cross(f.at[1], f.at[2] - f.at[1]), cross(f.at[2], f.at[0] - f.at[2]), cross(f.at[0], f.at[1] - f.at[0]));
    var height = -dot(f.at[0], c.plane);
    c.on_face = all(weights > vec3f());
    if c.on_face {
        c.by = f.by * (weights / (weights.x + weights.y + weights.z));
    } else {
        let ab = expr_collider_edge(f.at[0], f.at[1]);
        let bc = expr_collider_edge(f.at[1], f.at[2]);
        let ca = expr_collider_edge(f.at[2], f.at[0]);
        // Only an edge that the centre is outside of can be nearest. Rounding could mistake a sliver's other edge for it.
        let squared = select(vec3f(dot(bc.xyz, bc.xyz), dot(ca.xyz, ca.xyz), dot(ab.xyz, ab.xyz)), vec3f(3e38), weights > vec3f());
        c.normal = ab.xyz;
        c.by = f.by[0] + (f.by[1] - f.by[0]) * ab.w;
        if squared.x < squared.z {
            c.normal = bc.xyz;
            c.by = f.by[1] + (f.by[2] - f.by[1]) * bc.w;
        }
        if squared.y < min(squared.x, squared.z) {
            c.normal = ca.xyz;
            c.by = f.by[2] + (f.by[0] - f.by[2]) * ca.w;
        }
        let aside = c.normal - c.plane * dot(c.normal, c.plane);
        c.on_face = solid && dot(aside, aside) <= skin * skin / 16.0;
    }
    if height < 0.0 && (!c.on_face || height < -f.noise) {
        c.plane = -c.plane;
        c.area = -c.area;
        height = -height;
    }
    c.distance = select(length(c.normal), height, c.on_face);
    c.normal = select(c.normal / max(c.distance, 1e-30), c.plane, c.on_face);
    return c;
}

fn expr_collider_clear(f: expr_Triangle, c: expr_Contact, goal: f32, rest: f32, moving: bool) -> f32 {
    let rates = c.normal * f.by;
    let times = select(vec3f(1e30), (max(-(c.normal * f.at), vec3f(c.distance)) - goal) / max(rates, vec3f(1e-20)), rates > vec3f());
    let safe = min(min(times.x, times.y), times.z);
    let offset = c.normal * c.distance;
    let gap = dot(offset, c.plane) - goal;
    if !moving || gap <= 0.0 || abs(c.area) <= 1e-18 {
        return safe;
    }
    let ab_by = f.by[1] - f.by[0];
    let ac_by = f.by[2] - f.by[0];
    let first = (cross(ab_by, f.at[2] - f.at[0]) + cross(f.at[1] - f.at[0], ac_by)) / c.area;
    let second = cross(ab_by, ac_by) / c.area;
    let slope = dot(offset, first) - dot(c.by, c.plane) - goal * max(dot(first, c.plane), -0.5);
    let bend = max(dot(c.by, first) - dot(offset, second) + max(dot(c.by, second), 0.0) * rest, 1e-20);
    let root = sqrt(slope * slope + 4.0 * bend * gap);
    return max(safe, select(2.0 * gap / max(root - slope, 1e-30), (slope + root) / (2.0 * bend), slope > 0.0));
}

// One iteration of meet: how far to advance, or 0 for a hit.
fn expr_collider_advance(now: expr_Triangle, c: expr_Contact, radius: f32, skin: f32, rest: f32, moving: bool) -> f32 {
    var goal = radius;
    if c.distance <= radius + skin / 8.0 {
        goal = radius - skin / 2.0;
        let thin = c.distance <= goal + skin / 8.0;
        let lowest = min(radius - skin / 4.0, c.distance - clamp(c.distance, 0.0, skin) / 16.0);
        if (c.on_face | thin) & (c.distance - dot(c.by, c.normal) * rest < lowest) {
            return 0.0;
        }
        if thin & (!moving | (c.distance <= now.noise)) {
            return 2.0;
        }
        goal = select(goal, c.distance * 0.75, thin);
    }
    return expr_collider_clear(now, c, goal, rest, moving);
}

// The box that follows all those under k, or 0.
fn expr_collider_skip(k: u32) -> u32 {
    let next = (k + 1u) >> countTrailingZeros(k + 1u);
    return select(next, 0u, next == 1u);
}

// The first leaf from box start on that a path passes within a margin of, or 0.
fn expr_collider_leaf(c: expr_Collider, start: u32, p: vec3f, slope: vec3f, margin: f32, limit: f32) -> u32 {
    var k = start;
    while k != 0u {
        let low = (expr_collider_vector(c.boxes + 6u * k) - p - margin) * slope;
        let high = (expr_collider_vector(c.boxes + 6u * k + 3u) - p + margin) * slope;
        let enter = min(low, high);
        let leave = max(low, high);
        let crossed = max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, limit));
        if crossed && k >= c.leaves {
            break;
        }
        k = select(expr_collider_skip(k), 2u * k, crossed);
    }
    return k;
}

fn expr_collider_lift(f: expr_Triangle, at: expr_Contact, d: vec3f) -> f32 {
    let area = expr_collider_area(expr_collider_after(f, 1.0));
    let facing = dot(area, at.normal);
    let lift = dot(at.by - d - at.normal * dot(at.by - d, at.normal), area) / facing;
    return select(0.0, max(lift, 0.0), at.on_face & (facing * facing > dot(area, area) / 4.0));
}

// The queries are 0 for Sweep, 1 for Overlap, 2 for Contact and 3 for Motion. They share their loops, which compile slowly.
fn expr_collide(table: u32, query: i32, p: vec3f, d: vec3f, radius: f32, left: f32, hit: vec2f) -> vec4f {
    let c = expr_collider(table, p, left);
    let reach = max(radius, c.skin);
    let slope = select(vec3f(1.0), vec3f(-1.0), d < vec3f()) / max(abs(d), vec3f(1e-20));
    let of_hit = query >= 2;
    var result = select(vec4f(), vec4f(2.0, -1.0, 0.0, 0.0), query == 0);
    let still = c.left == 0.0;
    if any(vec4((query == 0) & still & all(d == vec3f()), (query == 1) & (radius < 0.0), of_hit & (hit.y < 0.0), (query == 3) & still)) {
        return result;
    }
    var best = select(vec2f(0.0, reach - c.skin / 8.0), vec2f(1.0, 1e30), query == 0); // a fraction and a distance
    var number = 0u;
    var k = select(1u, 0u, of_hit);
    var faces = select(vec2u(), vec2u(0u, 1u) + u32(max(hit.y, 0.0)), of_hit);
    loop {
        if faces.x == faces.y {
            k = expr_collider_leaf(c, k, p, slope, reach + c.skin, best.x);
            if k == 0u {
                break;
            }
            faces = vec2u(expr_tables[c.firsts + k - c.leaves], expr_tables[c.firsts + k - c.leaves + 1u]);
            k = expr_collider_skip(k);
            continue;
        }
        let alone = expr_collider_seen(c, faces.x, p);
        let f = expr_Triangle(alone.at, alone.by - mat3x3f(d, d, d), alone.noise);
        var t = select(0.0, hit.x, of_hit);
        var at: expr_Contact;
        for (var n = 0; n < 32; n++) {
            var now = expr_collider_after(f, t);
            if of_hit {
                now.by = alone.by; // A fast particle's d would round the face's own motion away.
            }
            at = expr_collider_nearest(now, c.skin);
            let advance = select(0.0, expr_collider_advance(now, at, reach, c.skin, 1.0 - t, c.left > 0.0), query == 0);
            t += advance;
            if (advance == 0.0) | !(t <= best.x) {
                break;
            }
        }
        let own = expr_tables[c.order + faces.x];
        if query == 2 {
            result = vec4f(at.normal, max(c.skin / 2.0 - at.distance, 0.0));
        } else if query == 3 {
            result = vec4f(at.by, expr_collider_lift(alone, at, d));
        } else if (t < best.x) | ((t == best.x) & ((at.distance < best.y) | ((at.distance == best.y) & (own < number)))) {
            best = vec2f(t, at.distance);
            number = own;
            result = select(vec4f(at.normal, reach - at.distance), vec4f(t, f32(faces.x), 0.0, 0.0), query == 0);
        }
        faces.x++;
    }
    return result;
}
