// In an image with volumes, sunlight passes through those as well as the shadow map.

@group(0) @binding(10) var<storage> procgen_volumes: array<procgen_Volume>;
@group(0) @binding(11) var procgen_ambient: texture_3d<f32>;

fn procgen_sunlight(world: vec3f, normal: vec3f, volume: bool) -> f32 {
    return procgen_mapped_sunlight(world, normal, volume) * procgen_direct_sun(procgen_sun_through_volumes(world, 0xffffffffu));
}
