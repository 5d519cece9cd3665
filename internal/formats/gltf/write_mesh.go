package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/geom/tangents"
	"github.com/procgen/procgen/vec"
)

// mesh adds a group's surfaces. Instances of the same surfaces share them, across outputs too.
func (w *writer) mesh(name string, group *formats.Group) (integer, error) {
	var materials []integer
	var key digest.Builder
	for _, s := range group.Surfaces {
		i, err := w.material(s.Material)
		if err != nil {
			return 0, err
		}
		materials, key = append(materials, i), key.Uint(uint64(i))
	}
	if group.Instances != nil {
		sum := key.Key(group.Key()).Sum()
		if i, ok := w.shared[sum]; ok {
			return i, nil
		}
		w.shared[sum] = integer(len(w.Meshes))
	}
	m, morphs := mesh{Name: name}, group.Deformation != nil && len(group.Deformation.Shapes) > 1
	for k, s := range group.Surfaces {
		g, rows, err := withSourceRows(s.Mesh, func(g geometry.Geometry) (geometry.Geometry, error) { return w.textured(g, &w.Materials[materials[k]]) })
		if err != nil {
			return 0, err
		}
		p := primitive{Attributes: w.vertices(g), Material: &materials[k]}
		if morphs {
			p.Targets = w.targets(group.Deformation, k, g, rows)
		}
		m.Primitives = append(m.Primitives, w.primitives(g, p)...)
	}
	if morphs {
		nameTargets(&m, group.Deformation)
	}
	return w.Meshes.add(m), nil
}

// textured returns g with the uv and tangents that its material needs. Stored tangents are computed again, since the mesh may
// have been transformed.
func (w *writer) textured(g geometry.Geometry, a *materialInfo) (geometry.Geometry, error) {
	if cmp.Or(a.PBR.BaseTexture, a.PBR.MetalRoughTexture, a.EmissiveTexture, a.NormalTexture, a.OcclusionTexture) != nil {
		g = table.Store(g, "uv")
	}
	if stored, _ := g.Stored("tangent"); len(g.Triangles) == 0 || a.NormalTexture == nil && stored.Type != geometry.Vec4 {
		return g, nil
	}
	return tangents.With(w.scene.Budget, meshes.WithNormals(g).Without("tangent"))
}

// primitives returns a surface as one primitive, followed by a point list if it also has loose points. p holds all but the topology.
func (w *writer) primitives(g geometry.Geometry, p primitive) []primitive {
	points := p
	points.Mode = new(modePoints)
	if len(g.Triangles) > 0 {
		p.Indices = new(w.indices(g.Triangles, g.Count))
	} else if segments := formats.Segments(g); len(segments) > 0 {
		p.Indices, p.Mode = new(w.indices(segments, g.Count)), new(modeLines)
	} else {
		return []primitive{points}
	}
	if loose := loosePoints(g); len(loose) > 0 {
		points.Indices = new(w.indices(loose, g.Count))
		return []primitive{p, points}
	}
	return []primitive{p}
}

// loosePoints returns the points that no triangle or curve uses. It skips those that only duplicate the position
// of a point in use, such as the spare copies at a sphere's poles.
func loosePoints(g geometry.Geometry) (loose []uint32) {
	used := table.Used(g)
	if !slices.Contains(used, false) {
		return nil
	}
	first, covered := table.Coincident(g.Positions()), make([]bool, g.Count)
	for i, f := range first {
		covered[f] = covered[f] || used[i]
	}
	for i, f := range first {
		if !covered[f] {
			loose = append(loose, uint32(i))
		}
	}
	return loose
}

// positions adds an accessor with its bounds.
func (w *writer) positions(all []vec.Vec3) integer {
	box, i := geometry.Points(all).Bounds(), w.column(geometry.ColumnOf(all), targetVertices)
	w.Accessors[i].Min, w.Accessors[i].Max = box.Min[:], box.Max[:]
	return i
}

// vertices adds an accessor for each attribute, and returns them by semantic.
func (w *writer) vertices(g geometry.Geometry) map[string]integer {
	attributes, written := map[string]integer{"POSITION": w.positions(g.Positions())}, []string{"P", "N"}
	if c, ok := g.Stored("N"); ok {
		attributes["NORMAL"] = w.column(c, targetVertices)
	}
	if c, _ := g.Stored("tangent"); c.Type == geometry.Vec4 && len(g.Triangles) > 0 {
		attributes["TANGENT"], written = w.column(c, targetVertices), append(written, "tangent")
	}
	for i, set := range numberedAttributes(g, "uv", geometry.Vec2) {
		attributes[fmt.Sprint("TEXCOORD_", i)], written = w.column(set.Column, targetVertices), append(written, set.Name)
	}
	for i, set := range numberedAttributes(g, "color", geometry.Vec3, geometry.Vec4) {
		if formats.OutOfRange(set.Floats) {
			attributes["_"+strings.ToUpper(set.Name)] = w.column(set.Column, targetVertices)
			set.Floats = slices.Clone(set.Floats)
			for k, x := range set.Floats {
				set.Floats[k] = number.Saturate(x)
			}
		}
		attributes[fmt.Sprint("COLOR_", i)], written = w.column(set.Column, targetVertices), append(written, set.Name)
	}
	w.addCustom(attributes, g, targetVertices, written...)
	return attributes
}

// maxSets is how many sets of texture coordinates or colours are written, which is as many as Blender and Unity hold.
const maxSets = 8

// numberedAttributes returns the attributes stem, stem1, stem2 and so on, up to the last that has one of the types.
// glTF allows no gap in the numbers, so a missing one is filled with the default value of stem, and has no name.
func numberedAttributes(g geometry.Geometry, stem string, types ...geometry.Type) (sets []geometry.Attribute) {
	for i := range maxSets {
		name := stem
		if i > 0 {
			name += strconv.Itoa(i)
		}
		if c, ok := g.Stored(name); ok && slices.Contains(types, c.Type) {
			for len(sets) < i {
				absent, _ := g.Without(stem).Lookup(stem)
				sets = append(sets, geometry.Attribute{Column: absent})
			}
			sets = append(sets, geometry.Attribute{Name: name, Column: c})
		}
	}
	return sets
}

// addCustom adds the data lanes, and the attributes that the graph itself named, as _NAME. It skips those already written.
func (w *writer) addCustom(attributes map[string]integer, g geometry.Geometry, target integer, written ...string) {
	for _, a := range g.Attributes {
		_, _, standard := geometry.Standard(a.Name)
		if slices.Contains(written, a.Name) || standard && !slices.Contains(formats.InstanceShading, a.Name) {
			continue
		}
		semantic := "_" + strings.ToUpper(a.Name)
		for _, taken := attributes[semantic]; taken || semantic == "_COLOR"; _, taken = attributes[semantic] {
			semantic += "_"
		}
		if slices.ContainsFunc(a.Ints, func(n int32) bool { return float64(float32(n)) != float64(n) }) {
			w.omitted.Add("these integer attributes lose precision, since they are written as 32-bit floats", a.Name)
		}
		attributes[semantic], written = w.column(a.Column, target), append(slices.Clip(written), a.Name)
	}
	w.omitted.Attributes("these attributes are left out; copy one to a name of your own to export it", g, written...)
	w.omitted.Attributes("glTF cannot hold these face attributes, so they are left out", table.FaceTable(g))
}

func (w *writer) indices(indices []uint32, points int) integer {
	a := accessor{ComponentType: typeUint32, Count: integer(len(indices)), Type: accessorTypes[1]}
	var block any = indices
	if points <= math.MaxUint16 { // 65,535 itself would restart a primitive
		short := make([]uint16, len(indices))
		for i, index := range indices {
			short[i] = uint16(index)
		}
		a.ComponentType, block = typeUint16, short
	}
	a.BufferView = new(w.view(block, targetIndices))
	return w.Accessors.add(a)
}
