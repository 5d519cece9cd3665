package rigid

import (
	"context"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// A Shape is a prototype as convex pieces, with its mass at a density of 1. It is immutable, so bodies share it at any scale.
type Shape struct {
	mass
	pieces []convex
	bounds box
	sphere float64 // the radius, if the prototype is a sphere
}

type mass struct {
	volume   float64
	centroid vector
	moments  matrix // the mean of r·rᵀ, for r from the centroid
}

// massOf integrates over the solid within closed surfaces, as a sum of tetrahedra. The volume is negative if they are inside out.
func massOf(triangles []triangle) (m mass) {
	if len(triangles) == 0 {
		return m
	}
	origin := triangles[0][0]
	for i := range triangles {
		a, b, c := triangles[i][0].sub(origin), triangles[i][1].sub(origin), triangles[i][2].sub(origin)
		volume, sum := a.dot(b.cross(c))/6, a.add(b).add(c)
		m.volume, m.centroid = m.volume+volume, m.centroid.plus(sum, volume/4)
		for _, p := range [4]vector{a, b, c, sum} {
			m.moments = m.moments.plus(outer(p, p), volume/20)
		}
	}
	if m.volume == 0 {
		return mass{centroid: origin}
	}
	center := m.centroid.scale(1 / m.volume)
	return mass{m.volume, center.add(origin), m.moments.scale(1/m.volume).plus(outer(center, center), -1)}
}

// NewShape makes the shape of a mesh, or of bare points, whose numbers must be finite. It returns nil if there are no points.
// A mesh is split into convex pieces until no hollow is deeper than concavity, as a fraction of the mesh's length.
func NewShape(ctx context.Context, positions []vec.Vec3, indices []uint32, concavity float32) (*Shape, error) {
	if len(positions) == 0 {
		return nil, nil
	}
	triangles, shells, closed := surfaceOf(positions, indices)
	points := cornersOf(triangles)
	if len(triangles) == 0 {
		for _, p := range positions {
			points = append(points, widen(p))
		}
	}
	length := boxOf(points).size().most()
	thickness := leastThickness * length
	if length < 1e-12 {
		thickness = leastSize
	}
	s, whole := &Shape{mass: massOf(triangles), bounds: emptyBox}, hullOf(points, thickness)
	if closed && s.volume < 0 {
		s.volume = -s.volume
		for i := range triangles {
			triangles[i][0], triangles[i][1] = triangles[i][1], triangles[i][0]
		}
	}
	hulls, err := decompose(ctx, newPart(triangles, whole), shells, float64(concavity)*length, thickness)
	if err != nil {
		return nil, err
	}
	pieces := massOf(slices.Concat(hulls...))
	if !closed || s.volume < 1e-3*pieces.volume {
		s.mass = pieces
	}
	for _, h := range hulls {
		piece := newConvex(h, thickness)
		s.pieces, s.bounds = append(s.pieces, piece), s.bounds.with(piece.bounds.low.add(piece.center)).with(piece.bounds.high.add(piece.center))
	}
	if len(hulls) == 1 {
		s.sphere = sphereRadius(cornersOf(whole), s.centroid, pieces.volume)
	}
	return s, nil
}

// surfaceOf returns a mesh's triangles, the number of the connected shell that each is in, and whether every edge has a twin.
func surfaceOf(positions []vec.Vec3, indices []uint32) (triangles []triangle, shells []int32, closed bool) {
	vertex, sets := table.Coincident(positions), table.Sets(table.Rows(len(positions)))
	unpaired := map[[2]int32]int{}
	for corners := range slices.Chunk(indices, 3) {
		var t triangle
		for k, p := range corners {
			a, b := vertex[p], vertex[corners[(k+1)%3]]
			sets.Join(a, b)
			edge := [2]int32{min(a, b), max(a, b)}
			if t[k] = widen(positions[p]); a < b {
				unpaired[edge]++
			} else if b < a {
				unpaired[edge]--
			}
			if unpaired[edge] == 0 {
				delete(unpaired, edge)
			}
		}
		triangles = append(triangles, t)
	}
	for corners := range slices.Chunk(indices, 3) {
		shells = append(shells, sets.Leader(vertex[corners[0]]))
	}
	return triangles, shells, len(triangles) > 0 && len(unpaired) == 0
}

// sphereRadius returns the radius of the sphere that a hull's corners lie on, if the hull nearly fills it. Otherwise it returns 0.
func sphereRadius(corners []vector, center vector, volume float64) float64 {
	least, most := math.Inf(1), 0.0
	for _, p := range corners {
		least, most = min(least, p.sub(center).length()), max(most, p.sub(center).length())
	}
	if least < 0.99*most || volume < 0.8*4/3*math.Pi*most*most*most {
		return 0
	}
	return most
}
