package meshes

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/table"
)

// Subdivide cuts each edge into n segments, and so each triangle into n² triangles. It keeps the shape and the indices of g's
// points. Attributes are interpolated, and ids are renumbered. A quad becomes n² quads, and any other polygon becomes triangles.
func Subdivide(b table.Budget, g geometry.Geometry, segments float64) (geometry.Geometry, error) {
	if segments <= 1 || len(g.Triangles) == 0 {
		return g, nil
	}
	faces := float64(len(g.Triangles) / 3)
	if err := (table.Size{Triangles: faces * segments * segments}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	e := findEdges(g.Positions(), g.Triangles)
	points := float64(g.Count) + float64(len(e.ends))*(segments-1) + faces*(segments-1)*(segments-2)/2
	if err := (table.Size{Points: points, PointBytes: table.PointBytes(g.Attributes)}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	return split(g, e, int(segments)), nil
}

// A lattice numbers the points of a subdivided mesh: the old ones, then those within each edge, then those within each
// triangle. Point (i, j) of triangle ABC is at A + i/n·AB + j/n·AC, and a triangle's own points are in rows of equal j.
type lattice struct {
	edges
	triangles        []uint32
	n                int
	onEdges, inFaces int // where those points begin
	perFace          int
}

func split(g geometry.Geometry, e edges, n int) geometry.Geometry {
	faces := len(g.Triangles) / 3
	l := lattice{e, g.Triangles, n, g.Count, g.Count + len(e.ends)*(n-1), (n - 1) * (n - 2) / 2}
	out := table.Blend(g, l.inFaces+faces*l.perFace, 1, l.mix)
	out.Curves, out.Triangles = g.Curves, bulk.Make[uint32](3*faces*n*n)
	parallel.For(faces*n, table.GrainFor(1, n), func(start, end int) {
		lower, upper := make([]uint32, n+1), make([]uint32, n+1)
		for strip := start; strip < end; strip++ {
			face, j := strip/n, strip%n
			if j == 0 || strip == start {
				l.row(upper, face, j)
			}
			lower, upper = upper, lower
			l.row(upper, face, j+1)
			t := out.Triangles[3*((face+1)*n*n-(n-j)*(n-j)):]
			for i := range n - j - 1 {
				quad := t[6*i : 6*i+6]
				quad[0], quad[1], quad[2], quad[3], quad[4], quad[5] = lower[i], lower[i+1], upper[i], lower[i+1], upper[i+1], upper[i]
			}
			last := n - j - 1
			t[6*last], t[6*last+1], t[6*last+2] = lower[last], lower[last+1], upper[last]
		}
	})
	out.Vertices = l.vertices(g, out.Count)
	if g = g.Fitted(); table.HasFaces(g) {
		out.Faces, out.FaceAttributes = l.faces(g)
	}
	return out
}

// vertices joins the new points on the two sides of each seam.
func (l *lattice) vertices(g geometry.Geometry, count int) []uint32 {
	if len(g.Vertices) != g.Count {
		return nil
	}
	vertex, vertices, split := table.Vertices(g), bulk.Make[uint32](count), make([]bool, g.Count)
	table.Shift(vertices, nil, 0)
	for i, v := range vertex {
		vertices[i], split[v] = uint32(v), split[v] || int(v) != i
	}
	firsts := map[[2]int32]int{}
	for edge, ends := range l.ends {
		key := [2]int32{vertex[ends[0]], vertex[ends[1]]}
		if !split[key[0]] && !split[key[1]] {
			continue
		}
		start := l.onEdges + edge*(l.n-1)
		if first, seen := firsts[key]; seen {
			table.Shift(vertices[start:start+l.n-1], nil, uint32(first))
		} else {
			firsts[key] = start
		}
	}
	return vertices
}

// faces pairs the small triangles of each quad across the cuts that are parallel to its own.
func (l *lattice) faces(g geometry.Geometry) ([]uint32, []geometry.Attribute) {
	n, count := l.n, len(g.Triangles)/3
	// upright returns the triangle on the points (i, j), (i+1, j) and (i, j+1). The inverted one beside it is the next.
	upright := func(triangle, i, j int) int { return (triangle+1)*n*n - (n-j)*(n-j) + 2*i }
	beside := func(corner, step int) int {
		at := [3][2]int{{step, 0}, {n - 1 - step, step}, {0, n - 1 - step}}[corner%3]
		return upright(corner/3, at[0], at[1])
	}
	cuts := quadCuts(g)
	faces, next := bulk.Make[uint32](count*n*n), uint32(0)
	var sources []int32
	for triangle, cut := range cuts {
		first := next
		switch own, other := int(cut[0]), int(cut[1]); {
		case own < 0:
			table.Shift(faces[triangle*n*n:][:n*n], nil, next)
			next += uint32(n * n)
		default:
			mate := [3][2]int{{0, 1}, {0, 0}, {1, 0}}[own%3]
			for j := range n - 1 {
				inverted, paired := upright(triangle, 0, j)+1, upright(triangle, mate[0], j+mate[1])
				for i := range n - 1 - j {
					faces[inverted+2*i], faces[paired+2*i] = next, next
					next++
				}
			}
			for step := 0; step < n && own < other; step++ {
				faces[beside(own, step)], faces[beside(other, n-1-step)] = next, next
				next++
			}
		}
		for ; first < next && len(g.FaceAttributes) > 0; first++ {
			sources = append(sources, table.FaceOf(g.Faces, triangle))
		}
	}
	return faces, table.Gather(table.FaceTable(g), sources).Attributes
}

// quadCuts returns, for each triangle that is half of a quad, its corner before the cut and the other half's. Others get −1.
func quadCuts(g geometry.Geometry) [][2]int32 {
	cuts, t := slices.Repeat([][2]int32{{-1, -1}}, len(g.Triangles)/3), g.Triangles
	if g.Faces == nil {
		return cuts
	}
	vertex := table.Vertices(g)
	starts, members := table.Buckets(g.Faces, g.FaceCount())
	for face := range len(starts) - 1 {
		own := members[starts[face]:starts[face+1]]
		for pair := 0; len(own) == 2 && pair < 9; pair++ {
			a, b := 3*int(own[0])+2-pair/3, 3*int(own[1])+pair%3
			if vertex[t[a]] == vertex[t[nextCorner(b)]] && vertex[t[b]] == vertex[t[nextCorner(a)]] {
				cuts[own[0]], cuts[own[1]] = [2]int32{int32(a), int32(b)}, [2]int32{int32(b), int32(a)}
				break
			}
		}
	}
	return cuts
}

// along returns the point that lies a number of segments from a triangle's corner toward the next corner.
func (l *lattice) along(corner, step int) uint32 {
	switch step {
	case 0:
		return l.triangles[corner]
	case l.n:
		return l.triangles[nextCorner(corner)]
	}
	edge := l.after[corner]
	if uint32(l.ends[edge][0]) != l.triangles[corner] {
		step = l.n - step
	}
	return uint32(l.onEdges + int(edge)*(l.n-1) + step - 1)
}

// row writes the points (0, j) to (n − j, j) of a triangle.
func (l *lattice) row(out []uint32, face, j int) {
	last := l.n - j
	before := l.inFaces + (face+1)*l.perFace - last*(last-1)/2 - 1
	for i := 1; i < last; i++ {
		if j == 0 {
			out[i] = l.along(3*face, i)
		} else {
			out[i] = uint32(before + i)
		}
	}
	out[0], out[last] = l.along(3*face+2, last), l.along(3*face+1, j)
}

func (l *lattice) mix(point int, mixes []table.Mix) {
	step := 1 / float32(l.n)
	for ; len(mixes) > 0 && point < l.inFaces; mixes, point = mixes[1:], point+1 {
		if at := point - l.onEdges; at < 0 {
			mixes[0] = table.Between(int32(point), int32(point), 0)
		} else {
			ends := l.ends[at/(l.n-1)]
			mixes[0] = table.Between(ends[0], ends[1], float32(at%(l.n-1)+1)*step)
		}
	}
	if len(mixes) == 0 {
		return
	}
	face, i, j := (point-l.inFaces)/l.perFace, (point-l.inFaces)%l.perFace+1, 1
	for ; i+j >= l.n; j++ {
		i -= l.n - j - 1
	}
	for k := range mixes {
		t, m := l.triangles[3*face:3*face+3], &mixes[k]
		m.A, m.B, m.C, m.U, m.V = int32(t[0]), int32(t[1]), int32(t[2]), float32(i)*step, float32(j)*step
		if i++; i+j == l.n {
			if i, j = 1, j+1; j == l.n-1 {
				face, j = face+1, 1
			}
		}
	}
}
