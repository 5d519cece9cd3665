// A material's entry points for the rasteriser.

@vertex
fn procgen_vertex(@builtin(vertex_index) number: u32, @builtin(instance_index) instance: u32) -> procgen_Carried {
    return procgen_corner(number, instance);
}

@fragment
fn procgen_fragment(c: procgen_Carried, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return procgen_color(c, front);
}

// This serves a shadow caster with holes. A partly transparent surface casts a dither pattern, which the shadow's filter turns to grey.
@fragment
fn procgen_shadow_fragment(c: procgen_Carried, @builtin(front_facing) front: bool) {
    let alpha = procgen_finite(procgen_tinted_fragment(procgen_surface(c, front))).a;
    if PROCGEN_BLEND != PROCGEN_OPAQUE && alpha <= procgen_pixel_noise(c.clip.xy) {
        discard;
    }
}

@fragment
fn procgen_surface_fragment(c: procgen_Carried, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return procgen_normal_and_depth(c, front, procgen_color(c, front));
}

// What DrawSurfaces draws in place of a fragment's colour.
fn procgen_normal_and_depth(c: procgen_Carried, front: bool, color: vec4f) -> vec4f {
    var weight = color.a;
    if PROCGEN_BLEND == PROCGEN_DISTORTION {
        weight = 0.0;
    } else if PROCGEN_BLEND != PROCGEN_ALPHA && PROCGEN_BLEND != PROCGEN_MULTIPLY {
        weight = saturate(max(max(color.r, color.g), max(color.b, color.a)));
    }
    let normal = zero_unit(procgen_lit_normal, procgen_surface(c, front).normal);
    return vec4f(dot(normal, scene.camera_right), dot(normal, scene.camera_up), dot(c.world, scene.camera_forward), 1.0) * weight;
}
