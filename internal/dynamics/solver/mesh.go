package solver

import (
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
)

const meshModule = "systems.procgen.mesh"

// connectivity returns the array zero_mesh, which meshModule describes.
func connectivity(b table.Budget, g geometry.Geometry) ([]uint32, error) {
	m, err := topology.Of(b, g)
	if err != nil {
		return nil, err
	}
	var edges, corners []uint64 // a vertex in the high half, and what it lists in the low one
	join := func(a, b int32) {
		if a != b {
			edges = append(edges, uint64(a)<<32|uint64(b), uint64(b)<<32|uint64(a))
		}
	}
	for _, e := range m.Edges {
		join(m.From(e.Corner), m.To(e.Corner))
	}
	for _, c := range g.Curves {
		for i := range c.Count {
			if i+1 < c.Count || c.Closed {
				join(m.Vertex[c.Start+i], m.Vertex[c.Start+(i+1)%c.Count])
			}
		}
	}
	for k, point := range g.Triangles {
		corners = append(corners, uint64(m.Vertex[point])<<32|uint64(k/3))
	}

	words := []uint32{uint32(len(g.Triangles) / 3), 5, 0, 0, 0}
	for _, vertex := range m.Vertex {
		words = append(words, uint32(vertex))
	}
	for list, pairs := range [][]uint64{edges, corners} {
		slices.Sort(pairs)
		pairs = slices.Compact(pairs)
		words[2+list] = uint32(len(words))
		first, k := len(words)+g.Count+1, 0
		for vertex := range uint64(g.Count + 1) {
			for k < len(pairs) && pairs[k]>>32 < vertex {
				k++
			}
			words = append(words, uint32(first+k))
		}
		for _, pair := range pairs {
			words = append(words, uint32(pair))
		}
	}
	words[4] = uint32(len(words))
	return append(words, g.Triangles...), nil
}
