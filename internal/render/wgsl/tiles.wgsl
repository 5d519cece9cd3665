// Draws triangles in order, a workgroup for each tile of 8 by 8 pixels. Each column and each row of tiles has a set of
// bits, one for each triangle whose box reaches it; a tile's triangles are those in both of its sets.

const PROCGEN_TILE = 8u;
const PROCGEN_ROUND = 512u;     // words of the sets that a tile looks through at once

@group(3) @binding(2) var<storage, read_write> procgen_corners: array<procgen_Carried>;
@group(3) @binding(3) var<storage, read_write> procgen_sets: array<atomic<u32>>;    // the columns, then the rows
@group(3) @binding(4) var<storage, read_write> procgen_pixels: array<procgen_Pixel>;

var<workgroup> procgen_found: array<u32, PROCGEN_ROUND>;
var<workgroup> procgen_filled: array<atomic<u32>, PROCGEN_ROUND / 32u>;   // a bit for each word of procgen_found that is not zero

fn procgen_tiles() -> vec2u {
    return (vec2u(scene.resolution) + PROCGEN_TILE - 1u) / PROCGEN_TILE;
}

// How many this pass draws.
fn procgen_triangles() -> u32 {
    let counts = procgen_counts();
    return min(max(counts.x / 3u * counts.y, procgen_job.first) - procgen_job.first, 32u * procgen_job.words);
}

@compute @workgroup_size(64)
fn procgen_first(@builtin(global_invocation_id) id: vec3u) {
    let each = procgen_counts().x / 3u;
    let triangle = procgen_job.first + id.x;
    if id.x >= procgen_triangles() {
        return;
    }
    var clips: array<vec4f, 3>;
    for (var k = 0u; k < 3u; k++) {
        let corner = procgen_project(triangle % each * 3u + k, triangle / each);
        if !procgen_is_finite(corner.clip) {
            return;
        }
        procgen_corners[3u * id.x + k] = corner;
        clips[k] = corner.clip;
    }
    if all(clips[0] == clips[1]) || all(clips[1] == clips[2]) || all(clips[2] == clips[0]) {
        return;
    }

    // The box of the part beyond the near plane, where z = w.
    var low = vec2f(1e30);
    var high = vec2f(-1e30);
    for (var k = 0u; k < 3u; k++) {
        let here = clips[k];
        let next = clips[(k + 1u) % 3u];
        let beyond = vec2f(here.w - here.z, next.w - next.z);
        if beyond.x >= 0.0 {
            low = min(low, here.xy / max(here.w, 1e-20));
            high = max(high, here.xy / max(here.w, 1e-20));
        }
        if (beyond.x >= 0.0) != (beyond.y >= 0.0) {
            let cut = mix(here, next, beyond.x / (beyond.x - beyond.y));
            low = min(low, cut.xy / max(cut.w, 1e-20) - 1.0);
            high = max(high, cut.xy / max(cut.w, 1e-20) + 1.0);
        }
    }
    if any(high < vec2f()) || any(low >= scene.resolution) {
        return;
    }
    // Samples lie on an even grid of rows and columns. A box between two of them is dropped, or a dense mesh would crowd its tile.
    let grid = vec4f(max(low, vec2f(-1.0)), min(high, scene.resolution)) * f32(PROCGEN_SAMPLES) - 0.5;
    if any(floor(grid.zw + 0.01) < ceil(grid.xy - 0.01)) {
        return;
    }
    let first = vec2u(max(low, vec2f())) / PROCGEN_TILE;
    let last = vec2u(min(high, scene.resolution - 1.0)) / PROCGEN_TILE;
    for (var x = first.x; x <= last.x; x++) {
        atomicOr(&procgen_sets[x * procgen_job.words + id.x / 32u], 1u << (id.x % 32u));
    }
    for (var y = first.y; y <= last.y; y++) {
        atomicOr(&procgen_sets[(procgen_tiles().x + y) * procgen_job.words + id.x / 32u], 1u << (id.x % 32u));
    }
}

// The factors are those of blends in programs.go.
fn procgen_blend(color: vec4f, under: vec4f) -> vec4f {
    if PROCGEN_BLEND == PROCGEN_OPAQUE {
        return color;
    } else if PROCGEN_BLEND == PROCGEN_ADDITIVE {
        return vec4f(color.rgb + under.rgb, under.a);
    } else if PROCGEN_BLEND == PROCGEN_SCREEN {
        return vec4f(color.rgb + under.rgb * (1.0 - color.rgb), under.a);
    } else if PROCGEN_BLEND == PROCGEN_MULTIPLY {
        return vec4f(under.rgb * color.rgb, under.a);
    } else if PROCGEN_BLEND == PROCGEN_DISTORTION {
        return vec4f(color.rgb + under.rgb * (1.0 - color.a), under.a);
    }
    return color + under * (1.0 - color.a);
}

var<private> procgen_colors: mat4x4f;
var<private> procgen_depths: vec4f;

fn procgen_draw_triangle(triangle: u32, middle: vec2f) {
    let i = 3u * triangle;
    let m = procgen_meet(procgen_corners[i].clip, procgen_corners[i + 1u].clip, procgen_corners[i + 2u].clip, middle);
    let shown = procgen_shown(m, procgen_depths);
    if procgen_quad_any(shown) {
        let color = procgen_shade_pixel(procgen_corners[i], procgen_corners[i + 1u], procgen_corners[i + 2u], m, middle);
        let drawn = shown * f32(!procgen_discarded) > vec4f();
        let under = procgen_colors;
        procgen_colors = mat4x4f(
            select(under[0], procgen_blend(color, under[0]), drawn.x), select(under[1], procgen_blend(color, under[1]), drawn.y),
            select(under[2], procgen_blend(color, under[2]), drawn.z), select(under[3], procgen_blend(color, under[3]), drawn.w));
        if procgen_job.writes_depth == 1u {
            procgen_depths = select(procgen_depths, m.depth, drawn);
        }
    }
}

@compute @workgroup_size(64)
fn procgen_second(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
    let size = vec2u(scene.resolution);
    let pixel = tile.xy * PROCGEN_TILE + 2u * vec2u(thread / 4u % 4u, thread / 16u) + vec2u(thread % 2u, thread / 2u % 2u);
    let place = min(pixel.y, size.y - 1u) * size.x + min(pixel.x, size.x - 1u);
    let words = (procgen_triangles() + 31u) / 32u;
    var loaded = false;
    for (var first = 0u; first < words; first += PROCGEN_ROUND) {
        if thread < PROCGEN_ROUND / 32u {
            atomicStore(&procgen_filled[thread], 0u);
        }
        workgroupBarrier();
        var both: array<u32, PROCGEN_ROUND / 64u>;  // loaded before any is used, so that the waits overlap
        for (var k = 0u; k < PROCGEN_ROUND / 64u; k++) {
            let word = first + 64u * k + thread;
            both[k] = 0u;
            if word < words {
                both[k] = atomicLoad(&procgen_sets[tile.x * procgen_job.words + word])
                    & atomicLoad(&procgen_sets[(procgen_tiles().x + tile.y) * procgen_job.words + word]);
            }
        }
        for (var k = 0u; k < PROCGEN_ROUND / 64u; k++) {
            if both[k] != 0u {
                procgen_found[64u * k + thread] = both[k];
                atomicOr(&procgen_filled[2u * k + thread / 32u], 1u << (thread % 32u));
            }
        }
        workgroupBarrier();
        for (var part = 0u; part < min(words - first + 31u, PROCGEN_ROUND) / 32u; part++) {
            for (var filled = atomicLoad(&procgen_filled[part]); filled != 0u; filled &= filled - 1u) {
                if !loaded {
                    procgen_colors = procgen_unpack(procgen_pixels[place]);
                    procgen_depths = procgen_pixels[place].depth;
                    loaded = true;
                }
                let word = 32u * part + firstTrailingBit(filled);
                for (var found = procgen_found[word]; found != 0u; found &= found - 1u) {
                    procgen_draw_triangle(32u * (first + word) + firstTrailingBit(found), vec2f(pixel) + 0.5);
                }
            }
        }
        workgroupBarrier();
    }
    if loaded && all(pixel < size) {
        procgen_pixels[place] = procgen_pack(procgen_colors, procgen_depths);
    }
}
