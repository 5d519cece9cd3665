package table

import (
	"slices"

	"github.com/procgen/procgen/geometry"
)

// Connected numbers each point by the first point that triangles or a curve join it to.
// Points at one position count as joined if both are on triangles, so that a seam does not part a mesh.
func Connected(g geometry.Geometry) []int32 {
	leader := make([]int32, g.Count)
	for i := range leader {
		leader[i] = int32(i)
	}
	find := func(i int32) int32 {
		for ; leader[i] != i; i = leader[i] {
			leader[i] = leader[leader[i]]
		}
		return i
	}
	join := func(a, b int32) {
		a, b = find(a), find(b)
		leader[max(a, b)] = min(a, b)
	}
	positions, firstAt := g.Positions(), map[[3]float32]int32{}
	for corner, point := range g.Triangles {
		join(int32(point), int32(g.Triangles[corner-corner%3]))
		if other, seen := firstAt[positions[point]]; seen {
			join(int32(point), other)
		} else {
			firstAt[positions[point]] = int32(point)
		}
	}
	for _, c := range g.Curves {
		for i := range c.Count {
			join(c.Start, c.Start+i)
		}
	}
	for i := range leader {
		leader[i] = find(int32(i))
	}
	return leader
}

// A Piece is some of a geometry's points, with the triangles and curves that lie wholly on them.
type Piece struct {
	Rows      []int32
	triangles []uint32
	curves    []geometry.Curve
}

// Pieces groups g's points by their labels, in order of each group's first point.
func Pieces(g geometry.Geometry, labels []int32) []Piece {
	var pieces []Piece
	numbers := map[int32]int32{}
	owner, place := make([]int32, g.Count), make([]uint32, g.Count)
	for i, label := range labels {
		k, seen := numbers[label]
		if !seen {
			k, numbers[label] = int32(len(pieces)), int32(len(pieces))
			pieces = append(pieces, Piece{})
		}
		owner[i], place[i] = k, uint32(len(pieces[k].Rows))
		pieces[k].Rows = append(pieces[k].Rows, int32(i))
	}
	for t := range slices.Chunk(g.Triangles, 3) {
		if k := owner[t[0]]; k == owner[t[1]] && k == owner[t[2]] {
			pieces[k].triangles = append(pieces[k].triangles, place[t[0]], place[t[1]], place[t[2]])
		}
	}
	for _, c := range g.Curves {
		if owners := owner[c.Start : c.Start+c.Count]; len(owners) > 0 && slices.Min(owners) == slices.Max(owners) {
			c.Start = int32(place[c.Start])
			pieces[owners[0]].curves = append(pieces[owners[0]].curves, c)
		}
	}
	return pieces
}

// Of returns the piece as geometry of its own, given the geometry that it was found in.
func (p Piece) Of(g geometry.Geometry) geometry.Geometry {
	part := Gather(g, p.Rows)
	part.Triangles, part.Curves, part.Prototypes, part.Materials = p.triangles, p.curves, g.Prototypes, g.Materials
	return part
}
