
// A hit is the triangle, or -1, and then the bits of the weights of its second and third corners, and of the distance.

fn expr_mesh_hit(mesh: u32, face: i32, uvt: vec3f) -> vec4i {
    var triangle = -1;
    if face >= 0 {
        triangle = i32(expr_tables[mesh + 2u + 6u * expr_tables[mesh] + 9u * expr_tables[mesh + 1u] + u32(face)]);
    }
    return vec4i(triangle, bitcast<vec3i>(uvt));
}

// The weights at a face's nearest point, and the distance to it.
fn expr_mesh_closest(ap: vec3f, ab: vec3f, ac: vec3f) -> vec3f {
    let n = cross(ab, ac);
    let inner = vec2f(dot(cross(ap, ac), n), dot(cross(ab, ap), n));
    if inner.x > 0.0 && inner.y > 0.0 && inner.x + inner.y < dot(n, n) {
        return vec3f(inner / dot(n, n), abs(dot(ap, normalize(n))));
    }
    let bc = ac - ab;
    let t = saturate(vec3f(dot(ap, ab), dot(ap, ac), dot(ap - ab, bc)) / max(vec3f(dot(ab, ab), dot(ac, ac), dot(bc, bc)), vec3f(1e-30)));
    let first = vec3f(t.x, 0.0, length(ap - ab * t.x));
    let second = vec3f(0.0, t.y, length(ap - ac * t.y));
    let third = vec3f(1.0 - t.z, t.z, length(ap - ab - bc * t.z));
    let best = select(first, second, second.z < first.z);
    return select(best, third, third.z < best.z);
}

// The weights where a ray hits a face, and the distance, which is -1 for a miss. A side of 1 takes only back faces, and -1 only front faces.
fn expr_mesh_pierce(ray: vec3f, side: f32, ap: vec3f, ab: vec3f, ac: vec3f) -> vec3f {
    let p = cross(ray, ac);
    let q = cross(ap, ab);
    let det = dot(ab, p);
    if det == 0.0 || det * side > 0.0 {
        return vec3f(-1.0);
    }
    let uvt = vec3f(dot(ap, p), dot(ray, q), dot(ac, q)) / det;
    return select(vec3f(-1.0), uvt, uvt.x >= -1e-5 && uvt.y >= -1e-5 && uvt.x + uvt.y <= 1.00001);
}

// How far a box is along a ray, or from p if the ray is zero.
fn expr_mesh_gap(mesh: u32, box: u32, p: vec3f, ray: vec3f) -> f32 {
    let low = expr_mesh_vector(mesh + 2u + 6u * box) - p;
    let high = expr_mesh_vector(mesh + 5u + 6u * box) - p;
    if all(ray == vec3f(0.0)) {
        return length(max(max(low, -high), vec3f(0.0)));
    }
    let along = abs(ray) > vec3f(1e-15);
    let run = select(vec3f(1.0), ray, along);
    let enter = select(select(vec3f(1e38), vec3f(0.0), (low <= vec3f(0.0)) & (high >= vec3f(0.0))), min(low / run, high / run), along);
    let leave = select(vec3f(1e37), max(low / run, high / run), along);
    let first = max(max(enter.x, enter.y), max(enter.z, 0.0));
    return select(1e38, first, first <= min(min(leave.x, leave.y), leave.z) * 1.00001);
}

// Finds a ray's first hit, or the nearest point if the ray is zero.
fn expr_mesh_search(mesh: u32, p: vec3f, ray: vec3f, reach: f32, side: f32) -> vec4i {
    let faces = mesh + 2u + 6u * expr_tables[mesh];
    var best = vec3f(0.0, 0.0, min(reach, 1e18));
    var found = -1;
    var stack: array<vec3u, 32>; // a box, its first face and how many it has
    stack[0] = vec3u(1u, 0u, expr_tables[mesh + 1u]);
    for (var depth = min(stack[0].z, 1u); depth > 0u; ) {
        depth--;
        let top = stack[depth];
        if expr_mesh_gap(mesh, top.x, p, ray) > best.z {
            continue;
        }
        if top.z > 4u {
            let low = vec3u(2u * top.x, top.y, top.z / 2u);
            let high = vec3u(2u * top.x + 1u, top.y + top.z / 2u, top.z - top.z / 2u);
            let lowFirst = expr_mesh_gap(mesh, low.x, p, ray) <= expr_mesh_gap(mesh, high.x, p, ray);
            stack[depth] = select(low, high, lowFirst);
            stack[depth + 1u] = select(high, low, lowFirst);
            depth += 2u;
            continue;
        }
        for (var face = top.y; face < top.y + top.z; face++) {
            let a = expr_mesh_vector(faces + 9u * face);
            let ab = expr_mesh_vector(faces + 9u * face + 3u) - a;
            let ac = expr_mesh_vector(faces + 9u * face + 6u) - a;
            var uvt = vec3f(0.0);
            if all(ray == vec3f(0.0)) {
                uvt = expr_mesh_closest(p - a, ab, ac);
            } else {
                uvt = expr_mesh_pierce(ray, side, p - a, ab, ac);
            }
            if uvt.z >= 0.0 && uvt.z <= best.z {
                best = uvt;
                found = i32(face);
            }
        }
    }
    return expr_mesh_hit(mesh, found, best);
}

fn expr_mesh_ray(mesh: u32, p: vec3f, ray: vec3f, reach: f32, side: f32) -> vec4i {
    return expr_mesh_search(mesh, p, ray, select(-1.0, reach, any(ray != vec3f(0.0))), side);
}

fn expr_mesh_project(mesh: u32, p: vec3f, direction: vec3f, reach: f32) -> vec4i {
    let ahead = expr_mesh_ray(mesh, p, direction, reach, 1.0);
    let behind = expr_mesh_ray(mesh, p, -direction, bitcast<f32>(ahead.w), -1.0);
    if ahead.x < 0 && behind.x < 0 {
        return expr_mesh_search(mesh, p, vec3f(0.0), 1e18, 0.0);
    }
    return select(ahead, behind, behind.x >= 0);
}

// start, from 0 to 1, rotates the spiral of rays.
fn expr_mesh_openness(mesh: u32, p: vec3f, normal: vec3f, reach: f32, wanted: i32, start: f32) -> f32 {
    if expr_tables[mesh + 1u] == 0u || dot(normal, normal) <= 0.5 {
        return 1.0;
    }
    let rays = clamp(wanted, 1, 4096);
    let size = distance(expr_mesh_vector(mesh + 8u), expr_mesh_vector(mesh + 11u));
    let origin = p + normal * (min(2e-5 * size, 1e-3 * reach) + 1e-6 * length(p));
    let tangent = normalize(cross(normal, select(vec3f(0.0, 1.0, 0.0), vec3f(1.0, 0.0, 0.0), normal.y * normal.y > 0.5)));
    var open = 0.0;
    var i = 0;
    for (; i < rays; i++) {
        let share = (f32(i) + 0.5) / f32(rays);
        let angle = 6.2831853 * fract(start + 0.38196601 * f32(i));
        let ray = sqrt(share) * (tangent * cos(angle) + cross(normal, tangent) * sin(angle)) + normal * sqrt(1.0 - share);
        open += f32(expr_mesh_search(mesh, origin, ray, reach, 0.0).x < 0);
    }
    // The software adapter cuts long loops short. The result is then NaN, and not a wrong share.
    return bitcast<f32>(select(0x7fc00000u, bitcast<u32>(open / f32(rays)), i == rays));
}
