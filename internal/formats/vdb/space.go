package vdb

import (
	"math"
	"slices"
)

// A coord is a voxel's index.
type coord [3]int

// A box holds the voxels from lo up to, but not including, hi.
type box struct{ lo, hi coord }

func cube(lo coord, side int) box { return box{lo, coord{lo[0] + side, lo[1] + side, lo[2] + side}} }

func (b box) empty() bool { return b.hi[0] <= b.lo[0] || b.hi[1] <= b.lo[1] || b.hi[2] <= b.lo[2] }

func (b box) union(other box) box {
	if b.empty() {
		return other
	} else if other.empty() {
		return b
	}
	for axis := range 3 {
		b.lo[axis], b.hi[axis] = min(b.lo[axis], other.lo[axis]), max(b.hi[axis], other.hi[axis])
	}
	return b
}

type vector [3]float64

func (v vector) length() float64 { return math.Sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2]) }

// An affine map takes p to the sum of origin and of each axis times that component of p.
type affine struct {
	axes   [3]vector
	origin vector
}

func scaling(scale, origin vector) affine {
	return affine{[3]vector{{0: scale[0]}, {1: scale[1]}, {2: scale[2]}}, origin}
}

// fromZUp and toZUp rotate between Blender's axes and procgen's, as Blender's glTF add-on does.
var (
	fromZUp = affine{axes: [3]vector{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}}
	toZUp   = fromZUp.inverse()
)

func (a affine) direction(p vector) (q vector) {
	for i := range q {
		q[i] = a.axes[0][i]*p[0] + a.axes[1][i]*p[1] + a.axes[2][i]*p[2]
	}
	return q
}

func (a affine) point(p vector) vector {
	q := a.direction(p)
	return vector{q[0] + a.origin[0], q[1] + a.origin[1], q[2] + a.origin[2]}
}

// after returns the map that applies first and then a.
func (a affine) after(first affine) affine {
	return affine{[3]vector{a.direction(first.axes[0]), a.direction(first.axes[1]), a.direction(first.axes[2])}, a.point(first.origin)}
}

// dual returns the inverse transpose, which transforms gradients.
func (a affine) dual() (d affine) {
	for i := range 3 {
		u, v := a.axes[(i+1)%3], a.axes[(i+2)%3]
		d.axes[i] = vector{u[1]*v[2] - u[2]*v[1], u[2]*v[0] - u[0]*v[2], u[0]*v[1] - u[1]*v[0]}
	}
	determinant := d.axes[0][0]*a.axes[0][0] + d.axes[0][1]*a.axes[0][1] + d.axes[0][2]*a.axes[0][2]
	for i := range 9 {
		d.axes[i/3][i%3] /= determinant
	}
	return d
}

func (a affine) inverse() (b affine) {
	dual := a.dual()
	for i := range 9 {
		b.axes[i/3][i%3] = dual.axes[i%3][i/3]
	}
	b.origin = b.direction(vector{-a.origin[0], -a.origin[1], -a.origin[2]})
	return b
}

func (a affine) finite() bool {
	return !slices.ContainsFunc(append(a.axes[:], a.origin), func(v vector) bool { return !(v.length() <= math.MaxFloat64) })
}

// shortest returns the length of the shortest axis.
func (a affine) shortest() float64 {
	return min(a.axes[0].length(), a.axes[1].length(), a.axes[2].length())
}

// transform reads a grid's map from index space to world space. Voxels' centres are at whole indices.
func (c *cursor) transform() (a affine) {
	const derived = 4 * 24 // bytes of four vectors that follow from the scale
	switch name := c.text(); name {
	case "TranslationMap":
		a = scaling(vector{1, 1, 1}, c.vector())
	case "ScaleMap", "UniformScaleMap":
		a = scaling(c.vector(), vector{})
		c.take(derived)
	case "ScaleTranslateMap", "UniformScaleTranslateMap":
		origin := c.vector()
		a = scaling(c.vector(), origin)
		c.take(derived)
	case "AffineMap", "UnitaryMap":
		for _, row := range []*vector{&a.axes[0], &a.axes[1], &a.axes[2], &a.origin} {
			*row = c.vector()
			c.take(8)
		}
	default:
		c.failf("its transform is a %.80q, and procgen reads only linear ones; resample the grid", name)
	}
	if !a.finite() || !a.inverse().finite() {
		c.failf("its transform is singular or not finite")
	}
	return a
}
