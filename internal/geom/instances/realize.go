package instances

import (
	"slices"
	"strings"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// Realize replaces each instance in g with a copy of its prototype, at any depth. The points that are not instances come first,
// and ids are renumbered.
//
// A copy's color is the prototype's times the instance's. An instance's data0 to data3 replace the prototype's. Its material and
// other attributes go to the copies that lack them.
func Realize(b table.Budget, g geometry.Geometry) (geometry.Geometry, error) {
	return realizer{b, map[*geometry.Geometry]table.Size{}}.checked(&g)
}

type realizer struct {
	budget table.Budget
	sizes  map[*geometry.Geometry]table.Size
}

func (r realizer) checked(g *geometry.Geometry) (geometry.Geometry, error) {
	if len(g.Prototypes) == 0 {
		return *g, nil
	}
	if err := r.size(g).Check(r.budget); err != nil {
		return geometry.Geometry{}, err
	}
	return r.realize(*g)
}

// uses counts the instances of each of g's prototypes, and the points that are not instances.
func uses(g *geometry.Geometry) (counts []int, plain int) {
	counts = make([]int, len(g.Prototypes))
	which, _ := g.Stored(geometry.PrototypeIndex)
	for i := range g.Count {
		if k := table.Index(which.Ints, i, len(counts)); k >= 0 {
			counts[k]++
		} else {
			plain++
		}
	}
	return counts, plain
}

// size returns a lower bound on the size of g once it is realised.
func (r realizer) size(g *geometry.Geometry) table.Size {
	size, ok := r.sizes[g]
	if ok {
		return size
	}
	counts, plain := uses(g)
	size = table.Size{Points: float64(plain), PointBytes: 12}
	if plain > 0 {
		size.Triangles = float64(len(g.Triangles) / 3)
	}
	for k, n := range counts {
		if n > 0 {
			one := r.size(&g.Prototypes[k])
			size.Points += float64(n) * one.Points
			size.Triangles += float64(n) * one.Triangles
		}
	}
	r.sizes[g] = size
	return size
}

// Plain returns the points of g that are not instances, with their triangles and curves.
func Plain(b table.Budget, g geometry.Geometry) (geometry.Geometry, error) {
	if len(g.Prototypes) == 0 {
		return g, nil
	}
	which, ok := g.Stored(geometry.PrototypeIndex)
	if !ok {
		return geometry.Geometry{}, nil
	}
	keep := make([]int32, g.Count)
	for i := range keep {
		if table.Index(which.Ints, i, len(g.Prototypes)) < 0 {
			keep[i] = 1
		}
	}
	g.Prototypes = nil
	return table.Filter(b, g.Without(geometry.PrototypeIndex).Without("orient").Without("scale"), keep, false)
}

// A copyOf is one source in the result.
type copyOf struct {
	source, point             int32 // point is −1 for the plain part
	first, corner, firstCurve int32 // where its points, triangle corners and curves begin
	firstFace                 int32
}

// A job is one level of realising.
type job struct {
	g            geometry.Geometry
	sources      []geometry.Geometry // the prototypes, realised, and then the plain part
	copies       []copyOf
	count, faces int
}

func (r realizer) realize(g geometry.Geometry) (geometry.Geometry, error) {
	counts, _ := uses(&g)
	plain, err := Plain(r.budget, g)
	if err != nil {
		return geometry.Geometry{}, err
	}
	j := job{g: g, sources: append(make([]geometry.Geometry, len(counts)), plain)}
	for k, n := range counts {
		if n == 0 || r.size(&g.Prototypes[k]).Points == 0 {
			j.sources[k] = ownAttributes(g.Prototypes[k])
			continue
		}
		if j.sources[k], err = r.checked(&g.Prototypes[k]); err != nil {
			return geometry.Geometry{}, err
		}
	}
	var size table.Size
	columns := []geometry.Geometry{geometry.Points(nil), table.Only(g, "id", "N", "uv", "orient", "scale", geometry.PrototypeIndex, geometry.MaterialIndex)}
	for k, n := range append(counts, 1) {
		s := meshes.WithNormals(j.sources[k]).Fitted()
		j.sources[k] = s
		size.Points += float64(n) * float64(s.Count)
		size.Triangles += float64(n) * float64(len(s.Triangles)/3)
		size.Curves += float64(n) * float64(len(s.Curves))
		if len(s.Curves) > 0 { // the copies have a u and a curve of their own
			columns[1] = columns[1].Without("u").Without("curve")
		}
		columns = append(columns, table.Only(s, "id", geometry.MaterialIndex))
	}
	schema, err := table.Schema(columns...)
	if err != nil {
		return geometry.Geometry{}, err
	}
	size.PointBytes = table.PointBytes(schema)
	if err := size.Reserve(r.budget); err != nil {
		return geometry.Geometry{}, err
	}
	out, err := j.withFaces(r.budget, j.topology(size))
	if err != nil {
		return geometry.Geometry{}, err
	}
	for _, a := range schema {
		_, inherited := columns[1].Stored(a.Name)
		out.Attributes = append(out.Attributes, geometry.Attribute{Name: a.Name, Column: j.column(a, inherited)})
	}
	return j.withMaterials(out), nil
}

// ownAttributes returns empty geometry with g's custom attributes, so that they exist even if there is no copy of g.
func ownAttributes(g geometry.Geometry) geometry.Geometry {
	own := table.Only(g, append(geometry.StandardNames(), geometry.PrototypeIndex, geometry.MaterialIndex)...)
	own.Materials = nil
	return table.Gather(own, nil)
}

func (j *job) each(body func(c copyOf)) {
	parallel.For(len(j.copies), table.GrainFor(len(j.copies), j.count), func(start, end int) {
		for _, c := range j.copies[start:end] {
			body(c)
		}
	})
}

// placements returns the matrix of each copy.
func (j *job) placements() func(c copyOf) vec.Mat4 {
	place := j.g.Placements()
	return func(c copyOf) vec.Mat4 {
		if c.point < 0 {
			return vec.Identity()
		}
		return place(int(c.point))
	}
}

// topology lays the copies out, and returns the result's triangles and curves.
func (j *job) topology(size table.Size) geometry.Geometry {
	var next copyOf
	j.copies = make([]copyOf, 0, j.g.Count+1)
	faces := make([]int32, len(j.sources))
	for k, s := range j.sources {
		faces[k] = int32(s.FaceCount())
	}
	add := func(source, point int32) {
		if s := &j.sources[source]; s.Count > 0 {
			next.source, next.point = source, point
			j.copies = append(j.copies, next)
			next.first += int32(s.Count)
			next.corner += int32(len(s.Triangles))
			next.firstCurve += int32(len(s.Curves))
			next.firstFace += faces[source]
		}
	}
	add(int32(len(j.g.Prototypes)), -1)
	which, _ := j.g.Stored(geometry.PrototypeIndex)
	for i := range j.g.Count {
		if k := table.Index(which.Ints, i, len(j.g.Prototypes)); k >= 0 {
			add(k, int32(i))
		}
	}
	j.count, j.faces = int(size.Points), int(next.firstFace)
	out := geometry.Geometry{Count: j.count, Triangles: bulk.Make[uint32](int(next.corner)), Curves: make([]geometry.Curve, next.firstCurve)}
	scale, _ := j.g.Stored("scale")
	j.each(func(c copyOf) {
		flip := false
		if c.point >= 0 && scale.Floats != nil {
			s := scale.Vec3s()[c.point]
			flip = (s[0] < 0) != (s[1] < 0) != (s[2] < 0) && s[0] != 0 && s[1] != 0 && s[2] != 0
		}
		moveTriangles(out.Triangles[c.corner:], j.sources[c.source].Triangles, uint32(c.first), flip)
		for k, curve := range j.sources[c.source].Curves {
			curve.Start += c.first
			out.Curves[int(c.firstCurve)+k] = curve
		}
	})
	return out
}

// withFaces gives the result the polygons, face attributes and seams of its copies.
func (j *job) withFaces(b table.Budget, out geometry.Geometry) (geometry.Geometry, error) {
	tables := make([]geometry.Geometry, len(j.sources))
	for k, s := range j.sources {
		tables[k] = table.FaceTable(s)
	}
	schema, err := table.Schema(tables...)
	if err == nil {
		err = b.Reserve(float64(j.faces) * float64(table.PointBytes(schema)))
	}
	if err == nil && slices.ContainsFunc(j.sources, func(s geometry.Geometry) bool { return s.Vertices != nil }) {
		if err = b.Reserve(4 * float64(j.count)); err == nil {
			out.Vertices = bulk.Make[uint32](j.count)
			j.each(func(c copyOf) {
				s := &j.sources[c.source]
				table.Shift(out.Vertices[c.first:][:s.Count], s.Vertices, uint32(c.first))
			})
		}
	}
	if err != nil {
		return out, err
	}
	if slices.ContainsFunc(j.sources, func(s geometry.Geometry) bool { return s.Faces != nil }) {
		out.Faces = bulk.Make[uint32](len(out.Triangles) / 3)
		j.each(func(c copyOf) {
			s := &j.sources[c.source]
			table.Shift(out.Faces[c.corner/3:][:len(s.Triangles)/3], s.Faces, uint32(c.firstFace))
		})
	}
	for _, a := range schema {
		column, own := bulk.Column(a.Type, j.faces), make([]geometry.Column, len(tables))
		for k, faces := range tables {
			own[k] = table.As(faces, a)
		}
		j.each(func(c copyOf) { table.Copy(column, int(c.firstFace), own[c.source]) })
		out.FaceAttributes = append(out.FaceAttributes, geometry.Attribute{Name: a.Name, Column: column})
	}
	return out, nil
}

func isLane(name string) bool {
	_, _, standard := geometry.Standard(name)
	return standard && strings.HasPrefix(name, "data")
}

// column returns one attribute of the result. inherited reports that the instances have values for their copies to inherit.
func (j *job) column(a geometry.Attribute, inherited bool) geometry.Column {
	out := bulk.Column(a.Type, j.count)
	own, stored := make([]geometry.Column, len(j.sources)), make([]bool, len(j.sources))
	for k, s := range j.sources {
		own[k] = table.As(s, a)
		_, stored[k] = s.Stored(a.Name)
	}
	var outer geometry.Column
	if inherited {
		outer = table.As(j.g, a)
	}
	place, lane := j.placements(), isLane(a.Name)
	var pose func(int) Pose
	if a.Name == "orient" || a.Name == "scale" {
		pose = poses(j.g)
	}
	j.each(func(c copyOf) {
		in, first := own[c.source], int(c.first)
		switch {
		case c.point < 0:
			table.Copy(out, first, in)
		case a.Name == "P":
			m := place(c)
			movePoints(out.Vec3s()[first:], in.Vec3s(), &m)
		case a.Name == "N":
			m := place(c)
			moveNormals(out.Vec3s()[first:], in.Vec3s(), &m)
		case a.Name == "v" && stored[c.source]:
			moveDirections(out.Vec3s()[first:], in.Vec3s(), place(c))
		case a.Name == "orient":
			p := pose(int(c.point))
			for i, q := range in.Vec4s() {
				out.Vec4s()[first+i] = p.rotation(q)
			}
		case a.Name == "scale":
			by := pose(int(c.point)).Scale
			for i, s := range in.Vec3s() {
				out.Vec3s()[first+i] = s.Mul(by)
			}
		case inherited && (lane || !stored[c.source]):
			table.Fill(out, first, in.Len(), outer, int(c.point))
		case inherited && a.Name == "color":
			tint(out.Vec4s()[first:], in.Vec4s(), outer.Vec4s()[c.point])
		default:
			table.Copy(out, first, in)
		}
	})
	return out
}

func tint(out, in []vec.Vec4, by vec.Vec4) {
	for i, c := range in {
		out[i] = vec.Vec4{c[0] * by[0], c[1] * by[1], c[2] * by[2], c[3] * by[3]}
	}
}

func (j *job) withMaterials(out geometry.Geometry) geometry.Geometry {
	if len(j.g.Materials) == 0 && !slices.ContainsFunc(j.sources, func(s geometry.Geometry) bool { return len(s.Materials) > 0 }) {
		return out
	}
	var palette table.Palette
	own := make([][]int32, len(j.sources))
	for k, s := range j.sources {
		own[k] = palette.Add(s)
	}
	outer, indices := palette.Add(j.g), make([]int32, j.count)
	j.each(func(c copyOf) {
		for i, k := range own[c.source] {
			if k < 0 && c.point >= 0 {
				k = outer[c.point]
			}
			indices[int(c.first)+i] = k
		}
	})
	out.Materials = palette.Materials
	return table.WithIndices(out, geometry.MaterialIndex, indices)
}
