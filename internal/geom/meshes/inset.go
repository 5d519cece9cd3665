package meshes

import (
	"errors"
	"math"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/planar"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// Inset is Extrude for an extrusion with an inset, and never folds a face over. A region keeps its topology if there is room for
// its border. Otherwise a flat region is rebuilt from its straight skeleton, and the border of any other is narrowed where it must be.
func (f *Faces) Inset(b table.Budget, e Extrusion) (geometry.Geometry, error) {
	if err := b.Reserve(64 * float64(len(f.twins))); err != nil {
		return geometry.Geometry{}, err
	}
	leader := f.groups(&e)
	e.shifts, e.Selected = f.mitres(&e, leader), slices.Clone(e.Selected)
	var folded []int32
	for k, face := range f.of {
		if e.Selected[face] != 0 && f.foldTime(&e, leader, int32(k)) <= 1 {
			folded = append(folded, int32(k))
		}
	}
	if len(folded) == 0 {
		return f.Extrude(b, e)
	}
	var roofs []roof
	var curved []int32
	for _, triangles := range f.regionsOf(&e, folded) {
		r, err := f.roofOver(b, &e, triangles)
		switch {
		case err == nil:
			roofs = append(roofs, r)
		case errors.Is(err, errUneven), errors.Is(err, planar.ErrTangled):
			curved = append(curved, triangles...)
		default:
			return geometry.Geometry{}, err
		}
	}
	f.narrow(&e, leader, curved)
	for _, r := range roofs {
		for _, k := range r.triangles {
			e.Selected[f.of[k]] = 0
		}
	}
	g, err := f.Extrude(b, e)
	if err != nil || len(roofs) == 0 {
		return g, err
	}
	return f.raise(b, g, roofs)
}

// mitres returns how far the inset moves each leader.
func (f *Faces) mitres(e *Extrusion, leader []int32) []vec.Vec3 {
	t, positions := f.mesh.Triangles, f.mesh.Positions()
	inward, shifts := make([]push, len(t)), make([]vec.Vec3, len(t))
	for corner := range t {
		if face, next := f.of[corner/3], nextCorner(corner); e.Selected[face] != 0 && f.rim(e, corner) {
			in := f.normals[corner/3].Cross(positions[t[next]].Sub(positions[t[corner]])).Unit()
			inward[leader[corner]].add(in, e.Inset[face], 1)
			inward[leader[next]].add(in, e.Inset[face], 1)
		}
	}
	for corner, p := range inward {
		shifts[corner] = p.mitre()
	}
	return shifts
}

// foldTime returns the fraction of the shifts at which a triangle folds over. It is above 1 if the triangle does not.
func (f *Faces) foldTime(e *Extrusion, leader []int32, k int32) float64 {
	normal, positions := f.normals[k], f.mesh.Positions()
	if normal == (vec.Vec3{}) {
		normals, _ := f.Centres.Stored("N")
		normal = normals.Vec3s()[f.of[k]]
	}
	plane := planar.NewPlane(vec.Vec3{}, normal)
	mover := func(corner int32) planar.Mover {
		return planar.Mover{Point: plane.Project(positions[f.mesh.Triangles[corner]]), Move: plane.Project(e.shifts[leader[corner]])}
	}
	return planar.Flattens(mover(3*k), mover(3*k+1), mover(3*k+2))
}

// narrow shortens the shifts until none of the triangles folds. Shortening one may fold its neighbour, so it takes several rounds.
func (f *Faces) narrow(e *Extrusion, leader, triangles []int32) {
	const gentleRounds = 32
	for round := 0; ; round++ {
		scales := map[int32]float32{}
		for _, k := range triangles {
			time := f.foldTime(e, leader, k)
			for _, l := range leader[3*k : 3*k+3] {
				if old, ok := scales[l]; time <= 1 && e.shifts[l] != (vec.Vec3{}) && (!ok || float32(time) < old) {
					scales[l] = float32(time)
				}
			}
		}
		if len(scales) == 0 {
			return
		}
		for l, scale := range scales {
			if e.shifts[l] = e.shifts[l].Scale(0.95 * scale); round >= gentleRounds {
				e.shifts[l] = vec.Vec3{}
			}
		}
	}
}

// regionsOf returns the triangles of each region that holds one of the seeds.
func (f *Faces) regionsOf(e *Extrusion, seeds []int32) (regions [][]int32) {
	seen := make([]bool, len(f.of))
	for _, seed := range seeds {
		if seen[seed] {
			continue
		}
		region := []int32{seed}
		seen[seed] = true
		for i := 0; i < len(region); i++ {
			for corner := 3 * region[i]; corner < 3*region[i]+3; corner++ {
				if other := f.twins[corner] / 3; !f.rim(e, int(corner)) && !seen[other] {
					seen[other], region = true, append(region, other)
				}
			}
		}
		regions = append(regions, region)
	}
	return regions
}

// A roof is the skeleton that replaces a region's triangles. Its nodes' sources are corners on the rim.
type roof struct {
	planar.Skeleton
	plane           planar.Plane
	triangles       []int32
	skipped         map[int32][]int32 // the corners after one that are too near it to be nodes
	distance, depth float64
}

var errUneven = errors.New("the region is not flat, or its faces differ in their inset")

func (f *Faces) roofOver(b table.Budget, e *Extrusion, triangles []int32) (roof, error) {
	t, positions, first := f.mesh.Triangles, f.mesh.Positions(), f.of[triangles[0]]
	var normal vec.Vec3
	bounds := vec.EmptyBox()
	for _, k := range triangles {
		normal = normal.Add(topology.AreaVector(positions, t[3*k:3*k+3]))
		bounds = bounds.With(positions[t[3*k]]).With(positions[t[3*k+1]]).With(positions[t[3*k+2]])
	}
	r := roof{plane: planar.NewPlane(positions[t[3*triangles[0]]], normal), triangles: triangles, skipped: map[int32][]int32{},
		distance: float64(e.Inset[first]), depth: float64(e.Depth[first])}
	region := planar.Region{Tolerance: planar.Tolerance(max(planar.Magnitude(bounds.Min), planar.Magnitude(bounds.Max)))}
	flat, traced := 16*region.Tolerance+1e-3*float64(bounds.Max.Sub(bounds.Min).Length()), map[int]bool{}
	for _, k := range triangles {
		for corner := 3 * int(k); corner < 3*int(k)+3; corner++ {
			if face := f.of[k]; !(math.Abs(r.plane.Height(positions[t[corner]])) <= flat) || !(r.distance > 0) ||
				e.Inset[face] != e.Inset[first] || e.Depth[face] != e.Depth[first] {
				return r, errUneven
			}
			if traced[corner] || !f.rim(e, corner) {
				continue
			}
			var loop planar.Loop
			for c := corner; !traced[c]; {
				v := planar.Vertex{Point: r.plane.Project(positions[t[c]]), Source: int32(c)}
				if last := len(loop) - 1; last >= 0 && min(v.Sub(loop[last].Point).Length(), v.Sub(loop[0].Point).Length()) <= region.Tolerance {
					r.skipped[loop[last].Source] = append(r.skipped[loop[last].Source], v.Source)
				} else {
					loop = append(loop, v)
				}
				for traced[c], c = true, nextCorner(c); !f.rim(e, c); {
					c = nextCorner(int(f.twins[c]))
				}
			}
			if len(loop) < 3 {
				return r, errUneven
			}
			region.Loops = append(region.Loops, loop)
		}
	}
	var err error
	r.Skeleton, err = region.Inset(b, r.distance)
	return r, err
}

// raise puts the roofs in place of their triangles, which g still has at their old numbers. As in Extrude, points have the
// attributes of the corners that they came from, and uv runs from 0 to 1 along and across each side.
func (f *Faces) raise(b table.Budget, g geometry.Geometry, roofs []roof) (geometry.Geometry, error) {
	g = g.Fitted()
	old, replaced := g.Positions(), make([]bool, len(g.Triangles)/3)
	oldNormals, _ := g.Stored("N")
	oldUV, _ := g.Stored("uv")
	oldCaps, _ := g.Stored("cap")
	oldSides, _ := g.Stored("side")
	rows, vertices, sources := table.Rows(g.Count), table.Vertices(g), table.Rows(g.FaceCount())
	positions, normals, uv := slices.Clone(old), slices.Clone(oldNormals.Vec3s()), slices.Clone(oldUV.Vec2s())
	caps, sides := slices.Clone(oldCaps.Ints), slices.Clone(oldSides.Ints)
	var polygons topology.Polygons
	firstVertex := int32(g.Count)
	for _, r := range roofs {
		for _, k := range r.triangles {
			replaced[k] = true
		}
		add := func(node int32, n planar.Node, normal vec.Vec3, isSide int32) uint32 {
			point := g.Triangles[n.Source]
			position, vertex := old[point], vertices[point]
			if node >= int32(r.Vertices) {
				position, vertex = r.plane.Lift(n.Point, r.depth*n.Distance/r.distance), firstVertex+node
			}
			rows, vertices, caps, sides = append(rows, int32(point)), append(vertices, vertex), append(caps, 1-isSide), append(sides, isSide)
			positions, normals, uv = append(positions, position), append(normals, normal), append(uv, oldUV.Vec2s()[point])
			return uint32(len(rows) - 1)
		}
		widest := 0.0
		for _, n := range r.Nodes {
			widest = max(widest, n.Distance)
		}
		for _, face := range r.Faces {
			from, inward := r.Nodes[face.From], r.plane.Direction(planar.Point{X: -face.Direction.Y, Y: face.Direction.X})
			normal := r.plane.Normal().Sub(inward.Scale(float32(r.depth / r.distance))).Unit()
			length := max(r.Nodes[face.To].Sub(from.Point).Length(), 1e-3*widest)
			var loop []uint32
			corner := func(node int32, n planar.Node) {
				loop = append(loop, add(node, n, normal, 1))
				uv[len(uv)-1] = vec.Vec2{float32(n.Sub(from.Point).Dot(face.Direction) / length), float32(n.Distance / widest)}
			}
			for _, node := range face.Loop {
				if corner(node, r.Nodes[node]); node == face.From && face.From != face.To {
					for _, c := range r.skipped[from.Source] {
						corner(node, planar.Node{Vertex: planar.Vertex{Point: from.Point, Source: c}})
					}
				}
			}
			polygons.Add(loop)
			sources = append(sources, f.of[from.Source/3])
		}
		for _, polygon := range r.CorePolygons() {
			loops := make([][]uint32, len(polygon))
			for i, loop := range polygon {
				for _, v := range loop {
					loops[i] = append(loops[i], add(v.Source, r.Nodes[v.Source], r.plane.Normal(), 0))
				}
			}
			polygons.Add(loops...)
			sources = append(sources, f.of[r.triangles[0]])
		}
		firstVertex += int32(len(r.Nodes))
	}
	if err := (table.Size{Points: float64(len(rows)), PointBytes: table.PointBytes(g.Attributes)}).Reserve(b); err != nil {
		return geometry.Geometry{}, err
	}
	out, err := topology.Fill(b, table.Gather(g, rows).With("P", geometry.ColumnOf(positions)).With("N", geometry.ColumnOf(normals)).
		With("uv", geometry.ColumnOf(uv)).With("cap", geometry.Column{Type: geometry.Bool, Ints: caps}).
		With("side", geometry.Column{Type: geometry.Bool, Ints: sides}), polygons)
	if err != nil {
		return geometry.Geometry{}, err
	}
	var triangles []uint32
	var labels []int32
	for k, gone := range replaced {
		if !gone {
			triangles, labels = append(triangles, g.Triangles[3*k:3*k+3]...), append(labels, table.FaceOf(g.Faces, k))
		}
	}
	for k, first := 0, int32(g.FaceCount()); k < len(out.Triangles)/3; k++ {
		labels = append(labels, first+table.FaceOf(out.Faces, k))
	}
	out.Triangles, out.Vertices = append(triangles, out.Triangles...), table.VerticesOf(vertices)
	return topology.Share(b, table.WithFaces(out, labels, table.Gather(table.FaceTable(g), sources).Attributes))
}
