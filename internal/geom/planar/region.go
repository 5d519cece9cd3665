package planar

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
)

// A Vertex is a point that remembers which of the caller's points it came from.
type Vertex struct {
	Point
	Source int32
}

// A Loop is a closed outline.
type Loop []Vertex

// A Region is what lies to the left of its loops, so outlines run counter-clockwise and holes clockwise. The loops may touch at
// vertices, but do not cross.
type Region struct {
	Loops     []Loop
	Tolerance float64 // points nearer than this are one
}

// Tolerance returns a Region's tolerance for float32 coordinates up to a magnitude. It is a few times their rounding.
func Tolerance(magnitude float64) float64 { return max(magnitude, 1e-30) / (1 << 20) }

// Area returns the signed area, which is positive for a counter-clockwise loop.
func (l Loop) Area() (area float64) {
	for i := 2; i < len(l); i++ {
		area += l[i-1].Sub(l[0].Point).Cross(l[i].Sub(l[0].Point)) / 2
	}
	return area
}

func (l Loop) after(i int) Vertex { return l[(i+1)%len(l)] }

// Area returns the area inside the region.
func (r Region) Area() (area float64) {
	for _, l := range r.Loops {
		area += l.Area()
	}
	return area
}

func (r Region) perimeter() (length float64) {
	for _, l := range r.Loops {
		for i, v := range l {
			length += l.after(i).Sub(v.Point).Length()
		}
	}
	return length
}

func (r Region) bounds() box {
	b := emptyBox
	for _, l := range r.Loops {
		for _, v := range l {
			b = b.with(v.Point)
		}
	}
	return b
}

// covers reports whether p is in the region or on its boundary.
func (r Region) covers(p Point) bool {
	winding := 0
	for _, l := range r.Loops {
		a := l[len(l)-1].Point
		for _, b := range l {
			if d := p.Sub(a); d.Dot(d) <= r.Tolerance*r.Tolerance || p.beside(a, b.Point, r.Tolerance) {
				return true
			}
			winding, a = winding+p.crossing(a, b.Point), b.Point
		}
	}
	return winding != 0
}

// A shape is a region with what is needed to find which others it lies in.
type shape struct {
	Region
	box  box
	area float64
}

func shapeOf(r Region) shape { return shape{r, r.bounds(), math.Abs(r.Area())} }

// encloses reports whether s is larger than inner, and covers its extremes and an even sample of its vertices and edges.
func (s *shape) encloses(inner *shape) bool {
	const samples = 32
	if !s.box.grow(s.Tolerance).holds(inner.box) || s.area <= inner.area*(1+1e-6) {
		return false
	}
	for _, l := range inner.Loops {
		for i := 0; i < len(l); i += len(l)/samples + 1 {
			if !s.covers(l[i].Point) || !s.covers(l[i].Add(l.after(i).Point).Scale(0.5)) {
				return false
			}
		}
	}
	return true
}

// Enclose returns the region that loops of any direction enclose. A loop inside another is a hole, and a loop inside a hole is an
// island. Loops that only overlap are united, and a loop that crosses itself encloses all that it winds around.
func Enclose(b table.Budget, loops []Loop, tolerance float64) (Region, error) {
	shapes := make([]shape, len(loops))
	for i := range loops {
		r, err := resolve(b, loops[i:i+1], tolerance, nonZero)
		if err != nil || len(loops) == 1 {
			return r, err
		}
		shapes[i] = shapeOf(r)
	}
	order := table.Rows(len(shapes))
	slices.SortStableFunc(order, func(i, k int32) int { return cmp.Compare(shapes[k].area, shapes[i].area) })
	larger, depths := newGrid(Region{Loops: loops}.bounds(), len(shapes)), make([]int, len(shapes))
	for _, i := range order {
		if err := b.Reserve(0); err != nil {
			return Region{}, err
		}
		if s := &shapes[i]; len(s.Loops) > 0 {
			larger.search(s.box, func(k int32) {
				if depths[k] >= depths[i] && shapes[k].encloses(s) {
					depths[i] = depths[k] + 1
				}
			})
			larger.put(i, s.box)
		}
	}
	levels := make([][]Loop, len(shapes))
	for i, s := range shapes {
		levels[depths[i]] = append(levels[depths[i]], s.Loops...)
	}
	var all []Loop
	for _, level := range levels {
		if len(level) == 0 {
			break
		}
		united, err := resolve(b, level, tolerance, nonZero)
		if err != nil {
			return Region{}, err
		}
		all = append(all, united.Loops...)
	}
	return resolve(b, all, tolerance, func(winding int) bool { return winding%2 != 0 })
}

// Polygons splits the region into connected parts. Each is an outline followed by its holes.
func (r Region) Polygons() [][]Loop {
	var polygons [][]Loop
	var outlines []shape
	index := newGrid(r.bounds(), len(r.Loops))
	for i, l := range r.Loops {
		if l.Area() > 0 {
			s := shapeOf(Region{r.Loops[i : i+1], 0})
			index.put(int32(len(outlines)), s.box)
			polygons, outlines = append(polygons, []Loop{l}), append(outlines, s)
		}
	}
	for _, l := range r.Loops {
		if l.Area() > 0 {
			continue
		}
		p, least := l[0].Add(l.after(0).Point).Scale(0.5), int32(-1)
		index.search(box{p, p}, func(k int32) {
			if (least < 0 || outlines[k].area < outlines[least].area) && outlines[k].covers(p) {
				least = k
			}
		})
		if least >= 0 {
			polygons[least] = append(polygons[least], l)
		}
	}
	return polygons
}
