
// What the sources give a cell.
struct GasSupply {
    rates: vec3f,    // of density, temperature and fuel, per second
    velocity: vec3f,
}

const GAS_ONE = 4096.0; // in the sums of the points' splats

// Adds a soft ball of gas around a point. Each point is three words: its position and radius, its rates, and its velocity.
// Its layers of cells are shared among GAS_LAYERS threads.
const GAS_LAYERS = 8u;

fn gas_splat(n: u32) {
    let word = 3u * (n / GAS_LAYERS);
    let center = (emitting[word].xyz - params.Low) / params.Cell - 0.5;
    let wanted = emitting[word].w / params.Cell.x;
    let radius = clamp(wanted, 1.0, 32.0);
    let strength = GAS_ONE * min(wanted * wanted * wanted, 1.0); // A ball smaller than a cell keeps its total.
    let rates = emitting[word + 1u].xyz * params.Substep;
    let velocity = gas_limited(emitting[word + 2u].xyz) * params.Substep / params.Cell;
    let low = vec3i(clamp(ceil(center - radius), vec3f(), params.Cells));
    let high = vec3i(clamp(floor(center + radius), vec3f(-1.0), params.Cells - 1.0));
    for (var z = low.z + i32(n % GAS_LAYERS); z <= high.z; z += i32(GAS_LAYERS)) {
        for (var y = low.y; y <= high.y; y++) {
            for (var x = low.x; x <= high.x; x++) {
                let weight = strength * saturate(0.5 + radius - distance(vec3f(vec3i(x, y, z)), center));
                if weight >= 1.0 {
                    let at = 7u * gas_index(vec3i(x, y, z));
                    for (var k = 0u; k < 3u; k++) {
                        atomicAdd(&splats[at + k], i32(round(16.0 * weight * clamp(rates[k], -64.0, 64.0))));
                        atomicAdd(&splats[at + 3u + k], i32(round(weight * velocity[k])));
                    }
                    atomicAdd(&splats[at + 6u], i32(weight));
                }
            }
        }
    }
}

fn gas_splatted(at: u32) -> vec3f {
    return vec3f(vec3i(atomicExchange(&splats[at], 0), atomicExchange(&splats[at + 1u], 0), atomicExchange(&splats[at + 2u], 0)));
}

// How much of a cell the source meshes cover, in w, and their velocity there. A closed mesh is solid, and an open one is a cell thick.
fn gas_cover(i: u32) {
    let center = collider_cell_center(grid_cell(i, grid_size()));
    var cover = emitter_inside(center);
    let near = emitter_touch(center, center, vec2f(1.0), params.Cell.x);
    if near.kind != EMITTER_NONE {
        let share = near.distance / params.Cell.x;
        cover = vec4f(near.velocity, select(1.0 - share, saturate(0.5 + select(-share, share, cover.w > 0.0)), emitter_closed(near.triangle)));
    }
    covers[i] = cover;
}

// source_boxes holds each source volume's corner and cell size, and then its cells. supply.go writes gas_volume_supply.
fn gas_source_place(source: u32, position: vec3f) -> vec3f {
    return (position - source_boxes[2u * source].xyz) / source_boxes[2u * source].w;
}

fn gas_source_taps(source: u32, position: vec3f) -> u32 {
    let at = gas_source_place(source, position);
    return select(0u, 8u, all((at >= vec3f()) & (at < source_boxes[2u * source + 1u].xyz)));
}

struct GasTap {
    index: u32,
    weight: f32,
}

fn gas_source_tap(source: u32, position: vec3f, k: u32) -> GasTap {
    let cells = source_boxes[2u * source + 1u].xyz;
    let at = gas_source_place(source, position) - 0.5;
    let corner = floor(at) + vec3f(grid_corner(k));
    let w = 1.0 - abs(at - corner);
    return GasTap(grid_index(vec3u(clamp(corner, vec3f(), cells - 1.0)), vec3u(cells)), w.x * w.y * w.z);
}

fn gas_supply(i: u32, position: vec3f) -> GasSupply {
    var supply = gas_volume_supply(position);
    if params.Covered != 0 {
        let cover = covers[i];
        supply.rates += cover.w * params.MeshRates;
        supply.velocity += cover.w * (cover.xyz + params.MeshVelocity);
    }
    if params.Splatted != 0 && atomicLoad(&splats[7u * i + 6u]) != 0 {
        let weight = f32(atomicExchange(&splats[7u * i + 6u], 0));
        supply.rates += gas_splatted(7u * i) / (16.0 * GAS_ONE * params.Substep);
        supply.velocity += gas_splatted(7u * i + 3u) / max(weight, GAS_ONE) * params.Cell / params.Substep;
    }
    return supply;
}

fn gas_bounded(values: vec3f) -> vec3f {
    let number = select(values, vec3f(), (bitcast<vec3u>(values) & vec3u(0x7fffffffu)) > vec3u(0x7f800000u));
    return clamp(number, vec3f(0.0, -1e4, 0.0), vec3f(1e6, 1e4, 1e4));
}

// Adds the sources, burns the fuel, and measures the curl.
fn gas_react(i: u32) {
    let h = params.Substep;
    let cell = vec3i(grid_cell(i, grid_size()));
    let supply = gas_supply(i, params.Low + (vec3f(cell) + 0.5) * params.Cell);
    var s = gas_bounded(vec3f(gas_density(i), gas_temperature(i), gas_fuel(i)) + h * supply.rates);
    s *= f32(gas_blocked(vec3u(cell)) < GAS_SOLID);

    let burning = s.z * smoothstep(0.0, 1.0, (s.y - params.Ignition) / 0.1);
    let burnt = burning * params.Burn;
    s += burnt * vec3f(params.Soot, params.Heat, -1.0);
    let swelling = min(params.Expansion * burnt, 1.0);
    s *= params.Kept / vec3f(1.0 + swelling, 1.0, 1.0 + swelling); // The same smoke and fuel fill more room.
    s.y = min(s.y, params.Hottest);
    s.y *= pow(1.0 + 3.0 * params.Radiation * h * abs(s.y * s.y * s.y), -1.0 / 3.0); // the solution of dT/dt = −radiation · T⁴
    scalars[i] = vec4f(s, burning);

    // A source speeds the gas up along its own direction, as a fan does.
    let push = gas_limited(supply.velocity);
    let lack = saturate(1.0 - dot(gas_v(i), push) / max(dot(push, push), 1e-12));
    forces[i] = vec4f(push * (lack * min(30.0 * h, 1.0)), swelling / h);

    if params.Vorticity > 0.0 {
        let dx = gas_velocity(cell + vec3i(1, 0, 0)) - gas_velocity(cell - vec3i(1, 0, 0));
        let dy = gas_velocity(cell + vec3i(0, 1, 0)) - gas_velocity(cell - vec3i(0, 1, 0));
        let dz = gas_velocity(cell + vec3i(0, 0, 1)) - gas_velocity(cell - vec3i(0, 0, 1));
        let curl = 0.5 * vec3f(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x);
        curls[i] = vec4f(curl, length(curl));
    }
}

fn gas_curl_slope(cell: vec3i, axis: vec3i) -> f32 {
    return curls[gas_index(cell + axis)].w - curls[gas_index(cell - axis)].w;
}

// Adds buoyancy, vorticity confinement (Fedkiw, Stam and Jensen, 2001), turbulence and drag to a cell's force.
fn gas_force(i: u32, cell: vec3i) -> vec4f {
    let s = scalars[i];
    let present = saturate(4.0 * (s.x + abs(s.y) + s.z));
    var acceleration = params.Up * (params.Buoyancy * s.y - params.Weight * s.x);
    if params.Vorticity > 0.0 && present > 0.0 {
        let slope = vec3f(gas_curl_slope(cell, vec3i(1, 0, 0)), gas_curl_slope(cell, vec3i(0, 1, 0)), gas_curl_slope(cell, vec3i(0, 0, 1)));
        acceleration += present * params.Vorticity * cross(slope / (length(slope) + 0.05 * curls[i].w + 1e-9), curls[i].xyz);
    }
    if params.Turbulence > 0.0 && present > 0.0 {
        let p = (params.Low + (vec3f(cell) + 0.5) * params.Cell) / params.TurbulenceSize;
        let drift = params.Clock * vec3f(0.9, -1.3, 0.7);
        let seed = u32(params.Seed);
        let noise = noise_vector3(p + drift, seed) + 0.8 * noise_vector3(2.6 * p - 2.1 * drift.yzx, seed + 1u);
        acceleration += 2.0 * params.Turbulence * present * mix(0.3, 1.0, saturate(s.y)) * noise;
    }
    return forces[i] + vec4f(params.Substep * acceleration + params.Drag * (params.Wind - gas_v(i)), 0.0);
}
