package meshes

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/topology"
	"github.com/procgen/procgen/vec"
)

// Faces is a mesh that is ready to be extruded.
type Faces struct {
	// Centres has a point for each face: topology's FacePoints, with cap and side.
	Centres geometry.Geometry

	mesh    geometry.Geometry
	vertex  []int32 // each point's
	of      []int32 // each triangle's face
	twins   []int32 // the corner that runs the other way along each corner's edge, or −1
	normals []vec.Vec3
	angles  []float32
}

// FacesOf prepares g's faces.
func FacesOf(b table.Budget, g geometry.Geometry) (*Faces, error) {
	if err := b.Reserve(float64(len(g.Triangles)) * float64(edgeBytes+48+table.PointBytes(g.Attributes)/3)); err != nil {
		return nil, err
	}
	m, err := topology.Of(b, table.Store(WithNormals(g), "P", "N", "uv"))
	if err != nil {
		return nil, err
	}
	f := &Faces{Centres: m.FacePoints(), mesh: m.Geometry, vertex: m.Vertex, of: make([]int32, len(g.Triangles)/3), twins: twins(g, m.Vertex)}
	f.normals, f.angles = faceNormals(g.Positions(), g.Triangles)
	for k := range f.of {
		f.of[k] = table.FaceOf(f.mesh.Faces, k)
	}
	for _, name := range []string{"cap", "side"} {
		if _, ok := f.Centres.Stored(name); !ok {
			f.Centres = f.Centres.With(name, geometry.NewColumn(geometry.Bool, f.Centres.Count))
		}
	}
	return f, nil
}

// twins returns, for each triangle corner, the one that runs the other way between the same two vertices, or −1.
func twins(g geometry.Geometry, vertex []int32) []int32 {
	shut := welded(g.Triangles, vertex)
	e := findEdges(g.Positions(), shut)
	twins, waiting := slices.Repeat([]int32{-1}, len(shut)), slices.Repeat([]int32{-1}, len(e.ends))
	for corner, edge := range e.after {
		if other := waiting[edge]; other >= 0 && shut[other] != shut[corner] {
			twins[corner], twins[other], waiting[edge] = other, int32(corner), -1
		} else {
			waiting[edge] = int32(corner)
		}
	}
	return twins
}

// An Extrusion has a value for each face. Those that are nil are not used.
type Extrusion struct {
	Selected     []int32
	Depth, Inset []float32  // Inset is for the method of that name
	Direction    []vec.Vec3 // instead of the normal
	Individual   bool       // whether adjacent selected faces are extruded separately
	Back         bool       // whether the faces also stay behind, reversed

	shifts []vec.Vec3 // how far the inset moves each leader
}

// rim reports whether the edge after a corner of a selected face bounds its region.
func (f *Faces) rim(e *Extrusion, corner int) bool {
	twin := f.twins[corner]
	return twin < 0 || e.Selected[f.of[twin/3]] == 0 || e.Individual && f.of[twin/3] != f.of[corner/3]
}

// groups returns, for each selected corner, the leader of the corners that move with it.
func (f *Faces) groups(e *Extrusion) []int32 {
	sets := table.Sets(table.Rows(len(f.twins)))
	for corner, twin := range f.twins {
		if e.Selected[f.of[corner/3]] != 0 && !f.rim(e, corner) {
			sets.Join(int32(nextCorner(corner)), twin)
		}
	}
	return sets.Leaders()
}

// A push sums the directions in which the faces or edges at a corner move.
type push struct {
	vec.Vec3
	distance, weight float32
}

func (p *push) add(direction vec.Vec3, distance, weight float32) {
	*p = push{p.Add(direction.Scale(weight)), p.distance + distance*weight, p.weight + weight}
}

// mitre returns the corner's move, with which its faces or edges move by the full distance.
func (p *push) mitre() vec.Vec3 {
	const sharpest = 0.01 // a mitre reaches no further than ten times the distance
	if !(p.weight > 0) {
		return vec.Vec3{}
	}
	mean := p.Scale(1 / p.weight)
	return mean.Scale(p.distance / p.weight / max(mean.Dot(mean), sharpest))
}

// moves returns the leaders of the groups, and each leader's offset.
func (f *Faces) moves(e *Extrusion) (leader []int32, moves []vec.Vec3) {
	leader, moves = f.groups(e), make([]vec.Vec3, len(f.twins))
	outward := make([]push, len(moves))
	for corner := range moves {
		face, direction := f.of[corner/3], f.normals[corner/3]
		if e.Selected[face] == 0 {
			continue
		}
		if e.Direction != nil {
			direction = e.Direction[face].Unit()
		}
		outward[leader[corner]].add(direction, e.Depth[face], f.angles[corner])
	}
	for corner := range moves {
		if moves[corner] = outward[corner].mitre(); e.shifts != nil {
			moves[corner] = moves[corner].Add(e.shifts[corner])
		}
	}
	return leader, moves
}

// Extrude moves the selected faces, and joins each region's old and new boundary with flat side walls. The attributes cap and
// side mark the points of each, which no other face shares. Ids are renumbered. The old faces keep their numbers, and each
// new face has the attributes of the one that it came from.
func (f *Faces) Extrude(b table.Budget, e Extrusion) (geometry.Geometry, error) {
	t, walls := f.mesh.Triangles, 0
	for corner := range t {
		if e.Selected[f.of[corner/3]] != 0 && f.rim(&e, corner) {
			walls++
		}
	}
	size := table.Size{Points: float64(2*f.mesh.Count + 5*walls), Triangles: float64(2*len(t)/3 + 2*walls), PointBytes: table.PointBytes(f.mesh.Attributes) + 64}
	if err := cmp.Or(size.Reserve(b), b.Reserve(64*float64(len(t)))); err != nil {
		return geometry.Geometry{}, err
	}
	leader, moves := f.moves(&e)
	p := f.mesh.Positions()
	oldNormals, _ := f.mesh.Stored("N")
	oldUV, _ := f.mesh.Stored("uv")
	room, corners := f.mesh.Count+5*walls, len(t)+6*walls
	if e.Back {
		room, corners = room+f.mesh.Count+walls, corners+len(t)
	}
	rows, caps, sides := bulk.Make[int32](room)[:0], bulk.Make[int32](room)[:0], bulk.Make[int32](room)[:0]
	positions, normals, uv := bulk.Make[vec.Vec3](room)[:0], bulk.Make[vec.Vec3](room)[:0], bulk.Make[vec.Vec2](room)[:0]
	// A new point's vertex is labelled by the old vertex where it stays, and by its leader where it moves.
	vertices := bulk.Make[int32](room)[:0]
	top := func(corner int) int32 { return int32(f.mesh.Count) + leader[corner] }
	base := func(corner int) int32 {
		if e.Back && e.Individual { // each face becomes a solid of its own
			return top(corner) + int32(len(t))
		}
		return f.vertex[t[corner]]
	}
	labels, sources := append(make([]int32, 0, corners/3), f.of...), table.Rows(f.Centres.Count)
	if e.Back {
		sources = append(sources, sources...)
	}
	add := func(point uint32, vertex int32, move, normal vec.Vec3, at vec.Vec2, isCap, isSide int32) uint32 {
		rows, vertices, caps, sides = append(rows, int32(point)), append(vertices, vertex), append(caps, isCap), append(sides, isSide)
		positions, normals, uv = append(positions, p[point].Add(move)), append(normals, normal), append(uv, at)
		return uint32(len(rows) - 1)
	}
	// A point that stays is made once, and one that moves once for each leader. Entries are the new point plus 1.
	// Only along a seam is a corner's point not its leader's, so few go through the map.
	stayed, seams := make([]uint32, f.mesh.Count), map[[2]uint32]uint32{}
	triangles := bulk.Make[uint32](corners)[:len(t)]
	for corner, point := range t {
		normal, face := oldNormals.Vec3s()[point], f.of[corner/3]
		if e.Selected[face] == 0 {
			if stayed[point] == 0 {
				stayed[point] = 1 + add(point, f.vertex[point], vec.Vec3{}, normal, oldUV.Vec2s()[point], 0, 0)
			}
			triangles[corner] = stayed[point] - 1
			continue
		}
		first, moved := leader[corner], uint32(0)
		key, onSeam := [2]uint32{point, uint32(first)}, t[first] != point
		if onSeam {
			moved = seams[key]
		} else if int(first) != corner {
			moved = 1 + triangles[first]
		}
		if moved == 0 {
			if e.Individual && f.normals[corner/3] != (vec.Vec3{}) {
				normal = f.normals[corner/3]
			}
			if moved = 1 + add(point, top(corner), moves[first], normal, oldUV.Vec2s()[point], 1, 0); onSeam {
				seams[key] = moved
			}
			if e.Back {
				add(point, base(corner), vec.Vec3{}, normal.Scale(-1), oldUV.Vec2s()[point], 0, 0)
			}
		}
		if triangles[corner] = moved - 1; e.Back && corner%3 == 2 {
			triangles = append(triangles, triangles[corner-2]+1, triangles[corner]+1, triangles[corner-1]+1)
			labels = append(labels, int32(f.Centres.Count)+face)
		}
	}
	for corner, left := range t {
		if next := nextCorner(corner); e.Selected[f.of[corner/3]] != 0 && f.rim(&e, corner) {
			right, up, over := t[next], moves[leader[corner]], moves[leader[next]]
			normal := p[right].Add(over).Sub(p[left]).Cross(p[left].Add(up).Sub(p[right]))
			if !table.Normalize(&normal) {
				normal = oldNormals.Vec3s()[left]
			}
			k := add(left, base(corner), vec.Vec3{}, normal, vec.Vec2{0, 0}, 0, 1)
			add(right, base(next), vec.Vec3{}, normal, vec.Vec2{1, 0}, 0, 1)
			add(right, top(next), over, normal, vec.Vec2{1, 1}, 0, 1)
			add(left, top(corner), up, normal, vec.Vec2{0, 1}, 0, 1)
			triangles = append(triangles, k, k+1, k+2, k, k+2, k+3)
			labels, sources = append(labels, int32(len(sources)), int32(len(sources))), append(sources, f.of[corner/3])
		}
	}
	out := table.Gather(table.Only(f.mesh, "id", "P", "N", "uv"), rows)
	out.Triangles, out.Vertices = triangles, table.VerticesOf(vertices)
	out = table.WithFaces(out, labels, table.Gather(table.Only(table.FaceTable(f.mesh), "cap", "side"), sources).Attributes)
	return out.With("P", geometry.ColumnOf(positions)).With("N", geometry.ColumnOf(normals)).With("uv", geometry.ColumnOf(uv)).
		With("cap", geometry.Column{Type: geometry.Bool, Ints: caps}).With("side", geometry.Column{Type: geometry.Bool, Ints: sides}), nil
}
