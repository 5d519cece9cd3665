package graph_test

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/procgen/procgen/field"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/graph/nodetest"
	"github.com/procgen/procgen/internal/geom/table"
)

type oneGeometry struct {
	Geometry geometry.Geometry `port:"geometry" doc:"The mesh."`
}

// Each edit copies the struct, and knows nothing of Faces, FaceAttributes or Vertices.
func TestAPluginMayLeaveFacesAndSeamsStale(t *testing.T) {
	for name, c := range map[string]struct {
		edit                   func(g geometry.Geometry) geometry.Geometry
		faces, vertices, marks int
	}{
		"keeps all": {func(g geometry.Geometry) geometry.Geometry { return g }, 6, 8, 1},
		"turns it inside out": {func(g geometry.Geometry) geometry.Geometry {
			g.Triangles = slices.Clone(g.Triangles)
			for triangle := range slices.Chunk(g.Triangles, 3) {
				slices.Reverse(triangle)
			}
			return g
		}, 6, 8, 1},
		"drops triangles": {func(g geometry.Geometry) geometry.Geometry { g.Triangles = g.Triangles[9:]; return g }, 9, 8, 0},
		"reorders triangles": {func(g geometry.Geometry) geometry.Geometry {
			g.Triangles = slices.Concat(g.Triangles[27:], g.Triangles[:27])
			return g
		}, 12, 8, 0},
		"gives each corner a point": {func(g geometry.Geometry) geometry.Geometry {
			rows, triangles := make([]int32, 36), make([]uint32, 36)
			for i, point := range g.Triangles {
				rows[i], triangles[i] = int32(point), uint32(i)
			}
			g.Count, g.Attributes, g.Triangles = 36, table.Gather(g, rows).Attributes, triangles
			return g
		}, 6, 8, 1},
		"starts afresh": {func(g geometry.Geometry) geometry.Geometry { return geometry.Mesh(g.Positions(), g.Triangles) }, 12, 8, 0},
		"keeps points":  {func(g geometry.Geometry) geometry.Geometry { g.Triangles = nil; return g }, 0, 24, 0},
	} {
		edit := graph.Define("test.edit", "Edits a mesh.", func(ctx *graph.Context, in oneGeometry) (oneGeometry, error) {
			g := c.edit(in.Geometry)
			both, err := ctx.Merge(g, g)
			if err == nil {
				both, err = ctx.Filter(both, field.Call(">", field.Attr("index"), field.Const(2)))
			}
			if err != nil || g.Validate() != nil || both.Validate() != nil {
				t.Errorf("%s: %v, %v, %v", name, err, g.Validate(), both.Validate())
			}
			return oneGeometry{g}, nil
		})
		g := nodetest.Case{Type: edit, Ports: `"geometry": "marked"`,
			Nodes: `"box": {"type": "mesh.box"}, "marked": {"type": "attribute.setFaces", "geometry": "box", "set": {"mark": "@index"}}`}.Run(t).Geometry
		vertices := len(slices.Compact(slices.Sorted(slices.Values(table.Vertices(g)))))
		if g.FaceCount() != c.faces || vertices != c.vertices || len(g.FaceAttributes) != c.marks {
			t.Errorf("a plug-in that %s gives %d faces, %d vertices and %d face attributes", name, g.FaceCount(), vertices, len(g.FaceAttributes))
		}
	}
}

func TestWhatIsDerivedFromGeometryIsBuiltOnceForALoop(t *testing.T) {
	type ports struct {
		Geometry geometry.Geometry `port:"geometry" doc:"The element."`
		Target   geometry.Geometry `port:"target" doc:"The mesh to measure."`
	}
	type size int
	var builds atomic.Int32
	measure := graph.Define("test.measure", "Measures a mesh.", func(c *graph.Context, in ports) (oneGeometry, error) {
		n, err := graph.Derived(c, "target", func() (size, error) { builds.Add(1); return size(in.Target.Count), nil })
		if int(n) != in.Target.Count {
			t.Errorf("got %d for a target of %d points", n, in.Target.Count)
		}
		return oneGeometry{in.Geometry}, err
	})
	nodetest.Case{Type: measure, Ports: `"geometry": "each", "target": "few"`, Nodes: `"few": {"type": "points.create", "count": 50}, "grid": {"type": "mesh.grid"},
		"each": {"type": "flow.forEach", "geometry": "few", "graph": "body", "inputs": {"target": "grid"}}`,
		Files: map[string]string{"body.procGraph": `{"procGraph": 1, "inputs": {"element": {"type": "geometry"}, "target": {"type": "geometry"}},
			"nodes": {"m": {"type": "test.measure", "geometry": "$element", "target": "$target"}}, "outputs": {"o": {"geometry": "m"}}}`}}.Run(t)
	if n := builds.Load(); n > 10 { // the case runs several times, with two targets
		t.Errorf("it was built %d times for 50 passes", n)
	}
}
