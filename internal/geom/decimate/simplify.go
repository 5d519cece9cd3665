// Package decimate reduces a mesh's triangles by collapsing edges in order of their quadric error (Garland and Heckbert,
// "Surface Simplification Using Quadric Error Metrics", 1997).
//
// A collapse moves one vertex on to a neighbour, so attributes need no interpolation. In place of a priority queue, each pass
// takes the cheapest share of the vertices, and cores work on separate patches. The patches depend only on the mesh.
package decimate

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A mesh is the input of simplify.
type mesh struct {
	positions  []vec.Vec3
	triangles  []uint32
	vertices   []int32              // for each point, the first point of its vertex
	attributes []geometry.Attribute // those that make a seam where they differ
	uvs        [][]vec.Vec2         // coordinates in which triangles should not turn over
	locked     []int32              // for each corner, 1 if its vertex must stay; may be nil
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
		chosen := s.pass(live, triangles)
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

// A threshold chooses vertices by the level of their cost: all those below its own, and an even part of those at it.
type threshold struct {
	level      uint32
	take, ties int
	before     []int // for each patch, how many at the level come before it
}

// level is a cost's exponent and four more bits.
func level(cost float32) uint32 { return math.Float32bits(cost) >> levelShift }

const levelShift = 19

// cheapest ranks the vertices, and returns the threshold that chooses as many as are wanted, if so many can collapse.
func (s *surface) cheapest(live []int32, wanted int) (t threshold, found bool) {
	counts := make([][1 << (31 - levelShift)]int32, (len(live)+patch-1)/patch)
	parallel.For(len(live), patch, func(start, end int) {
		count := &counts[start/patch]
		for _, v := range live[start:end] {
			if s.flags[v]&stale != 0 {
				s.rank(v)
			}
			count[level(s.cost[v])%uint32(len(count))]++
		}
	})
	t.before, t.take = make([]int, len(counts)+1), wanted
	for ; ; t.level++ {
		for k := range counts {
			t.before[k+1] = t.before[k] + int(counts[k][t.level])
		}
		if t.ties = t.before[len(counts)]; t.ties >= t.take || t.level == level(never)-1 {
			return t, t.ties > 0 || t.take < wanted
		}
		t.take -= t.ties
	}
}

// pass tries the cheapest collapses on the way to a number of triangles. It reports whether there were any to try.
func (s *surface) pass(live []int32, goal int) bool {
	needed := (s.triangles - goal + 1) / 2
	wanted, rounds := min(len(live)/2, needed, max(needed/2, len(live)/256)), 1
	switch {
	case s.triangles < 4*goal: // The last collapses decide the error, so they follow its order more closely.
		wanted = min(wanted, len(live)/6)
	case s.triangles > 8*goal && len(live) > 2*patch && s.tolerance == nil:
		// All but the dearest vertices must go anyway, so a patch can take several rounds while it is in the cache.
		wanted, rounds = max(len(live)-max(goal, len(live)/64), 0), 6
	}
	t, found := s.cheapest(live, max(wanted, 1))
	if !found {
		return false
	}
	limit := math.Float32frombits((t.level+1)<<levelShift - 1)
	workers := make([]worker, len(t.before)-1)
	parallel.For(len(live), patch, func(start, end int) {
		w := worker{surface: s, low: live[start], high: live[end-1] + 1, clock: s.latest}
		most := math.MaxInt
		if rounds > 1 {
			most = (end - start) * s.triangles / len(live) * 7 / 8
		}
		for round := 0; round < rounds && w.removed < most-most/8; round++ {
			tie := t.before[start/patch]
			for _, v := range live[start:end] {
				own := level(s.cost[v])
				if own == t.level && round == 0 {
					if tie++; tie*t.take/t.ties == (tie-1)*t.take/t.ties {
						continue
					}
				}
				if own <= t.level && s.stage == cutting { // A cut adds vertices, which only one core may do.
					w.postpone(v)
				} else if own <= t.level && w.removed < most {
					w.try(v, limit)
				}
			}
			for _, v := range live[start:end] {
				if s.flags[v]&(stale|gone) == stale {
					s.rank(v)
				}
			}
		}
		workers[start/patch] = w
	})
	for _, w := range workers {
		s.triangles, s.latest = s.triangles-w.removed, max(s.latest, w.clock)
	}
	rest := worker{surface: s, high: math.MaxInt32, clock: s.latest}
	for _, w := range workers {
		for _, v := range w.deferred {
			if s.flags[v] &^= waiting; s.triangles-rest.removed > goal {
				rest.try(v, limit)
			}
		}
	}
	s.triangles, s.latest = s.triangles-rest.removed, rest.clock
	return true
}
