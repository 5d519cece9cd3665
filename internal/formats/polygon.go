package formats

import (
	"fmt"

	"github.com/procgen/procgen/vec"
)

// A Triangulator cuts one file's polygons into triangles, by clipping ears (Meisters, "Polygons Have Ears", 1975).
type Triangulator struct {
	Triangles []uint32

	flat           [][2]float64
	before, after  []int
	hollow         []int // the corners that were not convex at first
	tests, corners int
}

// Clipping is quadratic or worse, so a file may spend only this many tests, and so many more for each corner.
const freeTests, testsPerCorner = 100_000_000, 20

// Add appends the n − 2 triangles of a polygon of n corners, which may be concave and need not be quite flat.
func (t *Triangulator) Add(corners []uint32, position func(point uint32) vec.Vec3) error {
	n := len(corners)
	t.corners += n
	if t.hollow = t.hollow[:0]; n > 3 {
		t.project(corners, position)
	}
	if len(t.hollow) == 0 {
		for i := 2; i < n; i++ {
			t.Triangles = append(t.Triangles, corners[0], corners[i-1], corners[i])
		}
		return nil
	}
	for b, passed := 0, 0; n >= 3; b = t.after[b] {
		if t.tests++; t.tests > freeTests+testsPerCorner*t.corners {
			return fmt.Errorf("this concave polygon of %d corners is over the limit of the work spent on cutting polygons; save the model as triangles", len(corners))
		}
		// A polygon that crosses itself may have no ear: after a whole round, any corner will do.
		if passed++; n > 3 && passed <= n && !t.ear(b) {
			continue
		}
		a, c := t.before[b], t.after[b]
		t.Triangles = append(t.Triangles, corners[a], corners[b], corners[c])
		t.after[a], t.before[c], t.before[b] = c, a, -1
		n, passed, b = n-1, 0, c
	}
	return nil
}

// project lays the polygon counter-clockwise in the plane of two axes, and finds its hollow corners.
func (t *Triangulator) project(corners []uint32, position func(uint32) vec.Vec3) {
	var normal vec.Vec3
	n, origin := len(corners), position(corners[0])
	for i := 2; i < n; i++ {
		normal = normal.Add(position(corners[i-1]).Sub(origin).Cross(position(corners[i]).Sub(origin)))
	}
	up := 0
	for k, x := range normal {
		if max(x, -x) > max(normal[up], -normal[up]) {
			up = k
		}
	}
	u, v := (up+1)%3, (up+2)%3
	if normal[up] < 0 {
		u, v = v, u
	}
	t.flat, t.before, t.after = t.flat[:0], t.before[:0], t.after[:0]
	for i, corner := range corners {
		p := position(corner)
		t.flat = append(t.flat, [2]float64{float64(p[u]), float64(p[v])})
		t.before, t.after = append(t.before, (i+n-1)%n), append(t.after, (i+1)%n)
	}
	for i := range n {
		if t.turn(t.before[i], i, t.after[i]) <= 0 {
			t.hollow = append(t.hollow, i)
		}
	}
}

// turn is positive where a, b and c run counter-clockwise.
func (t *Triangulator) turn(a, b, c int) float64 {
	p, q, r := t.flat[a], t.flat[b], t.flat[c]
	return (q[0]-p[0])*(r[1]-p[1]) - (q[1]-p[1])*(r[0]-p[0])
}

func (t *Triangulator) ear(b int) bool {
	a, c := t.before[b], t.after[b]
	if t.turn(a, b, c) <= 0 {
		return t.flat[a] == t.flat[b] || t.flat[b] == t.flat[c] || t.flat[a] == t.flat[c]
	}
	for _, i := range t.hollow {
		t.tests++
		if p := t.flat[i]; t.before[i] >= 0 && t.turn(a, b, i) >= 0 && t.turn(b, c, i) >= 0 && t.turn(c, a, i) >= 0 &&
			p != t.flat[a] && p != t.flat[b] && p != t.flat[c] {
			return false
		}
	}
	return true
}
