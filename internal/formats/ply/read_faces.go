package ply

import (
	"math"
	"slices"
	"strconv"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/vec"
)

// An indexList holds the values of a list property that names vertices. Its property is nil if the file has no such list.
type indexList struct {
	*property
	indices []uint32
}

// rows yields the number of each row, and its indices.
func (l *indexList) rows(yield func(int, []uint32) bool) {
	if l.property == nil {
		return
	}
	start := int32(0)
	for row, end := range l.ends {
		if !yield(row, l.indices[start:end]) {
			return
		}
		start = end
	}
}

type faces struct {
	indexList
	element  *element
	colors   []vec.Vec4 // one for each face, or nil
	texcoord *property  // a list of u and v for each corner, or nil
	uvs      []float32
}

// restart stands for the −1 that separates triangle strips.
const restart = math.MaxUint32

// index checks that a number names a vertex.
func (r *reader) index(x float64) uint32 {
	if !(x >= 0 && x < float64(r.points.Count)) {
		r.in.failf("there is no vertex %.0f: they count from 0, and the file has %d", x, r.points.Count)
	}
	return uint32(x)
}

// grow makes room for more values in a list. It reserves the memory, and a refusal stops the decoder.
func grow[T uint32 | float32](r *reader, values []T, more int) []T {
	if r.in.err == nil {
		r.in.err = r.Reserve(4 * float64(more))
	}
	if r.in.err != nil {
		return values
	}
	return append(make([]T, 0, cap(values)+more), values...)
}

// planIndices stores an element's list of vertices, if it has one. A row is expected to have perRow entries.
func (r *reader) planIndices(l *indexList, e *element, perRow int) error {
	if l.property = e.findList("vertex_indices", "vertex_index"); l.property == nil {
		return nil
	}
	if err := r.Reserve(4 * float64(e.count)); err != nil {
		return err
	}
	l.ends, l.indices = make([]int32, 0, e.count), grow(r, l.indices, perRow*e.count)
	strips := l == &r.strips
	l.store = func(_ int, x float64) {
		if len(l.indices) == cap(l.indices) {
			l.indices = grow(r, l.indices, len(l.indices)/2+16)
		}
		if strips && (x == -1 || x == restart) {
			l.indices = append(l.indices, restart)
		} else {
			l.indices = append(l.indices, r.index(x))
		}
	}
	return r.in.err
}

func (r *reader) planFaces(e *element) error {
	f := &r.faces
	if err := r.planIndices(&f.indexList, e, 3); err != nil {
		return err
	} else if f.property == nil {
		r.Warnf("its faces are left out: they have no list named vertex_indices")
		return nil
	}
	if f.element, f.colors = e, r.planColors(e); f.colors != nil {
		if _, painted := r.points.Stored("color"); painted {
			r.Warnf("its vertex colours are replaced by the colours of its faces")
		}
	}
	if f.texcoord = e.findList("texcoord"); f.texcoord != nil {
		f.uvs = grow(r, f.uvs, 6*e.count)
		f.texcoord.store = func(_ int, x float64) {
			if len(f.uvs) == cap(f.uvs) {
				f.uvs = grow(r, f.uvs, len(f.uvs)/2+16)
			}
			f.uvs = append(f.uvs, float32(x))
		}
	}
	return r.Reserve(16 * float64(len(f.colors)))
}

func (r *reader) planStrips(e *element) error { return r.planIndices(&r.strips, e, 3) }

func (r *reader) planEdges(e *element) error {
	if ends := e.find("vertex1", "vertex2"); ends != nil {
		if err := r.Reserve(8 * float64(e.count)); err != nil {
			return err
		}
		r.segments = make([]uint32, 2*e.count)
		for k, p := range ends {
			p.store = func(row int, x float64) { r.segments[2*row+k] = r.index(x) }
		}
		return nil
	}
	err := r.planIndices(&r.lines, e, 2)
	if r.lines.property == nil {
		r.Warnf("its edges are left out: they lack the properties vertex1 and vertex2")
	}
	return err
}

// paths returns the file's edges joined end to end.
func (r *reader) paths() [][]uint32 {
	for _, line := range r.lines.rows {
		for i := 1; i < len(line); i++ {
			r.segments = append(r.segments, line[i-1], line[i])
		}
	}
	return formats.Chain(r.segments)
}

// withTriangles adds the faces and the triangle strips. Most PLY files show a seam by repeating a position.
func (r *reader) withTriangles(g geometry.Geometry) (_ geometry.Geometry, err error) {
	if g.Triangles, g.Faces, err = r.triangulate(g.Positions()); err != nil {
		return g, err
	}
	if r.faces.colors == nil && len(r.faces.uvs) == 0 {
		return table.JoinCoincident(g), nil
	}
	// Normals are computed before points are split, so that a seam is not a hard edge.
	if g, err = r.splitSeams(meshes.WithNormals(g)); err == nil {
		g.Triangles, g.Faces, err = r.triangulate(g.Positions())
	}
	return table.JoinCoincident(g), err
}

// triangulate may return the faces' own list of indices.
func (r *reader) triangulate(positions []vec.Vec3) (triangles, faces []uint32, _ error) {
	count, allTriangles := len(r.strips.indices), r.strips.property == nil
	for _, face := range r.faces.rows {
		count, allTriangles = count+max(len(face)-2, 0), allTriangles && len(face) == 3
	}
	if allTriangles {
		return r.faces.indices, nil, nil
	}
	if err := (table.Size{Triangles: float64(count)}).Reserve(r); err != nil {
		return nil, nil, err
	}
	var t formats.Triangulator
	t.Triangles = make([]uint32, 0, 3*count)
	position := func(i uint32) vec.Vec3 { return positions[i] }
	for i, face := range r.faces.rows {
		if len(face) < 3 {
			r.omitted.Add("these faces have fewer than three vertices, and are left out", strconv.Itoa(i))
		} else {
			t.Add(face, position)
		}
	}
	for _, row := range r.strips.rows {
		for len(row) > 0 {
			end := slices.Index(row, restart)
			if end < 0 {
				end = len(row)
			}
			for triangle := range slices.Chunk(formats.AppendStrip(nil, row[:end]), 3) {
				t.Add(triangle, position)
			}
			row = row[min(end+1, len(row)):]
		}
	}
	return t.Triangles, t.Faces, nil
}

// A corner is what a face gives to one of its vertices.
type corner struct {
	uv    vec.Vec2
	color vec.Vec4
}

// splitSeams gives the points their faces' colours and texture coordinates. Where faces disagree about a point,
// it is duplicated at the end of the table, and the faces' indices are changed to match.
func (r *reader) splitSeams(g geometry.Geometry) (geometry.Geometry, error) {
	f := &r.faces
	splitter := formats.NewSplitter[corner](g.Count)
	oldUVs, _ := g.Lookup("uv")
	oldColors, _ := g.Lookup("color")
	start := int32(0)
	for i, face := range f.rows {
		var uvs []float32
		if f.texcoord != nil {
			if uvs, start = f.uvs[start:f.texcoord.ends[i]], f.texcoord.ends[i]; len(uvs) != 0 && len(uvs) != 2*len(face) {
				r.omitted.Add("texcoord does not have two numbers for each corner of these faces", strconv.Itoa(i))
			}
		}
		for k, vertex := range face {
			c := corner{uv: oldUVs.Vec2s()[vertex]}
			if 2*k+1 < len(uvs) {
				c.uv = vec.Vec2{uvs[2*k], 1 - uvs[2*k+1]}
			}
			if f.colors != nil {
				c.color = f.colors[i]
			}
			face[k] = splitter.Point(vertex, c)
		}
		if i%(1<<14) == 0 {
			if err := (table.Size{Points: float64(len(splitter.Vertices)), PointBytes: splitter.PointBytes()}).Check(r); err != nil {
				return g, err
			}
		}
	}
	count := len(splitter.Vertices)
	if err := (table.Size{Points: float64(count), PointBytes: table.PointBytes(g.Attributes) + 24}).Reserve(r); err != nil {
		return g, err
	}
	g = table.Gather(g, splitter.Vertices)
	if len(f.uvs) > 0 {
		g = g.With("uv", geometry.ColumnOf(pick(splitter, oldUVs.Vec2s(), func(c corner) vec.Vec2 { return c.uv })))
	}
	if f.colors != nil {
		g = g.With("color", geometry.ColumnOf(pick(splitter, oldColors.Vec4s(), func(c corner) vec.Vec4 { return c.color })))
	}
	return g, nil
}

// pick returns each point's value: from its corner, or from old if no face uses it.
func pick[V any](s *formats.Splitter[corner], old []V, value func(corner) V) []V {
	values := make([]V, len(s.Vertices))
	for i, c := range s.Corners {
		if s.Used(i) {
			values[i] = value(c)
		} else {
			values[i] = old[i]
		}
	}
	return values
}
