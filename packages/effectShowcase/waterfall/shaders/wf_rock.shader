// Stone beside a waterfall: grained and cracked, dark and glossy where the spray and the pool reach it, and mossy where it is damp.
// The vertex colour is the dry stone's. data0 is (how much of the sky is hidden, extra moss, how clearly beds show,
// metres up through the beds).

#include "@builtin::shaderModules.pbr_shading"
#include "fx_noise"

#property height float 11.0 0..100 "Metres from the pool, at y = 0, up to the lip."
#property width float 4.4 0..100 "Metres across the falls, which are centred on x = 0."
#property moss float 0.6 0..1 "How much of the damp stone is green."
#property moss_color color [0.036, 0.068, 0.012, 1] "Colour of the moss."

fn fragment(f: Fragment) -> vec4f {
    let p = zero_local(f.world);
    let bedded = mat3x3f(0.8, 0.14, -0.58, 0.1, 1.7, 0.2, 0.6, -0.1, 0.8) * p;
    let coarse = fx_value_noise3(bedded * 1.7, 1u);
    let medium = fx_value_noise3(bedded.zyx * 5.3 + 1.5 * coarse, 2u);
    let fine = mix(0.5, fx_value_noise3(p * 19.0, 3u), saturate(1.6 - 22.0 * length(fwidth(p))));
    let grain = 0.45 * coarse + 0.33 * medium + 0.22 * fine;

    // Spray carries farthest at the foot of the falls.
    let beside = length(vec2f(max(abs(p.x) - 0.5 * props.width, 0.0), max(p.z, 0.0)));
    let spray = beside / mix(5.2, 2.2, saturate(p.y / props.height));
    let tide = 1.0 - smoothstep(0.15, 0.45, p.y + 0.5 * (coarse - 0.5));
    let wet = max(1.0 - smoothstep(0.45, 1.0, spray + 0.7 * (grain - 0.5)), tide);

    // Moss likes the damp and whatever faces up, but not the scour of the falls.
    let damp = 0.34 * (1.0 - smoothstep(0.8, 2.6, spray)) - 0.45 * (1.0 - smoothstep(0.0, 0.4, spray));
    let growth = 0.62 * f.normal.y + damp + f.data0.y + 0.55 * (coarse + medium - 1.0) + 0.6 * (fine - 0.5) + props.moss - 1.0;
    let moss = smoothstep(-0.12, 0.36, growth) * (1.0 - tide) * saturate(8.0 * props.moss);

    // The stone flakes in plates, each a step above the last, with dirt under its edge.
    let plates = 3.5 * coarse + 0.7 * medium + 0.18 * fine;
    let riser = smoothstep(0.72, 1.0, fract(plates));
    let beds = fx_value_noise2(vec2f(0.35 * (p.x + p.z), 3.4 * f.data0.w + 0.35 * medium), 4u);
    let parting = (1.0 - smoothstep(0.0, 0.1, abs(beds - 0.5))) * f.data0.z * smoothstep(0.2, 0.55, coarse);
    let crack = max(4.0 * riser * (1.0 - riser) * smoothstep(0.25, 0.7, medium), 1.4 * parting);
    let lichen = smoothstep(0.62, 0.7, 0.3 * coarse + 0.45 * medium + 0.25 * fine) * (1.0 - wet);
    let dry = mix(f.color.rgb * (0.15 + 0.5 * fx_hash11(floor(plates + 0.14)) + 0.6 * medium + 0.7 * fine), vec3f(0.26, 0.27, 0.21), 0.4 * lichen) * (1.0 - 0.5 * crack);
    let green = props.moss_color.rgb * mix(vec3f(0.3, 0.4, 0.5), vec3f(1.9, 1.5, 0.9), smoothstep(0.2, 0.8, 0.35 * coarse + 0.25 * medium + 0.4 * fine));

    var surface = zero_pbr_surface(f);
    surface.base_color = mix(dry * mix(1.0, 0.33, wet), green, moss) * (1.0 - 0.55 * f.data0.x);
    surface.roughness = mix(mix(1.0, 0.48, wet), 1.0, moss);
    let relief = (0.016 * (floor(plates) + riser) + 0.04 * smoothstep(0.35, 0.65, beds) * f.data0.z) * (1.0 - moss)
        + 0.07 * coarse + (0.035 * medium + 0.016 * fine) * (1.0 - 0.55 * wet * (1.0 - moss));
    surface.normal = zero_bump(f, relief);
    surface.occlusion = 0.8 * f.data0.x;
    // The sunlit side of the gorge throws some light back at the other.
    let thrown = saturate(0.2 - dot(surface.normal, scene.sun_direction * vec3f(1.0, -0.4, 1.0)));
    surface.emissive = surface.base_color * scene.sun_color * (0.2 * thrown * (1.0 - surface.occlusion));
    return vec4f(zero_pbr_shade(f, surface), 1.0);
}
