
const LIQUID_CLEARANCE = 0.2; // from walls, in spacings

fn liquid_point(n: u32) -> u32 {
    return (u32(params.First) + n) % points_count();
}

fn liquid_inside(position: vec3f) -> vec3f {
    let margin = min(vec3f(LIQUID_CLEARANCE * params.Spacing), 0.25 * params.Cell);
    return clamp(position, params.Low + margin, params.Low + params.Cells * params.Cell - margin);
}

fn liquid_limited(v: vec3f) -> vec3f {
    let fastest = LIQUID_FASTEST * params.Cell / params.Substep;
    return clamp(v, -fastest, fastest);
}

fn liquid_number(v: vec3f) -> vec3f {
    return select(v, vec3f(), (bitcast<vec3u>(v) & vec3u(0x7fffffffu)) > vec3u(0x7f800000u));
}

fn liquid_jitter(i: u32) -> vec3f {
    let hash = noise_hash2(i, u32(params.Seed));
    return vec3f(noise_snorm(hash), noise_snorm(noise_hash(hash)), noise_snorm(noise_hash(hash + 1u)));
}

// Makes a new point valid. Points that coincide would stay together for ever, so those in a crowd are shaken apart.
fn liquid_contain(n: u32) {
    let i = liquid_point(n);
    var position = liquid_inside(liquid_number(points_P(i)));
    if points_density(i) > 1.6 {
        let shaken = liquid_inside(position + 0.5 * params.Spacing * liquid_jitter(i));
        position = select(position, shaken, collider_touch(position, shaken, vec2f(), 0.0).kind == COLLIDER_NONE);
    }
    set_points_P(i, position);
    set_points_v(i, liquid_limited(liquid_number(points_v(i))));
    set_points_age(i, points_age(i) + params.dt);
}

struct LiquidFace {
    cell: vec3u,
    weight: f32, // 0 if the face is hidden or outside the tank
}

// Face k of the eight along an axis that surround a point.
fn liquid_face(s: LiquidStencil, seen: u32, axis: u32, k: u32) -> LiquidFace {
    let along = grid_axis(axis) == vec3u(1u);
    let corner = grid_corner(k);
    let owner = select(corner, s.home, along);
    let t = select(s.inner, s.within, along);
    let w = select(1.0 - t, t, corner == vec3u(1u));
    let cell = vec3u(s.block + vec3i(owner + select(vec3u(), corner, along)));
    return LiquidFace(cell, w.x * w.y * w.z * f32((seen >> dot(owner, vec3u(1u, 2u, 4u))) & 1u));
}

fn liquid_scatter(n: u32) {
    let i = liquid_point(n);
    let position = points_P(i);
    let speeds = points_v(i) * params.Substep / params.Cell * LIQUID_SPEED_ONE;
    let s = liquid_stencil(position);
    let seen = liquid_visible(s, position);
    visible[i] = seen;
    let scale = LIQUID_WEIGHT_ONE / liquid_seen_weight(s, seen);
    for (var k = 0u; k < 8u; k++) {
        if ((seen >> k) & 1u) == 1u {
            let cell = vec3u(s.block + vec3i(grid_corner(k)));
            atomicAdd(&sums[8u * grid_index(cell, grid_size()) + 3u], i32(round(liquid_weight(s, k) * scale)));
        }
        for (var axis = 0u; axis < 3u; axis++) {
            let face = liquid_face(s, seen, axis, k);
            if face.weight > 0.0 && face.cell[axis] < grid_size()[axis] {
                let at = 8u * grid_index(face.cell, grid_size()) + axis;
                let weight = ceil(face.weight * LIQUID_WEIGHT_ONE);
                atomicAdd(&sums[at], i32(round(weight * speeds[axis])));
                atomicAdd(&sums[at + 4u], i32(weight));
            }
        }
    }
}

// The interpolated faces along an axis. Where colliders hide them all, the density is negative.
fn liquid_sample(s: LiquidStencil, seen: u32, axis: u32) -> vec4f {
    var sum = vec4f();
    var total = 0.0;
    for (var k = 0u; k < 8u; k++) {
        let face = liquid_face(s, seen, axis, k);
        if face.weight > 0.0 {
            let value = faces[3u * grid_index(face.cell, grid_size() + 1u) + axis];
            let weight = select(face.weight, 0.0, value.w < 0.0);
            sum += weight * value;
            total += weight;
        }
    }
    return select(vec4f(0.0, 0.0, 0.0, -1.0), sum / max(total, 1e-20), total > 1e-6);
}

fn liquid_gather(n: u32) {
    let i = liquid_point(n);
    let h = params.Substep;
    let position = points_P(i);
    let before = points_v(i);
    let s = liquid_stencil(position);
    let read = transpose(mat3x4f(liquid_sample(s, visible[i], 0u), liquid_sample(s, visible[i], 1u), liquid_sample(s, visible[i], 2u)));
    let known = vec3f(read[3] >= vec3f());
    let density = dot(read[3], known) / max(dot(known, vec3f(1.0)), 1.0);

    // Spray flies freely, and the rest follows the grid.
    let held = smoothstep(0.12, 0.35, density) * known;
    let fallen = before + params.Gravity * h;
    var v = mix(fallen, mix(before + read[1], read[0], params.Blend), held);
    var travel = mix(fallen, read[0], held);

    // Calming is friction in proportion to the pressure that supports the point, so it leaves free flight alone.
    let borne = min(length((read[1] - params.Gravity * h) * held), 9.81 * h);
    v *= 1.0 - min(params.Calming * 0.04 * borne / (length(v) + 0.08), 0.5);

    var next = position + travel * h + read[2] * held;
    if params.Collide != 0 {
        let moved = collider_move(position, liquid_inside(next), v, params.Times, LIQUID_CLEARANCE * params.Spacing, 0.0, 0.05);
        next = select(moved.position, next, all(moved.position == liquid_inside(next)));
        v = moved.velocity;
    }
    let inside = liquid_inside(next);
    let outward = sign(next - inside);
    if any(outward != vec3f()) {
        v = collider_slide(v, -normalize(outward), vec3f(), 0.0, 0.05 + 0.1 * params.Calming * (1.0 - held.y));
        v -= outward * max(v * outward, vec3f());
    }
    set_points_P(i, inside);
    set_points_v(i, liquid_limited(v));
    set_points_density(i, density);

    // Air is drawn in where a fast point meets slower liquid near the surface.
    let churn = length((before + read[1] - read[0]) * held) / sqrt(9.81 * params.Spacing);
    let aeration = 2.5 * max(churn - 0.7, 0.0) * smoothstep(1.1, 0.6, density);
    set_points_foam(i, saturate(points_foam(i) + h * (aeration - 1.1 * points_foam(i))));
}
