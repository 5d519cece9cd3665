// Removes and adds a solver's points. The survivors keep their order, and the new points follow in their parents' order.
//
//   mark    writes 1 for each survivor, and after all those each point's number of children
//   (scan)  turns those into the new slots
//   list    writes each new slot's source, and which child of that it is, plus 1
//   count   updates the counters
//   carry   copies the attributes from the sources
//   pad     puts four positions that are out of reach after those that a gather loop reads
//
// population.go declares the arrays, fn carry and fn pad.

struct Stage {
    stage: u32,
    room: u32,
    most: u32, // children of one point
}

@group(0) @binding(0) var<uniform> now: Stage;

// The words of counters.
const LIVE = 0;
const NEXT_ID = 1;
const BORN = 2;
const DROPPED = 3;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let i = id.x + id.y * groups.x * 64u;
    if i >= select(now.room, 4u, now.stage == 4u) {
        return;
    }
    if now.stage == 0u {
        let fate = select(vec2u(1u, 0u), fates[i], i < counters[LIVE]);
        fates[i] = vec2u();
        marks[i] = 1u - fate.x;
        marks[now.room + i] = min(fate.y, now.most);
    } else if now.stage == 1u {
        if slots[i + 1u] > slots[i] {
            sources[slots[i]] = vec2u(i, 0u);
        }
        let first = slots[now.room + i];
        for (var slot = first; slot < min(slots[now.room + i + 1u], now.room); slot++) {
            sources[slot] = vec2u(i, slot - first + 1u);
        }
    } else if now.stage == 2u && i == 0u {
        let live = min(slots[2u * now.room], now.room);
        counters[LIVE] = live;
        counters[NEXT_ID] += live - slots[now.room];
        counters[BORN] += live - slots[now.room];
        counters[DROPPED] += min(slots[2u * now.room] - live, ~counters[DROPPED]);
    } else if now.stage == 3u && i < counters[LIVE] && sources[i].x < now.room {
        carry(i, sources[i], counters[NEXT_ID] - (counters[LIVE] - i));
    } else if now.stage == 4u {
        pad(3u * counters[LIVE] + 3u * i);
    }
}
