package planar

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
)

// A Node is a vertex of a skeleton, with its distance from the edges whose faces meet there. Its Source is that of a corner that led to it.
type Node struct {
	Vertex
	Distance float64
}

// A Skeleton divides a region into the faces that its edges sweep as they move inward, and the core that is left when they stop.
// Faces that meet share their nodes. With Distance as its height, it is a hip roof.
type Skeleton struct {
	Nodes    []Node
	Vertices int // how many of the first nodes are the vertices of the region's loops
	Faces    []Face
	Core     [][]int32 // loops of nodes, with the core on their left
}

// A Face is swept by the edge between two nodes. They are the same node if the edge blunts a very sharp reflex corner.
type Face struct {
	From, To  int32
	Direction Point   // of length 1
	Loop      []int32 // counter-clockwise
}

// Inset returns the region's straight skeleton up to a distance, which may be infinite.
func (r Region) Inset(b table.Budget, distance float64) (Skeleton, error) {
	size := r.bounds().max.Sub(r.bounds().min)
	return r.sweep(b, min(distance, size.X, size.Y), Mitre, false)
}

// Offset returns the region grown by a distance, or shrunk by a negative one. Parts split, join and vanish as they must. A corner
// that opens up is split into as many as turn by at most sharpest, which is Mitre or Round.
func (r Region) Offset(b table.Budget, distance, sharpest float64) (Region, error) {
	if distance == 0 || len(r.Loops) == 0 {
		return r, nil
	}
	outward := distance > 0
	if size := r.bounds().max.Sub(r.bounds().min); outward {
		var err error // the outside has other wedges where loops touch, so they are linked again
		if r, err = resolve(b, r.Loops, r.Tolerance, func(winding int) bool { return winding <= 0 }); err != nil {
			return Region{}, err
		}
	} else if -2*distance > min(size.X, size.Y) {
		return Region{Tolerance: r.Tolerance}, nil
	}
	s, err := r.sweep(b, math.Abs(distance), sharpest, outward)
	if err != nil {
		return Region{}, err
	}
	return resolve(b, s.loops(s.Core, outward), max(r.Tolerance, Tolerance(distance)), positive)
}

// sweep runs a wavefront. Details that are just as large as the tolerance can be judged to be one point by one event, and two by the
// next. The result is therefore checked, and another tolerance is tried if it is wrong.
func (r Region) sweep(b table.Budget, distance, sharpest float64, outward bool) (Skeleton, error) {
	for _, scale := range [...]float64{1, 1. / 16, 4, 1. / 1024, 16} {
		w := newWavefront(r.Loops, scale*r.Tolerance, sharpest)
		err := cmp.Or(b.Reserve(vertexBytes*float64(len(w.corners))), w.advance(b, distance))
		if err == nil {
			s := w.skeleton(distance)
			if err = cmp.Or(w.check(16*max(scale, 1)*r.Tolerance), s.check(b, max(scale, 1)*r.Tolerance, outward)); err == nil {
				return s, nil
			}
		}
		if !errors.Is(err, ErrTangled) {
			return Skeleton{}, err
		}
	}
	return Skeleton{}, ErrTangled
}

// CorePolygons returns the connected parts of the core. Each vertex's Source is its node.
func (s Skeleton) CorePolygons() [][]Loop {
	loops := s.loops(s.Core, false)
	for i, l := range loops {
		for k := range l {
			l[k].Source = s.Core[i][k]
		}
	}
	return Region{Loops: loops}.Polygons()
}

func (s Skeleton) loops(indices [][]int32, reverse bool) []Loop {
	loops := make([]Loop, len(indices))
	for i, nodes := range indices {
		for _, n := range nodes {
			loops[i] = append(loops[i], s.Nodes[n].Vertex)
		}
		if reverse {
			slices.Reverse(loops[i])
		}
	}
	return loops
}

// check returns ErrTangled if a corner of the stopped wavefront has left its lines.
func (w *wavefront) check(tolerance float64) error {
	for _, c := range w.corners {
		start, end := w.nodes[c.start], w.nodes[c.end]
		for _, l := range [...]int32{c.in, c.out} {
			if !(math.Abs(w.lines[l].direction.Cross(end.Sub(start.Point))-(end.Distance-start.Distance)) <= tolerance+1e-9*end.Distance) {
				return ErrTangled
			}
		}
	}
	return nil
}

// check returns ErrTangled if a face or the core is folded over.
func (s Skeleton) check(b table.Budget, tolerance float64, outward bool) error {
	for _, f := range s.Faces {
		if face := (Region{Loops: s.loops([][]int32{f.Loop}, false)}); !(face.Area() > -tolerance*face.perimeter()) {
			return ErrTangled
		}
	}
	core := Region{Loops: s.loops(s.Core, outward)}
	clean, err := resolve(b, core.Loops, tolerance, func(winding int) bool { return winding == 1 })
	if err == nil && !(math.Abs(clean.Area()-core.Area()) <= tolerance*core.perimeter()) {
		return ErrTangled
	}
	return err
}

// skeleton stops the wavefront, which has come a distance, and collects what it traced.
func (w *wavefront) skeleton(distance float64) Skeleton {
	var front []int32
	for i := range w.corners {
		if c := &w.corners[i]; c.end < 0 {
			front, c.end = append(front, int32(i)), int32(len(w.nodes))
			w.nodes = append(w.nodes, Node{Vertex{w.at(int32(i), w.now), w.nodes[c.start].Source}, distance})
		}
	}
	// Events at one place share a node. The region's own vertices stay apart, since other faces may use them.
	same := table.Sets(table.Rows(len(w.nodes)))
	for _, c := range w.corners {
		if c.start >= w.vertices && w.nodes[c.start].Sub(w.nodes[c.end].Point).Length() <= 2*w.tolerance {
			same.Join(c.start, c.end)
		}
	}
	node := same.Leaders()
	sides := make([][][2]int32, len(w.lines))
	for i, l := range w.lines {
		sides[i] = append(sides[i], [2]int32{l.from, l.to})
	}
	for _, c := range w.corners {
		sides[c.in] = append(sides[c.in], [2]int32{node[c.start], node[c.end]})
		sides[c.out] = append(sides[c.out], [2]int32{node[c.end], node[c.start]})
	}
	var core [][2]int32
	for _, i := range front {
		c := &w.corners[i]
		from, to := node[c.end], node[w.corners[c.next].end]
		w.nodes[from].Distance = distance
		core, sides[c.out] = append(core, [2]int32{from, to}), append(sides[c.out], [2]int32{to, from})
	}
	s := Skeleton{Nodes: w.nodes, Vertices: int(w.vertices), Core: cycles(core)}
	for i, l := range w.lines {
		for _, loop := range cycles(sides[i]) {
			s.Faces = append(s.Faces, Face{l.from, l.to, l.direction, loop})
		}
	}
	return s
}

// cycles links directed edges into loops that visit no node twice, and drops those of fewer than three nodes.
// As many edges must enter each node as leave it.
func cycles(edges [][2]int32) (loops [][]int32) {
	leaving, onPath := map[int32][]int32{}, map[int32]int{}
	for _, e := range edges {
		leaving[e[0]] = append(leaving[e[0]], e[1])
	}
	for _, e := range edges {
		var path []int32
		for at := e[0]; ; {
			if i, ok := onPath[at]; ok {
				if len(path)-i > 2 {
					loops = append(loops, slices.Clone(path[i:]))
				}
				for _, n := range path[i:] {
					delete(onPath, n)
				}
				path = path[:i]
			}
			next := leaving[at]
			if len(next) == 0 {
				break
			}
			onPath[at], path, leaving[at], at = len(path), append(path, at), next[1:], next[0]
		}
	}
	return loops
}
