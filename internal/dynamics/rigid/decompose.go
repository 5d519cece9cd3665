package rigid

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// mostPieces limits the convex pieces of one shape.
const mostPieces = 48

// A part is some of a surface, with its hull.
type part struct {
	surface, hull []triangle
	sample        []triangle // of a large surface, or all of a small one
	depths        []float64  // for each of the sample, how far the hull lies in front of it
	deepest       float64
	hollow        float64 // about the volume between the surface and the hull
}

type plane struct {
	normal vector
	offset float64
}

// sampleOf returns a few hundred triangles, spread evenly by area. It leaves out no large one.
func sampleOf(surface []triangle) []triangle {
	const size = 400
	if len(surface) <= size {
		return surface
	}
	total := 0.0
	for i := range surface {
		total += surface[i].area().length()
	}
	var sample []triangle
	owed := 0.0
	for i := range surface {
		if owed += surface[i].area().length(); owed >= total/size {
			sample, owed = append(sample, surface[i]), 0
		}
	}
	return sample
}

// newPart measures how concave a surface is, by casting a ray from each triangle along its normal to the hull.
func newPart(surface, hull []triangle) *part {
	p := &part{surface: surface, hull: hull, sample: sampleOf(surface)}
	planes := make([]plane, len(hull))
	for i := range hull {
		n := hull[i].area().unit()
		planes[i] = plane{n, n.dot(hull[i][0])}
	}
	p.depths = make([]float64, len(p.sample))
	size := boxOf(cornersOf(hull)).size().squared()
	for i := range p.sample {
		area, center := p.sample[i].area(), p.sample[i].center()
		if area.length() < 1e-7*size {
			continue // A sliver's normal means nothing.
		}
		n, depth := area.unit(), math.Inf(1)
		for _, wall := range planes {
			if slant := wall.normal.dot(n); slant > 1e-3 {
				depth = lesser(depth, greater(wall.offset-wall.normal.dot(center), 0)/slant)
			}
		}
		p.depths[i], p.deepest, p.hollow = depth, max(p.deepest, depth), p.hollow+depth*area.length()
	}
	return p
}

func partOf(surface []triangle, thickness float64) *part {
	return newPart(surface, hullOf(cornersOf(surface), thickness))
}

// decompose returns the hulls of parts that are convex to within a tolerance. It takes the shells of the surface apart, and then
// keeps cutting the part with the most hollow by the plane that leaves the least.
func decompose(ctx context.Context, whole *part, shells []int32, tolerance, thickness float64) (hulls [][]triangle, _ error) {
	parts := []*part{whole}
	if numbers := slices.Compact(slices.Sorted(slices.Values(shells))); whole.deepest > tolerance && len(numbers) > 1 && len(numbers) <= mostPieces {
		surfaces := make([][]triangle, len(numbers))
		for i, shell := range shells {
			k, _ := slices.BinarySearch(numbers, shell)
			surfaces[k] = append(surfaces[k], whole.surface[i])
		}
		// An inside-out shell is a cavity in another, which is then cut as a whole.
		if !slices.ContainsFunc(surfaces, func(s []triangle) bool { return massOf(s).volume < -thickness*thickness*thickness }) {
			parts = nil
			for _, surface := range surfaces {
				parts = append(parts, partOf(surface, thickness))
			}
		}
	}
	for len(parts) < mostPieces {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		var worst *part
		for _, p := range parts {
			if p.deepest > tolerance && (worst == nil || p.hollow > worst.hollow) {
				worst = p
			}
		}
		if worst == nil {
			break
		}
		cut, found := worst.bestCut(thickness)
		if !found {
			worst.deepest = 0
			continue
		}
		behind, ahead := split(worst.surface, cut, thickness)
		*worst, parts = *partOf(behind, thickness), append(parts, partOf(ahead, thickness))
	}
	for _, p := range parts {
		hulls = append(hulls, p.hull)
	}
	return hulls, nil
}

// bestCut tries the planes of the deepest triangles, planes across the deepest one, and planes across the axes.
func (p *part) bestCut(thickness float64) (best plane, found bool) {
	var cuts []plane
	add := func(normal, through vector) {
		cut := plane{normal, normal.dot(through)}
		known := slices.ContainsFunc(cuts, func(c plane) bool {
			return c.normal.dot(normal) > 0.99 && math.Abs(c.offset-c.normal.dot(through)) < thickness
		})
		if !known {
			cuts = append(cuts, cut)
		}
	}
	order := make([]int, len(p.sample))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(p.depths[j], p.depths[i]) })
	for _, i := range order {
		if len(cuts) == 4 || p.depths[i] < 0.3*p.deepest {
			break
		}
		add(p.sample[i].area().unit(), p.sample[i].center())
	}
	deepest, middle := &p.sample[order[0]], massOf(p.hull).centroid
	n := deepest.area().unit()
	u, v := n.tangents()
	add(u, deepest.center())
	add(v, deepest.center())
	for _, axis := range []vector{{X: 1}, {Y: 1}, {Z: 1}} {
		add(axis, middle)
	}

	least := math.Inf(1)
	for _, cut := range cuts {
		behind, ahead := split(p.sample, cut, thickness)
		if len(behind) == 0 || len(ahead) == 0 {
			continue
		}
		a, b := partOf(behind, thickness), partOf(ahead, thickness)
		// Among cuts that leave the same hollow, the more even one is better.
		if cost := a.hollow + b.hollow + 0.05*max(a.hollow, b.hollow); cost < least {
			best, least, found = cut, cost, true
		}
	}
	return best, found
}

// split cuts triangles by a plane. One that lies in the plane goes to the side that it is the surface of.
func split(surface []triangle, cut plane, thickness float64) (behind, ahead []triangle) {
	tolerance := 0.02 * thickness
	var polygon []vector
	fan := func(side []triangle, t *triangle, sign float64) []triangle {
		polygon = clip(polygon[:0], t[:], cut.normal.scale(sign), sign*cut.offset)
		for k := 2; k < len(polygon); k++ {
			side = append(side, triangle{polygon[0], polygon[k-1], polygon[k]})
		}
		return side
	}
	for i := range surface {
		t := &surface[i]
		heights := vector{t[0].dot(cut.normal), t[1].dot(cut.normal), t[2].dot(cut.normal)}.sub(splat(cut.offset))
		switch below, above := heights.least() < -tolerance, heights.most() > tolerance; {
		case below && above:
			behind, ahead = fan(behind, t, -1), fan(ahead, t, 1)
		case below || !above && t.area().dot(cut.normal) > 0:
			behind = append(behind, *t)
		default:
			ahead = append(ahead, *t)
		}
	}
	return behind, ahead
}
