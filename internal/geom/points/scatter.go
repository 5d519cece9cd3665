// Package points scatters points over surfaces and thins them out.
package points

import (
	"math"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/noise"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
)

// The random streams of a scattered point.
const (
	slotStream = iota + 1
	aliasStream
	uStream
	vStream
	chanceStream
)

// Scatter returns count points spread uniformly by area over g's triangles, with g's attributes. It returns none if g has no
// area. areas must have been made from g. A point's position depends on the seed and its index, not on the count.
func Scatter(b table.Budget, g geometry.Geometry, areas Areas, count int, seed uint32) (geometry.Geometry, error) {
	g = meshes.WithNormals(g)
	source := table.Only(g, geometry.MaterialIndex)
	source.Materials = nil
	if areas.slots == nil {
		count = 0
	}
	if err := (table.Size{Points: float64(count), PointBytes: table.PointBytes(source.Attributes)}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	return areas.blender.Blend(source, count, 1, func(start int, mixes []table.Mix) {
		done := locateVectors(mixes, start, seed, areas.slots, g.Triangles)
		locate(mixes[done:], start+done, seed, areas.slots, g.Triangles)
	}), nil
}

// locate picks a triangle and a position in it for each point, from the one whose index is start.
func locate(mixes []table.Mix, start int, seed uint32, slots []slot, triangles []uint32) {
	// The loops are separate so that their cache misses overlap.
	for i := range mixes {
		key := noise.Hash2(uint32(start+i), seed)
		k := uint64(noise.Hash(key^slotStream)) * uint64(len(slots)) >> 32
		// Two sorted random numbers cut the unit length into three even weights.
		u, v := noise.Hash(key^uStream), noise.Hash(key^vStream)
		swap := (u ^ v) & uint32((int64(v)-int64(u))>>63)
		m := &mixes[i]
		m.A, m.B, m.U, m.V = int32(k), int32(noise.Hash(key^aliasStream)), noise.Unorm(u^swap), noise.Unorm(^(v ^ swap))
	}
	for i := range mixes {
		m := &mixes[i]
		s := slots[m.A]
		aliased := ^int32((int64(uint32(m.B)) - int64(s.share)) >> 63) // all ones or none: a branch would be mispredicted
		m.A ^= (m.A ^ int32(s.alias)) & aliased
	}
	for i := range mixes {
		m := &mixes[i]
		t := triangles[3*m.A : 3*m.A+3]
		m.A, m.B, m.C = int32(t[0]), int32(t[1]), int32(t[2])
	}
}

// Areas is a table for picking a mesh's triangles at random, in proportion to their areas.
type Areas struct {
	slots   []slot
	blender *table.Blender // of the same mesh
}

// NewAreas measures g's triangles.
func NewAreas(b table.Budget, g geometry.Geometry) (Areas, error) {
	if err := b.Reserve(8 * float64(len(g.Triangles))); err != nil {
		return Areas{}, err
	}
	return Areas{areaSlots(g), new(table.Blender)}, nil
}

// A slot is picked uniformly. It then gives its own triangle with probability share/2³², and otherwise its alias.
type slot struct{ share, alias uint32 }

// areaSlots returns Walker's alias table for the triangles' areas, by Vose's method (1991), or nil if they have none.
func areaSlots(g geometry.Geometry) []slot {
	positions, areas := g.Positions(), make([]float64, len(g.Triangles)/3)
	parallel.For(len(areas), table.Grain, func(start, end int) {
		for k := start; k < end; k++ {
			a, b, c := &positions[g.Triangles[3*k]], &positions[g.Triangles[3*k+1]], &positions[g.Triangles[3*k+2]]
			ux, uy, uz := float64(b[0]-a[0]), float64(b[1]-a[1]), float64(b[2]-a[2])
			vx, vy, vz := float64(c[0]-a[0]), float64(c[1]-a[1]), float64(c[2]-a[2])
			x, y, z := uy*vz-uz*vy, uz*vx-ux*vz, ux*vy-uy*vx
			if area := math.Sqrt(x*x + y*y + z*z); area <= math.MaxFloat64 {
				areas[k] = area
			}
		}
	})
	total := 0.0
	for _, area := range areas {
		total += area
	}
	if total == 0 {
		return nil
	}
	mean := total / float64(len(areas))
	slots := make([]slot, len(areas))
	small, large := make([]uint32, 0, len(areas)), make([]uint32, 0, len(areas))
	for k, area := range areas {
		if slots[k].alias = uint32(k); area < mean {
			small = append(small, uint32(k))
		} else {
			large = append(large, uint32(k))
		}
	}
	for len(small) > 0 && len(large) > 0 {
		s, l := small[len(small)-1], large[len(large)-1]
		small = small[:len(small)-1]
		slots[s] = slot{uint32(max(areas[s], 0) / mean * math.MaxUint32), l}
		if areas[l] -= mean - areas[s]; areas[l] < mean {
			small, large = append(small, l), large[:len(large)-1]
		}
	}
	return slots
}

// Chance takes each scattered point's probability of being kept. It returns 1 for the points that are kept, and 0 for the rest.
func Chance(likelihood []float32, seed uint32) []int32 {
	keep := make([]int32, len(likelihood))
	parallel.For(len(keep), table.Grain, func(start, end int) {
		for i := start; i < end; i++ {
			if noise.Unorm(noise.Hash3(uint32(i), seed, chanceStream)) < likelihood[i] {
				keep[i] = 1
			}
		}
	})
	return keep
}
