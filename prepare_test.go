package procgen_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/engine"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/tool/graphtest"
	"github.com/procgen/procgen/vec"
)

// lateGraph shows nothing until its first second is over. Its emitter has a capacity, which takes kernels of its own.
const lateGraph = `"length": 2, "stepRate": 10, "view": {"eye": [0, 1, 5], "target": [0, 0, 0]},
"nodes": {
	"emit": {"type": "particles.emit", "start": 1, "rate": 40, "lifetime": 1, "capacity": 8, "overflow": "replace", "set": {"v": "randSphere(1)"}},
	"motes": {"type": "particles.simulate", "particles": "emit"},
	"smoke": {"type": "particles.sprites", "geometry": "motes", "blend": "alpha"},
	"line": {"type": "curve.line"},
	"late": {"type": "geometry.filter", "geometry": "line", "keep": "$time > 1.5"}
},
"outputs": {"smoke": {"geometry": "smoke"}, "late": {"geometry": "late"}, "born": {"events": "motes"}}`

// freshEngine returns an engine for which no other test has compiled anything.
func freshEngine(t *testing.T, options procgen.Options) *procgen.Engine {
	t.Helper()
	e, err := procgen.New(options)
	graphtest.Must(t, err)
	t.Cleanup(e.Close)
	return e
}

func loadLate(t *testing.T, e *procgen.Engine) *procgen.Program {
	t.Helper()
	p, err := e.LoadFS(t.Context(), graphtest.Case{Graph: lateGraph}.FS(), graphtest.Main)
	graphtest.Must(t, err)
	return p
}

// playAndDraw plays a program alone and in a pool for some seconds, and draws it in every way with a new renderer.
func playAndDraw(t *testing.T, e *procgen.Engine, p *procgen.Program, seconds float64, controls *procgen.Controls) {
	t.Helper()
	ctx := t.Context()
	renderer, err := e.NewRenderer()
	graphtest.Must(t, err)
	defer renderer.Close()
	alone, err := p.NewGenerator(procgen.GeneratorOptions{Seed: 5})
	graphtest.Must(t, err)
	defer alone.Close()
	pool := p.NewPool()
	defer pool.Close()
	pooled, err := pool.Spawn(vec.Identity(), 6)
	graphtest.Must(t, err)
	if controls != nil {
		graphtest.Must(t, errors.Join(alone.SetControls(*controls), pooled.SetControls(*controls)))
	}
	const side, images = 32, 5
	for i := range images {
		dt := seconds * float64(1+i*i) / 35 // The early images are close together.
		graphtest.Must(t, errors.Join(alone.Advance(ctx, dt), pool.Advance(ctx, dt)))
		f, err := alone.Frame(ctx)
		graphtest.Must(t, err)
		frames, err := pool.MergedFrames(ctx)
		graphtest.Must(t, err)
		frames = append(frames, f)
		options := procgen.RenderOptions{Width: side, Height: side, Raw: i == 1}
		if i == 2 {
			options.Camera = &frame.Camera{View: vec.Identity(), Projection: vec.Identity()}
			graphtest.Must(t, renderer.DrawLayer(make([]float32, 4*side*side), options, procgen.HostImage{}, frames...))
		} else {
			graphtest.Must(t, renderer.Draw(options, frames...))
		}
	}
}

func expectNoCompiles(t *testing.T, e *procgen.Engine, p *procgen.Program, seconds float64, controls *procgen.Controls) {
	t.Helper()
	g, err := p.NewGenerator(procgen.GeneratorOptions{})
	graphtest.Must(t, err)
	defer g.Close()
	device := (*engine.Generator)(g).Instance().Env().Opened()
	before, pipelines := e.Stats(), device.Counters().Pipelines
	playAndDraw(t, e, p, seconds, controls)
	after := e.Stats()
	if shaders, pipelines := after.ShaderCompiles-before.ShaderCompiles, device.Counters().Pipelines-pipelines; shaders+pipelines > 0 || after.Draws == before.Draws {
		t.Errorf("playing compiled %d shaders and %d pipelines, and made %d draw calls", shaders, pipelines, after.Draws-before.Draws)
	}
}

func TestPreparedShowcaseEffectsCompileNothing(t *testing.T) {
	for name, seconds := range map[string]float64{"impact": 1.5, "arcane_rift": 0.5, "wall_blast": 3} {
		t.Run(name, func(t *testing.T) {
			e := freshEngine(t, procgen.Options{Backend: procgen.GPU})
			p, err := e.Load(t.Context(), name)
			graphtest.Must(t, err)
			graphtest.Must(t, p.Prepare(t.Context(), procgen.PrepareOptions{}))
			expectNoCompiles(t, e, p, seconds, nil)
		})
	}
}

func TestPrepareCoversWhatStartsLate(t *testing.T) {
	graphtest.BothBackends(t, func(t *testing.T, backend procgen.Backend) {
		e := freshEngine(t, procgen.Options{Backend: backend})
		p := loadLate(t, e)
		tinted := &procgen.Controls{Intensity: 1, Rate: 1, Size: 2, TimeScale: 1, Tint: vec.Color{1, 0, 0, 1}}
		for _, controls := range []*procgen.Controls{nil, tinted} {
			graphtest.Must(t, p.Prepare(t.Context(), procgen.PrepareOptions{Controls: controls}))
			expectNoCompiles(t, e, p, 1.9, controls)
		}
	})
}

func TestPrepareCoversAVolumesFields(t *testing.T) {
	e := freshEngine(t, procgen.Options{Backend: procgen.GPU})
	const graph = `"nodes": {"fog": {"type": "volume.create", "resolution": 4, "set": {"density": "$time + @P.x"}}}, "outputs": {"fog": {"volume": "fog"}}`
	p, err := e.LoadFS(t.Context(), graphtest.Case{Graph: graph}.FS(), graphtest.Main)
	graphtest.Must(t, err)
	graphtest.Must(t, p.Prepare(t.Context(), procgen.PrepareOptions{}))
	expectNoCompiles(t, e, p, 1, nil)
}

func TestPrepareRunsBesideAGameAndLeavesItsLimitsAlone(t *testing.T) {
	e := freshEngine(t, procgen.Options{Backend: procgen.GPU, MaxGenerators: 2, MaxParticles: 100})
	game := loadLate(t, e)
	impact, err := e.Load(t.Context(), "impact")
	graphtest.Must(t, err)
	done := make(chan error, 2)
	for range cap(done) {
		go func() { done <- impact.Prepare(t.Context(), procgen.PrepareOptions{}) }()
	}
	playAndDraw(t, e, game, 1.9, nil)
	graphtest.Must(t, errors.Join(<-done, <-done))
	if s := e.Stats(); s.RefusedGenerators+s.RefusedParticles != 0 {
		t.Errorf("the engine refused %d generators and %d particles", s.RefusedGenerators, s.RefusedParticles)
	}
}

func TestPrepareOpensNoGPUForAHostThatNeedsNone(t *testing.T) {
	e := freshEngine(t, procgen.Options{Backend: procgen.CPU})
	graphtest.Must(t, loadLate(t, e).Prepare(t.Context(), procgen.PrepareOptions{NoRenderer: true}))
	if adapter := e.Stats().Adapter; adapter != "" {
		t.Errorf("it opened %s", adapter)
	}
}

func TestPrepareReportsWhatStopsIt(t *testing.T) {
	e := graphtest.Engine(t, procgen.CPU)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := loadLate(t, e).Prepare(cancelled, procgen.PrepareOptions{NoRenderer: true}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	if err := loadLate(t, e).Prepare(t.Context(), procgen.PrepareOptions{Samples: 3}); fmt.Sprint(err) != "a pixel takes 1 or 4 samples, not 3" {
		t.Errorf("3 samples gave %v", err)
	}
}

func TestBuildingAheadRunsOnlyWhatIsNeededAndUnsimulated(t *testing.T) {
	const graph = `"nodes": {
		"ball": {"type": "mesh.sphere"},
		"spare": {"type": "mesh.box"},
		"shape": {"type": "flow.switch", "index": 0, "options": ["ball", "spare"]},
		"emit": {"type": "particles.emit", "rate": 40, "lifetime": 1},
		"motes": {"type": "particles.simulate", "particles": "emit"},
		"copies": {"type": "geometry.instance", "geometry": "motes", "mesh": "shape"}
	},
	"outputs": {"copies": {"geometry": "copies"}}`
	p, err := freshEngine(t, procgen.Options{Backend: procgen.CPU}).LoadFS(t.Context(), graphtest.Case{Graph: graph}.FS(), graphtest.Main)
	graphtest.Must(t, err)
	g, err := p.NewGenerator(procgen.GeneratorOptions{})
	graphtest.Must(t, err)
	defer g.Close()
	inner, ran := (*engine.Generator)(g), map[string]bool{}
	inner.BuildAhead(t.Context())
	inner.Instance().Results(func(task *program.Task, _ any) { ran[task.Path] = true })
	if !ran["ball"] || ran["spare"] || ran["motes"] || ran["copies"] {
		t.Errorf("these have results: %v", ran)
	}
}
