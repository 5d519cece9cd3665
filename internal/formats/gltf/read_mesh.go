package gltf

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/formats"
	"github.com/procgen/procgen/internal/model/table"
)

// weigh returns about how many bytes some attributes come to, so that a small file that names one large accessor
// many times is refused before any of it is made. With most of 0 or more, only so many of their points are used.
func (r *reader) weigh(attributes map[string]whole, most int) (points, bytes float64) {
	for _, i := range attributes {
		if e, err := r.elements(i); err == nil { // reading reports a fault, with its place
			if !r.weighed[i] {
				r.weighed[i], r.decoded = true, r.decoded+4*float64(e.count*e.width)
				if e.data == nil {
					r.zeros += float64(e.count)
				}
			}
			if most >= 0 {
				e.count = min(e.count, most)
			}
			points, bytes = max(points, float64(e.count)), bytes+4*float64(e.count*e.width)
		}
	}
	return points, bytes
}

// weighMesh is weigh for a whole mesh.
func (r *reader) weighMesh(m mesh) (total float64) {
	for _, p := range m.Primitives {
		corners := -1
		if p.Indices != nil {
			if e, err := r.elements(*p.Indices); err == nil {
				corners = e.count
			}
		}
		points, bytes := r.weigh(p.Attributes, corners)
		total += bytes + 4*max(points, float64(corners))
		for k, target := range p.Targets[:min(len(p.Targets), len(m.Weights))] {
			if m.Weights[k] != 0 {
				_, bytes := r.weigh(target, -1)
				total += bytes
			}
		}
	}
	return total
}

func (r *reader) mesh(i whole) (geometry.Geometry, error) {
	var parts []geometry.Geometry
	for k, p := range r.Meshes[i].Primitives {
		if _, ok := p.Attributes["POSITION"]; !ok {
			continue
		}
		g, err := r.primitive(p, r.Meshes[i].Weights)
		if err != nil {
			return g, fmt.Errorf("meshes[%d].primitives[%d]: %w", i, k, err)
		}
		parts = append(parts, g)
	}
	if len(parts) == 1 {
		return parts[0], nil
	}
	return table.Concat(r, parts)
}

func (r *reader) primitive(p primitive, weights []float32) (geometry.Geometry, error) {
	g, err := r.points(p.Attributes)
	for k, target := range p.Targets[:min(len(p.Targets), len(weights))] {
		if err == nil && weights[k] != 0 {
			g, err = r.morph(g, target, weights[k])
		}
	}
	if err != nil {
		return g, err
	}
	var indices []uint32
	if p.Indices == nil {
		indices = make([]uint32, g.Count)
		for i := range indices {
			indices[i] = uint32(i)
		}
	} else {
		c, err := r.column(*p.Indices)
		if err == nil {
			indices, err = checkIndices(c, g.Count)
		}
		if err != nil {
			return g, fmt.Errorf("indices: %w", err)
		}
		g = r.onlyUsed(g, indices)
	}
	err = table.Size{Points: float64(g.Count), PointBytes: table.PointBytes(g.Attributes), Triangles: float64(len(indices) / 3)}.Reserve(r)
	if err == nil {
		g, err = r.connect(g, or(p.Mode, modeTriangles), indices)
	}
	if err == nil && p.Material != nil {
		g, err = r.dress(g, *p.Material)
	}
	if err != nil {
		return g, err
	}
	return r.Finish(g)
}

// morph adds a share of a target's displacements.
func (r *reader) morph(g geometry.Geometry, target map[string]whole, weight float32) (geometry.Geometry, error) {
	deltas, err := r.points(target)
	if err != nil {
		return g, fmt.Errorf("targets: %w", err)
	}
	for _, delta := range deltas.Attributes {
		if c, ok := g.Stored(delta.Name); ok && (delta.Name == "P" || delta.Name == "N") && deltas.Count > 0 {
			if deltas.Count != g.Count {
				return g, fmt.Errorf("a target has %d elements for %d vertices", deltas.Count, g.Count)
			}
			c.Floats = slices.Clone(c.Floats)
			for i, x := range delta.Floats {
				c.Floats[i] += weight * x
			}
			g = g.With(delta.Name, c)
		}
	}
	return g, nil
}

// onlyUsed returns the points that the indices name, in their order in g, and renumbers the indices.
// Its time does not depend on the others, since many primitives may share one large set of vertices.
func (r *reader) onlyUsed(g geometry.Geometry, indices []uint32) geometry.Geometry {
	if len(r.scratch) < g.Count {
		r.scratch = make([]int32, g.Count)
	}
	rows := make([]int32, 0, min(g.Count, len(indices)))
	for _, i := range indices {
		if r.scratch[i] == 0 {
			r.scratch[i], rows = 1, append(rows, int32(i))
		}
	}
	if len(rows) < g.Count {
		slices.Sort(rows)
		for place, row := range rows {
			r.scratch[row] = int32(place)
		}
		for k, i := range indices {
			indices[k] = uint32(r.scratch[i])
		}
		g = table.Gather(g, rows)
	}
	for _, row := range rows {
		r.scratch[row] = 0
	}
	return g
}

// connect gives points the topology of a mode.
func (r *reader) connect(g geometry.Geometry, mode whole, indices []uint32) (geometry.Geometry, error) {
	n := len(indices)
	switch {
	case mode > modeTriangleFan:
		return g, fmt.Errorf("%d is not a mode", mode)
	case mode == modeLines && n%2 != 0, mode == modeTriangles && n%3 != 0:
		return g, fmt.Errorf("its %d vertices leave the last line or triangle unfinished", n)
	case mode == modePoints || n < 2:
	case mode == modeLines:
		return formats.WithPaths(r, g, formats.Chain(indices))
	case mode == modeLineLoop:
		return formats.WithPaths(r, g, [][]uint32{append(indices, indices[0])})
	case mode == modeLineStrip:
		return formats.WithPaths(r, g, [][]uint32{indices})
	case mode == modeTriangles:
		g.Triangles = indices
	default:
		for i := range n - 2 {
			a, b, c := indices[i], indices[i+1+i%2], indices[i+2-i%2]
			if mode == modeTriangleFan {
				a, b, c = indices[i+1], indices[i+2], indices[0]
			}
			if a != b && b != c && c != a { // strips are stitched together with repeats
				g.Triangles = append(g.Triangles, a, b, c)
			}
		}
	}
	return g, nil
}
