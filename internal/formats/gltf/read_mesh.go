package gltf

import (
	"fmt"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
)

// A part is a primitive in its bind pose, with what deforms it.
type part struct {
	rest       geometry.Geometry
	targets    [][]geometry.Attribute // the displacements of each morph target; nil for one whose weight stays 0
	influences []influence
	uv         *uvTransform
	faceted    bool // it has no normals, and its points have not been split for flat ones
}

// parts returns the primitives of a node's mesh. If it deforms over time, their topology suits every pose.
func (r *reader) parts(m *model, node integer, deforms bool) (parts []part, err error) {
	i := *r.Nodes[node].Mesh
	r.noteMesh(i)
	for k, p := range r.Meshes[i].Primitives {
		positions, ok := p.Attributes["POSITION"]
		if !ok {
			r.Warnf("a primitive of meshes[%d] is left out: it has no POSITION", i)
			continue
		}
		if a, err := r.Accessors.at("accessors", positions); err == nil && a.BufferView == nil && a.Sparse == nil {
			r.Warnf("a primitive of meshes[%d] has only zeros for positions; if the model is compressed, export it again without that", i)
		}
		one, used, err := r.primitive(p, deforms)
		if err == nil {
			err = r.deformers(&one, p, used, m, node)
		}
		if err == nil && p.Material != nil {
			err = r.applyMaterial(&one, *p.Material)
		}
		if err != nil {
			return nil, fmt.Errorf("meshes[%d].primitives[%d]: %w", i, k, err)
		}
		parts = append(parts, one)
	}
	return parts, nil
}

// sourceRow is an attribute that follows points through a step that copies and drops them.
const sourceRow = "#row"

// withSourceRows applies such a step to g, and returns which of g's points each new point was.
func withSourceRows(g geometry.Geometry, step func(geometry.Geometry) (geometry.Geometry, error)) (geometry.Geometry, []int32, error) {
	g, err := step(g.With(sourceRow, geometry.Column{Type: geometry.Int, Ints: table.Rows(g.Count)}))
	rows, _ := g.Stored(sourceRow)
	return g.Without(sourceRow), rows.Ints, err
}

// primitive returns a primitive's points and topology, and the rows of its accessors that the points come from.
func (r *reader) primitive(p primitive, deforms bool) (one part, used selection, err error) {
	g, err := r.points(p.Attributes)
	if err != nil {
		return one, used, err
	}
	indices, used, err := r.indices(p, g.Count)
	if err != nil {
		return one, used, fmt.Errorf("indices: %w", err)
	}
	triangles, paths, err := connect(or(p.Mode, modeTriangles), indices)
	if err != nil {
		return one, used, err
	}
	_, smooth := g.Stored("N")
	if one.faceted = !smooth; one.faceted && deforms && len(triangles) > 0 { // Any edge may become a hard one.
		corners := make([]int32, len(triangles))
		for h, point := range triangles {
			corners[h], triangles[h] = int32(point), uint32(h)
		}
		used, one.faceted = used.narrow(corners), false
	}
	size := table.Size{Triangles: float64(len(indices) / 3)}
	if used.rows != nil { // otherwise it shares its accessors' columns
		size.Points, size.PointBytes = float64(len(used.rows)), table.PointBytes(g.Attributes)
	}
	if err := size.Reserve(r); err != nil {
		return one, used, err
	}
	if used.rows != nil {
		g = table.Gather(g, used.rows)
	}
	if g.Triangles = triangles; len(paths) > 0 {
		var rows []int32
		g, rows, err = withSourceRows(g, func(g geometry.Geometry) (geometry.Geometry, error) { return formats.WithPaths(r, g, paths) })
		used = used.narrow(rows)
	}
	one.rest = g
	return one, used, err
}

// joinParts returns a mesh's parts as one geometry, in a pose.
func joinParts(s formats.Source, parts []part, pose pose) (_ geometry.Geometry, err error) {
	posed := make([]geometry.Geometry, len(parts))
	for k, p := range parts {
		g := p.rest
		if pose.weights != nil || pose.joints != nil {
			if err := (table.Size{Points: float64(g.Count), PointBytes: table.PointBytes(g.Attributes)}).Reserve(s); err != nil {
				return g, err
			}
		}
		if g = p.morph(pose); pose.joints != nil {
			g = p.skin(g, pose)
		}
		if p.uv != nil {
			g = p.uv.apply(g)
		}
		if g, err = s.Finish(g); err == nil && p.faceted {
			g, err = meshes.CuspNormals(s, g, 0)
		}
		if posed[k] = g; err != nil {
			return g, err
		}
	}
	if len(posed) == 1 {
		return posed[0], nil
	}
	return table.Concat(s, posed)
}

// indices returns a primitive's indices, renumbered to count only the vertices that it uses.
func (r *reader) indices(p primitive, vertices int) (indices []uint32, used selection, err error) {
	if used.of = vertices; p.Indices == nil {
		indices = make([]uint32, vertices)
		for i := range indices {
			indices[i] = uint32(i)
		}
		return indices, used, nil
	}
	c, err := r.column(*p.Indices)
	if err == nil {
		indices, err = checkIndices(c, vertices)
	}
	if err != nil {
		return nil, used, err
	}
	// Many primitives may share one large set of vertices, so the scratch is kept.
	if len(r.scratch) < vertices {
		r.scratch = make([]uint32, vertices)
	}
	if rows := table.Renumber(indices, r.scratch[:vertices]); len(rows) < vertices {
		used.rows = rows
	}
	return indices, used, nil
}

// connect returns the triangles or the paths that a mode makes of some indices.
func connect(mode integer, indices []uint32) (triangles []uint32, paths [][]uint32, err error) {
	switch n := len(indices); {
	case mode > modeTriangleFan:
		err = fmt.Errorf("%d is not a mode", mode)
	case mode == modePoints || n == 0:
	case n < 2, n < 3 && mode >= modeTriangles, mode == modeLines && n%2 != 0, mode == modeTriangles && n%3 != 0:
		err = fmt.Errorf("its %d vertices leave the last line or triangle unfinished", n)
	case mode == modeLines:
		paths = formats.Chain(indices)
	case mode == modeLineLoop:
		paths = [][]uint32{append(indices, indices[0])}
	case mode == modeLineStrip:
		paths = [][]uint32{indices}
	case mode == modeTriangles:
		triangles = indices
	case mode == modeTriangleStrip:
		triangles = formats.AppendStrip(nil, indices)
	default:
		for i := range n - 2 {
			if a, b, c := indices[i+1], indices[i+2], indices[0]; a != b && b != c && c != a {
				triangles = append(triangles, a, b, c)
			}
		}
	}
	return triangles, paths, err
}
