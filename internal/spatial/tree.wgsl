// A tree is its number of entries, and then four words an entry: x, y, z, and the index with the axis in its top two bits.
// In a range of more than 8 entries, the middle one splits the rest along its axis.
fn tree_nearest(tree: u32, p: vec3f) -> i32 {
    if any((bitcast<vec3u>(p) & vec3u(0x7f800000u)) == vec3u(0x7f800000u)) {
        return -1i;
    }
    var best = -1i;
    var least = 0x1.fffffep127f;

    // The cells still to search: their ranges of entries, and how far they are from p along each axis.
    var ranges: array<vec2u, 30>;
    var gaps: array<vec3f, 30>;
    var waiting = 0u;
    var range = vec2u(0u, tree_words[tree]);
    var gap = vec3f();
    while range.x < range.y || waiting > 0u {
        if range.x == range.y || dot(gap, gap) > least {
            if waiting == 0u {
                break;
            }
            waiting -= 1u;
            range = ranges[waiting];
            gap = gaps[waiting];
            continue;
        }
        let leaf = range.y - range.x <= 8u;
        let entry = select(range.x + (range.y - range.x) / 2u, range.x, leaf);
        let at = tree + 1u + 4u * entry;
        let offset = p - bitcast<vec3f>(vec3u(tree_words[at], tree_words[at + 1u], tree_words[at + 2u]));
        let tag = tree_words[at + 3u];
        let index = i32(tag & 0x3fffffffu);
        let squared = dot(offset, offset);
        if squared < least || (squared == least && index < best) {
            best = index;
            least = squared;
        }
        if leaf {
            range.x += 1u;
            continue;
        }
        let axis = vec3u(0u, 1u, 2u) == vec3u(tag >> 30u);
        let above = any(axis & (offset > vec3f()));
        let lower = vec2u(range.x, entry);
        let upper = vec2u(entry + 1u, range.y);
        ranges[waiting] = select(upper, lower, above);
        gaps[waiting] = select(gap, offset, axis);
        waiting += 1u;
        range = select(lower, upper, above);
    }
    return best;
}
