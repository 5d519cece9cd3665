package points

import (
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A Projection says how points look for a surface.
type Projection struct {
	Directions []vec.Vec3 // one a point; if nil, each takes the closest point
	BothWays   bool
	Reach      float32
}

// Project returns, for each position, a point with the mesh's attributes at the location that it hits, and 1 if it hit. The mesh
// must have triangles, which index holds.
func Project(b table.Budget, positions []vec.Vec3, mesh geometry.Geometry, index *spatial.Mesh, how Projection) (found geometry.Geometry, hits []int32, _ error) {
	if err := b.Reserve(float64(len(positions)) * float64(table.PointBytes(mesh.Attributes)+4)); err != nil {
		return found, nil, err
	}
	find := func(i int) spatial.Hit {
		if how.Directions == nil {
			return index.Nearest(positions[i], how.Reach)
		}
		direction := how.Directions[i].Unit()
		hit := index.Ray(positions[i], direction, how.Reach)
		if how.BothWays {
			if behind := index.Ray(positions[i], direction.Scale(-1), how.Reach); hit.Triangle < 0 || behind.Triangle >= 0 && behind.Distance < hit.Distance {
				return behind
			}
		}
		return hit
	}
	hits = make([]int32, len(positions))
	found = table.Blend(mesh, len(positions), 1, func(start int, mixes []table.Mix) {
		clear(mixes)
		for i := 0; i < len(mixes) && (i > 0 || b.Reserve(0) == nil); i++ {
			if hit := find(start + i); hit.Triangle >= 0 {
				t := mesh.Triangles[3*hit.Triangle:]
				mixes[i], hits[start+i] = table.Mix{A: int32(t[0]), B: int32(t[1]), C: int32(t[2]), U: hit.U, V: hit.V}, 1
			}
		}
	})
	return found, hits, b.Reserve(0)
}

// Nearest returns, for each position, the nearest of a tree's points, and 1 if that is within reach.
func Nearest(positions []vec.Vec3, tree *spatial.Tree, reach float32) (rows, hits []int32) {
	rows, hits = make([]int32, len(positions)), make([]int32, len(positions))
	parallel.For(len(rows), table.Grain/8, func(start, end int) {
		for i := start; i < end; i++ {
			if row, squared := tree.Nearest(positions[i]); row >= 0 && squared <= reach*reach {
				rows[i], hits[i] = int32(row), 1
			}
		}
	})
	return rows, hits
}

// Fill samples a box uniformly at random, and returns the first count positions for which inside writes a negative number. It
// gives up and returns fewer once fewer than one sample in 2,000 has been accepted.
func Fill(b table.Budget, centre, size vec.Vec3, count int, seed uint32, inside func([]vec.Vec3, []float32)) ([]vec.Vec3, error) {
	if err := (table.Size{Points: float64(count), PointBytes: 12}).Reserve(b); err != nil {
		return nil, err
	}
	kept := make([]vec.Vec3, 0, count)
	batch := min(max(count, 1024), 1<<18)
	places, values := make([]vec.Vec3, batch), make([]float32, batch)
	for tried := 0; len(kept) < count && tried < 2000*(len(kept)+50); tried += batch {
		if err := b.Reserve(0); err != nil {
			return nil, err
		}
		parallel.For(batch, 1024, func(start, end int) {
			for i := start; i < end; i++ {
				for axis := range uint32(3) {
					places[i][axis] = centre[axis] + size[axis]*(noise.Unorm(noise.Hash3(uint32(tried+i), seed, axis))-0.5)
				}
			}
			inside(places[start:end], values[start:end])
		})
		for i, value := range values {
			if value < 0 && len(kept) < count {
				kept = append(kept, places[i])
			}
		}
	}
	return kept, nil
}

// Grid returns a centred lattice of points, with X changing fastest and Y slowest.
func Grid(b table.Budget, size vec.Vec3, counts [3]float64) (geometry.Geometry, error) {
	total := counts[0] * counts[1] * counts[2]
	if err := (table.Size{Points: total, PointBytes: 12}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	positions := make([]vec.Vec3, int(total))
	parallel.For(len(positions), table.Grain, func(start, end int) {
		for i := start; i < end; i++ {
			rest := i
			for _, axis := range [...]int{0, 2, 1} {
				n := int(counts[axis])
				positions[i][axis], rest = size[axis]*float32(2*(rest%n)-n+1)/float32(2*max(n-1, 1)), rest/n
			}
		}
	})
	return geometry.Points(positions), nil
}
