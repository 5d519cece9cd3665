// Package bevel replaces edges with chamfers or rounded strips, and fills the corners where they meet.
//
// The bevelled edges at a vertex divide its faces into sectors. Each sector draws back to a new point, and an arc joins the sectors
// on the two sides of each edge. The arcs at an edge's ends bound its strip, and the arcs around a vertex bound its patch.
// All new points at a vertex move in proportion to one width, which is narrowed until no face folds over.
package bevel

import (
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// Edges bevels each of m's edges that has two faces and a width above zero. m must store P and N.
// A closed mesh stays closed. The old faces come first, and each new face has the attributes of one beside it.
func Edges(b table.Budget, m *topology.Mesh, widths []float32, segments int) (geometry.Geometry, error) {
	p, err := newPlan(b, m, widths, segments)
	if err != nil || len(p.fans) == 0 {
		return m.Geometry, err
	}
	narrowed, err := p.narrow(b)
	if err != nil {
		return geometry.Geometry{}, err
	}
	if len(narrowed) > 0 {
		simpler, widths, err := p.dissolve(b, narrowed)
		if err == nil && simpler != nil {
			if p, err = newPlan(b, simpler, widths, segments); err == nil {
				_, err = p.narrow(b)
			}
		}
		if err != nil {
			return geometry.Geometry{}, err
		}
	}
	return p.build(b)
}

// A plan says where the new points go.
type plan struct {
	*topology.Mesh
	segments           int
	widths             []float32 // of each edge
	positions, normals []vec.Vec3
	faceNormals        []vec.Vec3

	fans   []fan
	points []point

	// These have an entry for each corner, which is nil if the corner has none.
	chains [][]int32 // the points that replace the corner, counter-clockwise around its vertex
	arcs   [][]int32 // the points across the start of its bevelled edge, from the twin's face to its own
}

// A fan is the corners around a vertex that has bevelled edges, counter-clockwise.
type fan struct {
	corners []int32
	closed  bool
	centre  vec.Vec3
	width   float32
	ring    []int32 // the outline of its patch, if it needs one
	tip     bool    // whether the ring ends at the old vertex, from which the patch fans out
}

// A point is at its fan's centre, plus its offset times the fan's width.
type point struct {
	fan    int32
	offset vec.Vec3
}

func newPlan(b table.Budget, m *topology.Mesh, widths []float32, segments int) (*plan, error) {
	normals, _ := m.Geometry.Stored("N")
	p := &plan{Mesh: m, segments: segments, widths: widths, positions: m.Geometry.Positions(), normals: normals.Vec3s(), faceNormals: m.Normals()}
	ends := 0.0
	for c := range int32(len(m.Points)) {
		if p.bevelled(c) {
			ends++
		}
	}
	made := ends * float64(segments+1) * float64(segments/2+4)
	size := table.Size{Points: float64(m.Geometry.Count) + made, Triangles: made, PointBytes: 2*table.PointBytes(m.Geometry.Attributes) + 96}
	if err := size.Reserve(b); err != nil {
		return nil, err
	}
	if err := b.Reserve(64 * float64(len(m.Points))); err != nil {
		return nil, err
	}
	p.chains, p.arcs = make([][]int32, len(m.Points)), make([][]int32, len(m.Points))
	for c := range int32(len(m.Points)) {
		if p.bevelled(c) && p.chains[c] == nil {
			p.fans = append(p.fans, p.fanAt(c))
			p.layOut(&p.fans[len(p.fans)-1])
		}
	}
	return p, nil
}

// bevelled reports whether the edge after a corner is.
func (p *plan) bevelled(c int32) bool {
	width := p.widths[p.Edge[c]]
	return width > 0 && p.Twin[c] >= 0 && p.Edges[p.Edge[c]].Faces == 2 && p.along(c) != vec.Vec3{} &&
		p.faceNormals[p.Face[c]] != vec.Vec3{} && p.faceNormals[p.Face[p.Twin[c]]] != vec.Vec3{}
}

// fanAt returns the fan of a corner with a bevelled edge. It starts at that corner if it is closed, and else at the boundary.
func (p *plan) fanAt(start int32) fan {
	f := fan{centre: p.positions[p.Points[start]], width: math.MaxFloat32}
	for c := start; c >= 0 && !f.closed; f.closed = c == start {
		f.corners, c = append(f.corners, c), p.Twin[p.Previous[c]]
	}
	if !f.closed {
		slices.Reverse(f.corners)
		for c := start; p.Twin[c] >= 0; f.corners = append(f.corners, c) {
			c = p.across(c)
		}
		slices.Reverse(f.corners)
	}
	for _, c := range f.corners {
		if p.bevelled(c) {
			f.width = min(f.width, p.widths[p.Edge[c]])
		}
	}
	return f
}

// across returns the corner at the same vertex on the other side of a corner's edge.
func (p *plan) across(c int32) int32 { return p.Next[p.Twin[c]] }

// along returns the direction of the edge after a corner, and back that of the edge before it. Both point away from the corner.
func (p *plan) along(c int32) vec.Vec3 { return p.toward(c, p.Next[c]).Unit() }
func (p *plan) back(c int32) vec.Vec3  { return p.toward(c, p.Previous[c]).Unit() }

func (p *plan) toward(from, to int32) vec.Vec3 {
	return p.positions[p.Points[to]].Sub(p.positions[p.Points[from]])
}

// normalAt returns the normal of the face at a corner, which differs from the face's own if the face is not flat.
func (p *plan) normalAt(c int32) vec.Vec3 {
	own, local := p.faceNormals[p.Face[c]], p.along(c).Cross(p.back(c))
	if cosine := local.Dot(own); max(cosine, -cosine) > 0.3 {
		return local.Scale(cosine).Unit()
	}
	return own
}

// opening returns the face's angle at a corner, from 0 to 2π.
func (p *plan) opening(c int32) float64 {
	along, back := p.along(c), p.back(c)
	return math.Pi + math.Atan2(-float64(along.Cross(back).Dot(p.normalAt(c))), -float64(along.Dot(back)))
}

// bend returns the angle between the faces at the edge after a corner.
func (p *plan) bend(c int32) float64 { return angle(p.normalAt(c), p.normalAt(p.across(c))) }

func angle(a, b vec.Vec3) float64 { return math.Atan2(float64(a.Cross(b).Length()), float64(a.Dot(b))) }

func (p *plan) position(i int32) vec.Vec3 {
	f := &p.fans[p.points[i].fan]
	return f.centre.Add(p.points[i].offset.Scale(f.width))
}
