package geometry_test

import (
	"math"
	"strings"
	"testing"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/vec"
)

func TestValidateNamesTheFault(t *testing.T) {
	sound := geometry.Mesh(make([]vec.Vec3, 3), []uint32{0, 1, 2})
	if err := sound.Validate(); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(g *geometry.Geometry){
		"9 numbers for 4 points": func(g *geometry.Geometry) { g.Count = 4 },
		"not whole triangles":    func(g *geometry.Geometry) { g.Triangles = []uint32{0} },
		"uses point 3 of 3":      func(g *geometry.Geometry) { g.Triangles = []uint32{0, 1, 3} },
		"runs to point 4":        func(g *geometry.Geometry) { g.Curves = []geometry.Curve{{Start: 2, Count: 2}} },
		"overlaps":               func(g *geometry.Geometry) { g.Curves = []geometry.Curve{{Count: 2}, {Start: 1, Count: 2}} },
		"must be a vec3":         func(g *geometry.Geometry) { *g = g.With("N", geometry.NewColumn(geometry.Float, 3)) },
		"has no type":            func(g *geometry.Geometry) { *g = g.With("x", geometry.Column{}) },
		"material 0 of 0":        func(g *geometry.Geometry) { *g = g.With(geometry.MaterialIndex, geometry.NewColumn(geometry.Int, 3)) },
		"prototype 0: it has -1": func(g *geometry.Geometry) { g.Prototypes = []geometry.Geometry{{Count: -1}} },
		"instance of itself":     func(g *geometry.Geometry) { g.Prototypes = make([]geometry.Geometry, 1); g.Prototypes[0] = *g },
	} {
		g := sound
		spoil(&g)
		if err := g.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBoundsPassOverNaN(t *testing.T) {
	g := geometry.Points([]vec.Vec3{{1, 2, 3}, {float32(math.NaN()), -1, 4}})
	if got := g.Bounds(); got != (vec.Box{Min: vec.Vec3{1, -1, 3}, Max: vec.Vec3{1, 2, 4}}) || !(geometry.Geometry{}).Bounds().Empty() {
		t.Errorf("got %v", got)
	}
}
