package bench

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/scene"
	effectshowcase "github.com/procgen/procgen/packages/effectShowcase"
)

const (
	frameRate     = 60
	effectSeconds = 10 // for which an effect is played, unless it has a loop
)

// A Playback says more about the frames of an effect. Frame 0 makes the generator and the renderer's targets and runs the prewarm,
// so it is timed apart from the others.
type Playback struct {
	Prepare   float64 `json:"prepare_ms"`
	Start     float64 `json:"start_ms"` // of frame 0
	P99       float64 `json:"p99_ms"`
	Worst     int     `json:"worst_frame"`
	WorstHost float64 `json:"worst_host_ms"`     // the part of that frame before the wait for the GPU
	Slow      int     `json:"slow_frames"`       // those that take over twice the median
	Late      int     `json:"late_compiles"`     // shaders that Prepare has missed
	Growth    int     `json:"late_device_bytes"` // by which the peak of the GPU's memory grows after frame 0
}

// Effects returns the names of the showcase's graphs and scenes, in order.
func Effects() (names []string) {
	for _, pattern := range []string{"*/*" + extension, "scenes/*.lua"} {
		files, _ := fs.Glob(effectshowcase.FS, pattern) // which fails only for a malformed pattern
		for _, file := range files {
			names = append(names, strings.TrimSuffix(path.Base(file), path.Ext(file)))
		}
	}
	slices.Sort(names)
	return names
}

// openEffect returns a showcase graph or scene, its programs, and the seconds for which it is played.
func openEffect(ctx context.Context, engine *procgen.Engine, name string) (scene.Subject, []*procgen.Program, float64, error) {
	if scene.Named(name) {
		s, err := scene.Open(engine, name, scene.Options{MaxSteps: 1_000_000})
		if err == nil {
			err = s.Seek(ctx, 0) // The script loads its graphs.
		}
		if err != nil {
			return nil, nil, 0, err
		}
		_, programs := s.Sources()
		return s, programs, effectSeconds, nil
	}
	program, err := engine.Load(ctx, name)
	if err != nil {
		return nil, nil, 0, err
	}
	g, err := program.NewGenerator(procgen.GeneratorOptions{})
	return scene.Alone(g), []*procgen.Program{program}, cmp.Or(program.Loop(), effectSeconds), err
}

// RunEffect prepares a showcase graph or scene, and times each of its frames: the steps and the image, up to the device's idle.
func RunEffect(ctx context.Context, name string, options Options) (Result, error) {
	r := Result{Workload: name, Playback: &Playback{}}
	engine, err := procgen.New(procgen.Options{Backend: options.Backend})
	if err != nil {
		return r, err
	}
	defer engine.Close()
	renderer, err := engine.NewRenderer()
	if err != nil {
		return r, err
	}
	s, programs, seconds, err := openEffect(ctx, engine, name)
	began := time.Now()
	for _, program := range programs {
		err = cmp.Or(err, program.Prepare(ctx, procgen.PrepareOptions{}))
	}
	if err = cmp.Or(err, engine.Wait()); err != nil {
		return r, err
	}
	r.Prepare = milliseconds(time.Since(began))
	prepared := engine.Stats()

	picture := procgen.RenderOptions{Width: options.Size.X, Height: options.Size.Y, RasterOnly: options.RasterOnly}
	if _, r.Start, err = timeFrame(ctx, engine, renderer, picture, s, 0); err != nil {
		return r, err
	}
	started, total := engine.Stats(), cmp.Or(options.Count, int64(seconds*frameRate))
	var times []float64
	for began := time.Now(); r.Count < total && time.Since(began) < 2*patience; {
		r.Count++
		host, whole, err := timeFrame(ctx, engine, renderer, picture, s, r.Count)
		if err != nil {
			return r, err
		}
		if times = append(times, whole); whole > r.Most {
			r.Most, r.Worst, r.WorstHost = whole, int(r.Count), host
		}
	}
	r.summarize(times, engine)
	ended := engine.Stats()
	r.P99, r.Late, r.Growth = quantile(times, 0.99), ended.ShaderCompiles-prepared.ShaderCompiles, ended.PeakBytes-started.PeakBytes
	r.Slow = len(slices.DeleteFunc(times, func(t float64) bool { return t <= 2*r.Median }))
	return r, nil
}

// timeFrame plays and draws one frame. It returns the milliseconds until that is submitted, and until the device has finished it.
func timeFrame(ctx context.Context, engine *procgen.Engine, renderer *procgen.Renderer, picture procgen.RenderOptions, s scene.Subject, number int64) (host, whole float64, err error) {
	began := time.Now()
	if err := s.Seek(ctx, float64(number)/frameRate); err != nil {
		return 0, 0, err
	}
	frames, err := s.Frames(ctx)
	if err == nil {
		err = renderer.Draw(picture, frames...)
	}
	host = milliseconds(time.Since(began))
	err = cmp.Or(err, engine.Wait())
	return host, milliseconds(time.Since(began)), err
}

func milliseconds(d time.Duration) float64 { return round(d.Seconds() * 1000) }
