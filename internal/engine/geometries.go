package engine

import (
	"math"
	"reflect"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/weakmap"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
)

// hostGeometries holds the geometry that hosts have given and that is still in use. Equal geometry is one value, so
// generators share the results and the search trees that are made from it, and stay in one group of a pool.
var hostGeometries weakmap.Map[digest.Key, sharedGeometry]

// A sharedGeometry lives for as long as anything points to its value.
type sharedGeometry struct {
	value expr.Expr
	given geometry.Geometry
}

// fingerprint hashes a sample of a geometry, so that its cost does not grow with a level's size.
func fingerprint(g geometry.Geometry) digest.Key {
	const samples = 64
	key := digest.Builder{}.Uint(uint64(g.Count)).Uint(uint64(len(g.Triangles))).Uint(uint64(len(g.Prototypes)))
	for _, a := range g.Attributes {
		key = key.Text(a.Name)
		for i := 0; i < len(a.Floats); i += len(a.Floats)/samples/6*6 + 1 { // The stride reaches every component.
			key = key.Uint(uint64(math.Float32bits(a.Floats[i])))
		}
	}
	return key.Sum()
}

// knownGeometry returns a geometry that is equal to g, or nil. Slices that the two share are not read.
func knownGeometry(g geometry.Geometry) *sharedGeometry {
	if known := hostGeometries.Get(fingerprint(g)); known != nil && g.Live == nil && reflect.DeepEqual(known.given, g) {
		return known
	}
	return nil
}

// hostGeometry returns the value of a host's geometry. key names it if it is new.
func hostGeometry(g geometry.Geometry, key digest.Key) (*expr.Expr, error) {
	if known := knownGeometry(g); known != nil {
		return &known.value, nil
	}
	if err := g.Validate(); err != nil {
		return nil, err
	}
	shared := &sharedGeometry{*expr.Object(expr.Geometry, table.Adopt(g), key), g}
	hostGeometries.Put(fingerprint(g), shared)
	return &shared.value, nil
}
