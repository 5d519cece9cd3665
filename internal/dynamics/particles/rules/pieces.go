package rules

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

// A piece is a triangle, or a segment with a normal in n[0].
type piece struct {
	p, n   [3]vec.Vec3
	points [3]int32
	weight float64
}

// cornerNames are the columns that hold the indices of a piece's points.
var cornerNames = []string{"i0", "i1", "i2"}

// PieceBytes is what PiecesOf holds for each triangle or segment while it works.
const PieceBytes = 200

// PiecesOf lists g's triangles, or else its curves' segments, as the points of a table from which a Region draws evenly
// by area or length. Pieces of no size are left out.
func PiecesOf(g geometry.Geometry, curves bool) geometry.Geometry {
	pieces := triangles(g)
	if curves {
		pieces = segments(g)
	}
	table := geometry.Geometry{Count: len(pieces)}
	for corner, digit := range []string{"0", "1", "2"} {
		p, n := geometry.NewColumn(geometry.Vec3, len(pieces)), geometry.NewColumn(geometry.Vec3, len(pieces))
		points := geometry.NewColumn(geometry.Int, len(pieces))
		for i := range pieces {
			p.Vec3s()[i], n.Vec3s()[i], points.Ints[i] = pieces[i].p[corner], pieces[i].n[corner], pieces[i].points[corner]
		}
		table = table.With("p"+digit, p).With("n"+digit, n).With(cornerNames[corner], points)
	}
	keep, alias := aliases(pieces)
	return table.With("keep", keep).With("alias", alias)
}

func triangles(g geometry.Geometry) (pieces []piece) {
	positions := g.Positions()
	normals, smooth := g.Stored("N")
	for t := 0; t+2 < len(g.Triangles); t += 3 {
		var one piece
		for c, point := range g.Triangles[t : t+3] {
			if one.p[c], one.points[c] = positions[point], int32(point); smooth {
				one.n[c] = normals.Vec3s()[point]
			}
		}
		face := one.p[1].Sub(one.p[0]).Cross(one.p[2].Sub(one.p[0]))
		if !smooth {
			one.n = [3]vec.Vec3{face.Unit(), face.Unit(), face.Unit()}
		}
		if one.weight = float64(face.Length()); one.weight > 0 {
			pieces = append(pieces, one)
		}
	}
	return pieces
}

func segments(g geometry.Geometry) (pieces []piece) {
	positions := g.Positions()
	for _, curve := range g.Curves {
		points := positions[curve.Start : curve.Start+curve.Count]
		for i, start := range points {
			along := points[(i+1)%len(points)].Sub(start)
			if !(along.Length() > 0) || i == len(points)-1 && !curve.Closed {
				continue
			}
			// Where it can, the normal lies in XY, which is where a flat effect wants it.
			normal := along.Cross(vec.Vec3{0, 0, 1}).Unit()
			if normal == (vec.Vec3{}) {
				normal = vec.Vec3{1, 0, 0}
			}
			ends := [3]int32{curve.Start + int32(i), curve.Start + int32(i+1)%curve.Count}
			pieces = append(pieces, piece{[3]vec.Vec3{start, start.Add(along)}, [3]vec.Vec3{normal}, ends, float64(along.Length())})
		}
	}
	return pieces
}

// aliases builds Walker's table by Vose's method (1991): a piece picked evenly is kept with some chance, or else gives way
// to its alias. It uses the weights up.
func aliases(pieces []piece) (keep, alias geometry.Column) {
	keep, alias = geometry.NewColumn(geometry.Float, len(pieces)), geometry.NewColumn(geometry.Int, len(pieces))
	mean := 0.0
	for i := range pieces {
		mean += pieces[i].weight / float64(len(pieces))
	}
	var light, heavy []int32
	for i := range pieces {
		keep.Floats[i], alias.Ints[i] = 1, int32(i)
		if pieces[i].weight < mean {
			light = append(light, int32(i))
		} else {
			heavy = append(heavy, int32(i))
		}
	}
	for len(light) > 0 && len(heavy) > 0 {
		small, large := light[0], heavy[0]
		light = light[1:]
		keep.Floats[small], alias.Ints[small] = float32(pieces[small].weight/mean), large
		if pieces[large].weight -= mean - pieces[small].weight; pieces[large].weight < mean {
			light, heavy = append(light, large), heavy[1:]
		}
	}
	return keep, alias
}
