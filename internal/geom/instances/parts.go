package instances

import (
	"cmp"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/material"
	"github.com/procgen/procgen/vec"
)

// A Part is what one draw call shows.
type Part struct {
	// Mesh has no prototypes or materials, and not both triangles and curves. With triangles it has N.
	Mesh geometry.Geometry
	// Material is nil where the geometry names none.
	Material *material.Material
	// Places, if not nil, are the instance points at which Mesh is drawn, using their P, orient, scale, color and data0 to data3.
	Places *geometry.Geometry
}

// mostFlattened is how many placements nested instances may multiply to before the inner ones are realised instead.
const mostFlattened = 1 << 20

// Split returns the parts of geometry that is not live: the plain ones by material, then the instanced ones by prototype
// and material. It leaves out what is empty. Nested instances become one list of placements, unless that would
// shear them or make too many; then their prototype is realised.
func Split(b table.Budget, g geometry.Geometry) ([]Part, error) {
	return splitter{realizer{b, map[*geometry.Geometry]table.Size{}}, map[*geometry.Geometry][]Part{}, false}.split(&g)
}

// SplitAll is Split that loses no point. A point that no triangle or curve uses either stays in its mesh, or joins a part of points.
func SplitAll(b table.Budget, g geometry.Geometry) ([]Part, error) {
	return splitter{realizer{b, map[*geometry.Geometry]table.Size{}}, map[*geometry.Geometry][]Part{}, true}.split(&g)
}

// Meshes returns g realised, as plain parts: what to draw at each placement of a live stream that has g as a prototype.
func Meshes(b table.Budget, g geometry.Geometry) ([]Part, error) {
	flat, err := Realize(b, g)
	if err != nil {
		return nil, err
	}
	return Split(b, flat)
}

type splitter struct {
	realizer
	done      map[*geometry.Geometry][]Part
	keepLoose bool
}

func (s splitter) split(g *geometry.Geometry) ([]Part, error) {
	if parts, ok := s.done[g]; ok {
		return parts, nil
	}
	plain, err := Plain(s.budget, *g)
	if err != nil {
		return nil, err
	}
	parts, err := s.plainParts(plain)
	if err != nil || len(g.Prototypes) == 0 {
		return parts, err
	}
	for _, set := range groups(*g) {
		if set.prototype < 0 {
			continue
		}
		places, err := s.subset(*g, set.rows)
		if err != nil {
			return nil, err
		}
		placed, err := s.placed(&g.Prototypes[set.prototype], table.Only(places))
		if err != nil {
			return nil, err
		}
		for _, p := range placed {
			p.Material = cmp.Or(p.Material, set.material)
			parts = append(parts, p)
		}
	}
	s.done[g] = parts
	return parts, s.budget.Reserve(float64(len(parts)) * partBytes)
}

// partBytes is about what a Part costs, beside its columns.
const partBytes = 512

// A group is the points that share a prototype and a material.
type group struct {
	prototype, index int32
	material         *material.Material
	rows             []int32 // nil for all
}

func groups(g geometry.Geometry) []group {
	prototypes, _ := g.Stored(geometry.PrototypeIndex)
	materials, _ := g.Stored(geometry.MaterialIndex)
	var all []group
	places := map[[2]int32]int{}
	last, at := [2]int32{-2}, 0
	for i := range g.Count {
		key := [2]int32{table.Index(prototypes.Ints, i, len(g.Prototypes)), table.Index(materials.Ints, i, len(g.Materials))}
		if key != last {
			var ok bool
			if at, ok = places[key]; !ok {
				at, places[key] = len(all), len(all)
				all = append(all, group{prototype: key[0], index: key[1]})
				if key[1] >= 0 {
					all[at].material = g.Materials[key[1]]
				}
			}
			last = key
		}
		if prototypes.Ints == nil && materials.Ints == nil {
			break
		}
		all[at].rows = append(all[at].rows, int32(i))
	}
	slices.SortFunc(all, func(a, b group) int {
		return cmp.Or(cmp.Compare(a.prototype, b.prototype), cmp.Compare(a.index, b.index))
	})
	return all
}

// subset returns some of g's points, with no prototypes or materials.
func (s splitter) subset(g geometry.Geometry, rows []int32) (geometry.Geometry, error) {
	g = g.Without(geometry.PrototypeIndex).Without(geometry.MaterialIndex)
	g.Prototypes, g.Materials = nil, nil
	if rows == nil || len(rows) == g.Count {
		return g, nil
	}
	size := table.Size{Points: float64(len(rows)), PointBytes: table.PointBytes(g.Attributes)}
	if err := size.Reserve(s.budget); err != nil {
		return geometry.Geometry{}, err
	}
	return table.Gather(g, rows), nil
}

func (s splitter) plainParts(g geometry.Geometry) ([]Part, error) {
	g = meshes.WithNormals(g)
	sets := groups(g)
	bare, _ := s.subset(g, nil)
	if len(sets) == 1 && (len(g.Triangles) == 0 || len(g.Curves) == 0) {
		return []Part{{Mesh: bare, Material: sets[0].material}}, nil
	}
	indices, _ := g.Stored(geometry.MaterialIndex)
	triangles, curves := make([][]uint32, 1+len(g.Materials)), make([][]geometry.Curve, 1+len(g.Materials))
	sources, hasFaces := make([][]int32, len(triangles)), table.HasFaces(g)
	for source := range int32(len(g.Triangles) / 3) {
		t := g.Triangles[3*source : 3*source+3]
		k := 1 + table.Index(indices.Ints, int(t[0]), len(g.Materials))
		if triangles[k] = append(triangles[k], t...); hasFaces {
			sources[k] = append(sources[k], source)
		}
	}
	for _, c := range g.Curves {
		if c.Count > 0 {
			k := 1 + table.Index(indices.Ints, int(c.Start), len(g.Materials))
			curves[k] = append(curves[k], c)
		}
	}
	var used []bool
	if s.keepLoose {
		used = table.Used(g)
	}
	var parts []Part
	points, places := table.Store(table.Only(bare), "id"), make([]uint32, g.Count)
	for _, set := range sets {
		surface, lines := triangles[1+set.index], curves[1+set.index]
		rows := [3][]int32{table.Renumber(surface, places), renumberCurves(lines)}
		if len(surface)+len(lines) == 0 {
			rows[2] = set.rows
		} else if s.keepLoose {
			if rows[2] = slices.Clone(set.rows); set.rows == nil {
				rows[2] = table.Rows(g.Count)
			}
			rows[2] = slices.DeleteFunc(rows[2], func(i int32) bool { return used[i] })
		}
		for k, shape := range [3]geometry.Geometry{{Triangles: surface}, {Curves: lines}, {}} {
			if len(rows[k]) == 0 {
				continue
			}
			mesh, err := s.subset(points, rows[k])
			if err != nil {
				return nil, err
			}
			mesh.Triangles, mesh.Curves = shape.Triangles, shape.Curves
			if len(mesh.Triangles) > 0 {
				mesh.Vertices = table.GatherVertices(g, rows[k])
				mesh = table.SplitFaces(table.GatherFaces(mesh, g, sources[1+set.index]))
			}
			parts = append(parts, Part{Mesh: mesh, Material: set.material})
		}
	}
	return parts, s.budget.Reserve(4 * float64(len(g.Triangles)+len(g.Faces)+len(g.Vertices)))
}

// renumberCurves does for curves what table.Renumber does for triangles.
func renumberCurves(curves []geometry.Curve) (rows []int32) {
	for k, c := range curves {
		curves[k].Start = int32(len(rows))
		for i := range c.Count {
			rows = append(rows, c.Start+i)
		}
	}
	return rows
}

// placed returns the parts of a prototype that is instanced on some points.
func (s splitter) placed(prototype *geometry.Geometry, places geometry.Geometry) ([]Part, error) {
	inner, err := s.split(prototype)
	if err != nil {
		return nil, err
	}
	parts := slices.Clone(inner)
	for k, p := range inner {
		if p.Places == nil {
			parts[k].Places = &places
			continue
		}
		count := float64(places.Count) * float64(p.Places.Count)
		if places.Count == 1 || count <= mostFlattened {
			if err := (table.Size{Points: count, PointBytes: 120}).Reserve(s.budget); err != nil {
				return nil, err
			}
			if flat, ok := flatten(places, *p.Places); ok {
				parts[k].Places = &flat
				continue
			}
		}
		whole := *p.Places
		whole.Prototypes = []geometry.Geometry{p.Mesh}
		if parts[k].Mesh, err = Realize(s.budget, whole); err != nil {
			return nil, err
		}
		parts[k].Places = &places
	}
	return parts, nil
}

// flatten combines each inner instance with each outer one. It returns false if one would be sheared.
func flatten(outer, inner geometry.Geometry) (geometry.Geometry, bool) {
	n := outer.Count * inner.Count
	positions, rotations, scales := make([]vec.Vec3, n), make([]vec.Vec4, n), make([]vec.Vec3, n)
	outerRows, innerRows := make([]int32, n), make([]int32, n)
	outerPose, innerPose := poses(outer), poses(inner)
	for i := range outer.Count {
		pose := outerPose(i)
		m := pose.Matrix()
		for k := range inner.Count {
			own, at := innerPose(k), i*inner.Count+k
			factors, sheared := pose.stretch(vec.Vec4(own.Rotate))
			if sheared {
				return geometry.Geometry{}, false
			}
			positions[at], rotations[at], scales[at] = m.Point(own.Translate), pose.rotation(vec.Vec4(own.Rotate)), own.Scale.Mul(factors)
			outerRows[at], innerRows[at] = int32(i), int32(k)
		}
	}
	flat := geometry.Points(positions).With("orient", geometry.ColumnOf(rotations)).With("scale", geometry.ColumnOf(scales))
	for _, name := range []string{"color", "data0", "data1", "data2", "data3"} {
		over, isOuter := outer.Stored(name)
		under, isInner := inner.Stored(name)
		switch {
		case isOuter && isInner && name == "color":
			colors := make([]vec.Vec4, n)
			for i, by := range over.Vec4s() {
				tint(colors[i*inner.Count:], under.Vec4s(), by)
			}
			flat = flat.With(name, geometry.ColumnOf(colors))
		case isOuter:
			flat = flat.With(name, table.GatherColumn(over, outerRows))
		case isInner:
			flat = flat.With(name, table.GatherColumn(under, innerRows))
		}
	}
	return flat, true
}
