package planar

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
)

// ErrTangled means that no tolerance gave a consistent result.
var ErrTangled = errors.New("the outlines have too many details that are as small as the rounding of their coordinates; " +
	"move them nearer to the origin, or simplify them")

func nonZero(winding int) bool  { return winding != 0 }
func positive(winding int) bool { return winding > 0 }

// An arrangement is a set of segments that meet only at their ends.
type arrangement struct {
	tolerance float64
	vertices  []Vertex
	cells     map[[2]int64][]int32 // the vertices in squares twice the tolerance wide
	segments  []segment
	index     *grid
}

// A segment's weight is how many more times the loops run from a to b than back.
type segment struct {
	a, b   int32
	weight int
}

// resolve returns the region in which the loops' winding number passes a test.
func resolve(b table.Budget, loops []Loop, tolerance float64, inside func(winding int) bool) (Region, error) {
	a := &arrangement{tolerance: tolerance, cells: map[[2]int64][]int32{}}
	for _, l := range loops {
		if len(l) < 3 {
			continue
		}
		if err := b.Reserve(vertexBytes * float64(len(l))); err != nil {
			return Region{}, err
		}
		first := a.vertex(l[0])
		from := first
		for _, v := range l[1:] {
			to := a.vertex(v)
			a.segments, from = append(a.segments, segment{from, to, 1}), to
		}
		a.segments = append(a.segments, segment{from, first, 1})
	}
	// Cutting a segment at a rounded point bends it, which may make new crossings. They seldom outlast the second round.
	for range 32 {
		a.mergeSegments()
		switch cut, err := a.cutSegments(b); {
		case err != nil:
			return Region{}, err
		case !cut:
			return Region{a.boundary(inside), tolerance}, nil
		}
	}
	return Region{}, ErrTangled
}

// vertexBytes is roughly the memory that an arrangement or a wavefront needs for each vertex.
const vertexBytes = 320

// vertex returns the number of a vertex within the tolerance of v, and adds v if there is none.
func (a *arrangement) vertex(v Vertex) int32 {
	cell := func(dx, dy float64) [2]int64 {
		return [2]int64{int64(math.Floor((v.X/a.tolerance + dx) / 2)), int64(math.Floor((v.Y/a.tolerance + dy) / 2))}
	}
	for _, key := range [...][2]int64{cell(-1, -1), cell(-1, 1), cell(1, -1), cell(1, 1)} {
		for _, i := range a.cells[key] {
			if a.vertices[i].Sub(v.Point).Length() <= a.tolerance {
				return i
			}
		}
	}
	key, i := cell(0, 0), int32(len(a.vertices))
	a.vertices, a.cells[key] = append(a.vertices, v), append(a.cells[key], i)
	return i
}

// mergeSegments leaves one segment between each two vertices, or none where they cancel.
func (a *arrangement) mergeSegments() {
	for i, s := range a.segments {
		if s.a > s.b {
			a.segments[i] = segment{s.b, s.a, -s.weight}
		}
	}
	slices.SortFunc(a.segments, func(s, t segment) int { return cmp.Or(cmp.Compare(s.a, t.a), cmp.Compare(s.b, t.b)) })
	merged := a.segments[:0]
	for _, s := range a.segments {
		if last := len(merged) - 1; last >= 0 && merged[last].a == s.a && merged[last].b == s.b {
			merged[last].weight += s.weight
		} else {
			merged = append(merged, s)
		}
	}
	a.segments = slices.DeleteFunc(merged, func(s segment) bool { return s.a == s.b || s.weight == 0 })
}

func (a *arrangement) ends(s segment) (Point, Point) {
	return a.vertices[s.a].Point, a.vertices[s.b].Point
}

// cutSegments splits segments where they cross or touch others, and reports whether any did.
func (a *arrangement) cutSegments(b table.Budget) (bool, error) {
	a.index = newGrid(Region{Loops: []Loop{a.vertices}}.bounds(), len(a.segments))
	cuts, total := make([][]int32, len(a.segments)), 0
	cut := func(i, v int32) {
		if s := a.segments[i]; v != s.a && v != s.b {
			cuts[i], total = append(cuts[i], v), total+1
		}
	}
	// With half the tolerance, two segments from one vertex cannot each be cut at the other's end.
	touch := func(i int32, other segment) (touched bool) {
		s := a.segments[i]
		p, q := a.ends(s)
		for _, v := range [...]int32{other.a, other.b} {
			if v == s.a || v == s.b || a.vertices[v].beside(p, q, a.tolerance/2) {
				cut(i, v)
				touched = true
			}
		}
		return touched
	}
	for i, s := range a.segments {
		p, q := a.ends(s)
		bounds, before := emptyBox.with(p).with(q).grow(a.tolerance), total
		a.index.search(bounds, func(k int32) {
			if one, other := touch(int32(i), a.segments[k]), touch(k, s); one || other {
				return
			}
			u, v := a.ends(a.segments[k])
			atP, atQ := v.Sub(u).Cross(p.Sub(u)), v.Sub(u).Cross(q.Sub(u))
			if atP*atQ < 0 && q.Sub(p).Cross(u.Sub(p))*q.Sub(p).Cross(v.Sub(p)) < 0 {
				t, nearer := atP/(atP-atQ), s.a
				if t > 0.5 {
					nearer = s.b
				}
				crossing := a.vertex(Vertex{p.Add(q.Sub(p).Scale(t)), a.vertices[nearer].Source})
				cut(int32(i), crossing)
				cut(k, crossing)
			}
		})
		a.index.put(int32(i), bounds)
		if err := b.Reserve(vertexBytes * float64(total-before)); err != nil {
			return false, err
		}
	}
	for i, at := range cuts {
		s := a.segments[i]
		p, q := a.ends(s)
		slices.SortFunc(at, func(u, v int32) int {
			return cmp.Or(cmp.Compare(a.vertices[u].Sub(a.vertices[v].Point).Dot(q.Sub(p)), 0), cmp.Compare(u, v))
		})
		for _, v := range at {
			a.segments = append(a.segments, segment{a.segments[i].a, v, s.weight})
			a.segments[i].a = v
		}
	}
	return total > 0, nil
}

// A ray is a segment as seen from one end: twice the segment's number from a, and one more from b.
func (a *arrangement) ray(r int32) segment {
	s := a.segments[r/2]
	if r%2 == 1 {
		return segment{s.b, s.a, -s.weight}
	}
	return s
}

// stars returns the rays from each vertex, counter-clockwise from −X, and each ray's position in its star.
func (a *arrangement) stars() (stars [][]int32, position []int) {
	stars, position = make([][]int32, len(a.vertices)), make([]int, 2*len(a.segments))
	angles := make([]float64, len(position))
	for r := range int32(len(position)) {
		s := a.ray(r)
		p, q := a.ends(s)
		stars[s.a], angles[r] = append(stars[s.a], r), q.Sub(p).angle()
	}
	for _, star := range stars {
		slices.SortFunc(star, func(r, s int32) int { return cmp.Compare(angles[r], angles[s]) })
		for i, r := range star {
			position[r] = i
		}
	}
	return stars, position
}

// windings returns the winding number on the left of each ray. It casts one ray for each connected part, from the part's leftmost
// vertex, and the rest follows from the segments' weights.
func (a *arrangement) windings(stars [][]int32, position []int) []int {
	left, done := make([]int, len(position)), make([]bool, len(stars))
	order := table.Rows(len(stars))
	slices.SortFunc(order, func(u, v int32) int { return cmp.Compare(a.vertices[u].X, a.vertices[v].X) })
	type start struct {
		ray   int32
		right int
	}
	for _, first := range order {
		if done[first] || len(stars[first]) == 0 {
			continue
		}
		p, outside := a.vertices[first].Point, 0
		a.index.search(box{Point{math.Inf(-1), p.Y}, p}, func(k int32) {
			outside += a.segments[k].weight * p.crossing(a.ends(a.segments[k]))
		})
		done[first] = true
		for todo := []start{{stars[first][0], outside}}; len(todo) > 0; {
			s := todo[len(todo)-1]
			todo = todo[:len(todo)-1]
			star, winding := stars[a.ray(s.ray).a], s.right
			for i := range star {
				r := star[(position[s.ray]+i)%len(star)]
				winding += a.ray(r).weight
				if left[r] = winding; !done[a.ray(r).b] {
					done[a.ray(r).b], todo = true, append(todo, start{r ^ 1, winding})
				}
			}
		}
	}
	return left
}

// boundary links the segments that have the inside on just one side. Where loops touch, each turns around one wedge of the inside.
func (a *arrangement) boundary(inside func(winding int) bool) (loops []Loop) {
	stars, position := a.stars()
	left := a.windings(stars, position)
	bounds := func(r int32) bool { return inside(left[r]) && !inside(left[r^1]) }
	used := make([]bool, len(left))
	for _, star := range stars {
		for _, r := range star {
			var loop Loop
			for !used[r] && bounds(r) {
				used[r], loop = true, append(loop, a.vertices[a.ray(r).a])
				next, back := stars[a.ray(r).b], position[r^1]
				for i := range next {
					if r = next[(back+len(next)-1-i)%len(next)]; bounds(r) {
						break
					}
				}
			}
			if len(loop) > 2 {
				loops = append(loops, loop)
			}
		}
	}
	return loops
}
