package cloth

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// networkBytes is about what a network holds on the CPU for each point.
const networkBytes = 700

// none is the missing fourth vertex of a curve's hinge.
const none = -1

// A network is the vertices of a cloth, and the springs and hinges between them. Points that a seam splits are one vertex.
type network struct {
	topology geometry.Geometry
	vertexOf []int32 // for each point
	pointOf  []int32 // for each vertex, its first point

	triangles [][3]int32
	edges     []edge
	hinges    [][4]int32 // two triangles' shared edge and then their other corners, or three points along a curve
	around    lists      // each vertex's edges
	hinged    lists      // each vertex's hinges, as 4·hinge + corner

	// measure sets these.
	pointsAtRest []vec.Vec3
	rest         []vec.Vec3
	cloud        geometry.Geometry // rest, as points
	masses       []float32         // in square metres
	edge         float32           // the median length
	size         float32           // the length of the longest curve, or the diagonal of the largest piece of mesh

	// writeSprings sets these.
	substep, round float32 // the longest that are stable, in seconds
	bendEvery      int     // substeps

	pins []int32 // that the tethers were made for
}

type edge struct {
	ends  [2]int32
	curve bool
}

func (e edge) other(v int32) int32 { return e.ends[0] + e.ends[1] - v }

// lists holds a list of numbers for each vertex.
type lists struct{ starts, items []int32 }

func (l lists) of(v int32) []int32 { return l.items[l.starts[v]:l.starts[v+1]] }

// listsOf files each of count items under the vertex that owner gives, unless that is none.
func listsOf(vertices, count int, owner func(item int) int32) lists {
	l := lists{starts: make([]int32, vertices+2)}
	for item := range count {
		if v := owner(item); v != none {
			l.starts[v+2]++
		}
	}
	for v := range vertices {
		l.starts[v+2] += l.starts[v+1]
	}
	l.items = make([]int32, l.starts[vertices+1])
	for item := range count {
		if v := owner(item); v != none {
			l.items[l.starts[v+1]] = int32(item)
			l.starts[v+1]++
		}
	}
	return l
}

func (n *network) connects(g geometry.Geometry) bool {
	t := n.topology
	return t.Count == g.Count && slices.Equal(t.Triangles, g.Triangles) && slices.Equal(t.Curves, g.Curves)
}

func connect(g geometry.Geometry) *network {
	n := &network{topology: geometry.Geometry{Count: g.Count, Triangles: g.Triangles, Curves: g.Curves}, vertexOf: make([]int32, g.Count)}
	for point, first := range table.Vertices(g) {
		if n.vertexOf[point] = n.vertexOf[first]; int(first) == point {
			n.vertexOf[point], n.pointOf = int32(len(n.pointOf)), append(n.pointOf, int32(point))
		}
	}
	n.connectTriangles(g.Triangles)
	for _, curve := range g.Curves {
		n.connectCurve(n.vertexOf[curve.Start:][:curve.Count], curve.Closed)
	}
	vertices := len(n.pointOf)
	n.around = listsOf(vertices, 2*len(n.edges), func(end int) int32 { return n.edges[end/2].ends[end%2] })
	for i := range n.around.items {
		n.around.items[i] /= 2
	}
	n.hinged = listsOf(vertices, 4*len(n.hinges), func(corner int) int32 { return n.hinges[corner/4][corner%4] })
	return n
}

func (n *network) connectTriangles(corners []uint32) {
	sides := make([][3]int32, 0, len(corners)) // an edge's ends in order, and the corner opposite
	for t := range slices.Chunk(corners, 3) {
		a, b, c := n.vertexOf[t[0]], n.vertexOf[t[1]], n.vertexOf[t[2]]
		if a != b && b != c && c != a {
			n.triangles = append(n.triangles, [3]int32{a, b, c})
			sides = append(sides, [3]int32{min(a, b), max(a, b), c}, [3]int32{min(b, c), max(b, c), a}, [3]int32{min(c, a), max(c, a), b})
		}
	}
	slices.SortFunc(sides, func(a, b [3]int32) int { return cmp.Or(int(a[0]-b[0]), int(a[1]-b[1]), int(a[2]-b[2])) })
	sides = slices.Compact(sides)
	for k, side := range sides {
		if before := sides[max(k, 1)-1]; k > 0 && before[0] == side[0] && before[1] == side[1] {
			n.hinges = append(n.hinges, [4]int32{side[0], side[1], before[2], side[2]})
		} else {
			n.edges = append(n.edges, edge{ends: [2]int32{side[0], side[1]}})
		}
	}
}

func (n *network) connectCurve(vertices []int32, closed bool) {
	if closed && len(vertices) > 2 {
		n.hinges = append(n.hinges, [4]int32{vertices[len(vertices)-1], vertices[0], vertices[1], none})
		vertices = append(slices.Clip(vertices), vertices[0])
	}
	for k := 1; k < len(vertices); k++ {
		n.edges = append(n.edges, edge{[2]int32{vertices[k-1], vertices[k]}, true})
		if k > 1 {
			n.hinges = append(n.hinges, [4]int32{vertices[k-2], vertices[k-1], vertices[k], none})
		}
	}
}

func (n *network) between(a, b int32) float32 { return n.rest[a].Sub(n.rest[b]).Length() }

// median returns the middle one of the values above 0, or else the fallback.
func median(values []float32, fallback float32) float32 {
	values = slices.DeleteFunc(slices.Clone(values), func(x float32) bool { return !(x > 0) })
	if len(values) == 0 {
		return fallback
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// measure takes the rest shape.
func (n *network) measure(points []vec.Vec3) {
	n.pointsAtRest, n.rest = points, make([]vec.Vec3, len(n.pointOf))
	for v, point := range n.pointOf {
		n.rest[v] = points[point]
	}
	n.cloud = geometry.Points(n.rest)
	lengths := make([]float32, len(n.edges))
	for k, e := range n.edges {
		lengths[k] = n.between(e.ends[0], e.ends[1])
	}
	n.edge = max(median(lengths, 0.01), 1e-6)

	// A curve weighs as much as a ribbon one typical edge wide. Very light vertices would need very soft springs.
	n.masses = make([]float32, len(n.rest))
	for _, t := range n.triangles {
		area := n.rest[t[1]].Sub(n.rest[t[0]]).Cross(n.rest[t[2]].Sub(n.rest[t[0]])).Length() / 2
		for _, v := range t {
			n.masses[v] += area / 3
		}
	}
	for k, e := range n.edges {
		if e.curve {
			n.masses[e.ends[0]] += lengths[k] * n.edge / 2
			n.masses[e.ends[1]] += lengths[k] * n.edge / 2
		}
	}
	least := max(median(n.masses, 0), n.edge*n.edge/4) / 2
	for v := range n.masses {
		n.masses[v] = max(n.masses[v], least)
	}
	n.size = max(n.largestPiece(), n.edge)
}

func (n *network) largestPiece() (size float32) {
	seen := make([]bool, len(n.rest))
	var queue []int32
	for first := range int32(len(n.rest)) {
		if seen[first] {
			continue
		}
		box, length := vec.EmptyBox(), float32(0)
		queue, seen[first] = append(queue[:0], first), true
		for k := 0; k < len(queue); k++ {
			v := queue[k]
			box = box.With(n.rest[v])
			for _, e := range n.around.of(v) {
				next := n.edges[e].other(v)
				if n.edges[e].curve {
					length += n.between(v, next) / 2
				}
				if !seen[next] {
					queue, seen[next] = append(queue, next), true
				}
			}
		}
		size = max(size, length, box.Max.Sub(box.Min).Length())
	}
	return size
}
