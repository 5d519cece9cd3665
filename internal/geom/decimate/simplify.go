// Package decimate reduces a mesh's triangles by collapsing edges in order of their quadric error (Garland and Heckbert,
// "Surface Simplification Using Quadric Error Metrics", 1997).
//
// A collapse moves one vertex on to a neighbour, so attributes need no interpolation. In place of a priority queue, each pass
// takes the cheapest share of the vertices, and cores work on separate patches. The patches depend only on the mesh.
package decimate

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A mesh is the input of simplify. Its positions are finite.
type mesh struct {
	positions []vec.Vec3
	triangles []uint32
	vertices  []int32      // for each point, the first point of its vertex
	wedges    []int32      // for each point, the first that has its position and attributes. Seams lie between wedges.
	uvs       [][]vec.Vec2 // coordinates in which triangles should not turn over
	locked    []int32      // for each corner, 1 if its vertex must stay; may be nil
}

// patch is how many vertices a core takes at a time.
const patch = 8192

// simplify collapses edges until at most the given number of triangles is left, or, if distance is not negative, until some
// vertex of the input would end up farther than that from the result.
func simplify(b table.Budget, m mesh, triangles int, distance float32) (*surface, error) {
	s := newSurface(m)
	lastStage := cutting
	if distance >= 0 {
		const rounding = 1e-7
		distance = distance*s.scale + rounding
		s.tolerance = &tolerance{distance * distance, make([]int32, len(s.source)), make([]int32, len(s.vertices))}
		lastStage = careful
	}
	live := table.Rows(len(s.vertices))
	for retried := false; s.triangles > triangles; {
		if err := b.Reserve(0); err != nil {
			return nil, err
		}
		live = slices.DeleteFunc(live, func(v int32) bool { return s.flags[v]&(gone|ghost) != 0 })
		before, vertices := s.triangles, len(s.vertices)
		chosen := s.pass(live, (s.triangles-triangles+1)/2, s.triangles < 4*triangles)
		for v := vertices; v < len(s.vertices); v++ {
			live = append(live, int32(v))
		}
		if retried = retried && s.triangles == before; chosen {
			continue
		}
		// A refusal is forgotten only when a neighbour goes, so all are tried once more before the rules are relaxed.
		if retried {
			if s.stage == lastStage {
				break
			}
			s.stage++
		}
		retried = true
		for _, v := range live {
			s.flags[v] |= stale
		}
	}
	if s.tolerance == nil {
		s.settle(live)
	}
	return s, nil
}

// pass tries the cheapest collapses, but no more than are needed. It reports whether there were any to try.
func (s *surface) pass(live []int32, needed int, nearEnd bool) bool {
	const shift = 19 // leaves a cost's exponent and four more bits
	workers := make([]worker, (len(live)+patch-1)/patch)
	counts := make([][1 << (31 - shift)]int32, len(workers))
	parallel.For(len(live), patch, func(start, end int) {
		count := &counts[start/patch]
		for _, v := range live[start:end] {
			if s.flags[v]&stale != 0 {
				s.rank(v)
			}
			count[math.Float32bits(s.cost[v])>>shift]++
		}
	})
	share := len(live) / 2
	if nearEnd { // The last collapses decide the error, so they follow its order more closely.
		share = len(live) / 6
	}
	wanted := max(1, min(share, needed, max(needed/2, len(live)/256)))
	var level, taken, ties int // all below the level are taken, and an even part of those at it
	for ; ; level++ {
		ties = 0
		for k := range counts {
			ties += int(counts[k][level])
		}
		if taken+ties >= wanted || level == int(math.Float32bits(never)>>shift)-1 {
			break
		}
		taken += ties
	}
	if taken+ties == 0 {
		return false
	}
	limit := math.Float32frombits(uint32(level+1)<<shift - 1)
	tiesBefore := make([]int, len(workers)+1)
	for k := range workers {
		tiesBefore[k+1] = tiesBefore[k] + int(counts[k][level])
	}
	parallel.For(len(live), patch, func(start, end int) {
		w := worker{surface: s, low: live[start], high: live[end-1] + 1}
		tie := tiesBefore[start/patch]
		for _, v := range live[start:end] {
			own := int(math.Float32bits(s.cost[v]) >> shift)
			if own == level {
				if tie++; tie*(wanted-taken)/ties == (tie-1)*(wanted-taken)/ties {
					continue
				}
			}
			if own <= level && s.stage == cutting { // A cut adds vertices, which only one core may do.
				w.deferred = append(w.deferred, v)
			} else if own <= level {
				w.try(v, limit)
			}
		}
		workers[start/patch] = w
	})
	rest := worker{surface: s, high: math.MaxInt32}
	for _, w := range workers {
		for _, v := range w.deferred {
			rest.try(v, limit)
		}
		s.triangles -= w.removed
	}
	s.triangles -= rest.removed
	return true
}
