package main

import (
	"testing"

	"github.com/procgen/procgen/graph/nodetest"
	"github.com/procgen/procgen/vec"
)

func TestTwist(t *testing.T) {
	got := nodetest.Case{
		Type:  twist,
		Ports: `"geometry": "point", "rate": "pi / 4"`,
		Nodes: `"point": {"type": "points.list", "positions": [[1, 2, 0]]}`,
	}.Run(t).Geometry.Positions()[0]
	if want := (vec.Vec3{0, 2, -1}); got.Sub(want).Length() > 1e-5 {
		t.Errorf("a quarter turn gives %v, want %v", got, want)
	}
}
