package nodes

import (
	"cmp"
	"sync"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/geom/instances"
	"github.com/procgen/procgen/internal/geom/meshes"
	"github.com/procgen/procgen/internal/geom/spatial"
	"github.com/procgen/procgen/vec"
)

const (
	noTriangles = "this has points, but no triangles"
	notClosed   = "this is not a closed mesh, so it has no clear inside"
)

// curvesAt realises the geometry at a port that wants curves, and warns if it has only other things.
func curvesAt(c *graph.Context, port string, g geometry.Geometry) (geometry.Geometry, error) {
	g, err := instances.Realize(c, g)
	if g.Count > 0 && len(g.Curves) == 0 {
		c.Warnf(port, "this has points, but no curves")
	}
	return g, err
}

// surfaceAt is curvesAt for a port that wants triangles.
func surfaceAt(c *graph.Context, port string, g geometry.Geometry) (geometry.Geometry, error) {
	g, err := instances.Realize(c, g)
	if g.Count > 0 && len(g.Triangles) == 0 {
		c.Warnf(port, "%s", noTriangles)
	}
	return g, err
}

// solidAt realises the geometry at a port that wants a closed mesh, and warns if it is not one.
func solidAt(c *graph.Context, port string, g geometry.Geometry) (geometry.Geometry, error) {
	g, err := instances.Realize(c, g)
	if err == nil && g.Count > 0 && (len(g.Triangles) == 0 || !meshes.Closed(g)) {
		c.Warnf(port, "%s", notClosed)
	}
	return g, err
}

// An indexedMesh is realised, has normals, and can be searched.
type indexedMesh struct {
	geometry.Geometry
	index  *spatial.Mesh
	closed func() bool
	bounds func() vec.Box
}

// indexedAt prepares the geometry at a port once, however many frames or passes of a loop search it.
func indexedAt(c *graph.Context, port string, g geometry.Geometry) (indexedMesh, error) {
	return graph.Derived(c, port, func() (indexedMesh, error) {
		g, err := instances.Realize(c, g)
		if err = cmp.Or(err, c.Reserve(float64(len(g.Triangles)/3)*spatial.MeshBytes)); err != nil {
			return indexedMesh{}, err
		}
		g = meshes.WithNormals(g)
		return indexedMesh{g, spatial.NewMesh(g.Positions(), g.Triangles), sync.OnceValue(func() bool { return meshes.Closed(g) }), sync.OnceValue(g.Bounds)}, nil
	})
}

// evalAll computes several fields at every point of g. A field that was left out gives an empty column.
func evalAll(c *graph.Context, g geometry.Geometry, fields ...field.Field) (columns []geometry.Column, err error) {
	columns = make([]geometry.Column, len(fields))
	for k, f := range fields {
		if !field.Given(f) {
			continue
		}
		if columns[k], err = c.Eval(g, f); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// curvesWith is curvesAt for the port geometry, followed by evalAll.
func curvesWith(c *graph.Context, g geometry.Geometry, fields ...field.Field) (geometry.Geometry, []geometry.Column, error) {
	g, err := curvesAt(c, "geometry", g)
	if err != nil {
		return g, nil, err
	}
	columns, err := evalAll(c, g, fields...)
	return g, columns, err
}

// saturated clamps a field between 0 and 1.
func saturated(f field.Float) field.Field { return field.Call("saturate", f) }

// isZero reports whether a field is zero everywhere and always.
func isZero(f field.Field) bool {
	value, constant := field.Constant(f)
	return constant && value == vec.Vec4{}
}
