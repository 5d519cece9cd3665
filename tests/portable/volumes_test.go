package portable

import (
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// emberGraph has particles that ride a changing volume, which is also drawn.
const emberGraph = `"nodes": {
	"air": {"type": "volume.create", "resolution": 12, "set": {"v": "vec3(0, 1 + $time, 0)", "density": "1 - length(@P)", "temperature": "@density"}},
	"born": {"type": "particles.emit", "rate": 60},
	"ride": {"type": "particles.update", "particles": "born", "set": {"v": "sampleVolume3(air, 'v', @P)"}},
	"embers": {"type": "particles.simulate", "particles": "ride"},
	"sprites": {"type": "particles.sprites", "geometry": "embers"}},
"outputs": {"smoke": {"volume": "air", "detail": 1}, "embers": {"geometry": "sprites"}}`

func TestAPoolOfVolumesPlaysOnTheGPUAlone(t *testing.T) {
	shaders := recordShaders(t)
	engine := graphtest.DefaultLimitsEngine(t, procgen.GPU)
	program, err := engine.LoadFS(t.Context(), graphtest.Case{Graph: emberGraph}.FS(), graphtest.Main)
	graphtest.Must(t, err)
	pool := program.NewPool()
	defer pool.Close()
	for i := range int32(3) {
		place := vec.Identity()
		place[12] = 1.5 * float32(i)
		_, err := pool.Spawn(place, i)
		graphtest.Must(t, err)
	}
	renderer, err := engine.NewRenderer()
	graphtest.Must(t, err)
	defer renderer.Close()
	for round := range 3 {
		before := engine.Stats().ReadBacks
		graphtest.Must(t, pool.Advance(t.Context(), 0.05))
		frames, err := pool.MergedFrames(t.Context())
		graphtest.Must(t, err)
		if n := engine.Stats().ReadBacks - before; n != 0 && round > 0 { // The first round also sets the pool up.
			t.Errorf("the steps read back %d times", n)
		}
		volumes := 0
		for _, f := range frames {
			volumes += len(f.Volumes)
		}
		if volumes != 3 {
			t.Fatalf("the frames have %d volumes", volumes)
		}
		graphtest.Must(t, renderer.Draw(procgen.RenderOptions{Width: 48, Height: 27}, frames...))
	}
	t.Run("Chromium accepts the shaders", func(t *testing.T) { shaders.checkInChromium(t) })
}
