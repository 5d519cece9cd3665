package table

import (
	"slices"

	"github.com/procgen/procgen/geometry"
)

// A Piece is some of a geometry's points, with the triangles and curves that lie wholly on them.
type Piece struct {
	Rows      []int32
	triangles []uint32
	sources   []int32 // of the triangles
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
	for source := range int32(len(g.Triangles) / 3) {
		t := g.Triangles[3*source:]
		if k := owner[t[0]]; k == owner[t[1]] && k == owner[t[2]] {
			pieces[k].triangles = append(pieces[k].triangles, place[t[0]], place[t[1]], place[t[2]])
			pieces[k].sources = append(pieces[k].sources, source)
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
	part.Vertices = GatherVertices(g, p.Rows)
	return SplitFaces(GatherFaces(part, g, p.sources))
}
