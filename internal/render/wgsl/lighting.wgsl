// Sun, point lights and sky. A light's colour is what a white surface facing it shows, so the BRDF is scaled by pi.

struct procgen_Cascade {
    center: vec3f,      // along the sun's right, up and backward axes
    radius: f32,
}

struct procgen_Lighting {
    sun_right: vec3f,
    light_count: u32,
    sun_up: vec3f,
    cascade_count: u32,
    cascades: array<procgen_Cascade, 2>,    // side by side in the map, the tighter first
    depth_range: f32,                       // metres from depth 0 to depth 1
}

struct procgen_Light {
    position: vec3f,
    inverse_range_squared: f32,
    color: vec3f,
    spread: f32,        // the mean squared radius of a light that has a size
}

@group(0) @binding(1) var<uniform> procgen_lighting: procgen_Lighting;
@group(0) @binding(2) var<storage> procgen_lights: array<procgen_Light>;
@group(0) @binding(7) var procgen_shadow_map: texture_depth_2d;
@group(0) @binding(8) var procgen_shadow_compare: sampler_comparison;

var<private> procgen_pixel: vec2f;

// The normal that the fragment was last lit with, for the normal pass of a flipbook.
var<private> procgen_lit_normal: vec3f;

// The sun's visibility in one cascade. `at` is in texels and depth; `slope` is the receiver's depth a texel.
// On a surface the penumbra widens with the distance to the caster: Fernando, "Percentage-Closer Soft Shadows" (2005).
// A volume, drawn many layers deep, takes the widest with few taps.
fn procgen_soft_shadow(at: vec3f, slope: vec2f, texel: f32, volume: bool) -> f32 {
    const SUN_RADIUS = 0.022;   // radians
    const GOLDEN_TURN = mat2x2f(-0.7373688, 0.6754903, -0.6754903, -0.7373688);
    const FARTHEST = 1e-6;      // still in front of where nothing was drawn
    let size = vec2f(textureDimensions(procgen_shadow_map));
    let angle = 6.2831853 * procgen_pixel_noise(procgen_pixel);
    let depth = at.z + abs(slope.x) + abs(slope.y);
    var spoke = vec2f(cos(angle), sin(angle));
    var radius = size.y / 200.0;

    if !volume {
        var blockers = vec2f();     // summed gap, count
        for (var i = 0; i < 12; i++) {
            let offset = spoke * (radius * f32(i) / 11.0);
            let gap = textureLoad(procgen_shadow_map, vec2i(at.xy + offset), 0) - max(depth + dot(slope, offset), FARTHEST);
            blockers += select(vec2f(), vec2f(gap, 1.0), gap > 0.0);
            spoke = GOLDEN_TURN * spoke;
        }
        if blockers.y == 0.0 {
            return 1.0;
        }
        radius = clamp(blockers.x / blockers.y * procgen_lighting.depth_range * SUN_RADIUS / texel, 1.25, radius);
    }

    let taps = select(16.0, 5.0, volume);
    var lit = 0.0;
    for (var i = 0.5; i < taps; i += 1.0) {
        let offset = spoke * (radius * sqrt(i / taps));
        lit += textureSampleCompareLevel(
            procgen_shadow_map, procgen_shadow_compare, (at.xy + offset) / size, max(depth + dot(slope, offset), FARTHEST));
        spoke = GOLDEN_TURN * spoke;
    }
    return lit / taps;
}

// 1 where the sun reaches a surface, and 0 in full shadow.
fn zero_sun_visibility(world: vec3f, normal: vec3f) -> f32 {
    return procgen_sunlight(world, normal, false);
}

fn procgen_sunlight(world: vec3f, normal: vec3f, volume: bool) -> f32 {
    let axes = mat3x3f(procgen_lighting.sun_right, procgen_lighting.sun_up, scene.sun_direction);
    let n = normal * axes;
    let side = f32(textureDimensions(procgen_shadow_map).y);
    for (var i = 0u; i < procgen_lighting.cascade_count; i++) {
        let cascade = procgen_lighting.cascades[i];
        let texel = 2.0 * cascade.radius / side;
        let p = world * axes - cascade.center + n * (1.5 * texel);
        let edge = max(abs(p.x), abs(p.y)) / cascade.radius;
        if edge > 0.98 {
            continue;
        }
        let at = vec3f(
            (vec2f(p.x, -p.y) / texel + 0.5 * side) + vec2f(f32(i) * side, 0.0),
            0.5 + p.z / procgen_lighting.depth_range);
        let slope = vec2f(-n.x, n.y) / max(n.z, 0.2) * (texel / procgen_lighting.depth_range);
        let fade = select(0.0, smoothstep(0.9, 0.98, edge), i + 1u == procgen_lighting.cascade_count);
        return mix(procgen_soft_shadow(at, slope, texel, volume), 1.0, fade);
    }
    return 1.0;
}

// What comes up from below: the lit floor, and a little of the sky so that undersides keep their shape.
fn procgen_bounce() -> vec3f {
    return scene.ground_color * (scene.ambient + scene.sun_color * saturate(scene.sun_direction.y)) + 0.2 * scene.ambient;
}

fn procgen_hemisphere(normal: vec3f) -> vec3f {
    return mix(procgen_bounce(), scene.ambient, 0.5 + 0.5 * normal.y);
}

// The sky and floor as a surface of some roughness mirrors them: brighter toward the horizon and the sun.
fn zero_sky(direction: vec3f, roughness: f32) -> vec3f {
    let sunward = 0.5 + 0.5 * dot(direction, scene.sun_direction);
    let above = scene.ambient * (1.3 - 0.9 * saturate(direction.y) + 0.9 * sunward * sunward);
    let blur = 0.03 + roughness;
    let sharp = mix(procgen_bounce() * 0.6, above, smoothstep(-blur, blur, direction.y));
    return mix(sharp, procgen_hemisphere(direction), roughness * roughness);
}

// GGX with height-correlated Smith visibility and Schlick's Fresnel, plus Lambert, times the cosine.
fn procgen_brdf(normal: vec3f, view: vec3f, light: vec3f, diffuse: vec3f, f0: vec3f, alpha: f32) -> vec3f {
    let halfway = zero_unit(view + light, normal);
    let nl = saturate(dot(normal, light));
    let nv = max(dot(normal, view), 1e-3);
    let nh = saturate(dot(normal, halfway));
    let spread = alpha / (nh * nh * (alpha * alpha - 1.0) + 1.0);
    let visibility = 0.5 / mix(2.0 * nl * nv, nl + nv, alpha);
    let grazing = 1.0 - saturate(dot(view, halfway));
    let fresnel = mix(f0, vec3f(1.0), grazing * grazing * grazing * grazing * grazing);
    return (diffuse + fresnel * (spread * spread * visibility)) * nl;
}

// What a point light gives at a squared distance. It is held finite within 10 cm.
fn procgen_reach(light: procgen_Light, squared: f32) -> vec3f {
    let share = squared * light.inverse_range_squared;
    let window = saturate(1.0 - share * share);
    return light.color * (window * window / max(squared + light.spread, 0.01));
}

fn procgen_lit_surface(f: Fragment, normal: vec3f, base: vec3f, metallic: f32, roughness: f32, occlusion: f32) -> vec3f {
    let rough = clamp(roughness, 0.06, 1.0);
    let alpha = rough * rough;
    let diffuse = base * (1.0 - metallic);
    let f0 = mix(vec3f(0.04), base, metallic);

    // The split-sum fit from Karis, "Physically Based Shading on Mobile" (2014).
    let fit = rough * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let split = vec2f(-1.04, 1.04) * (min(fit.x * fit.x, exp2(-9.28 * saturate(dot(normal, f.view)))) * fit.x + fit.y) + fit.zw;
    let mirrored = zero_sky(reflect(-f.view, normal), rough) * max(f0 * split.x + split.y, vec3f());
    var color = (diffuse * procgen_hemisphere(normal) + mirrored) * (1.0 - occlusion);

    if dot(normal, scene.sun_direction) > 0.0 {
        let sun = scene.sun_color * zero_sun_visibility(f.world, f.normal);
        color += sun * procgen_brdf(normal, f.view, scene.sun_direction, diffuse, f0, alpha);
    }
    for (var i = 0u; i < procgen_lighting.light_count; i++) {
        let light = procgen_lights[i];
        let toward = light.position - f.world;
        let squared = dot(toward, toward);
        if squared * light.inverse_range_squared < 1.0 {
            color += procgen_reach(light, squared) * procgen_brdf(normal, f.view, zero_unit(toward, normal), diffuse, f0, alpha);
        }
    }
    return color;
}

// The fraction of a light that a puff sends on: wrapped diffuse, and a lobe when the light is behind it.
fn procgen_phase(normal: vec3f, view: vec3f, light: vec3f) -> f32 {
    let wrapped = 0.6 + 0.4 * dot(normal, light);
    let through = saturate(-dot(view, light));
    return wrapped * wrapped + 0.6 * through * through * through;
}

fn procgen_lit_volume(f: Fragment, normal: vec3f) -> vec3f {
    let sun = scene.sun_color * procgen_sunlight(f.world, scene.sun_direction, true);
    var color = procgen_hemisphere(normal) + sun * procgen_phase(normal, f.view, scene.sun_direction);
    for (var i = 0u; i < procgen_lighting.light_count; i++) {
        let light = procgen_lights[i];
        let toward = light.position - f.world;
        // A puff has depth, so it is never all at the light: half a metre is added.
        color += procgen_reach(light, dot(toward, toward) + 0.25) * procgen_phase(normal, f.view, zero_unit(toward, normal));
    }
    return color;
}

// The fraction of a point's light that reaches the camera through the fog.
fn procgen_clarity(world: vec3f) -> f32 {
    return exp(-scene.fog * distance(world, scene.camera_position));
}

// Six-way lightmaps at one fragment: the fraction of a light that reaches the camera, from along each axis and from against it.
struct procgen_SixWay {
    axes: mat3x3f,      // the image's right, top and back, in the world
    positive: vec3f,
    negative: vec3f,
}

fn procgen_six_way_response(maps: procgen_SixWay, light: vec3f) -> f32 {
    let toward = light * maps.axes;
    return dot(toward * toward, select(maps.negative, maps.positive, toward >= vec3f()));
}

// Each lightmap stands for a sixth of the sky, and a whole sky gives four times the mean of a light of its colour.
const PROCGEN_SKY_SHARE = 4.0 / 6.0;

// Materials call the next three, so that a host that does its own lighting can replace them.
// Here sunlight is the sun's visibility. The smoke is never all at a point light, so `radius` metres are added to the distance.
fn procgen_six_way(f: Fragment, maps: procgen_SixWay, sunlight: f32, radius: f32) -> vec3f {
    let upward = vec3f(0.0, 0.5, 0.0) * maps.axes;
    let above = dot(maps.positive, 0.5 + upward) + dot(maps.negative, 0.5 - upward);
    let below = dot(maps.positive, 0.5 - upward) + dot(maps.negative, 0.5 + upward);
    var color = (scene.ambient * above + procgen_bounce() * below) * PROCGEN_SKY_SHARE;
    color += scene.sun_color * (sunlight * procgen_six_way_response(maps, scene.sun_direction));
    for (var i = 0u; i < procgen_lighting.light_count; i++) {
        let light = procgen_lights[i];
        let toward = light.position - f.world;
        color += procgen_reach(light, dot(toward, toward) + radius * radius) * procgen_six_way_response(maps, zero_unit(toward, f.view));
    }
    return color;
}

fn procgen_shade(f: Fragment, normal: vec3f, base: vec3f, metallic: f32, roughness: f32, occlusion: f32) -> vec3f {
    procgen_lit_normal = normal;
    return procgen_lit_surface(f, normal, base, metallic, roughness, occlusion);
}

fn procgen_scatter(f: Fragment, normal: vec3f) -> vec3f {
    procgen_lit_normal = normal;
    return procgen_lit_volume(f, normal);
}
