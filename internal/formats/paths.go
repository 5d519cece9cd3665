package formats

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
)

// Chain joins segments, given as pairs of point indices, into paths. A path continues through each point where exactly two segments meet.
// A loop ends with its first point.
func Chain(segments []uint32) [][]uint32 {
	type junction struct {
		ends  [2]int // indices into segments
		count int
	}
	junctions := map[uint32]junction{}
	for end, point := range segments {
		j := junctions[point]
		j.ends[j.count%2] = end
		j.count++
		junctions[point] = j
	}
	used := make([]bool, len(segments)/2)
	follow := func(end int) (points []uint32) {
		for {
			points = append(points, segments[end])
			j := junctions[segments[end]]
			next := j.ends[0] + j.ends[1] - end
			if j.count != 2 || used[next/2] {
				return points
			}
			used[next/2], end = true, next^1
		}
	}
	var paths [][]uint32
	for s := range used {
		if !used[s] {
			used[s] = true
			ahead := follow(2*s + 1)
			behind := follow(2 * s)
			slices.Reverse(behind)
			paths = append(paths, append(behind, ahead...))
		}
	}
	return paths
}

// WithPaths returns g, which has no curves, with one along each path of point indices. Curves take copies of their points,
// and the originals are removed unless a triangle uses them.
func WithPaths(b table.Budget, g geometry.Geometry, paths [][]uint32) (geometry.Geometry, error) {
	if len(paths) == 0 {
		return g, nil
	}
	newIndex := make([]int32, g.Count) // −1 for a point that is removed
	for _, path := range paths {
		for _, point := range path {
			newIndex[point] = -1
		}
	}
	for _, point := range g.Triangles {
		newIndex[point] = 0
	}
	var rows []int32
	for point, index := range newIndex {
		if index == 0 {
			newIndex[point], rows = int32(len(rows)), append(rows, int32(point))
		}
	}
	curves := make([]geometry.Curve, len(paths))
	for i, path := range paths {
		closed := len(path) > 3 && path[0] == path[len(path)-1]
		if closed {
			path = path[:len(path)-1]
		}
		curves[i] = geometry.Curve{Start: int32(len(rows)), Count: int32(len(path)), Closed: closed}
		for _, point := range path {
			rows = append(rows, int32(point))
		}
	}
	if err := (table.Size{Points: float64(len(rows)), PointBytes: table.PointBytes(g.Attributes)}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	out := table.Gather(g, rows)
	out.Curves, out.Faces, out.Vertices = curves, g.Faces, table.GatherVertices(g, rows)
	for i := int(curves[0].Start); i < len(out.Vertices); i++ { // the copies are not part of the surface
		out.Vertices[i] = uint32(i)
	}
	for _, point := range g.Triangles {
		out.Triangles = append(out.Triangles, uint32(newIndex[point]))
	}
	return out, nil
}

// Segments returns g's curves as pairs of point indices.
func Segments(g geometry.Geometry) []uint32 {
	var pairs []uint32
	for _, c := range g.Curves {
		first, last := uint32(c.Start), uint32(c.Start+c.Count-1)
		for i := c.Start + 1; i < c.Start+c.Count; i++ {
			pairs = append(pairs, uint32(i-1), uint32(i))
		}
		if c.Closed && c.Count > 2 {
			pairs = append(pairs, last, first)
		}
	}
	return pairs
}
