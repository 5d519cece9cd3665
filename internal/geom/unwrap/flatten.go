package unwrap

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"github.com/procgen/procgen/internal/geom/halfedge"
	"github.com/procgen/procgen/internal/geom/table"
)

// A chart is a flattened region, at its true scale. Points in the plane are complex numbers, with y upward.
type chart struct {
	triangles []int32
	corners   []int32      // three entries of at for each triangle
	border    [][2]int32   // pairs of entries of at, with the inside on their left
	at        []complex128 // from 0 to size
	size      complex128   // no higher than it is wide
	area      float64
	stretch   float64
}

// box returns the area of the chart's rectangle.
func (c *chart) box() float64 { return real(c.size) * imag(c.size) }

func cross(a, b complex128) float64 { return real(a)*imag(b) - imag(a)*real(b) }
func length(a complex128) float64   { return math.Sqrt(real(a)*real(a) + imag(a)*imag(a)) }

func scaled(a complex128, s float64) complex128 { return complex(real(a)*s, imag(a)*s) }

// direction returns a at length 1, or 1 if it is zero.
func direction(a complex128) complex128 {
	if l := length(a); l > 0 {
		return complex(real(a)/l, imag(a)/l)
	}
	return 1
}

const (
	mostCurvature = 4       // radians; a region that encloses more is divided without a try
	mostSolved    = 1 << 16 // triangles in a region that is not flat, which keeps the solver's time near linear
	iterations    = 12
)

// flatten returns the region's chart. Failing that, it may return a label of 1 for a few triangles that are all that is wrong.
// curved is false for a region that could be unrolled if it were cut.
func (p piece) flatten() (c *chart, faults []int32, curved bool) {
	corners, firsts := halfedge.Fans(p.twins)
	c = &chart{triangles: p.region, corners: corners, at: make([]complex128, len(firsts))}
	for h, twin := range p.twins {
		if twin < 0 {
			c.border = append(c.border, [2]int32{corners[h], corners[halfedge.Next(int32(h))]})
		}
	}
	shapes := p.shapes()
	if len(p.region) == 1 {
		copy(c.at, shapes)
	} else if !p.project(c) {
		sum, total := curvature(c, shapes, p.twins)
		if curved = total > 1; math.Abs(sum) > mostCurvature || len(p.region) > mostSolved || c.border == nil {
			return nil, nil, curved
		}
		if !p.relax(c, shapes) {
			return nil, nil, curved
		}
	}
	faults, count := p.measure(c, shapes)
	switch {
	case len(p.region) == 1:
	case !(c.stretch <= p.Stretch+1e-3) || count > len(p.region)/200:
		return nil, nil, curved
	case count > 0:
		return nil, faults, curved
	case c.overlaps():
		return nil, nil, curved
	}
	c.align()
	return c, nil, false
}

// shapes lays each triangle in a plane of its own. It lengthens the edges of a sliver until it has some area (Sharp and Crane,
// "A Laplacian for Nonmanifold Triangle Meshes", 2020).
func (p piece) shapes() []complex128 {
	shapes := make([]complex128, 3*len(p.region))
	for i, t := range p.region {
		u, v, w := p.corners[3*t], p.corners[3*t+1], p.corners[3*t+2]
		a, b, c := v.sub(u).length(), w.sub(u).length(), w.sub(v).length()
		if p.normals[t] != (xyz{}) {
			shapes[3*i+1], shapes[3*i+2] = complex(a, 0), complex(v.sub(u).dot(w.sub(u))/a, 2*p.areas[t]/a)
			continue
		}
		margin := 1e-4 * max(a, b, c)
		if margin == 0 {
			margin = p.least
		}
		a, b, c = a+margin, b+margin, c+margin
		x := (a*a + b*b - c*c) / (2 * a)
		shapes[3*i+1], shapes[3*i+2] = complex(a, 0), complex(x, math.Sqrt(b*b-x*x))
	}
	return shapes
}

// project lays out a region that is flat, and reports whether it is.
func (p piece) project(c *chart) bool {
	largest := slices.MaxFunc(p.region, func(a, b int32) int { return cmp.Compare(p.areas[a], p.areas[b]) })
	n, origin := p.normals[largest], p.corners[3*largest]
	if n == (xyz{}) || slices.ContainsFunc(p.region, func(t int32) bool { return p.normals[t] != xyz{} && p.normals[t].dot(n) < 0.9999 }) {
		return false
	}
	x := p.corners[3*largest+1].sub(origin)
	y, scale := n.cross(x), 1/x.length()
	for h, v := range c.corners {
		d := p.corners[3*int(p.region[h/3])+h%3].sub(origin)
		c.at[v] = complex(d.dot(x)*scale, d.dot(y)*scale)
	}
	return true
}

// curvature returns the sum of the angle defects of the inner vertices, and the sum of their sizes.
func curvature(c *chart, shapes []complex128, twins []int32) (sum, total float64) {
	angles := make([]float64, len(c.at))
	for h := range int32(len(twins)) {
		angles[c.corners[h]] += cmplx.Phase((shapes[halfedge.Previous(h)] - shapes[h]) * cmplx.Conj(shapes[halfedge.Next(h)]-shapes[h]))
		if twins[h] < 0 {
			angles[c.corners[h]] = math.Inf(1)
		}
	}
	for _, angle := range angles {
		if !math.IsInf(angle, 1) {
			sum, total = sum+2*math.Pi-angle, total+math.Abs(2*math.Pi-angle)
		}
	}
	return sum, total
}

// relax flattens a region as rigidly as possible (Liu et al., "A Local/Global Approach to Mesh Parameterization", 2008). It
// starts from the triangles unfolded about their edges, which is already exact for a surface that can be unrolled.
func (p piece) relax(c *chart, shapes []complex128) bool {
	n := int32(len(p.twins))
	edges, weights := make([]complex128, n), make([]float64, n)
	for h := range n {
		next, opposite := shapes[halfedge.Next(h)], shapes[halfedge.Previous(h)]
		corner := (next - opposite) * cmplx.Conj(shapes[h]-opposite)
		edges[h], weights[h] = next-shapes[h], real(corner)/imag(corner) // the cotangent of the opposite angle
	}
	rotations := p.unfold(edges)
	sites := make([]xyz, len(c.at))
	for h, v := range c.corners {
		sites[v] = p.corners[3*int(p.region[h/3])+h%3]
	}
	solver := factor(c.corners, weights, sites)
	if solver == nil {
		return false
	}
	for range iterations {
		clear(c.at)
		for h := range n {
			pull := scaled(rotations[h/3]*edges[h], weights[h])
			c.at[c.corners[halfedge.Next(h)]] += pull
			c.at[c.corners[h]] -= pull
		}
		solver.solve(c.at)
		change := 0.0
		for t, old := range rotations {
			var sum complex128
			for h := 3 * int32(t); h < 3*int32(t)+3; h++ {
				sum += scaled((c.at[c.corners[halfedge.Next(h)]]-c.at[c.corners[h]])*cmplx.Conj(edges[h]), weights[h])
			}
			rotations[t] = direction(sum)
			change = max(change, length(rotations[t]-old))
		}
		if change < 1e-3 {
			break
		}
	}
	return true
}

// unfold returns each triangle's rotation when the region is unfolded from the triangle that lies farthest from its border.
func (p piece) unfold(edges []complex128) []complex128 {
	rotations := make([]complex128, len(p.region))
	spread := func(queue []int32) int32 {
		for k := 0; k < len(queue); k++ {
			for h := 3 * queue[k]; h < 3*queue[k]+3; h++ {
				if twin := p.twins[h]; twin >= 0 && rotations[twin/3] == 0 {
					rotations[twin/3], queue = direction(-rotations[h/3]*edges[h]*cmplx.Conj(edges[twin])), append(queue, twin/3)
				}
			}
		}
		return queue[len(queue)-1]
	}
	border := slices.DeleteFunc(table.Rows(len(p.region)), func(t int32) bool { return !slices.Contains(p.twins[3*t:][:3], -1) })
	for _, t := range border {
		rotations[t] = 1
	}
	middle := spread(border)
	clear(rotations)
	rotations[middle] = 1
	spread([]int32{middle})
	return rotations
}

// measure scales a chart to the region's area, and sets its stretch. It labels and counts the triangles that are turned over,
// or far more distorted than the limit. Slivers are exempt, unless they have gained area on the wrong side.
func (p piece) measure(c *chart, shapes []complex128) (faults []int32, count int) {
	var flat float64
	for i := range p.region {
		a := c.at[c.corners[3*i]]
		flat += cross(c.at[c.corners[3*i+1]]-a, c.at[c.corners[3*i+2]]-a) / 2
		c.area += cross(shapes[3*i+1], shapes[3*i+2]) / 2
	}
	var solid float64
	for _, t := range p.region {
		solid += p.areas[t]
	}
	if len(p.region) > 1 && solid > 0 {
		c.area = solid
	}
	for v, at := range c.at {
		c.at[v] = scaled(at, math.Sqrt(c.area/flat))
	}
	faults = make([]int32, len(p.region))
	worst := 1.5 + 3*p.Stretch
	for i, t := range p.region {
		a := c.at[c.corners[3*i]]
		d, e, s1, s2 := c.at[c.corners[3*i+1]]-a, c.at[c.corners[3*i+2]]-a, shapes[3*i+1], shapes[3*i+2]
		if p.normals[t] == (xyz{}) {
			if !(cross(d, e) > -1e-12*c.area) {
				faults[i], count = 1, count+1
			}
			continue
		}
		// The map is z ↦ αz + βz̄, and its singular values are |α| ± |β|.
		twice := 2 * cross(s1, s2)
		alpha, beta := length(d*cmplx.Conj(s2)-e*cmplx.Conj(s1))/twice, length(e*s1-d*s2)/twice
		most, least := alpha+beta, alpha-beta
		if !(most < worst && least > 1/worst) {
			faults[i], count = 1, count+1
		}
		c.stretch += p.areas[t] * ((most-1)*(most-1) + (least-1)*(least-1)) / 2
	}
	c.stretch = math.Sqrt(c.stretch / c.area)
	return faults, count
}

// overlaps reports whether the chart's border crosses itself. If it does not, and no triangle is turned over, no two triangles
// overlap. Each edge is first moved inward a little, so that edges which only touch do not count, and ones that cross at a
// vertex do.
func (c *chart) overlaps() bool {
	type segment struct {
		from, to int32
		a, b     complex128
	}
	var border []segment
	inset := 1e-7 * math.Sqrt(c.area)
	for _, edge := range c.border {
		from, to := edge[0], edge[1]
		if d := c.at[to] - c.at[from]; length(d) > inset {
			shift := direction(d) * complex(0, inset)
			s := segment{from, to, c.at[from] + shift, c.at[to] + shift}
			if real(s.b) < real(s.a) {
				s.a, s.b = s.b, s.a
			}
			border = append(border, s)
		}
	}
	slices.SortFunc(border, func(s, t segment) int { return cmp.Compare(real(s.a), real(t.a)) })
	straddles := func(s, t segment) bool {
		u, v := cross(s.b-s.a, t.a-s.a), cross(s.b-s.a, t.b-s.a)
		return u*v < 0 && min(math.Abs(u), math.Abs(v)) > 1e-3*inset*length(s.b-s.a)
	}
	for i, s := range border {
		for _, t := range border[i+1:] {
			if real(t.a) > real(s.b) {
				break
			}
			if s.to != t.from && s.from != t.to && straddles(s, t) && straddles(t, s) {
				return true
			}
		}
	}
	return false
}

// align turns and moves the chart into the rectangle of least area, which has a side along an edge of its convex hull.
func (c *chart) align() {
	var outline []complex128
	for _, edge := range c.border {
		outline = append(outline, c.at[edge[0]])
	}
	hull := convexHull(outline)
	bounds := func(points []complex128, turn complex128) (low, size complex128) {
		x0, y0, x1, y1 := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
		for _, p := range points {
			p *= turn
			x0, y0, x1, y1 = min(x0, real(p)), min(y0, imag(p)), max(x1, real(p)), max(y1, imag(p))
		}
		return complex(x0, y0), complex(x1-x0, y1-y0)
	}
	best, least := complex128(1), math.Inf(1)
	for i := 0; i < len(hull); i += 1 + len(hull)/256 {
		turn := cmplx.Conj(direction(hull[(i+1)%len(hull)] - hull[i]))
		// The perimeter settles the tie between a right triangle's two rectangles.
		_, size := bounds(hull, turn)
		if area := real(size)*imag(size) + 1e-4*(real(size)+imag(size))*math.Sqrt(c.area); area < least {
			if best, least = turn, area; imag(size) > real(size) {
				best *= 1i
			}
		}
	}
	var low complex128
	low, c.size = bounds(c.at, best)
	for v, at := range c.at {
		c.at[v] = at*best - low
	}
}

// convexHull is Andrew's monotone chain. It reorders the points.
func convexHull(points []complex128) (hull []complex128) {
	slices.SortFunc(points, func(a, b complex128) int { return cmp.Or(cmp.Compare(real(a), real(b)), cmp.Compare(imag(a), imag(b))) })
	for range 2 {
		start := len(hull)
		for _, p := range points {
			for n := len(hull); n >= start+2 && cross(hull[n-1]-hull[n-2], p-hull[n-2]) <= 0; n-- {
				hull = hull[:n-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:len(hull)-1]
		slices.Reverse(points)
	}
	return hull
}
