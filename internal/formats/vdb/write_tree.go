package vdb

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/procgen/procgen/internal/base/parallel"
)

// A treeWriter makes the tree of a dense grid. A voxel is inactive if it holds the background, or its negative as inside a level set.
type treeWriter struct {
	cells      coord
	values     []float32
	width      int
	background float32 // It is 0 in a vec3 grid.
	zUp        bool    // the vectors are to be rotated

	totals
}

// totals are the statistics of a tree or of a node.
type totals struct {
	active box
	voxels int // how many are active
	memory int // about how many bytes OpenVDB needs for it
}

func (t *totals) add(other totals) {
	*t = totals{t.active.union(other.active), t.voxels + other.voxels, t.memory + other.memory}
}

// An encodedNode is a lower node with its leaves. It has no topology if all its voxels hold the background.
type encodedNode struct {
	origin           coord
	topology, leaves []byte
	totals
}

// corners returns the first voxels of the cubes that tile a box from its corner, in the order of a node's slots.
func (t *treeWriter) corners(b box, side int) (all []coord) {
	for x := b.lo[0]; x < min(b.hi[0], t.cells[0]); x += side {
		for y := b.lo[1]; y < min(b.hi[1], t.cells[1]); y += side {
			for z := b.lo[2]; z < min(b.hi[2], t.cells[2]); z += side {
				all = append(all, coord{x, y, z})
			}
		}
	}
	return all
}

// slotOf returns the slot that holds a voxel.
func (l level) slotOf(p coord) (slot int) {
	for _, x := range p {
		slot = slot<<l.bits | x%l.side()/l.slot
	}
	return slot
}

// nodeMemory is the size of an internal node in OpenVDB, which keeps a pointer or a value for each slot.
func (t *treeWriter) nodeMemory(l level) int { return l.slots()*max(8, 4*(t.width+1)) + l.slots()/4 }

// encode returns the tree's topology and the values of its leaves, and sets the totals.
func (t *treeWriter) encode(ctx context.Context) (topology []byte, buffers [][]byte) {
	count := 0
	for _, origin := range t.corners(box{hi: t.cells}, upper.side()) {
		corners := t.corners(cube(origin, upper.side()), lower.side())
		nodes := make([]encodedNode, len(corners))
		parallel.For(len(nodes), 1, func(i, _ int) {
			if ctx.Err() == nil {
				nodes[i] = t.lowerNode(corners[i])
			}
		})
		if nodes = slices.DeleteFunc(nodes, func(n encodedNode) bool { return n.topology == nil }); len(nodes) == 0 {
			continue
		}
		count++
		t.memory += t.nodeMemory(upper)
		children, active := make(mask, upper.slots()/8), make(mask, upper.slots()/8)
		for _, n := range nodes {
			children.set(upper.slotOf(n.origin))
		}
		topology = append(append(appendInts(topology, origin[:]...), children...), active...)
		topology = appendInt64(append(topology, allBackground), 0)
		for _, n := range nodes {
			topology, buffers = append(topology, n.topology...), append(buffers, n.leaves)
			t.add(n.totals)
		}
	}
	root := appendFloats(appendInts(nil, 1), (&value{t.background})[:t.width])
	return append(appendInts(root, 0, count), topology...), buffers
}

func (t *treeWriter) lowerNode(origin coord) encodedNode {
	n := encodedNode{origin: origin}
	e := valueEncoder{treeWriter: t}
	children := make(mask, lower.slots()/8)
	tiles := slices.Repeat([]float32{t.background}, lower.slots()*t.width)
	voxels := make([]float32, leaves.slots()*t.width)
	var leafMasks []byte
	for _, corner := range t.corners(cube(origin, lower.side()), leaves.side()) {
		t.gather(voxels, corner)
		if slices.Equal(voxels[t.width:], voxels[:len(voxels)-t.width]) {
			copy(tiles[lower.slotOf(corner)*t.width:], voxels[:t.width])
			continue
		}
		children.set(lower.slotOf(corner))
		active := e.classify(voxels)
		leafMasks, n.leaves = append(leafMasks, active...), e.appendValues(append(n.leaves, active...))
		n.add(totals{activeBox(corner, active), active.count(), 4*len(voxels) + 96})
	}
	active := e.classify(tiles)
	if leafMasks == nil && e.plain == 8*len(active) {
		return n
	}
	for slot := range active.slots() {
		n.add(totals{active: cube(lower.corner(origin, slot), lower.slot), voxels: leaves.slots()})
	}
	n.memory += t.nodeMemory(lower)
	n.topology = append(e.appendValues(slices.Concat(children, active)), leafMasks...)
	return n
}

// gather copies a leaf's voxels from the dense grid. Those beyond the grid get the background.
func (t *treeWriter) gather(voxels []float32, corner coord) {
	size := coord{min(8, t.cells[0]-corner[0]), min(8, t.cells[1]-corner[1]), min(8, t.cells[2]-corner[2])}
	if size != (coord{8, 8, 8}) {
		for i := range voxels {
			voxels[i] = t.background
		}
	}
	for z := range size[2] {
		for y := range size[1] {
			row := t.values[(corner[0]+t.cells[0]*(corner[1]+y+t.cells[1]*(corner[2]+z)))*t.width:]
			for x := range size[0] {
				for c := range t.width {
					voxels[(x<<6|y<<3|z)*t.width+c] = row[x*t.width+c]
				}
			}
		}
	}
	for i := 0; t.zUp && i < len(voxels); i += 3 {
		voxels[i+1], voxels[i+2] = -voxels[i+2], voxels[i+1]
	}
}

// A valueEncoder compresses the values of one node after another.
type valueEncoder struct {
	*treeWriter
	codec
	on, isBackground mask
	plain            int    // how many slots hold the background
	packed           []byte // the active values
}

// classify takes a node's values, and returns the mask of the active ones. The mask lasts until the next call.
func (e *valueEncoder) classify(values []float32) mask {
	slots := len(values) / e.width
	e.on, e.isBackground, e.plain, e.packed = resized(e.on, slots/8), resized(e.isBackground, slots/8), 0, e.packed[:0]
	clear(e.on)
	clear(e.isBackground)
	for slot := range slots {
		switch v := values[slot*e.width:][:e.width]; {
		case v[0] == e.background && (e.width == 1 || value(v) == value{}):
			e.isBackground.set(slot)
			e.plain++
		case e.width == 3 || v[0] != -e.background:
			e.on.set(slot)
			e.packed = appendFloats(e.packed, v)
		}
	}
	return e.on
}

// appendValues appends the values that classify last took.
func (e *valueEncoder) appendValues(out []byte) []byte {
	if e.plain+e.on.count() == 8*len(e.on) {
		out = append(out, allBackground)
	} else {
		out = append(append(out, negativeOrBackground), e.isBackground...)
	}
	at := len(out) + 8
	if out = appendInt64(out, -len(e.packed)); len(e.packed) > 0 {
		out = e.appendBlosc(out, e.packed)
	}
	if len(out)-at >= len(e.packed) {
		return append(out[:at], e.packed...)
	}
	binary.LittleEndian.PutUint64(out[at-8:], uint64(len(out)-at))
	return out
}
