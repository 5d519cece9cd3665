package sim_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

func TestPluginsGiveInAPoolWhatTheyGiveAlone(t *testing.T) {
	twice := graph.DefineFunction("twice", "Doubles.", func(a struct{ X float32 }) float32 { return 2 * a.X }, "fn twice(x: f32) -> f32 { return 2.0 * x; }")
	for name, nodes := range map[string]string{
		"a collider and a function": burst(8, `"P": "[rand(0) - 0.5, 2, 0]", "v": "[0, -twice(4 + rand(1)), 0]"`) + `,
			"c": {"type": "test.solid", "particles": "e", "distance": "length(@P) - twice($size)"}, "out": {"type": "particles.simulate", "particles": "c"}`,
		"a state": `"p": {"type": "points.create", "count": 8, "P": "rand(0) * $size"}, "out": {"type": "test.script", "geometry": "p"}`,
	} {
		t.Run(name, func(t *testing.T) {
			graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
				ctx := t.Context()
				engine, err := procgen.New(procgen.Options{Backend: backend, Nodes: []graph.Type{solid, rise, twice}})
				graphtest.Must(t, err)
				defer engine.Close()
				c := graphtest.Case{Graph: `"inputs": {"size": {"type": "float", "default": 1}}, "nodes": {` + nodes + `}, "outputs": {"out": {"geometry": "out"}}`}
				program, err := engine.LoadFS(ctx, c.FS(), graphtest.Main)
				graphtest.Must(t, err)
				pool := program.NewPool()
				defer pool.Close()
				var alone []*procgen.Generator
				for seed := range int32(2) {
					g, err := program.NewGenerator(procgen.GeneratorOptions{Seed: seed})
					graphtest.Must(t, err)
					defer g.Close()
					pooled, err := pool.Spawn(vec.Identity(), seed)
					graphtest.Must(t, err)
					size := 0.4 + 0.2*float64(seed)
					graphtest.Must(t, cmp.Or(g.Set("size", size), pooled.Set("size", size), g.Advance(ctx, 0.3)))
					alone = append(alone, g)
				}
				graphtest.Must(t, pool.Advance(ctx, 0.3))
				for i, g := range alone {
					got, want := graphtest.Outputs(t, pool.Playing()[i])["out"].Geometry.Positions(), graphtest.Outputs(t, g)["out"].Geometry.Positions()
					if len(got) != 8 || !slices.Equal(got, want) {
						t.Errorf("generator %d has %v, want %v", i, got, want)
					}
				}
			})
		})
	}
}
