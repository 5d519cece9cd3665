package unwrap

import (
	"cmp"
	"container/heap"
	"maps"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/halfedge"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

type xyz struct{ x, y, z float64 }

func widen(p vec.Vec3) xyz      { return xyz{float64(p[0]), float64(p[1]), float64(p[2])} }
func (a xyz) sub(b xyz) xyz     { return xyz{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a xyz) dot(b xyz) float64 { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a xyz) length() float64   { return math.Sqrt(a.dot(a)) }
func (a xyz) cross(b xyz) xyz {
	return xyz{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// A surface is the mesh, cut along its sharp edges. A region is a list of its triangles, in ascending order, that edges join.
type surface struct {
	Options
	corners []xyz
	twins   []int32

	// For each triangle:
	normals  []xyz // zero for a sliver
	centres  []xyz
	areas    []float64
	polygons []int32 // the first triangle of its polygon
	patches  []int32 // the first triangle of the polygons that lie in one plane with it
	place    []int32 // scratch: its index in its region

	least float64 // the size of the chart of a triangle that has no size
}

func newSurface(g geometry.Geometry, o Options) *surface {
	n, positions, vertices := len(g.Triangles)/3, g.Positions(), table.Vertices(g)
	s := &surface{Options: o, corners: make([]xyz, 3*n), normals: make([]xyz, n), centres: make([]xyz, n), areas: make([]float64, n), place: make([]int32, n)}
	welded := make([]uint32, 3*n)
	for h, point := range g.Triangles {
		s.corners[h], welded[h] = widen(positions[point]), uint32(vertices[point])
	}
	s.twins = halfedge.Twins(welded, g.Count)
	halfedge.Stitch(s.twins, welded, positions)
	for t := range n {
		if sum := s.corners[3*t].length() + s.corners[3*t+1].length() + s.corners[3*t+2].length(); !(sum < math.MaxFloat64) {
			clear(s.corners[3*t:][:3]) // A triangle that is not finite becomes a dot with no neighbours.
			for k, twin := range s.twins[3*t:][:3] {
				if twin >= 0 {
					s.twins[3*t+k], s.twins[twin] = -1, -1
				}
			}
		}
		a, b, c := s.corners[3*t], s.corners[3*t+1], s.corners[3*t+2]
		normal, longest := b.sub(a).cross(c.sub(a)), max(b.sub(a).length(), c.sub(b).length(), a.sub(c).length())
		s.centres[t], s.areas[t] = xyz{(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3}, normal.length()/2
		if twice := 2 * s.areas[t]; twice > 1e-5*longest*longest {
			s.normals[t] = xyz{normal.x / twice, normal.y / twice, normal.z / twice}
		}
		s.least += 1e-3 * longest / float64(n)
	}
	if s.least == 0 {
		s.least = 1
	}
	s.cutSharpEdges(g)
	return s
}

// cutSharpEdges removes the twins across them, and finds the polygons and patches.
func (s *surface) cutSharpEdges(g geometry.Geometry) {
	n := len(s.areas)
	polygons, patches := table.Sets(table.Rows(n)), table.Sets(table.Rows(n))
	shading, _ := g.Stored("N")
	hard := func(h, twin int32) bool { // A baked normal map needs a seam where the shading has one.
		return shading.Floats != nil && shading.Vec3s()[g.Triangles[h]].Dot(shading.Vec3s()[g.Triangles[halfedge.Next(twin)]]) < 0.99
	}
	sharp, sharpIfHard := math.Cos(s.Angle), math.Cos(s.Angle/2)
	facing := s.facings(g.Faces)
	var smooth [][2]int32 // sharp edges whose shading is smooth
	for h := range int32(3 * n) {
		twin := s.twins[h]
		if twin < h {
			continue
		}
		a, b := h/3, twin/3
		switch cosine := facing[a].dot(facing[b]); {
		case a != b && g.Faces != nil && g.Faces[a] == g.Faces[b]:
			polygons.Join(a, b)
			patches.Join(a, b)
		case a == b || cosine < sharp || cosine < sharpIfHard && hard(h, twin):
			if s.twins[h], s.twins[twin] = -1, -1; a != b && !hard(h, twin) {
				smooth = append(smooth, [2]int32{h, twin})
			}
		case cosine > 1-1e-7:
			patches.Join(a, b)
		}
	}
	// A cut that parts nothing would only be a slit in a chart, as it often is on a rough surface.
	regions := table.Sets(table.Rows(n))
	for h, twin := range s.twins {
		if twin >= 0 {
			regions.Join(int32(h/3), twin/3)
		}
	}
	for _, edge := range smooth {
		if h, twin := edge[0], edge[1]; regions.Leader(h/3) == regions.Leader(twin/3) {
			s.twins[h], s.twins[twin] = twin, h
		}
	}
	s.polygons, s.patches = polygons.Leaders(), patches.Leaders()
}

// facings returns the normals. A sliver takes a neighbour's, from its own polygon if it can, so that it neither hides a sharp
// edge nor makes one.
func (s *surface) facings(faces []uint32) []xyz {
	facing := slices.Clone(s.normals)
	for _, within := range []bool{true, false} {
		known := slices.DeleteFunc(table.Rows(len(facing)), func(t int32) bool { return facing[t] == xyz{} })
		for k := 0; k < len(known); k++ {
			t := known[k]
			for _, twin := range s.twins[3*t:][:3] {
				if twin >= 0 && facing[twin/3] == (xyz{}) && (!within || faces != nil && faces[t] == faces[twin/3]) {
					facing[twin/3], known = facing[t], append(known, twin/3)
				}
			}
		}
	}
	return facing
}

func (s *surface) regions() [][]int32 {
	all := table.Rows(len(s.areas))
	return parts(all, s.twins, make([]int32, len(all)))
}

// inner returns the twins of a region's half-edges, as if it were a mesh of its own. The region must have been numbered.
func (s *surface) inner(region []int32) []int32 {
	twins := make([]int32, 3*len(region))
	for i, t := range region {
		for k, twin := range s.twins[3*t:][:3] {
			twins[3*i+k] = -1
			if twin >= 0 {
				if j := s.place[twin/3]; int(j) < len(region) && region[j] == twin/3 {
					twins[3*i+k] = 3*j + twin%3
				}
			}
		}
	}
	return twins
}

func (s *surface) number(region []int32) {
	for i, t := range region {
		s.place[t] = int32(i)
	}
}

// parts divides a region into those whose triangles are joined and have the same label.
func parts(region, twins, labels []int32) (regions [][]int32) {
	sets := table.Sets(table.Rows(len(region)))
	for h, twin := range twins {
		if twin >= 0 && labels[h/3] == labels[twin/3] {
			sets.Join(int32(h/3), twin/3)
		}
	}
	slots := make([]int, len(region))
	for i, leader := range sets.Leaders() {
		if int(leader) == i {
			slots[i], regions = len(regions), append(regions, nil)
		}
		regions[slots[leader]] = append(regions[slots[leader]], region[i])
	}
	return regions
}

// charts flattens each region, and divides those that stretch too much or overlap themselves until none does.
func (s *surface) charts(b table.Budget, regions [][]int32) (charts []*chart, _ error) {
	for len(regions) > 0 {
		for _, region := range regions {
			s.number(region)
		}
		flat, divided := make([]*chart, len(regions)), make([][][]int32, len(regions))
		parallel.For(len(regions), 1, func(k, _ int) {
			if b.Reserve(0) == nil {
				p := piece{s, regions[k], s.inner(regions[k])}
				flat[k], divided[k] = p.chartOrParts()
			}
		})
		if err := b.Reserve(0); err != nil {
			return nil, err
		}
		charts, regions = append(charts, slices.DeleteFunc(flat, func(c *chart) bool { return c == nil })...), slices.Concat(divided...)
	}
	return charts, nil
}

// A piece is a region with the twins inside it. Its triangles and half-edges are numbered from 0.
type piece struct {
	*surface
	region []int32
	twins  []int32
}

func (p piece) chartOrParts() (*chart, [][]int32) {
	c, faults, curved := p.flatten()
	if c != nil {
		return c, nil
	}
	if faults != nil {
		if regions := parts(p.region, p.twins, faults); len(regions) > 1 {
			return nil, regions
		}
	}
	if curved {
		if regions := p.peel(); len(regions) > 1 {
			return nil, regions
		}
	}
	if opened, ok := p.slit(); ok {
		if c, _, _ := opened.flatten(); c != nil {
			return c, nil
		}
	}
	return nil, p.halves(p.patches, p.polygons, nil)
}

// slit cuts a tube or a handle open, and reports whether there was one. The triangles are joined into a tree in order of their
// distance from the first. The edges that it does not cross are the cut, less the branches that lead nowhere.
func (p piece) slit() (piece, bool) {
	fans, firsts := halfedge.Fans(p.twins)
	degrees := make([]int32, len(firsts))
	var edges []int32
	border := 0
	for h, twin := range p.twins {
		if twin < 0 {
			degrees[fans[h]] += 2
			border++
		} else if twin > int32(h) {
			edges = append(edges, int32(h))
		}
	}
	if euler := len(firsts) - len(edges) - border + len(p.region); euler >= 1 {
		return p, false
	}
	distances := p.distances(0)
	within := func(h int32) bool { return p.polygons[p.region[h/3]] == p.polygons[p.region[p.twins[h]/3]] }
	keys := make([]float64, len(p.twins))
	for _, h := range edges {
		if !within(h) {
			keys[h] = distances[h/3] + distances[p.twins[h]/3]
		}
	}
	slices.SortStableFunc(edges, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
	tree, cut := table.Sets(table.Rows(len(p.region))), make([]int32, len(firsts)) // cut is the exclusive or of a vertex's half-edges
	twins := slices.Clone(p.twins)
	toggle := func(h, step int32) {
		for _, e := range [2]int32{h, p.twins[h]} {
			degrees[fans[e]] += step
			cut[fans[e]] ^= e
			if twins[e] = p.twins[e]; step > 0 {
				twins[e] = -1
			}
		}
	}
	for _, h := range edges {
		if !tree.Join(h/3, p.twins[h]/3) && !within(h) {
			toggle(h, 1)
		}
	}
	for v := range int32(len(firsts)) {
		for degrees[v] == 1 {
			h := cut[v]
			toggle(h, -1)
			v = fans[p.twins[h]]
		}
	}
	return piece{p.surface, p.region, twins}, true
}

// peel takes the large flat patches out of a region, which leaves the bevels between a building's walls.
func (p piece) peel() [][]int32 {
	areas := map[int32]float64{}
	for _, t := range p.region {
		areas[p.patches[t]] += p.areas[t]
	}
	sorted := slices.Sorted(maps.Values(areas))
	var total float64
	for _, area := range sorted {
		total += area
	}
	large := max(30*sorted[len(sorted)/2], total/200)
	labels := make([]int32, len(p.region))
	for i, t := range p.region {
		if areas[p.patches[t]] > large {
			labels[i] = p.patches[t] + 1
		}
	}
	return parts(p.region, p.twins, labels)
}

// halve is halves for a region that has not been numbered.
func (s *surface) halve(region []int32, wholes ...[]int32) [][]int32 {
	s.number(region)
	return piece{s, region, s.inner(region)}.halves(wholes...)
}

// halves divides a region between its two ends. The cut keeps the groups of the first of the wholes that allows one, where nil
// stands for single triangles. It returns nil if none does.
func (p piece) halves(wholes ...[]int32) [][]int32 {
	farthest := func(distances []float64) int32 { return int32(slices.Index(distances, slices.Max(distances))) }
	a := farthest(p.distances(0))
	fromA := p.distances(a)
	b := farthest(fromA)
	if b == a {
		b = (a + 1) % int32(len(p.region))
	}
	fromB := p.distances(b)
	// Straight distances give straight cuts, where paths over the triangles would follow their pattern. They serve unless the
	// region bends back on itself.
	end, other := p.centres[p.region[a]], p.centres[p.region[b]]
	straight := end.sub(other).length() > 0.4*fromA[b]
	sides := make([]int32, len(p.region))
	for i, t := range p.region {
		if straight {
			fromA[i], fromB[i] = p.centres[t].sub(end).length(), p.centres[t].sub(other).length()
		}
		if fromB[i] < fromA[i] {
			sides[i] = 1
		}
	}
	sides[a], sides[b] = 0, 1
	p.straighten(sides)
	sides[a], sides[b] = 0, 1
	for _, whole := range wholes {
		labels := slices.Clone(sides)
		if whole != nil {
			votes := map[int32]float64{}
			for i, t := range p.region {
				votes[whole[t]] += p.areas[t] * float64(2*sides[i]-1)
			}
			var shares [2]float64
			for i, t := range p.region {
				if labels[i] = 0; votes[whole[t]] > 0 {
					labels[i] = 1
				}
				shares[labels[i]] += p.areas[t]
			}
			if min(shares[0], shares[1]) <= 0.05*max(shares[0], shares[1]) {
				continue
			}
		}
		if regions := parts(p.region, p.twins, p.withoutCrumbs(labels)); len(regions) > 1 {
			return regions
		}
	}
	return nil
}

// withoutCrumbs gives the small islands of each side to the other.
func (p piece) withoutCrumbs(sides []int32) []int32 {
	for side := range int32(2) {
		islands := slices.DeleteFunc(parts(table.Rows(len(sides)), p.twins, sides), func(island []int32) bool { return sides[island[0]] != side })
		largest := 0
		for _, island := range islands {
			largest = max(largest, len(island))
		}
		for _, island := range islands {
			if 8*len(island) < largest {
				for _, i := range island {
					sides[i] = 1 - side
				}
			}
		}
	}
	return sides
}

// straighten moves each triangle to the other side if that shortens the cut.
func (p piece) straighten(sides []int32) {
	for range 3 {
		for i, t := range p.region {
			gain := 0.0
			for k := range int32(3) {
				if twin := p.twins[3*int32(i)+k]; twin >= 0 {
					gain += p.corners[3*t+k].sub(p.corners[halfedge.Next(3*t+k)]).length() * float64(2*(sides[i]^sides[twin/3])-1)
				}
			}
			if gain > 0 {
				sides[i] ^= 1
			}
		}
	}
}

// distances returns how far each triangle is from one, from centre to centre.
func (p piece) distances(from int32) []float64 {
	distances := slices.Repeat([]float64{math.Inf(1)}, len(p.region))
	distances[from] = 0
	for queue := (frontier{{from, 0}}); len(queue) > 0; {
		at := queue[0]
		heap.Pop(&queue)
		if at.distance > distances[at.triangle] {
			continue
		}
		for _, twin := range p.twins[3*at.triangle:][:3] {
			if twin < 0 {
				continue
			}
			next := twin / 3
			if d := at.distance + p.centres[p.region[at.triangle]].sub(p.centres[p.region[next]]).length(); d < distances[next] {
				distances[next], queue = d, append(queue, reached{next, d})
				heap.Fix(&queue, len(queue)-1)
			}
		}
	}
	return distances
}

type reached struct {
	triangle int32
	distance float64
}

// A frontier is a heap. Entries are added with Fix and read before Pop, which avoids an allocation for each.
type frontier []reached

func (f *frontier) Len() int           { return len(*f) }
func (f *frontier) Less(i, j int) bool { return (*f)[i].distance < (*f)[j].distance }
func (f *frontier) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *frontier) Push(x any)         { *f = append(*f, x.(reached)) }
func (f *frontier) Pop() any {
	*f = (*f)[:len(*f)-1]
	return nil
}
