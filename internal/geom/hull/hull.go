// Package hull finds convex hulls by Quickhull (Barber, Dobkin and Huhdanpaa, 1996), with exact orientation tests.
package hull

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/exact"
	"github.com/procgen/procgen/internal/geom/triangulate"
	"github.com/procgen/procgen/vec"
)

// A Hull is a closed convex mesh, whose corners are indices into the points that it was made from.
type Hull struct {
	Triangles []uint32 // counter-clockwise from outside, face by face
	Faces     []uint32 // for each triangle, its flat polygon, counted from 0
	Flat      bool     // the points lie in one plane, so the hull is two faces back to back
}

// Of returns the convex hull. No point is outside it, and no point within one of its faces or edges is a corner.
// Points that are not finite are ignored. The hull is empty if the rest are all in line.
func Of(points []vec.Vec3) Hull {
	b := builder{points: points, next: make([]int32, len(points))}
	var usable []int32
	for i, p := range points {
		if p.Sub(p) == (vec.Vec3{}) {
			usable = append(usable, int32(i))
		}
	}
	if len(usable) < 3 {
		return Hull{}
	}
	order := func(i, j int32) int { return slices.Compare(points[i][:], points[j][:]) }
	p, q := slices.MinFunc(usable, order), slices.MaxFunc(usable, order)
	r, area := farthest(usable, func(i int32) float64 {
		n := b.normal(p, q, i)
		return math.Abs(n[0]) + math.Abs(n[1]) + math.Abs(n[2])
	})
	if area == 0 {
		return Hull{}
	}
	s, volume := farthest(usable, func(i int32) float64 { return b.height([3]int32{p, q, r}, i) })
	if volume == 0 {
		b.polygon(usable, b.normal(p, q, r))
		b.polygon(usable, b.normal(q, p, r))
		b.out.Flat = true
		return b.out
	}
	if volume > 0 {
		p, q = q, p
	}
	b.facets = []facet{
		{corners: [3]int32{p, q, r}, across: [3]int32{1, 2, 3}}, {corners: [3]int32{q, p, s}, across: [3]int32{0, 3, 2}},
		{corners: [3]int32{r, q, s}, across: [3]int32{0, 1, 3}}, {corners: [3]int32{p, r, s}, across: [3]int32{0, 2, 1}},
	}
	for _, i := range usable {
		b.assign(i, 0)
	}
	for f := 0; f < len(b.facets); f++ {
		if !b.facets[f].gone && b.facets[f].outside != 0 {
			b.expand(int32(f))
		}
	}
	b.faces()
	return b.out
}

type facet struct {
	corners, across [3]int32 // across[k] is the facet beyond the edge that leaves corner k
	outside, apex   int32    // the head of the list of points in front, plus 1, and the farthest of them
	height          float64
	gone            bool
}

type builder struct {
	points       []vec.Vec3
	next         []int32 // links the lists of outside points
	facets       []facet
	visible      []int32
	horizon      [][3]int32 // an edge's two ends, and the facet that stays beyond it
	triangulator triangulate.Triangulator
	count        uint32
	out          Hull
}

func farthest(among []int32, measure func(int32) float64) (best int32, most float64) {
	for _, i := range among {
		if d := measure(i); math.Abs(d) > math.Abs(most) {
			best, most = i, d
		}
	}
	return best, most
}

func (b *builder) height(t [3]int32, i int32) float64 {
	return exact.Orient3(b.points[t[0]], b.points[t[1]], b.points[t[2]], b.points[i])
}

func (b *builder) flat(i int32, u, v int) [2]float64 {
	return [2]float64{float64(b.points[i][u]), float64(b.points[i][v])}
}

// normal is zero only if the points are exactly in line.
func (b *builder) normal(p, q, r int32) (n [3]float64) {
	for k := range n {
		u, v := (k+1)%3, (k+2)%3
		n[k] = exact.Orient2(b.flat(p, u, v), b.flat(q, u, v), b.flat(r, u, v))
	}
	return n
}

// assign gives a point to the first facet, from first on, that it is in front of.
func (b *builder) assign(i int32, first int) {
	for k := first; k < len(b.facets); k++ {
		f := &b.facets[k]
		if h := b.height(f.corners, i); h > 0 {
			if b.next[i], f.outside = f.outside, i+1; h > f.height {
				f.apex, f.height = i, h
			}
			return
		}
	}
}

// remove takes away a facet and its neighbours that the apex sees, and lists the horizon in order round them.
func (b *builder) remove(f int32, firstEdge int, apex int32) {
	b.facets[f].gone, b.visible = true, append(b.visible, f)
	for j := range 3 {
		k := (firstEdge + j) % 3
		from, to, other := b.facets[f].corners[k], b.facets[f].corners[(k+1)%3], b.facets[f].across[k]
		switch g := &b.facets[other]; {
		case g.gone:
		case b.height(g.corners, apex) > 0:
			b.remove(other, slices.Index(g.corners[:], from), apex)
		default:
			b.horizon = append(b.horizon, [3]int32{from, to, other})
		}
	}
}

// expand adds a facet's farthest point to the hull.
func (b *builder) expand(f int32) {
	apex := b.facets[f].apex
	b.visible, b.horizon = b.visible[:0], b.horizon[:0]
	b.remove(f, 0, apex)
	first, n := len(b.facets), len(b.horizon)
	for k, e := range b.horizon {
		kept := &b.facets[e[2]]
		kept.across[slices.Index(kept.corners[:], e[1])] = int32(first + k)
		b.facets = append(b.facets, facet{corners: [3]int32{e[0], e[1], apex}, across: [3]int32{e[2], int32(first + (k+1)%n), int32(first + (k+n-1)%n)}})
	}
	for _, old := range b.visible {
		for link := b.facets[old].outside; link != 0; {
			i := link - 1
			if link = b.next[i]; i != apex {
				b.assign(i, first)
			}
		}
	}
}

// faces joins the facets that share a plane into polygons.
func (b *builder) faces() {
	var group, corners []int32
	for f := range b.facets {
		if b.facets[f].gone {
			continue
		}
		plane := b.facets[f].corners
		b.facets[f].gone, group, corners = true, append(group[:0], int32(f)), append(corners[:0], plane[:]...)
		for k := 0; k < len(group); k++ {
			for _, other := range b.facets[group[k]].across {
				if g := &b.facets[other]; !g.gone {
					if far := g.corners[(slices.Index(g.across[:], group[k])+2)%3]; b.height(plane, far) == 0 {
						g.gone, group, corners = true, append(group, other), append(corners, far)
					}
				}
			}
		}
		b.polygon(corners, b.normal(plane[0], plane[1], plane[2]))
	}
}

// polygon adds the convex outline of some points in a plane as a face (Andrew's monotone chain, 1979).
func (b *builder) polygon(corners []int32, normal [3]float64) {
	u, v := triangulate.Axes(normal)
	slices.SortFunc(corners, func(i, j int32) int {
		return cmp.Or(cmp.Compare(b.points[i][u], b.points[j][u]), cmp.Compare(b.points[i][v], b.points[j][v]), int(i-j))
	})
	corners = slices.CompactFunc(slices.Clone(corners), func(i, j int32) bool { return b.points[i] == b.points[j] })
	var loop []uint32
	for range 2 {
		base := len(loop)
		for _, i := range corners {
			for n := len(loop); n >= base+2 && exact.Orient2(b.flat(int32(loop[n-2]), u, v), b.flat(int32(loop[n-1]), u, v), b.flat(i, u, v)) <= 0; n-- {
				loop = loop[:n-1]
			}
			loop = append(loop, uint32(i))
		}
		loop = loop[:len(loop)-1]
		slices.Reverse(corners)
	}
	b.out.Triangles = b.triangulator.Polygon(b.out.Triangles, loop, func(i uint32) vec.Vec3 { return b.points[i] })
	for range len(loop) - 2 {
		b.out.Faces = append(b.out.Faces, b.count)
	}
	b.count++
}
