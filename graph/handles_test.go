package graph_test

import (
	"strings"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/vec"
)

func TestAnEngineRefusesHandlesThatDoNotSuitThePorts(t *testing.T) {
	type zone struct {
		Center vec.Vec3 `port:"center" doc:"The centre."`
	}
	type zoneIn struct {
		Zone   zone       `port:"zone" doc:"The zone."`
		Path   []vec.Vec3 `port:"path" doc:"The path."`
		Radius float32    `port:"radius" doc:"The radius."`
		Kind   string     `port:"kind" default:"ball" choices:"ball ring" doc:"The kind."`
	}
	node := graph.Define("test.zone", "Does nothing.", func(*graph.Context, zoneIn) (struct{}, error) { return struct{}{}, nil })
	for want, handle := range map[string]graph.Handle{
		"":                        {Shape: "sphere", When: map[string]string{"kind": "ball ring"}, Position: "zone.center", Radius: "radius"},
		`no shape "ball"`:         {Shape: "ball"},
		`Position is "zone.here"`: {Position: "zone.here"},
		`Size is "radius"`:        {Size: "radius"},
		`Rotation is "path"`:      {Position: "path", Rotation: "path"},
		`when "kind" is "cube"`:   {When: map[string]string{"kind": "cube"}},
	} {
		engine, err := procgen.New(procgen.Options{Nodes: []graph.Type{graph.WithHandles(node, handle)}})
		if err == nil {
			engine.Close()
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives the error %v; want %q", handle, err, want)
		}
	}
}
