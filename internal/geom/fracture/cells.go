package fracture

import (
	"cmp"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/vec"
)

// A diagram finds the Voronoi cells of some sites, within a box round the body.
type diagram struct {
	sites            []vec.Vec3
	tree             *spatial.Tree
	box              solid
	gap, slack, size float64
}

// noSite is beyond a face of the box.
const noSite = -1

func (body *Body) diagram(sites []vec.Vec3, gap float64) *diagram {
	d := &diagram{sites: sites, tree: spatial.NewTree(sites), gap: gap, slack: 1e-6 * body.size, size: body.size}
	bounds := vec.EmptyBox()
	for _, face := range body.solid {
		for _, c := range face.corners {
			bounds = bounds.With(c.Narrow())
		}
	}
	// With this margin, a plane that misses the box cannot reach the body by moving half the gap.
	margin := point{X: 1, Y: 1, Z: 1}.Scale(gap/2 + body.size/64)
	ends := [2]point{spatial.Widen(bounds.Min).Sub(margin), spatial.Widen(bounds.Max).Add(margin)}
	for k, corners := range [6][4]int{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		face := polygon{site: noSite}
		face.cut[k/2] = float32(2*(k%2) - 1)
		for _, c := range corners {
			face.corners = append(face.corners, corner{point: point{X: ends[c&1].X, Y: ends[c>>1&1].Y, Z: ends[c>>2].Z}})
		}
		d.box = append(d.box, face)
	}
	return d
}

// bisector returns the plane between two sites, moved toward the first by half a gap.
func (d *diagram) bisector(own, other int, gap float64) plane {
	site := spatial.Widen(d.sites[own])
	apart := spatial.Widen(d.sites[other]).Sub(site)
	distance := math.Sqrt(apart.Dot(apart))
	normal := apart.Scale(1 / distance)
	return plane{normal, normal.Dot(site) + (distance-gap)/2, d.slack, int32(other)}
}

// planes returns the planes that bound a site's cell, nearest first, or false if it has none. Of equal sites the first wins.
//
// A cell is convex, so it is complete once no other site is nearer to any of its corners. The work therefore does not depend
// on the cell's shape, as it would if sites were taken in order of distance.
func (d *diagram) planes(own int) ([]plane, bool) {
	if first, _ := d.tree.Nearest(d.sites[own]); first != own {
		return nil, false
	}
	s, settled := slices.Clone(d.box), map[point]bool{}
	clip := func(other int) {
		p := d.bisector(own, other, 0)
		s = s.clip(&p)
	}
	site := spatial.Widen(d.sites[own])
	near, cleared := d.nearby(own)
	for _, n := range near {
		clip(n.index)
	}
	for clipped := true; clipped; {
		clipped = false
	search:
		for _, face := range slices.Backward(s) {
			for _, c := range face.corners {
				if apart := c.Sub(site); 4*apart.Dot(apart) < cleared || settled[c.point] {
					continue
				}
				settled[c.point] = true
				if other := d.intruder(own, c.point); other != own {
					clip(other)
					clipped = true
					break search
				}
			}
		}
	}
	var neighbors []int
	for _, face := range s {
		if face.site != noSite {
			neighbors = append(neighbors, int(face.site))
		}
	}
	squared := func(other int) float32 { apart := d.sites[other].Sub(d.sites[own]); return apart.Dot(apart) }
	slices.SortFunc(neighbors, func(a, b int) int { return cmp.Or(cmp.Compare(squared(a), squared(b)), a-b) })
	var planes []plane
	for _, other := range slices.Compact(neighbors) {
		planes = append(planes, d.bisector(own, other, d.gap))
	}
	return planes, len(s) > 0
}

type neighbor struct {
	index   int
	squared float32
}

// nearbySites is about how many sites it takes to bound a cell among evenly spread ones.
const nearbySites = 24

// nearby returns a few of the nearest sites in order, and a squared distance within which there are no others.
func (d *diagram) nearby(own int) (near []neighbor, squared float64) {
	radius := max(d.size/1024, 1e-18)
	for ; len(near) <= nearbySites && radius < 4*d.size; radius *= 1.5 {
		near, squared = near[:0], radius*radius
		d.tree.Within(d.sites[own], float32(radius), func(index int, squared float32) {
			if d.sites[index] != d.sites[own] {
				near = append(near, neighbor{index, squared})
			}
		})
	}
	slices.SortFunc(near, func(a, b neighbor) int { return cmp.Or(cmp.Compare(a.squared, b.squared), a.index-b.index) })
	if len(near) > nearbySites {
		return near[:nearbySites], float64(near[nearbySites].squared)
	}
	return near, squared
}

// intruder returns a site whose bisector cuts off a corner, or else own. It steps toward own for as long as it finds nearer
// sites, since those cut off more.
func (d *diagram) intruder(own int, corner point) int {
	found, site := own, spatial.Widen(d.sites[own])
	for at := corner; ; at = at.Add(site).Scale(0.5) {
		other, _ := d.tree.Nearest(at.Narrow())
		if other < 0 || other == own || other == found {
			return found
		}
		if p := d.bisector(own, other, 0); !(p.height(at) > 0) {
			return found
		}
		found = other
	}
}
