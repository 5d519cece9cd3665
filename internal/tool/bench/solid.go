package bench

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
)

// SolidFacts describe an output that is one closed shell.
type SolidFacts struct {
	Volume float64 `json:"volume"`
	Genus  int     `json:"genus"`
}

func solidFacts(g geometry.Geometry) *SolidFacts {
	positions, volume, vertices := g.Positions(), 0.0, 0
	for t := g.Triangles; len(t) >= 3; t = t[3:] {
		volume += spatial.Widen(positions[t[0]]).Dot(spatial.Widen(positions[t[1]]).Cross(spatial.Widen(positions[t[2]]))) / 6
	}
	for point, first := range table.Vertices(g) {
		if int(first) == point {
			vertices++
		}
	}
	return &SolidFacts{Volume: math.Round(volume*1e5) / 1e5, Genus: 1 - (vertices-len(g.Triangles)/6)/2}
}
