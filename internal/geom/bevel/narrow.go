package bevel

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/internal/geom/planar"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// touched reports whether any of a face's corners moves.
func (p *plan) touched(face int) bool {
	start, end := p.Corners(face)
	return slices.ContainsFunc(p.chains[start:end], func(chain []int32) bool { return chain != nil })
}

// narrow reduces the fans' widths until no face's outline runs into itself, and returns the faces that needed it. Narrowing one end
// of an edge turns the edge, so it takes several rounds, and the later ones leave more room.
func (p *plan) narrow(b table.Budget) (narrowed []int32, _ error) {
	var faces []int32
	for face := range p.Len() {
		if p.touched(face) && p.faceNormals[face] != (vec.Vec3{}) {
			faces = append(faces, int32(face))
		}
	}
	limits, queued := make([]float32, len(p.fans)), make([]int, p.Len())
	var o outline
	for round := 1; len(faces) > 0 && round <= 64; round++ {
		if err := b.Reserve(0); err != nil {
			return nil, err
		}
		var limited []int32
		for _, face := range faces {
			hit := false
			p.trace(&o, face)
			planar.Collisions(o.movers, o.next, func(point, edge int32, time float64) {
				hit = true
				for _, f := range [...]int32{o.fans[point], o.fans[edge], o.fans[o.next[edge]]} {
					if f < 0 {
						continue
					}
					if limits[f] == 0 {
						limits[f], limited = 1, append(limited, f)
					}
					limits[f] = min(limits[f], max(float32(time), 1e-30))
				}
			})
			if hit && round == 1 {
				narrowed = append(narrowed, face)
			}
		}
		faces = faces[:0]
		for _, f := range limited {
			p.fans[f].width *= limits[f] * max(0.5, 1-0.01*float32(round*round))
			limits[f] = 0
		}
		for _, f := range p.ease(limited) {
			for _, c := range p.fans[f].corners {
				if face := p.Face[c]; queued[face] != round && p.faceNormals[face] != (vec.Vec3{}) {
					queued[face], faces = round, append(faces, face)
				}
			}
		}
	}
	return narrowed, nil
}

// ease narrows the neighbours of some fans, so that a width changes gradually along the edges. It returns those fans and these.
func (p *plan) ease(fans []int32) []int32 {
	const steepest = 0.1
	slices.SortStableFunc(fans, func(a, b int32) int { return cmp.Compare(p.fans[a].width, p.fans[b].width) })
	for i := 0; i < len(fans); i++ {
		f := &p.fans[fans[i]]
		for _, c := range f.corners {
			if p.arcs[c] == nil {
				continue
			}
			other := p.points[p.arcs[p.Twin[c]][0]].fan
			if most := f.width + steepest*p.fans[other].centre.Sub(f.centre).Length(); 1.01*most < p.fans[other].width {
				p.fans[other].width, fans = most, append(fans, other)
			}
		}
	}
	return fans
}

// An outline is a face's loops in its plane, as they move from no bevel to a little more than the full one.
type outline struct {
	movers     []planar.Mover
	next, fans []int32 // fans has −1 for a point that stays
}

func (p *plan) trace(o *outline, face int32) {
	const margin = 1.001 // so that no edge is left as short as its rounding
	o.movers, o.next, o.fans = o.movers[:0], o.next[:0], o.fans[:0]
	plane := planar.NewPlane(vec.Vec3{}, p.faceNormals[face])
	add := func(c, fan int32, move planar.Point) {
		o.movers = append(o.movers, planar.Mover{Point: plane.Project(p.positions[p.Points[c]]), Move: move})
		o.next, o.fans = append(o.next, int32(len(o.movers))), append(o.fans, fan)
	}
	for l := p.Faces[face]; l < p.Faces[face+1]; l++ {
		first := int32(len(o.movers))
		for c := p.Loops[l]; c < p.Loops[l+1]; c++ {
			if p.chains[c] == nil {
				add(c, -1, planar.Point{})
			}
			for _, i := range slices.Backward(p.chains[c]) {
				f := p.points[i].fan
				add(c, f, plane.Project(p.points[i].offset).Scale(margin*float64(p.fans[f].width)))
			}
		}
		o.next[len(o.next)-1] = first
	}
}

// dissolve returns the mesh without the flat edges and straight corners around some faces, and the widths of its edges. They would
// narrow the bevel, though they are no part of the shape. It returns nil if there are none.
func (p *plan) dissolve(b table.Budget, faces []int32) (*topology.Mesh, []float32, error) {
	g := p.Geometry
	alike, alikeFaces := topology.Alike(p.Vertex, g.Attributes), topology.Alike(make([]int32, p.Len()), g.FaceAttributes)
	joins := func(c int32) bool {
		twin := p.Twin[c]
		return twin >= 0 && !p.bevelled(c) && p.Edges[p.Edge[c]].Faces == 2 && alikeFaces[p.Face[c]] == alikeFaces[p.Face[twin]] &&
			alike[p.Points[c]] == alike[p.Points[p.Next[twin]]] && alike[p.Points[twin]] == alike[p.Points[p.Next[c]]]
	}
	group, seen := table.Rows(p.Len()), make([]bool, p.Len())
	for _, seed := range faces {
		todo := []int32{seed}
		if seen[seed] {
			continue
		}
		for seen[seed] = true; len(todo) > 0; todo = todo[1:] {
			for c, end := p.Corners(int(todo[0])); c < end; c++ {
				if !joins(c) {
					continue
				}
				if other := p.Face[p.Twin[c]]; !seen[other] && angle(p.faceNormals[seed], p.faceNormals[other]) < flat {
					seen[other], group[other], todo = true, seed, append(todo, other)
				}
			}
		}
	}
	labels := make([]int32, len(g.Triangles)/3)
	for k := range labels {
		labels[k] = group[table.FaceOf(g.Faces, k)]
	}
	m, err := topology.Of(b, table.WithFaces(g, labels, g.FaceAttributes))
	if err != nil {
		return nil, nil, err
	}
	widthOf, near := map[[2]int32]float32{}, make([]bool, g.Count)
	for c := range int32(len(p.Points)) {
		if near[p.From(c)] = near[p.From(c)] || seen[p.Face[c]]; p.bevelled(c) {
			widthOf[[2]int32{p.From(c), p.To(c)}] = p.widths[p.Edge[c]]
		}
	}
	// A corner is straight if just two edges meet at its vertex, in line, and both or neither are bevelled.
	merged := plan{Mesh: m, positions: p.positions}
	straight := func(c int32) bool {
		before := m.Previous[c]
		return near[m.From(c)] && m.Twin[c] >= 0 && m.Twin[before] == merged.across(c) && merged.along(c).Add(merged.back(c)).Length() < flat/8 &&
			(widthOf[[2]int32{m.From(c), m.To(c)}] > 0) == (widthOf[[2]int32{m.From(before), m.To(before)}] > 0)
	}
	dropped := make([]bool, len(m.Points))
	for c := range int32(len(dropped)) {
		dropped[c] = straight(c)
	}
	var polygons topology.Polygons
	for face := range m.Len() {
		var loops [][]uint32
		for l := m.Faces[face]; l < m.Faces[face+1]; l++ {
			var loop []uint32
			for c := m.Loops[l]; c < m.Loops[l+1]; c++ {
				if dropped[c] {
					continue
				}
				next := m.Next[c]
				for dropped[next] {
					next = m.Next[next]
				}
				if loop = append(loop, m.Points[c]); next != m.Next[c] {
					widthOf[[2]int32{m.From(c), m.From(next)}] = widthOf[[2]int32{m.From(c), m.To(c)}]
				}
			}
			if len(loop) < 3 { // a face of no area, which its neighbours cannot do without
				return nil, nil, nil
			}
			loops = append(loops, loop)
		}
		polygons.Add(loops...)
	}
	if len(polygons.Points) == len(p.Points) {
		return nil, nil, nil
	}
	if g, err = topology.Fill(b, g, polygons); err != nil {
		return nil, nil, err
	}
	g.FaceAttributes = m.Geometry.FaceAttributes
	if m, err = topology.Of(b, g); err != nil {
		return nil, nil, err
	}
	widths := make([]float32, len(m.Edges))
	for i, e := range m.Edges {
		widths[i] = widthOf[[2]int32{m.From(e.Corner), m.To(e.Corner)}]
	}
	return m, widths, nil
}
