package boolean

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/procgen/procgen/vec"
)

// A tree finds the boxes that meet a box. It is a bounding volume hierarchy in Morton order (Lauterbach and others, 2009),
// which is quick to build, since most trees here answer one round of questions.
type tree struct {
	items []item
	nodes []node // depth first
}

type item struct {
	box   vec.Box
	index int32
}

// A node with no items of its own is followed by its children. A search that misses it goes on at after.
type node struct {
	box               vec.Box
	after, start, end int32
}

const leafSize = 4

func include(box *vec.Box, low, high *vec.Vec3) {
	for k := range 3 {
		if low[k] < box.Min[k] {
			box.Min[k] = low[k]
		}
		if high[k] > box.Max[k] {
			box.Max[k] = high[k]
		}
	}
}

func overlap(a, b *vec.Box) bool {
	return a.Min[0] <= b.Max[0] && b.Min[0] <= a.Max[0] && a.Min[1] <= b.Max[1] && b.Min[1] <= a.Max[1] && a.Min[2] <= b.Max[2] && b.Min[2] <= a.Max[2]
}

func padded(box vec.Box, by float64) vec.Box {
	for k := range 3 {
		box.Min[k], box.Max[k] = box.Min[k]-float32(by), box.Max[k]+float32(by)
	}
	return box
}

// magnitude returns the largest coordinate in a box, whatever its sign.
func magnitude(box vec.Box) float64 {
	return float64(max(-box.Min[0], -box.Min[1], -box.Min[2], box.Max[0], box.Max[1], box.Max[2]))
}

func bounds(positions []vec.Vec3) vec.Box {
	box := vec.EmptyBox()
	for i := range positions {
		include(&box, &positions[i], &positions[i])
	}
	return box
}

func newTree(items []item) *tree {
	t := &tree{items: make([]item, len(items)), nodes: make([]node, 0, len(items))}
	if len(items) == 0 {
		return t
	}
	whole := vec.EmptyBox()
	for i := range items {
		include(&whole, &items[i].box.Min, &items[i].box.Max)
	}
	size := whole.Max.Sub(whole.Min)
	scale := 511.9 / (float64(max(size[0], size[1], size[2])) + 1e-300)
	keys := make([]uint64, len(items))
	for i := range items {
		var code uint64
		for k := range 3 {
			x := uint64((float64(items[i].box.Min[k])+float64(items[i].box.Max[k])-2*float64(whole.Min[k]))*scale) & 1023
			x = (x | x<<16) & 0x30000ff
			x = (x | x<<8) & 0x300f00f
			x = (x | x<<4) & 0x30c30c3
			code |= (x | x<<2) & 0x9249249 << k
		}
		keys[i] = code<<32 | uint64(i)
	}
	keys = sortCodes(keys)
	for i, key := range keys {
		t.items[i] = items[uint32(key)]
	}
	t.build(keys, 0, len(keys))
	return t
}

// sortCodes is a stable sort by the high halves of some keys, which have 31 bits. It may return other memory.
func sortCodes(keys []uint64) []uint64 {
	if len(keys) < 128 {
		slices.SortStableFunc(keys, func(a, b uint64) int { return int(a>>32) - int(b>>32) })
		return keys
	}
	spare := make([]uint64, len(keys))
	for shift, most := 32, slices.Max(keys); most>>shift != 0; shift += 11 {
		var starts [2049]int32
		for _, key := range keys {
			starts[key>>shift&2047+1]++
		}
		for i := 1; i < len(starts); i++ {
			starts[i] += starts[i-1]
		}
		for _, key := range keys {
			at := &starts[key>>shift&2047]
			spare[*at] = key
			*at++
		}
		keys, spare = spare, keys
	}
	return keys
}

func (t *tree) build(keys []uint64, start, end int) {
	own, n := len(t.nodes), node{box: vec.EmptyBox()}
	t.nodes = append(t.nodes, n)
	if end-start <= leafSize {
		n.start, n.end = int32(start), int32(end)
		for i := start; i < end; i++ {
			include(&n.box, &t.items[i].box.Min, &t.items[i].box.Max)
		}
	} else {
		bit := bits.Len64(keys[start]^keys[end-1]) - 1
		middle := start + sort.Search(end-start, func(i int) bool { return keys[start+i]>>bit&1 != 0 })
		t.build(keys, start, middle)
		second := len(t.nodes)
		t.build(keys, middle, end)
		n.box = t.nodes[own+1].box
		include(&n.box, &t.nodes[second].box.Min, &t.nodes[second].box.Max)
	}
	n.after = int32(len(t.nodes))
	t.nodes[own] = n
}

// search appends the indices of the items that meet a box.
func (t *tree) search(found []int32, box *vec.Box) []int32 {
	for k := int32(0); int(k) < len(t.nodes); k++ {
		n := &t.nodes[k]
		if !overlap(&n.box, box) {
			k = n.after - 1
			continue
		}
		for i := n.start; i < n.end; i++ {
			if overlap(&t.items[i].box, box) {
				found = append(found, t.items[i].index)
			}
		}
	}
	return found
}
