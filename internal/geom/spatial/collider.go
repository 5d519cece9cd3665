package spatial

import (
	"math"
	"math/bits"
	"slices"

	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/vec"
)

// A Collider is a bounding volume hierarchy over triangles whose corners move in straight lines during one step.
// It is immutable, so any number of goroutines may search it. No result depends on the shape of the tree.
//
// Unlike a Mesh, it can be refitted, and is searched without a stack. Box k has the children 2k and 2k+1, and all the leaves
// are on one level.
type Collider struct {
	boxes      []vec.Box
	order      []uint32      // the index of each face's triangle
	start, end [][3]vec.Vec3 // the faces before and after the step; start is nil if none moves
	extent     [2]float32    // the largest coordinate after the step, and during it
	looseness  float64       // of the tree when it was built
}

const (
	// ColliderBytes is the most that a Collider needs for each triangle, while it is built.
	ColliderBytes = 120
	// MaxColliderTriangles is how many faces a float can number.
	MaxColliderTriangles = 1 << 24

	colliderLeaf = 4
)

// NewCollider indexes triangles that move from one set of positions to another. from is nil if they stand still. It leaves out
// those that are not finite. like is nil, or a collider of the same triangles, whose tree is refitted while it remains tight.
func NewCollider(from, to []vec.Vec3, triangles []uint32, like *Collider) *Collider {
	if like != nil && 3*len(like.order) == len(triangles) && finite(from) && finite(to) {
		c := &Collider{order: like.order, looseness: like.looseness}
		if c.fit(from, to, triangles) <= 1.5*like.looseness {
			return c
		}
	}
	entries := make([]entry, 0, len(triangles)/3)
	for k := range len(triangles) / 3 {
		last := cornersOf(to, triangles, k)
		if first := cornersOf(from, triangles, k); finite(first[:]) && finite(last[:]) {
			entries = append(entries, entry{last[0].Scale(0.25).Add(last[1].Scale(0.25)).Add(last[2].Scale(0.25)), uint32(k)})
		}
	}
	c := &Collider{order: make([]uint32, len(entries))}
	c.split(entries, 0, c.leaves())
	for i := range entries {
		c.order[i] = entries[i].tag
	}
	c.looseness = c.fit(from, to, triangles)
	return c
}

func finite(points []vec.Vec3) bool {
	return !slices.ContainsFunc(points, func(p vec.Vec3) bool { return !number.Finite(p[:]...) })
}

// cornersOf returns zeros if positions is nil.
func cornersOf(positions []vec.Vec3, triangles []uint32, k int) (corners [3]vec.Vec3) {
	if positions == nil {
		return corners
	}
	return [3]vec.Vec3{positions[triangles[3*k]], positions[triangles[3*k+1]], positions[triangles[3*k+2]]}
}

func (c *Collider) leaves() int { return 1 << bits.Len(uint(max(len(c.order)-1, 0)/colliderLeaf)) }

// first returns the first face of a leaf.
func (c *Collider) first(leaf int) int {
	return leaf * len(c.order) >> bits.TrailingZeros(uint(c.leaves()))
}

// split orders the faces of a run of leaves, by halving them along the axis on which their centres spread most.
func (c *Collider) split(entries []entry, leaf, leaves int) {
	if leaves == 1 {
		return
	}
	own, box := entries[c.first(leaf):c.first(leaf+leaves)], vec.EmptyBox()
	for i := range own {
		box = box.With(own[i].position)
	}
	size := box.Max.Sub(box.Min)
	selectNth(own, c.first(leaf+leaves/2)-c.first(leaf), slices.Index(size[:], slices.Max(size[:])))
	parallel.For(2, 1+min(1, parallelSize/len(own)), func(start, end int) {
		for half := start; half < end; half++ {
			c.split(entries, leaf+half*leaves/2, leaves/2)
		}
	})
}

// fit copies the faces and bounds them. It returns the sum of all the boxes' sides, over that of the root's.
func (c *Collider) fit(from, to []vec.Vec3, triangles []uint32) (looseness float64) {
	leaves := c.leaves()
	if c.boxes, c.end = make([]vec.Box, 2*leaves), make([][3]vec.Vec3, len(c.order)); from != nil {
		c.start = make([][3]vec.Vec3, len(c.order))
	}
	if len(c.order) == 0 {
		return 0
	}
	parallel.For(leaves, parallelSize/colliderLeaf, func(start, end int) {
		for leaf := start; leaf < end; leaf++ {
			box := vec.EmptyBox()
			for i := c.first(leaf); i < c.first(leaf+1); i++ {
				c.end[i] = cornersOf(to, triangles, int(c.order[i]))
				if box = box.With(c.end[i][0]).With(c.end[i][1]).With(c.end[i][2]); from != nil {
					c.start[i] = cornersOf(from, triangles, int(c.order[i]))
					box = box.With(c.start[i][0]).With(c.start[i][1]).With(c.start[i][2])
				}
			}
			c.boxes[leaves+leaf] = box
		}
	})
	sides := 0.0
	for k := 2*leaves - 1; k > 0; k-- {
		if k < leaves {
			c.boxes[k] = c.boxes[2*k].Union(c.boxes[2*k+1])
		}
		size := Widen(c.boxes[k].Max).Sub(Widen(c.boxes[k].Min))
		sides = size.X + size.Y + size.Z
		looseness += sides
	}
	for i := range c.end {
		c.extent[0] = max(c.extent[0], float32(max(Widen(c.end[i][0]).largest(), Widen(c.end[i][1]).largest(), Widen(c.end[i][2]).largest())))
	}
	c.extent[1] = float32(max(Widen(c.boxes[1].Min).largest(), Widen(c.boxes[1].Max).largest()))
	return looseness / sides
}

func (a Point) largest() float64 { return max(math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)) }

// along visits the faces in each leaf that the path from p by d passes within a margin of, before the fraction *limit.
func (c *Collider) along(p, d Point, margin float64, limit *float64, visit func(face int)) {
	inverse := func(x float64) float64 { return 1 / math.Copysign(max(math.Abs(x), 1e-20), x) }
	origin, slope, leaves := [3]float64{p.X, p.Y, p.Z}, [3]float64{inverse(d.X), inverse(d.Y), inverse(d.Z)}, c.leaves()
	for k := 1; ; {
		box, enter, leave := &c.boxes[k], 0.0, *limit
		for axis := 0; axis < 3 && enter <= leave; axis++ { // plain comparisons, which are faster than min and max
			low, high := (float64(box.Min[axis])-margin-origin[axis])*slope[axis], (float64(box.Max[axis])+margin-origin[axis])*slope[axis]
			if low > high {
				low, high = high, low
			}
			if !(low <= enter) {
				enter = low
			}
			if high < leave {
				leave = high
			}
		}
		if enter <= leave && k < leaves {
			k *= 2
			continue
		}
		if enter <= leave {
			for face, end := c.first(k-leaves), c.first(k-leaves+1); face < end; face++ {
				visit(face)
			}
		}
		if k = (k + 1) >> bits.TrailingZeros(uint(k+1)); k == 1 {
			return
		}
	}
}

// WordCount returns how many words AppendWords adds.
func (c *Collider) WordCount() int { return 5 + 13*c.leaves() + 1 + 10*len(c.end) + 9*len(c.start) }

// AppendWords adds the collider as collider.wgsl describes.
func (c *Collider) AppendWords(words []uint32) []uint32 {
	words = append(slices.Grow(words, c.WordCount()), uint32(c.leaves()), uint32(len(c.end)), uint32(len(c.start)),
		math.Float32bits(c.extent[0]), math.Float32bits(c.extent[1]))
	for _, b := range c.boxes {
		words = appendVectors(words, b.Min, b.Max)
	}
	for leaf := range c.leaves() + 1 {
		words = append(words, uint32(c.first(leaf)))
	}
	words = append(words, c.order...)
	for _, faces := range [][][3]vec.Vec3{c.end, c.start} {
		for i := range faces {
			words = appendVectors(words, faces[i][:]...)
		}
	}
	return words
}
