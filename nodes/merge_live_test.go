package nodes_test

import (
	"slices"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/graphtest"
)

func TestMergeOfSimulationsIsPutOff(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		const nodes = `"nodes": {
			"a": {"type": "particles.emit", "bursts": [{"count": 2}], "lifetime": 9, "set": {"v": [1, 0, 0]}},
			"b": {"type": "particles.emit", "bursts": [{"count": 3}], "lifetime": 9, "set": {"v": [2, 0, 0]}},
			"slow": {"type": "particles.simulate", "particles": "a"},
			"fast": {"type": "particles.simulate", "particles": "b"},
			"post": {"type": "points.list", "positions": [[7, 0, 0]]},
			"both": {"type": "geometry.merge", "geometry": ["slow", "fast"]},
			"all": {"type": "geometry.merge", "geometry": ["both", "post"]},
			"raised": {"type": "attribute.set", "geometry": "all", "set": {"P": "vec3(@P.x, @index + $time, 0)"}},
			"look": {"type": "material"}},`
		drawn := graphtest.Case{Backend: backend, Time: 1, Graph: nodes + `"outputs": {"all": {"geometry": "all", "material": "look"}}`}.Generator(t)
		before := graphtest.Engine(t, backend).Stats().ReadBacks
		f, err := drawn.Frame(t.Context())
		graphtest.Must(t, err)
		if read := graphtest.Engine(t, backend).Stats().ReadBacks - before; len(f.Draws) != 3 || f.Draws[1].Material == nil || read != 0 {
			t.Errorf("got %d draws and %d read-backs, want 3 in the material and none", len(f.Draws), read)
		}
		if all := graphtest.Outputs(t, drawn)["all"]; all.Born != 5 || all.Geometry.Count != 6 || len(all.Geometry.Materials) != 1 {
			t.Errorf("got %d born, %d points and %d materials, want 5, 6 and 1", all.Born, all.Geometry.Count, len(all.Geometry.Materials))
		}

		read := graphtest.Case{Backend: backend, Graph: nodes + `"outputs": {"raised": {"geometry": "raised"}, "n": {"value": "count(all)"}}`}.Generator(t)
		for _, time := range []float32{1, 2} {
			graphtest.Must(t, read.Seek(t.Context(), float64(time)))
			outputs := graphtest.Outputs(t, read)
			var got []float32
			for _, p := range outputs["raised"].Geometry.Positions() {
				got = append(got, float32(int(p[0]+0.5)), p[1]-time)
			}
			want := []float32{time, 0, time, 1, 2 * time, 2, 2 * time, 3, 2 * time, 4, 7, 5}
			if !slices.Equal(got, want) || outputs["n"].Value != int32(6) {
				t.Errorf("at %v s got %v and a count of %v, want %v", time, got, outputs["n"].Value, want)
			}
		}
	})
}
