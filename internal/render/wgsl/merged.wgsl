// How a draw of many generators finds its elements, and gives each its own generator's scene. merge.go describes procgen_order.

var<private> scene: procgen_Scene;

fn procgen_find(number: u32) -> procgen_Found {
    let entry = procgen_draw.instances.first + 3u * number;
    return procgen_Found(procgen_order[entry] != 0xffffffffu, procgen_order[entry], procgen_order[entry + 1u], procgen_order[entry + 2u]);
}

fn procgen_column(at: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(procgen_order[at], procgen_order[at + 1u], procgen_order[at + 2u], procgen_order[at + 3u]));
}

fn procgen_matrix(at: u32) -> mat4x4f {
    return mat4x4f(procgen_column(at), procgen_column(at + 4u), procgen_column(at + 8u), procgen_column(at + 12u));
}

fn procgen_enter(place: u32) {
    scene = procgen_common_scene;
    scene.transform = procgen_matrix(place + 4u);
    scene.inverse_transform = procgen_matrix(place + 20u);
    scene.origin = scene.transform[3].xyz;
    scene.time = bitcast<f32>(procgen_order[place + 36u]);
}
