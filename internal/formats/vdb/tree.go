package vdb

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"
)

// A level describes the nodes at one depth of a tree.
type level struct {
	bits int // a node has 1<<bits slots along each axis
	slot int // a slot has this many voxels along each axis
}

var upper, lower, leaves = level{5, 128}, level{4, 8}, level{3, 1}

func (l level) slots() int { return 1 << (3 * l.bits) }
func (l level) side() int  { return l.slot << l.bits }

// corner returns the first voxel of a node's slot. Slots are in order of x, then y, then z.
func (l level) corner(origin coord, slot int) coord {
	last := 1<<l.bits - 1
	return coord{origin[0] + slot>>(2*l.bits)*l.slot, origin[1] + slot>>l.bits&last*l.slot, origin[2] + slot&last*l.slot}
}

// A scalar is a way to store one number.
type scalar struct {
	size    int
	integer bool
}

var half, boolean = scalar{size: 2}, scalar{1, true}

// A valueType is what a grid holds for each voxel.
type valueType struct {
	scalar
	width int
}

var valueTypes = map[string]valueType{
	"half": {half, 1}, "float": {scalar{size: 4}, 1}, "double": {scalar{size: 8}, 1}, "int32": {scalar{4, true}, 1}, "int64": {scalar{8, true}, 1},
	"vec3s": {scalar{size: 4}, 3}, "vec3d": {scalar{size: 8}, 3}, "vec3i": {scalar{4, true}, 3}, "bool": {boolean, 1}, "mask": {boolean, 1},
}

// decode converts all the numbers of in.
func (s scalar) decode(out []float32, in []byte) {
	for i := range len(in) / s.size {
		switch b := in[i*s.size:]; {
		case s.size == 4 && !s.integer:
			out[i] = math.Float32frombits(binary.LittleEndian.Uint32(b))
		case s.size == 2:
			out[i] = fromHalf(binary.LittleEndian.Uint16(b))
		case s.size == 1:
			out[i] = float32(min(b[0], 1))
		case s.size == 4:
			out[i] = float32(int32(binary.LittleEndian.Uint32(b)))
		case s.integer:
			out[i] = float32(int64(binary.LittleEndian.Uint64(b)))
		default:
			out[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(b)))
		}
	}
}

const maxHalf = 65504

// fromHalf reads an infinity as the largest half, since it stands for a value that overflowed when it was saved.
// Blender's fluid caches have such distances.
func fromHalf(h uint16) float32 {
	const exponent = 0x7c00
	sign, rest := uint32(h>>15)<<31, uint32(h&0x7fff)<<13
	switch h & exponent {
	case 0:
		return math.Float32frombits(sign | math.Float32bits(float32(h&0x3ff)*0x1p-24))
	case exponent:
		return clampToHalf(math.Float32frombits(sign | 0xff<<23 | rest))
	}
	return math.Float32frombits(sign | (rest + (127-15)<<23))
}

func clampToHalf(x float32) float32 { return min(max(x, -maxHalf), maxHalf) }

// A value is a float or a vec3.
type value [3]float32

// A tree is a grid's sparse voxels, which stay in the file's bytes.
type tree struct {
	valueType
	compression int
	halves      bool // arrays hold half floats, but single values keep their type
	maskOnly    bool // a voxel's value is whether it is active
	background  value

	root   cursor
	leaves []leaf
	active box
}

type leaf struct {
	origin coord
	at     int // the offset of its values in the file
}

// scanTree moves c over a tree, and checks that the file has all the bytes that the tree claims. It returns nil if c fails.
func scanTree(c *cursor, typeName string, compression int) *tree {
	name, halves := strings.CutSuffix(typeName, "_HalfFloat")
	name = strings.TrimSuffix(strings.TrimPrefix(name, "Tree_"), "_5_4_3")
	t := &tree{valueType: valueTypes[name], compression: compression, maskOnly: name == "mask"}
	t.halves = halves && !t.integer
	if t.width == 0 {
		if strings.HasPrefix(name, "pt") {
			typeName += ", a point grid"
		}
		c.failf("procgen cannot read its type, %.80q; to leave it out, list the other grids in \"grids\"", typeName)
	} else if unknown := compression &^ (zipped | activeOnly | blosc); unknown != 0 {
		c.failf("it has the unknown compression %#x", unknown)
	} else if buffers := c.uint32(); buffers != 1 {
		c.failf("its leaves have %d buffers, and procgen reads only one", buffers)
	}
	if c.err != nil {
		return nil
	}
	r := &treeReader{tree: t, cursor: *c}
	t.background = r.value()
	t.root = r.cursor
	r.topology()
	for i := 0; i < len(t.leaves) && r.err == nil; i++ {
		t.leaves[i].at = r.at
		r.leafValues()
	}
	if *c = r.cursor; c.err != nil {
		return nil
	}
	return t
}

// A treeReader walks a tree. Without a target, it skips the values, and notes the leaves and the active box in the tree.
type treeReader struct {
	*tree
	cursor
	codec
	target *block

	bytes   []byte
	numbers []float32
}

func (r *treeReader) value() (v value) {
	r.decode(v[:], r.take(r.size*r.width))
	if r.halves {
		return value{clampToHalf(v[0]), clampToHalf(v[1]), clampToHalf(v[2])}
	}
	return v
}

// topology reads the root and all the nodes below it, without the leaves' values.
func (r *treeReader) topology() {
	seen := map[coord]bool{}
	tiles, children := r.uint32(), r.uint32()
	for i := 0; i < tiles+children && r.err == nil; i++ {
		origin := r.coord()
		if seen[origin] || (origin[0]|origin[1]|origin[2])%upper.side() != 0 {
			r.failf("the tree is damaged: its root has a repeated or misplaced entry at %v", origin)
		}
		seen[origin] = true
		if i >= tiles {
			r.node(upper, origin)
			continue
		}
		v, active := r.value(), r.uint8() != 0
		if r.target != nil {
			r.target.addTile(cube(origin, upper.side()), v[:r.width])
		} else if active {
			r.active = r.active.union(cube(origin, upper.side()))
		}
	}
}

func (r *treeReader) node(l level, origin coord) {
	children, active := mask(r.take(l.slots()/8)), mask(r.take(l.slots()/8))
	values := r.values(active)
	if r.err != nil {
		return
	}
	if r.target == nil {
		for slot := range active.slots() {
			if !children.has(slot) {
				r.active = r.active.union(cube(l.corner(origin, slot), l.slot))
			}
		}
	}
	for slot := range len(values) / r.width {
		if v := values[slot*r.width:][:r.width]; !children.has(slot) && !r.target.isBackground(v) {
			r.target.addTile(cube(l.corner(origin, slot), l.slot), v)
		}
	}
	for slot := range children.slots() {
		if corner := l.corner(origin, slot); r.err != nil {
			return
		} else if l == upper {
			r.node(lower, corner)
		} else if voxels := mask(r.take(leaves.slots() / 8)); r.target == nil {
			r.leaves = append(r.leaves, leaf{origin: corner})
			r.active = r.active.union(activeBox(corner, voxels))
		}
	}
}

// activeBox returns the box of a leaf's active voxels. Each byte of the mask is a row along z.
func activeBox(origin coord, voxels mask) (b box) {
	var used [3]uint8
	for i, row := range voxels {
		if row != 0 {
			used = [3]uint8{used[0] | 1<<(i>>3), used[1] | 1<<(i&7), used[2] | row}
		}
	}
	for axis, u := range used {
		b.lo[axis], b.hi[axis] = origin[axis]+bits.TrailingZeros8(u), origin[axis]+bits.Len8(u)
	}
	return b
}

// leafValues reads a leaf. The result is as for values.
func (r *treeReader) leafValues() []float32 {
	voxels := mask(r.take(leaves.slots() / 8))
	if r.scalar != boolean {
		return r.values(voxels)
	}
	if r.coord(); !r.maskOnly {
		voxels = r.take(len(voxels))
	}
	r.numbers = resized(r.numbers, leaves.slots())
	clear(r.numbers)
	for slot := range voxels.slots() {
		r.numbers[slot] = 1
	}
	return r.numbers
}

// A node's values start with one of these, which says what its inactive slots hold. Where there are two values, a mask chooses.
const (
	allBackground = iota
	allNegative   // the background, negated
	allOther      // one value, which follows
	negativeOrBackground
	otherOrBackground
	twoOthers
	allStored
)

// values reads the value of each slot of a node. The result lasts until the next call. It is nil if there is no target.
func (r *treeReader) values(active mask) []float32 {
	mode := r.uint8()
	inactive := [2]value{r.background, r.background}
	switch mode {
	case allBackground, allStored:
	case allNegative, negativeOrBackground:
		if inactive[0] = (value{-r.background[0], -r.background[1], -r.background[2]}); r.scalar == boolean {
			inactive[0][0]++
		}
	case allOther, otherOrBackground:
		inactive[0] = r.value()
	case twoOthers:
		inactive = [2]value{r.value(), r.value()}
	default:
		r.failf("a node has the unknown mask compression %d", mode)
	}
	var second mask
	if mode >= negativeOrBackground && mode <= twoOthers {
		second = r.take(len(active))
	}
	slots, width := 8*len(active), r.width
	count := slots
	if r.compression&activeOnly != 0 && mode != allStored {
		count = active.count()
	}
	kind := r.scalar
	if r.halves {
		kind = half
	}
	var data []byte
	if count > 0 || !r.halves { // An empty array of half floats has no chunk at all.
		data = r.chunk(count * width * kind.size)
	}
	if r.target == nil || r.err != nil {
		return nil
	}
	r.numbers = resized(r.numbers, slots*width)
	out := r.numbers
	kind.decode(out, data)
	for slot := slots - 1; slot >= count; slot-- { // This spreads the active values out in place, from the back.
		from := inactive[0][:]
		if active.has(slot) {
			count--
			from = out[count*width:]
		} else if second != nil && second.has(slot) {
			from = inactive[1][:]
		}
		for c := range width {
			out[slot*width+c] = from[c]
		}
	}
	return out
}

// chunk reads an array of so many bytes. It decompresses them only if there is a target.
func (r *treeReader) chunk(size int) []byte {
	if r.compression&(zipped|blosc) == 0 {
		return r.take(size)
	}
	n := r.int64()
	if n <= 0 { // It is not compressed.
		if n != -size {
			r.failf("a node has %d bytes of values, and needs %d", uint64(-n), size)
		}
		return r.take(size)
	}
	packed := r.take(n)
	if r.target == nil || r.err != nil {
		return nil
	}
	expand := r.inflate
	if r.compression&blosc != 0 {
		expand = r.decodeBlosc
	}
	r.bytes = resized(r.bytes, size)
	if err := expand(r.bytes, packed); err != nil {
		r.at -= n
		r.failf("%w", err)
	}
	return r.bytes
}
