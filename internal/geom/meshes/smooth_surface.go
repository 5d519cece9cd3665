package meshes

import (
	"cmp"
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// Creases gives the sharpness of the edges that have any, by their two vertices with the lesser first. An edge stays sharp for
// as many levels as its sharpness (DeRose, Kass and Truong, "Subdivision Surfaces in Character Animation", 1998).
type Creases map[[2]int32]float32

func edgeKey(a, b int32) [2]int32 { return [2]int32{min(a, b), max(a, b)} }

var sharp = float32(math.Inf(1))

// CreasesOf takes a weight from 0 to 1 for each of m's edges. 1 stays sharp, and a lesser weight w has the sharpness 10·w².
func CreasesOf(m *topology.Mesh, weights []float32) Creases {
	creases := Creases{}
	for e, w := range weights {
		if key := edgeKey(m.From(m.Edges[e].Corner), m.To(m.Edges[e].Corner)); w >= 1 {
			creases[key] = sharp
		} else if w > 0 {
			creases[key] = 10 * w * w
		}
	}
	return creases
}

// SubdivideSmooth applies levels of subdivision, which keep the indices of g's points. With toQuads it is that of Catmull and
// Clark ("Recursively Generated B-Spline Surfaces on Arbitrary Topological Meshes", 1978), and otherwise that of Loop ("Smooth
// Subdivision Surfaces Based on Triangles", 1987). Seams stay closed, and attributes are interpolated linearly on each side
// of them. Open borders are smoothed as curves. Normals are smooth, except across the creases that are still sharp.
func SubdivideSmooth(b table.Budget, g geometry.Geometry, levels int, toQuads bool, creases Creases) (geometry.Geometry, error) {
	if levels == 0 || len(g.Triangles) == 0 {
		return g, nil
	}
	faces := float64(len(g.Triangles)/3) * math.Pow(4, float64(levels))
	if err := (table.Size{Points: faces / 2, Triangles: faces, PointBytes: table.PointBytes(g.Attributes)}).Check(b); err != nil {
		return geometry.Geometry{}, err
	}
	level := loopLevel
	if toQuads {
		level = catmullClarkLevel
	}
	g = g.Fitted()
	g.Vertices = table.VerticesOf(table.Vertices(g))
	for range levels {
		var err error
		if g, creases, err = level(b, g, creases); err != nil {
			return geometry.Geometry{}, err
		}
	}
	return cuspNormals(b, g, math.Pi, creases)
}

// A sum accumulates a mean position.
type sum struct {
	total vec.Vec3
	n     float32
}

func (s *sum) add(p vec.Vec3) { s.total, s.n = s.total.Add(p), s.n+1 }
func (s *sum) mean() vec.Vec3 { return s.total.Scale(1 / s.n) }

// A refinement holds what both schemes know of one level's edges.
type refinement struct {
	*topology.Mesh
	positions []vec.Vec3
	sharpness []float32 // of each edge; borders and edges that are not manifold are sharp
	rings     []sum     // of each vertex's neighbours
}

func newRefinement(m *topology.Mesh, creases Creases) refinement {
	r := refinement{m, m.Geometry.Positions(), make([]float32, len(m.Edges)), make([]sum, len(m.Vertex))}
	for e, edge := range m.Edges {
		a, b := m.From(edge.Corner), m.To(edge.Corner)
		if r.sharpness[e] = creases[edgeKey(a, b)]; edge.Faces != 2 {
			r.sharpness[e] = sharp
		}
		r.rings[a].add(r.positions[b])
		r.rings[b].add(r.positions[a])
	}
	return r
}

// onEdge returns an edge's new position: its middle, drawn toward the mean of its wings by a weight unless it is sharp.
func (r *refinement) onEdge(e int32, wings sum, weight float32) vec.Vec3 {
	c := r.Edges[e].Corner
	middle := r.positions[r.From(c)].Add(r.positions[r.To(c)]).Scale(0.5)
	if r.sharpness[e] >= 1 {
		return middle
	}
	return middle.Lerp(wings.mean(), weight*(1-r.sharpness[e]))
}

// moveVertices writes the new position of each old point. smooth gives that of a vertex on fewer than two sharp edges. One on
// two follows them as a curve, and one on more stays. Where creases end at this level, the rules before and after are blended.
func (r *refinement) moveVertices(out []vec.Vec3, smooth func(vertex int32) vec.Vec3) {
	type corner struct {
		before, after sum // of the neighbours along the edges that are sharp before and after this level
		fading        float32
	}
	corners := map[int32]corner{}
	for e, s := range r.sharpness {
		if s <= 0 {
			continue
		}
		ends := [2]int32{r.From(r.Edges[e].Corner), r.To(r.Edges[e].Corner)}
		for k, v := range ends {
			c := corners[v]
			if c.before.add(r.positions[ends[1-k]]); s > 1 {
				c.after.add(r.positions[ends[1-k]])
			} else {
				c.fading += s
			}
			corners[v] = c
		}
	}
	rule := func(v int32, along sum) vec.Vec3 {
		switch {
		case along.n > 2 || r.rings[v].n == 0:
			return r.positions[v]
		case along.n == 2:
			return r.positions[v].Lerp(along.mean(), 0.25)
		}
		return smooth(v)
	}
	for i, v := range r.Vertex {
		if int(v) != i {
			out[i] = out[v]
			continue
		}
		c := corners[v]
		if out[i] = rule(v, c.after); c.before.n > c.after.n {
			out[i] = out[i].Lerp(rule(v, c.before), c.fading/(c.before.n-c.after.n))
		}
	}
}

// nextCreases returns both halves of each crease that is sharp enough to last. middle gives the new vertex on a corner's edge.
func (r *refinement) nextCreases(middle func(corner int32) int32) Creases {
	next := Creases{}
	for e, edge := range r.Edges {
		if s, c := r.sharpness[e]-1, edge.Corner; s > 0 && edge.Faces == 2 {
			next[edgeKey(r.From(c), middle(c))], next[edgeKey(r.To(c), middle(c))] = s, s
		}
	}
	return next
}

func loopLevel(b table.Budget, g geometry.Geometry, creases Creases) (geometry.Geometry, Creases, error) {
	plain := g
	plain.Faces, plain.FaceAttributes = nil, nil
	m, err := topology.Of(b, plain)
	if err != nil {
		return g, nil, err
	}
	r, own := newRefinement(m, creases), findEdges(g.Positions(), g.Triangles)
	size := table.Size{Points: float64(g.Count + len(own.ends)), Triangles: 4 * float64(len(g.Triangles)/3), PointBytes: table.PointBytes(g.Attributes) + 12}
	if err := size.Reserve(b); err != nil {
		return g, nil, err
	}
	wings, positions := make([]sum, len(m.Edges)), make([]vec.Vec3, g.Count+len(own.ends))
	for c, e := range m.Edge {
		wings[e].add(r.positions[m.Points[m.Previous[c]]])
	}
	for c, e := range m.Edge {
		positions[g.Count+int(own.after[c])] = r.onEdge(e, wings[e], 0.25)
	}
	r.moveVertices(positions, func(v int32) vec.Vec3 {
		c := 0.375 + 0.25*math.Cos(2*math.Pi/float64(r.rings[v].n))
		return r.positions[v].Lerp(r.rings[v].mean(), float32(0.625-c*c))
	})
	out := split(g, own, 2).With("P", geometry.ColumnOf(positions))
	return out, r.nextCreases(func(corner int32) int32 {
		point := int32(g.Count) + own.after[corner]
		if out.Vertices != nil {
			return int32(out.Vertices[point])
		}
		return point
	}), nil
}

// catmullClarkLevel numbers the new points after the old: one in each face, and then one on each edge, or more along a seam.
func catmullClarkLevel(b table.Budget, g geometry.Geometry, creases Creases) (geometry.Geometry, Creases, error) {
	m, err := topology.OfSimple(b, g)
	if err != nil {
		return g, nil, err
	}
	g = m.Geometry
	onEdges := g.Count + m.Len()
	middles, makers := edgePoints(m, uint32(onEdges))
	count := onEdges + len(makers)
	size := table.Size{Points: float64(count), Triangles: 2 * float64(len(m.Points)), PointBytes: table.PointBytes(g.Attributes) + 32}
	if err := cmp.Or(size.Reserve(b), b.Reserve(float64(len(m.Points)*table.PointBytes(g.FaceAttributes)))); err != nil {
		return g, nil, err
	}
	out := table.Blend(table.Store(g, "P"), count, 1, func(start int, mixes []table.Mix) {
		for i := range mixes {
			switch point := start + i; {
			case point < g.Count:
				mixes[i] = table.Between(int32(point), int32(point), 0)
			case point < onEdges:
				first := int32(m.Points[m.Loops[point-g.Count]])
				mixes[i] = table.Between(first, first, 0)
			default:
				c := makers[point-onEdges]
				mixes[i] = table.Between(int32(m.Points[c]), int32(m.Points[m.Next[c]]), 0.5)
			}
		}
	})
	for _, a := range out.Attributes {
		if a.Floats != nil && a.Name != "orient" && a.Name != "N" {
			m.Means(a.Floats[g.Count*a.Type.Width():], a.Column)
		}
	}
	r, positions := newRefinement(m, creases), out.Positions()
	wings, centres := make([]sum, len(m.Edges)), make([]sum, g.Count)
	out.Triangles, out.Faces, out.Curves = bulk.Make[uint32](6*len(m.Points)), table.Quads(len(m.Points)), g.Curves
	for c, point := range m.Points {
		centre, t := uint32(g.Count)+uint32(m.Face[c]), out.Triangles[6*c:6*c+6]
		wings[m.Edge[c]].add(positions[centre])
		centres[m.Vertex[point]].add(positions[centre])
		t[0], t[1], t[2], t[3], t[4], t[5] = point, middles[c], centre, point, centre, middles[m.Previous[c]]
	}
	r.moveVertices(positions, func(v int32) vec.Vec3 {
		p := r.positions[v]
		return p.Add(r.rings[v].mean().Sub(p).Add(centres[v].mean().Sub(p)).Scale(1 / r.rings[v].n))
	})
	vertices := table.Rows(count)
	copy(vertices, m.Vertex)
	for i, c := range makers {
		e := m.Edge[c]
		positions[onEdges+i], vertices[onEdges+i] = r.onEdge(e, wings[e], 0.5), int32(middles[m.Edges[e].Corner])
	}
	out.Vertices, out.FaceAttributes = table.VerticesOf(vertices), table.Gather(table.FaceTable(g), m.Face).Attributes
	return out, r.nextCreases(func(corner int32) int32 { return int32(middles[corner]) }), nil
}

// edgePoints numbers the points in the middle of edges from first on. It returns each corner's, and the corner that made each.
// Corners share one if they have the same points at both ends.
func edgePoints(m *topology.Mesh, first uint32) (middles []uint32, makers []int32) {
	middles, makers = make([]uint32, len(m.Points)), make([]int32, 0, len(m.Edges))
	ends := func(c int32) [2]int32 { return edgeKey(int32(m.Points[c]), int32(m.Points[m.Next[c]])) }
	for c := range int32(len(middles)) {
		switch earliest, twin := m.Edges[m.Edge[c]].Corner, m.Twin[c]; {
		case earliest < c && ends(earliest) == ends(c):
			middles[c] = middles[earliest]
		case twin >= 0 && twin < c && ends(twin) == ends(c):
			middles[c] = middles[twin]
		default:
			middles[c], makers = first+uint32(len(makers)), append(makers, c)
		}
	}
	return middles, makers
}
