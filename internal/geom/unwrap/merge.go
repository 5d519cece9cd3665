package unwrap

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/halfedge"
	"github.com/procgen/procgen/internal/geom/table"
)

const (
	mergeRounds = 6
	mostMerged  = 3000 // triangles in a merged chart; larger ones take long to try, and save little seam
	leastShared = 0.2  // of the smaller chart's border, which keeps charts compact
)

// merge joins neighbouring charts that can be flattened together. Halving leaves many such pairs.
func (s *surface) merge(b table.Budget, charts []*chart) ([]*chart, error) {
	refused := map[[2]*chart]bool{}
	for range mergeRounds {
		pairs := s.pairs(charts, refused)
		regions, merged := make([][]int32, len(pairs)), make([]*chart, len(pairs))
		for k, pair := range pairs {
			regions[k] = slices.Concat(charts[pair[0]].triangles, charts[pair[1]].triangles)
			slices.Sort(regions[k])
			s.number(regions[k])
		}
		parallel.For(len(pairs), 1, func(k, _ int) {
			if b.Reserve(0) == nil {
				merged[k], _, _ = piece{s, regions[k], s.inner(regions[k])}.flatten()
			}
		})
		if err := b.Reserve(0); err != nil {
			return nil, err
		}
		for k, pair := range pairs {
			small, large, c := charts[pair[0]], charts[pair[1]], merged[k]
			// A merged chart must not pack much worse than its parts.
			if c != nil && c.box() < 1.1*(small.box()+large.box()) {
				charts[pair[0]], charts[pair[1]] = nil, c
			} else {
				refused[[2]*chart{small, large}], refused[[2]*chart{large, small}] = true, true
			}
		}
		charts = slices.DeleteFunc(charts, func(c *chart) bool { return c == nil })
	}
	return charts, nil
}

// pairs matches charts, from the smallest up, with the free neighbour that shares most of their border. It sorts the charts.
func (s *surface) pairs(charts []*chart, refused map[[2]*chart]bool) (pairs [][2]int32) {
	slices.SortStableFunc(charts, func(a, b *chart) int { return cmp.Compare(a.area, b.area) })
	owners := make([]int32, len(s.areas))
	for k, c := range charts {
		for _, t := range c.triangles {
			owners[t] = int32(k)
		}
	}
	taken, shared := make([]bool, len(charts)), make([]float64, len(charts))
	for k, c := range charts {
		if taken[k] {
			continue
		}
		var neighbors []int32
		var border float64
		for _, t := range c.triangles {
			for h := 3 * t; h < 3*t+3; h++ {
				if twin := s.twins[h]; twin < 0 || owners[twin/3] != int32(k) {
					edge := s.corners[h].sub(s.corners[halfedge.Next(h)]).length()
					if border += edge; twin >= 0 {
						neighbors = append(neighbors, owners[twin/3])
						shared[owners[twin/3]] += edge
					}
				}
			}
		}
		best, most := int32(-1), leastShared*border
		for _, n := range neighbors {
			if other := charts[n]; shared[n] > most && !taken[n] && !refused[[2]*chart{c, other}] && len(c.triangles)+len(other.triangles) <= mostMerged {
				best, most = n, shared[n]
			}
			shared[n] = 0
		}
		if best >= 0 {
			taken[k], taken[best], pairs = true, true, append(pairs, [2]int32{int32(k), best})
		}
	}
	return pairs
}
