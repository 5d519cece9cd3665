// What changes when Godot draws a material. Each declaration replaces that of its name, and follows host.wgsl.
// The argument of @builtin is one of Godot's own variables.

// Godot gives the camera and the transform, and procgen_given the rest. A time below 0 stands for Godot's own clock.
@group(0) @binding(0) var<uniform> procgen_given: procgen_Scene;
var<private> scene: procgen_Scene;
var<private> procgen_common_scene: procgen_Scene;    // for merged.wgsl
var<private> procgen_host: procgen_Host;

struct procgen_View {
    @builtin(VIEW_MATRIX) view: mat4x4f,
    @builtin(INV_VIEW_MATRIX) camera: mat4x4f,
    @builtin(PROJECTION_MATRIX) projection: mat4x4f,
    @builtin(INV_PROJECTION_MATRIX) inverse_projection: mat4x4f,
    @builtin(MODEL_MATRIX) model: mat4x4f,
    @builtin(VIEWPORT_SIZE) size: vec2f,
    @builtin(TIME) time: f32,
    @builtin(CLIP_SPACE_FAR) far: f32,
    @builtin(IN_SHADOW_PASS) shadow_pass: bool,
    @builtin(OUTPUT_IS_SRGB) encoded: bool,
}

// The engine's clip space is only a step on the way back to Godot's view space, so its depth range is free.
const PROCGEN_NEAR = 0.02;
const PROCGEN_DEPTH_RANGE = 1024.0;

fn procgen_look_from(v: procgen_View) {
    let orthographic = v.projection[3].w > 0.5;
    let upright = sign(v.projection[1].y);
    var projection = v.projection;
    for (var i = 0; i < 4; i++) {
        projection[i].y *= upright;
    }
    projection[2].z = select(0.0, 1.0 / PROCGEN_DEPTH_RANGE, orthographic);
    projection[3].z = select(PROCGEN_NEAR, 1.0, orthographic);
    scene.view = v.view;
    scene.projection = projection;
    scene.view_projection = projection * v.view;
    scene.camera_right = v.camera[0].xyz;
    scene.camera_up = v.camera[1].xyz;
    scene.camera_forward = -v.camera[2].xyz;
    scene.camera_position = v.camera[3].xyz;
    scene.orthographic = f32(orthographic);
    scene.shadow_pass = f32(v.shadow_pass);
    scene.resolution = v.size;
    scene.transform = v.model;
    scene.origin = v.model[3].xyz;
    scene.inverse_transform = procgen_inverse(v.model[0].xyz, v.model[1].xyz, v.model[2].xyz, scene.origin);

    scene.time = select(procgen_given.time, v.time, procgen_given.time < 0.0);
    let fogs_itself = PROCGEN_BLEND == PROCGEN_MULTIPLY || (PROCGEN_GODOT_PREMULTIPLIES && v.encoded);
    scene.fog = select(0.0, procgen_given.fog, fogs_itself);
    scene.sun_direction = procgen_given.sun_direction;
    scene.sun_color = procgen_given.sun_color;
    scene.ambient = procgen_given.ambient;
    scene.sky_color = procgen_given.sky_color;
    scene.horizon_color = procgen_given.horizon_color;
    scene.ground_color = procgen_given.ground_color;
    scene.procgen_tint = procgen_given.procgen_tint;
    procgen_common_scene = scene;

    let to_clip = mat4x4f(2.0, 0.0, 0.0, 0.0, 0.0, -2.0 * upright, 0.0, 0.0, 0.0, 0.0, 1.0 - v.far, 0.0, -1.0, upright, v.far, 1.0);
    let rows = transpose(v.inverse_projection * to_clip);
    procgen_host.depth_z = select(-rows[2], vec4f(0.0, 0.0, 0.0, 1e30), v.shadow_pass);
    procgen_host.depth_w = select(rows[3], vec4f(0.0, 0.0, 0.0, 1.0), v.shadow_pass);
    procgen_host.down = -upright;
}

struct procgen_Attributes {
    @builtin(VERTEX) position: vec3f,
    @builtin(NORMAL) normal: vec3f,
    @builtin(UV) uv: vec2f,
    @builtin(COLOR) color: vec4f,
    @builtin(CUSTOM0) data0: vec4f,
    @builtin(CUSTOM1) data1: vec4f,
    @builtin(CUSTOM2) data2: vec4f,
    @builtin(CUSTOM3) data3: vec4f,
}

var<private> procgen_attributes: procgen_Attributes;

// Godot's meshes round their normals and colours, so a packer's vertices are in procgen_vertices. A shader alone takes the mesh's.
fn procgen_mesh_vertex(index: u32) -> Varyings {
    if procgen_draw.mesh.position >= 0 {
        return procgen_stored_vertex(index);
    }
    let a = procgen_attributes;
    return Varyings(vec4f(), a.position, a.normal, a.uv, a.color, a.data0, a.data1, a.data2, a.data3);
}

struct procgen_Placed {
    @builtin(VERTEX) position: vec3f,
    @builtin(NORMAL) normal: vec3f,
    carried: procgen_Carried,
}

@vertex
fn procgen_vertex(view: procgen_View, attributes: procgen_Attributes, @builtin(VERTEX_ID) number: i32, @builtin(INSTANCE_ID) instance: i32) -> procgen_Placed {
    procgen_look_from(view);
    procgen_attributes = attributes;
    procgen_in_vertex = true;
    var corner = u32(number);
    // Godot reverses the winding of a mirrored node itself, so this undoes what procgen_corner does about it.
    if procgen_draw.corners > 0u && dot(cross(view.model[0].xyz, view.model[1].xyz), view.model[2].xyz) < 0.0 {
        corner += 2u - 2u * (corner % 3u);
    }
    let c = procgen_corner(corner, u32(instance));
    let p = scene.projection;
    var zw = vec2f(-c.clip.w, c.clip.z / PROCGEN_NEAR);
    if scene.orthographic > 0.5 {
        zw = vec2f((c.clip.z - c.clip.w) * PROCGEN_DEPTH_RANGE, c.clip.w);
    }
    let xy = (c.clip.xy - p[2].xy * zw.x - p[3].xy * zw.y) / vec2f(p[0].x, p[1].y);
    let normal = (scene.view * vec4f(c.normal, 0.0)).xyz;
    var position = vec3f(xy, zw.x) / max(zw.y, 1e-9);
    if scene.orthographic < 0.5 && c.clip.z >= 0.0 && c.clip.z < 1e-6 * c.clip.w {    // A backdrop goes just inside Godot's far plane.
        let far = view.inverse_projection * vec4f(0.0, 0.0, view.far, 1.0);
        position *= min(0.9 * abs(far.z / (far.w * position.z)), 1.0);
    }
    return procgen_Placed(position, zero_unit(normal, vec3f(0.0, 0.0, 1.0)), c);
}

// Godot lights a surface after the material has run. So the material runs twice, once unlit and once in white light.
// The first result is its emission, and the difference is what it makes of the light.
struct procgen_Lit {
    normal: vec3f,
    base: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    volume: f32,
}

var<private> procgen_lit = procgen_Lit(vec3f(0.0, 1.0, 0.0), vec3f(), 0.0, 1.0, 0.0, 1.0);
var<private> procgen_light_level: f32;

// Godot lights only fragments. A material that gathers light at its vertices gets the engine's lighting, with no shadows.
var<private> procgen_in_vertex: bool;

fn procgen_shade(f: Fragment, normal: vec3f, base: vec3f, metallic: f32, roughness: f32, occlusion: f32) -> vec3f {
    if procgen_in_vertex {
        return procgen_lit_surface(f, normal, base, metallic, roughness, occlusion);
    }
    procgen_lit = procgen_Lit(normal, base, metallic, roughness, occlusion, 0.0);
    return vec3f(procgen_light_level);
}

fn procgen_scatter(f: Fragment, normal: vec3f) -> vec3f {
    if procgen_in_vertex {
        return procgen_lit_volume(f, normal);
    }
    procgen_lit = procgen_Lit(normal, vec3f(1.0), 0.0, 1.0, 0.0, 1.0);
    return vec3f(procgen_light_level);
}

// The lightmaps for godotSixWay of godot.go, which declares their struct. The albedo has their sum, and these are shares of it.
var<private> procgen_lightmaps: procgen_Lightmaps;

fn procgen_six_way(f: Fragment, maps: procgen_SixWay, sunlight: f32, radius: f32) -> vec3f {
    let sum = max(dot(maps.positive + maps.negative, vec3f(PROCGEN_SKY_SHARE)), 1e-6);
    procgen_lit = procgen_Lit(-maps.axes[2], vec3f(1.0), 0.0, 1.0, 0.0, 1.0);
    procgen_lightmaps = procgen_Lightmaps(
        (scene.view * vec4f(maps.axes[0], 0.0)).xyz, (scene.view * vec4f(maps.axes[1], 0.0)).xyz, maps.positive / sum, maps.negative / sum);
    return vec3f(procgen_light_level * sum);
}

struct procgen_Surface {
    @builtin(ALBEDO) albedo: vec3f,
    @builtin(EMISSION) emission: vec3f,
    @builtin(NORMAL) normal: vec3f,
    @builtin(LIGHT_VERTEX) position: vec3f,
    @builtin(METALLIC) metallic: f32,
    @builtin(ROUGHNESS) roughness: f32,
    @builtin(SPECULAR) specular: f32,
    @builtin(AO) openness: f32,
    @builtin(BACKLIGHT) backlight: vec3f,
    coverage: procgen_Coverage,
    lightmaps: procgen_Lightmaps,
}

// Godot takes any shader that sets ALPHA for a transparent one, so godot.go takes from this what a blend does not need.
struct procgen_Coverage {
    @builtin(ALPHA) alpha: f32,
    @builtin(PROCGEN_WEIGHT) weight: f32,
}

// The Compatibility renderer decodes a shader's colours by a cubic that is near sRGB only up to 1. Newton's method inverts it.
fn procgen_for_godot(color: vec3f, encoded: bool) -> vec3f {
    if !encoded {
        return color;
    }
    const K = vec3f(0.305306011, 0.682171111, 0.012522878);
    var x = pow(max(color, vec3f(1e-20)), vec3f(0.45));
    for (var i = 0; i < 3; i++) {
        x -= (x * (x * (x * K.x + K.y) + K.z) - color) / (x * (x * (3.0 * K.x) + 2.0 * K.y) + K.z);
    }
    return max(x, vec3f());
}

// Godot lights and fogs a straight colour, and multiplies the result by this afterwards. Light that covers nothing still needs a weight.
fn procgen_weight(color: vec4f) -> f32 {
    if PROCGEN_BLEND == PROCGEN_OPAQUE || PROCGEN_BLEND == PROCGEN_MULTIPLY {
        return 1.0;
    }
    let least = select(0.0, max(color.r, max(color.g, color.b)) / 1000.0, PROCGEN_GODOT_PREMULTIPLIES);
    return clamp(max(color.a, least), 1e-5, 1.0);
}

// The Compatibility renderer encodes each result as sRGB before it blends, which would brighten all that is faint.
// This factor on a premultiplied colour makes that the same as encoding the straight colour, and weighting it afterwards.
fn procgen_encoded_gain(color: vec3f, alpha: f32) -> vec3f {
    let weight = clamp(max(alpha, sqrt(max(color.r, max(color.g, color.b)))), 1e-5, 1.0);
    let encoded = weight * max(1.055 * pow(max(color / weight, vec3f(1e-20)), vec3f(1.0 / 2.4)) - 0.055, vec3f());
    return pow((encoded + 0.055) / 1.055, vec3f(2.4)) / max(color, vec3f(1e-9));
}

@fragment
fn procgen_fragment(view: procgen_View, given: procgen_Carried, @builtin(FRAGCOORD) pixel: vec4f, @builtin(FRONT_FACING) front: bool) -> procgen_Surface {
    procgen_look_from(view);
    var c = given;
    c.clip = vec4f(pixel.x, select(pixel.y, scene.resolution.y - pixel.y, procgen_host.down < 0.0), pixel.zw);
    var unlit = procgen_color(c, front);
    if PROCGEN_BLEND == PROCGEN_SCREEN {    // Godot has no such blend. Covering by the brightness is the same for greys.
        unlit.a = dot(unlit.rgb, vec3f(0.2126, 0.7152, 0.0722));
    }
    var albedo = unlit.rgb;
    var emission = vec3f();
    if PROCGEN_GODOT_LIGHTS {
        procgen_light_level = 1.0;
        albedo = max(procgen_color(c, front).rgb - unlit.rgb, vec3f()) * procgen_lit.base;
        emission = unlit.rgb;
    }
    let weight = procgen_weight(unlit);
    var gain = vec3f(1.0 / weight);
    if PROCGEN_GODOT_PREMULTIPLIES && view.encoded {
        let expected_light = select(vec3f(1.0), scene.ambient + 0.5 * scene.sun_color + 0.1, PROCGEN_GODOT_LIGHTS);
        gain = procgen_encoded_gain(emission + albedo * expected_light, unlit.a);
    }
    var alpha = select(unlit.a, 1.0, PROCGEN_BLEND == PROCGEN_MULTIPLY);
    if PROCGEN_GODOT_SOFT_SHADOW {    // Its shadow is dithered. Godot's depth pre-pass would take an alpha of 0.99 for opaque.
        alpha = select(min(alpha, 0.985), f32(alpha > procgen_pixel_noise(pixel.xy)), view.shadow_pass);
    }
    let lit = procgen_lit;
    return procgen_Surface(
        procgen_for_godot(albedo * gain, view.encoded), procgen_for_godot(emission * gain, view.encoded),
        (scene.view * vec4f(lit.normal, 0.0)).xyz, (scene.view * vec4f(c.world, 1.0)).xyz,
        lit.metallic, lit.roughness, 0.5 * (1.0 - lit.volume), 1.0 - lit.occlusion, vec3f(0.4 * lit.volume),
        procgen_Coverage(alpha, weight), procgen_lightmaps);
}
