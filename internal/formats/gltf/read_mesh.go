package gltf

import (
	"fmt"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/table"
)

// mesh returns a node's mesh, in that node's pose.
func (r *reader) mesh(node integer) (geometry.Geometry, error) {
	pose, err := r.pose(node)
	if err != nil {
		return geometry.Geometry{}, err
	}
	var parts []geometry.Geometry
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
		g, err := r.primitive(p, pose)
		if err != nil {
			return g, fmt.Errorf("meshes[%d].primitives[%d]: %w", i, k, err)
		}
		parts = append(parts, g)
	}
	// glTF has only triangles, and shows a seam by repeating a position.
	if len(parts) == 1 {
		return table.JoinCoincident(parts[0]), nil
	}
	g, err := table.Concat(r, parts)
	return table.JoinCoincident(g), err
}

func (r *reader) primitive(p primitive, pose pose) (geometry.Geometry, error) {
	g, err := r.points(p.Attributes)
	if err != nil {
		return g, err
	}
	indices, used, err := r.indices(p, g.Count)
	if err != nil {
		return g, fmt.Errorf("indices: %w", err)
	}
	size := table.Size{Triangles: float64(len(indices) / 3)}
	if used.rows != nil {
		g = table.Gather(g, used.rows)
	}
	if used.rows != nil || pose.weights != nil || pose.joints != nil { // otherwise it shares its accessors' columns
		size.Points, size.PointBytes = float64(g.Count), table.PointBytes(g.Attributes)
	}
	_, smooth := g.Stored("N")
	err = size.Reserve(r)
	if err == nil {
		g, err = r.morph(g, p, used, pose.weights)
	}
	var paths [][]uint32
	if err == nil {
		g.Triangles, paths, err = connect(or(p.Mode, modeTriangles), indices)
	}
	if err == nil && pose.joints != nil {
		g, err = r.skin(g, p, used, pose)
	}
	if err == nil {
		g, err = formats.WithPaths(r, g, paths)
	}
	if err == nil && p.Material != nil {
		g, err = r.applyMaterial(g, *p.Material)
	}
	if err == nil {
		g, err = r.Finish(g)
	}
	if err != nil || smooth {
		return g, err
	}
	return meshes.CuspNormals(r, g, 0)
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
