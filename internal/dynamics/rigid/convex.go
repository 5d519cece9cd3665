package rigid

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/hull"
	"github.com/procgen/procgen/vec"
)

// A convex is one piece of a shape.
type convex struct {
	center vector   // its centroid, in the prototype's space
	points []vector // from center, as are the faces and the bounds
	faces  []face
	around [][]int32 // the faces at each point
	bounds box
	radius float64
}

// A face is a convex polygon, flat to within flatness.
type face struct {
	normal  vector
	offset  float64
	corners []int32
}

// point is the convex of a sphere.
var point = convex{points: []vector{{}}}

const (
	mostPoints = 128  // of a piece
	flatness   = 1e-3 // as a fraction of a piece's radius
)

type triangle [3]vector

func (t *triangle) area() vector   { return areaOf(t[:]) }
func (t *triangle) center() vector { return t[0].add(t[1]).add(t[2]).scale(1.0 / 3) }

// hullOf returns the triangles of the convex hull. Points that are flat, in line or all in one spot are first given a thickness.
func hullOf(points []vector, thickness float64) []triangle {
	origin := boxOf(points).center()
	narrow := make([]vec.Vec3, len(points))
	for i, p := range points {
		narrow[i] = p.sub(origin).narrow()
	}
	build := func() (triangles []triangle, area float64) {
		for corners := range slices.Chunk(hull.Of(narrow).Triangles, 3) {
			t := triangle{widen(narrow[corners[0]]).add(origin), widen(narrow[corners[1]]).add(origin), widen(narrow[corners[2]]).add(origin)}
			triangles, area = append(triangles, t), area+t.area().length()
		}
		return triangles, area
	}
	triangles, area := build()
	if massOf(triangles).volume > 0.05*thickness*area {
		return triangles
	}
	if len(triangles) > 0 {
		points = cornersOf(triangles)
	}
	narrow = narrow[:0]
	for _, p := range points {
		for corner := range 8 {
			side := vector{float64(corner & 1), float64(corner >> 1 & 1), float64(corner >> 2)}.sub(splat(0.5))
			narrow = append(narrow, p.sub(origin).plus(side, thickness).narrow())
		}
	}
	triangles, _ = build()
	return triangles
}

// cornersOf returns each corner once.
func cornersOf(triangles []triangle) (corners []vector) {
	seen := make(map[vector]bool, len(triangles))
	for i := range triangles {
		for _, p := range triangles[i] {
			if !seen[p] {
				corners, seen[p] = append(corners, p), true
			}
		}
	}
	return corners
}

// simplify returns a hull of at most mostPoints of the points. It adds those that lie farthest outside, round by round.
func simplify(points []vector, thickness float64) []triangle {
	type outlier struct {
		point    vector
		distance float64
	}
	farthest := func(direction vector) vector {
		return slices.MaxFunc(points, func(p, q vector) int { return cmp.Compare(p.dot(direction), q.dot(direction)) })
	}
	var kept []vector
	for i := range 27 {
		if p := farthest(vector{float64(i%3 - 1), float64(i/3%3 - 1), float64(i/9 - 1)}); !slices.Contains(kept, p) {
			kept = append(kept, p)
		}
	}
	tolerance := flatness * boxOf(points).size().length() / 2
	for {
		triangles := hullOf(kept, thickness)
		var outliers []outlier
		for i := range triangles {
			n := triangles[i].area().unit()
			if p := farthest(n); p.sub(triangles[i][0]).dot(n) > tolerance {
				outliers = append(outliers, outlier{p, p.sub(triangles[i][0]).dot(n)})
			}
		}
		slices.SortStableFunc(outliers, func(a, b outlier) int { return cmp.Compare(b.distance, a.distance) })
		before := len(kept)
		for _, o := range outliers {
			if len(kept) < mostPoints && o.distance > 0.5*outliers[0].distance && !slices.Contains(kept, o.point) {
				kept = append(kept, o.point)
			}
		}
		if len(kept) == before {
			return triangles
		}
	}
}

// newConvex makes a piece from a hull.
func newConvex(triangles []triangle, thickness float64) convex {
	c := convex{points: cornersOf(triangles)}
	if len(c.points) > mostPoints {
		triangles = simplify(c.points, thickness)
		c.points = cornersOf(triangles)
	}
	c.center = massOf(triangles).centroid
	numbers := make(map[vector]int32, len(c.points))
	for i, p := range c.points {
		numbers[p], c.points[i] = int32(i), p.sub(c.center)
		c.radius = max(c.radius, c.points[i].length())
	}
	c.bounds, c.around = boxOf(c.points), make([][]int32, len(c.points))

	// Each face starts from the largest triangle that no face covers yet, and takes all the points near that plane.
	triangles = slices.Clone(triangles)
	slices.SortStableFunc(triangles, func(s, t triangle) int { return cmp.Compare(t.area().squared(), s.area().squared()) })
	for _, t := range triangles {
		a, b, d := c.around[numbers[t[0]]], c.around[numbers[t[1]]], c.around[numbers[t[2]]]
		if slices.ContainsFunc(a, func(f int32) bool { return slices.Contains(b, f) && slices.Contains(d, f) }) {
			continue
		}
		f := face{normal: t.area().unit()}
		f.offset = t[0].sub(c.center).dot(f.normal)
		for i, p := range c.points {
			if p.dot(f.normal) > f.offset-flatness*min(c.radius, 20*f.offset) {
				f.corners, c.around[i] = append(f.corners, int32(i)), append(c.around[i], int32(len(c.faces)))
			}
		}
		f.outline(c.points)
		c.faces = append(c.faces, f)
	}
	return c
}

// outline puts the corners in order around the face, and drops those that lie within it.
func (f *face) outline(points []vector) {
	var middle vector
	for _, i := range f.corners {
		middle = middle.plus(points[i], 1/float64(len(f.corners)))
	}
	u, v := f.normal.tangents()
	angle := func(i int32) float64 { return math.Atan2(points[i].sub(middle).dot(v), points[i].sub(middle).dot(u)) }
	slices.SortFunc(f.corners, func(i, j int32) int { return cmp.Or(cmp.Compare(angle(i), angle(j)), cmp.Compare(i, j)) })
	for k, convexRun := 0, 0; convexRun < len(f.corners) && len(f.corners) > 3; {
		n := len(f.corners)
		k %= n
		before, at, after := points[f.corners[(k+n-1)%n]], points[f.corners[k]], points[f.corners[(k+1)%n]]
		if at.sub(before).cross(after.sub(at)).dot(f.normal) > 0 {
			k, convexRun = k+1, convexRun+1
		} else {
			f.corners, convexRun = slices.Delete(f.corners, k, k+1), 0
		}
	}
}
