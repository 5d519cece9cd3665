// Volumes are blended before the transparent draws. So each fragment is dimmed by the smoke in front of it,
// and puts back as much of that smoke's light as it covers. volume_march.wgsl writes the knots.

@group(0) @binding(12) var procgen_knots: texture_2d<u32>;

// The premultiplied colour of the volumes in front of a point.
fn procgen_veil(pixel: vec2i, ahead: f32) -> vec4f {
    if textureDimensions(procgen_knots).x == 1u {
        return vec4f();     // The solids are drawn before there are any knots.
    }
    let whole = textureLoad(procgen_knots, vec2i(2 * pixel.x, pixel.y), 0);
    let color = vec4f(unpack2x16float(whole.x), unpack2x16float(whole.y));
    let ends = bitcast<vec2f>(whole.zw);
    if ahead <= ends.x || ahead >= ends.y {
        return select(color, vec4f(), ahead <= ends.x);
    }
    let inner = textureLoad(procgen_knots, vec2i(2 * pixel.x + 1, pixel.y), 0);
    let last = vec3f(1.0, -log(max(1.0 - color.a, 9e-4)), 1.0);
    let share = (ahead - ends.x) / (ends.y - ends.x);
    var before = vec3f();
    var after = last;
    for (var i = 3; i >= 0; i--) {
        let knot = vec3f(vec3u(inner[i] & 4095u, (inner[i] >> 12u) & 1023u, inner[i] >> 22u)) / vec3f(4095.0, 1023.0, 1023.0) * last;
        after = select(after, knot, knot.x > share);
        before = select(before, max(before, knot), knot.x <= share);
    }
    let front = procgen_between_knots(before, after, share);
    return vec4f(color.rgb * front.y, 1.0 - exp(-front.x));
}

fn procgen_color(c: procgen_Carried, front: bool) -> vec4f {
    let color = procgen_unveiled_color(c, front);
    let veil = procgen_veil(vec2i(c.clip.xy), dot(c.world - scene.camera_position, scene.camera_forward));
    let through = 1.0 - veil.a;
    if PROCGEN_BLEND == PROCGEN_MULTIPLY {
        return vec4f(mix(vec3f(1.0), color.rgb, through), color.a * through);
    }
    if PROCGEN_BLEND == PROCGEN_DISTORTION {
        return color * through;
    }
    return vec4f(color.rgb * through + veil.rgb * color.a, color.a);
}

@fragment
fn procgen_veiled_surface_fragment(c: procgen_Carried, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let own = procgen_normal_and_depth(c, front, procgen_unveiled_color(c, front));
    let veil = procgen_veil(vec2i(c.clip.xy), dot(c.world - scene.camera_position, scene.camera_forward));
    return vec4f(own.rgb * (1.0 - veil.a) + veil.rgb * own.a, own.a);
}
