package spatial

import (
	"math"
	"slices"

	"github.com/procgen/procgen/vec"
)

// A tiltedBox is an oriented bounding box. It bounds long, thin triangles that follow no axis far more tightly than their
// axis-aligned box does (Gottschalk, Lin and Manocha, "OBBTree", 1996).
type tiltedBox struct {
	axes [3]vec.Vec3 // orthonormal, to within rounding
	vec.Box
}

// thinLength returns the squared length of a triangle's longest edge if that is over eight times its width, and otherwise 0.
func thinLength(c *[3]vec.Vec3) float32 {
	ab, bc, ca := c[1].Sub(c[0]), c[2].Sub(c[1]), c[0].Sub(c[2])
	longest, normal := max(ab.Dot(ab), bc.Dot(bc), ca.Dot(ca)), ab.Cross(bc)
	if area := normal.Dot(normal); area > 0 && longest*longest > 64*area && longest*longest <= math.MaxFloat32 {
		return longest
	}
	return 0
}

// tiltedAround returns the box of some faces in the frame of one's longest edge and normal. It sets each face's key to its middle
// along the axis on which those middles are most spread out.
func tiltedAround(faces []face, guide [3]vec.Vec3) *tiltedBox {
	var along Point
	for k := range 3 {
		if edge := Widen(guide[(k+1)%3]).Sub(Widen(guide[k])); edge.Dot(edge) > along.Dot(along) {
			along = edge
		}
	}
	normal := Widen(guide[1]).Sub(Widen(guide[0])).Cross(Widen(guide[2]).Sub(Widen(guide[0])))
	if across := normal.Cross(along); across.Dot(across) == 0 {
		return nil
	}
	unit := func(p Point) vec.Vec3 { return p.Scale(1 / math.Sqrt(p.Dot(p))).Narrow() }
	t := &tiltedBox{[3]vec.Vec3{unit(along), unit(normal.Cross(along)), unit(along.Cross(normal.Cross(along)))}, vec.EmptyBox()}
	middles := vec.EmptyBox()
	for i := range faces {
		own := t.boundsOf(&faces[i])
		t.Box, middles = t.Union(own), middles.With(own.Min.Add(own.Max))
	}
	spread := middles.Max.Sub(middles.Min)
	axis := max(slices.Index(spread[:], slices.Max(spread[:])), 0)
	for i := range faces {
		own := t.boundsOf(&faces[i])
		faces[i].key = own.Min[axis] + own.Max[axis]
	}
	// The margin covers the rounding of the bounds, and the slack with which rays hit faces.
	margin := 1e-6 * max(t.Min.Length(), t.Max.Length())
	t.Min, t.Max = t.Min.Sub(vec.Vec3{margin, margin, margin}), t.Max.Add(vec.Vec3{margin, margin, margin})
	return t
}

func (t *tiltedBox) boundsOf(f *face) vec.Box {
	box := vec.EmptyBox()
	for _, corner := range f.corners {
		p := t.local(corner)
		box = box.With(vec.Vec3{float32(p[0]), float32(p[1]), float32(p[2])})
	}
	return box
}

// local returns a position or a direction in the box's frame.
func (t *tiltedBox) local(v vec.Vec3) [3]float64 {
	p := Widen(v)
	return [3]float64{p.Dot(Widen(t.axes[0])), p.Dot(Widen(t.axes[1])), p.Dot(Widen(t.axes[2]))}
}

// surface returns half a box's area, to which the chance that a ray meets it is proportional.
func surface(b vec.Box) float32 {
	size := b.Max.Sub(b.Min)
	return size[0]*size[1] + size[1]*size[2] + size[2]*size[0]
}

// rayEntry returns how far along a ray it enters a box, or infinity if it misses.
func rayEntry(b *vec.Box, origin, direction *[3]float64) float64 {
	enter, leave := 0.0, math.MaxFloat64
	for k, step := range direction {
		low, high := float64(b.Min[k])-origin[k], float64(b.Max[k])-origin[k]
		if step == 0 {
			if low > 0 || high < 0 {
				return math.Inf(1)
			}
			continue
		}
		if low, high = low/step, high/step; step < 0 {
			low, high = high, low
		}
		if !(low <= enter) {
			enter = low
		}
		if high < leave {
			leave = high
		}
	}
	if enter <= leave*(1+1e-9) {
		return enter
	}
	return math.Inf(1)
}

// squaredGap returns the squared distance from a position to a box.
func squaredGap(b *vec.Box, p *[3]float64) (squared float64) {
	for k, x := range p {
		if gap := float64(b.Min[k]) - x; gap > 0 {
			squared += gap * gap
		} else if gap := x - float64(b.Max[k]); !(gap <= 0) {
			squared += gap * gap
		}
	}
	return squared
}

func array(v vec.Vec3) [3]float64 { return [3]float64{float64(v[0]), float64(v[1]), float64(v[2])} }
