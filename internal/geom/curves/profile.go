package curves

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// A Profile is the cross-section of a sweep.
type Profile struct {
	points []profilePoint
	edges  [][2]uint32      // each has the outside on its right
	loops  []geometry.Curve // the closed parts: outlines run counter-clockwise, and holes clockwise
	faces  [][]int          // for each outline, its number among the loops and then those of its holes
}

type profilePoint struct {
	x, y, nx, ny float32
	around       float32 // 0 to 1 by length
}

// profileBytes is roughly the memory that a Profile needs for each point, while it is built and triangulated.
const profileBytes = 96

// Circle returns a profile of radius 1. With seam, the first point is doubled so that uv.y reaches 1.
func Circle(b table.Budget, sides int, seam bool) (Profile, error) {
	var p Profile
	if err := b.Reserve(profileBytes * float64(sides)); err != nil {
		return p, err
	}
	points := make([]vec.Vec3, sides)
	for k := range points {
		sin, cos := math.Sincos(2 * math.Pi * float64(k) / float64(sides))
		points[k] = vec.Vec3{float32(cos), float32(sin)}
	}
	p.add(points, true, seam)
	p.faces = [][]int{{0}}
	return p, nil
}

// ProfileOf returns the outline of g's curves in XY, or as seen from above if they lie flat in XZ.
// Closed curves face outward whichever way they run, or inward if they are holes in another.
// Open ones face to their left: up, if they run along +X.
func ProfileOf(b table.Budget, g geometry.Geometry, seam bool) (Profile, error) {
	var p Profile
	if err := b.Reserve(profileBytes * float64(g.Count)); err != nil {
		return p, err
	}
	box := g.Bounds()
	extent := box.Max.Sub(box.Min)
	flat := extent[1] < 1e-5*extent[2]
	var parts, loops [][]vec.Vec3
	curves := atLeast(g.Curves, 2)
	for _, c := range curves {
		points := slices.Clone(g.Positions()[c.Start : c.Start+c.Count])
		for i, q := range points {
			if points[i][2] = 0; flat {
				points[i][1] = -q[2]
			}
		}
		closed := c.Closed && c.Count > 2
		var area float32
		for i := 2; i < len(points); i++ {
			area += points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0]))[2]
		}
		if !closed || area < 0 {
			slices.Reverse(points)
		}
		if parts = append(parts, points); closed {
			loops = append(loops, points)
		}
	}
	var err error
	if p.faces, err = nest(b, loops); err != nil {
		return p, err
	}
	for _, face := range p.faces {
		for _, hole := range face[1:] {
			slices.Reverse(loops[hole])
		}
	}
	for k, c := range curves {
		p.add(parts[k], c.Closed && c.Count > 2, seam)
	}
	return p, nil
}

// nest groups counter-clockwise loops in XY into faces: an outline, and then the holes that lie directly inside it.
// A loop inside a hole is an outline again. Loops that cross are separate outlines.
func nest(b table.Budget, loops [][]vec.Vec3) ([][]int, error) {
	boxes := make([]vec.Box, len(loops))
	for k, loop := range loops {
		boxes[k] = geometry.Points(loop).Bounds()
	}
	order := table.Rows(len(loops))
	width := func(k int32) float32 { return boxes[k].Max[0] - boxes[k].Min[0] }
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(width(b), width(a)) })
	faces := make([][]int, len(loops))
	for i, k := range order {
		if err := b.Reserve(0); err != nil {
			return nil, err
		}
		around := i - 1
		for ; around >= 0; around-- {
			inner, outer := &boxes[k], &boxes[order[around]]
			if inner.Min[0] > outer.Min[0] && inner.Max[0] < outer.Max[0] && inner.Min[1] > outer.Min[1] && inner.Max[1] < outer.Max[1] &&
				encloses(loops[order[around]], loops[k]) {
				break
			}
		}
		if around >= 0 && faces[order[around]] != nil {
			faces[order[around]] = append(faces[order[around]], int(k))
		} else {
			faces[k] = []int{int(k)}
		}
	}
	return slices.DeleteFunc(faces, func(face []int) bool { return face == nil }), nil
}

// encloses tests up to 128 of the inner loop's points, evenly spaced, by the even-odd rule.
func encloses(outer, inner []vec.Vec3) bool {
	for i := 0; i < len(inner); i += 1 + len(inner)/128 {
		p, a, inside := inner[i], outer[len(outer)-1], false
		for _, b := range outer {
			if (a[1] > p[1]) != (b[1] > p[1]) && p[0] < a[0]+(p[1]-a[1])/(b[1]-a[1])*(b[0]-a[0]) {
				inside = !inside
			}
			a = b
		}
		if !inside {
			return false
		}
	}
	return true
}

func (p *Profile) add(points []vec.Vec3, closed, seam bool) {
	first, n := len(p.points), len(points)
	line := geometry.Points(points)
	line.Curves = []geometry.Curve{{Count: int32(n), Closed: closed}}
	around := fractions(line)
	for i, f := range tangents(nil, points, closed, v3{1, 0, 0}) {
		p.points = append(p.points, profilePoint{points[i][0], points[i][1], f.tangent.y, -f.tangent.x, around[i]})
		if i > 0 {
			p.edges = append(p.edges, [2]uint32{uint32(first + i - 1), uint32(first + i)})
		}
	}
	if !closed {
		return
	}
	end := first
	if seam {
		end, p.points = len(p.points), append(p.points, p.points[first])
		p.points[end].around = 1
	}
	p.edges = append(p.edges, [2]uint32{uint32(first + n - 1), uint32(end)})
	p.loops = append(p.loops, geometry.Curve{Start: int32(first), Count: int32(n)})
}

// vertices returns the first point at each point's position. A seam doubles a point, and so do two curves that meet.
func (p *Profile) vertices() []int32 {
	places := make([]vec.Vec3, len(p.points))
	for i, q := range p.points {
		places[i] = vec.Vec3{q.x, q.y}
	}
	return table.Coincident(places)
}

// fill returns triangles that cover the closed parts, and the face of each.
func (p *Profile) fill() (triangles, faces []uint32) {
	var t topology.Triangulator
	for face, members := range p.faces {
		loops := make([][]uint32, len(members))
		for i, k := range members {
			loops[i] = make([]uint32, p.loops[k].Count)
			table.Shift(loops[i], nil, uint32(p.loops[k].Start))
		}
		t.Add(func(point uint32) vec.Vec3 { return vec.Vec3{p.points[point].x, p.points[point].y} }, loops...)
		for 3*len(faces) < len(t.Triangles) {
			faces = append(faces, uint32(face))
		}
	}
	return t.Triangles, faces
}
