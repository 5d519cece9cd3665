// A mesh is its numbers of boxes and of faces, then 6 words a box (least and greatest corner), then 9 words a face,
// and then the triangle number of each face.

fn expr_mesh_vector(at: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(expr_tables[at], expr_tables[at + 1u], expr_tables[at + 2u]));
}

fn expr_mesh_edge(p: vec3f, edge: vec3f) -> f32 {
    return length(p - edge * saturate(dot(p, edge) / max(dot(edge, edge), 1e-30)));
}

fn expr_mesh_face(ap: vec3f, ab: vec3f, ac: vec3f) -> f32 {
    let n = cross(ab, ac);
    let u = dot(cross(ap, ac), n);
    let v = dot(cross(ab, ap), n);
    if u > 0.0 && v > 0.0 && u + v < dot(n, n) {
        return abs(dot(ap, normalize(n)));
    }
    return min(min(expr_mesh_edge(ap, ab), expr_mesh_edge(ap, ac)), expr_mesh_edge(ap - ab, ac - ab));
}

// 1 or -1 by the side from which a ray crosses a face, or 0.
fn expr_mesh_crossing(ray: vec3f, ap: vec3f, ab: vec3f, ac: vec3f) -> f32 {
    let p = cross(ray, ac);
    let q = cross(ap, ab);
    let det = dot(ab, p);
    let tuv = vec3f(dot(ac, q), dot(ap, p), dot(ray, q)) * sign(det);
    return select(0.0, sign(det), all(tuv >= vec3f(0.0)) && tuv.y + tuv.z <= abs(det));
}

fn expr_sd_mesh(mesh: u32, p: vec3f) -> f32 {
    let ray = vec3f(0.5381307, 0.7243891, 0.4309474);
    let faces = mesh + 2u + 6u * expr_tables[mesh];
    var least = 1e18;
    var winding = 0.0;
    var stack: array<vec3u, 32>; // a box, its first face and how many it has
    stack[0] = vec3u(1u, 0u, expr_tables[mesh + 1u]);
    for (var depth = 1u; depth > 0u; ) {
        depth--;
        let top = stack[depth];
        if top.z <= 4u {
            for (var at = faces + 9u * top.y; at < faces + 9u * (top.y + top.z); at += 9u) {
                let a = expr_mesh_vector(at);
                let ab = expr_mesh_vector(at + 3u) - a;
                let ac = expr_mesh_vector(at + 6u) - a;
                least = min(least, expr_mesh_face(p - a, ab, ac));
                winding += expr_mesh_crossing(ray, p - a, ab, ac);
            }
            continue;
        }
        let low = expr_mesh_vector(mesh + 2u + 6u * top.x) - p;
        let high = expr_mesh_vector(mesh + 5u + 6u * top.x) - p;
        let enter = low / ray;
        let leave = high / ray;
        let crossed = max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), leave.z) * 1.00001;
        if crossed || length(max(max(low, -high), vec3f(0.0))) < least {
            stack[depth] = vec3u(2u * top.x, top.y, top.z / 2u);
            stack[depth + 1u] = vec3u(2u * top.x + 1u, top.y + top.z / 2u, top.z - top.z / 2u);
            depth += 2u;
        }
    }
    return select(least, -least, winding != 0.0);
}
