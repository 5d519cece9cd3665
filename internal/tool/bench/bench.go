// Package bench times graphs through the public API, in the way that the peers in benchmarks/ time themselves.
package bench

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"image"
	"io/fs"
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/internal/tool/report"
	"github.com/procgen/procgen/vec"
)

//go:embed workloads
var embedded embed.FS

var workloads, _ = fs.Sub(embedded, "workloads") // which fails only for a malformed name

const (
	extension = ".procGraph"
	// patience is how long a workload goes on repeating.
	patience = 10 * time.Second
)

// Workloads returns the workloads' names, in order.
func Workloads() []string {
	names, _ := fs.Glob(workloads, "*"+extension)
	for i := range names {
		names[i] = strings.TrimSuffix(names[i], extension)
	}
	names = append(names, crowdName)
	slices.Sort(names)
	return names
}

// Doc returns what a workload says of itself.
func Doc(ctx context.Context, name string) (string, error) {
	if name == crowdName {
		return crowdDoc, nil
	}
	engine, err := procgen.New(procgen.Options{})
	if err != nil {
		return "", err
	}
	defer engine.Close()
	program, err := engine.LoadFS(ctx, workloads, name+extension)
	if err != nil {
		return "", err
	}
	return program.Doc(), nil
}

// A protocol says how a workload is timed. Its file may change it in a first line such as: // bench: {"warmup": 240}
type protocol struct {
	Warmup, Steps int
	Backend       procgen.Backend
	Frames        bool   // each step also makes a frame
	Draw          bool   // and draws it
	Vary          string // an input; a run is then one evaluation after it changes
	Solid         bool   // the result gives the first output's volume and genus
}

func protocolOf(name string) (protocol, error) {
	p := protocol{Warmup: 20, Steps: 100}
	text, err := fs.ReadFile(workloads, name+extension)
	if settings, ok := bytes.CutPrefix(text, []byte("// bench:")); ok {
		decoder := json.NewDecoder(bytes.NewReader(settings))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&p)
	}
	if err != nil {
		return p, fmt.Errorf("workload %s: %w", name, err)
	}
	return p, nil
}

// Options change a workload. A zero Count or Backend leaves its own.
type Options struct {
	Count      int64
	Runs       int
	Backend    procgen.Backend
	RasterOnly bool        // pictures are drawn as with procgen.RenderOptions.RasterOnly
	Size       image.Point // of pictures
}

// A Result gives the time of one step or evaluation, and describes the first output so that equal work can be checked.
type Result struct {
	Workload    string   `json:"workload"`
	Count       int64    `json:"count"`
	Least       float64  `json:"min_ms"`
	Median      float64  `json:"median_ms"`
	Most        float64  `json:"max_ms"`
	Runs        int      `json:"runs"`
	PeakBytes   int64    `json:"peak_bytes"`
	DeviceBytes int64    `json:"device_bytes"`
	Adapter     string   `json:"adapter"` // "cpu" if no work went to one
	Points      int      `json:"points"`
	Curves      int      `json:"curves"`
	Triangles   int      `json:"triangles"`
	Instances   int      `json:"instances"`
	MeanSpeed   *float64 `json:"mean_speed,omitempty"`
	Top         *float32 `json:"top,omitempty"` // the height of the highest rigid body
	*FrameCost
	*Playback
	*SolidFacts
}

// Run times a workload on an engine of its own.
func Run(ctx context.Context, name string, options Options) (Result, error) {
	if name == crowdName {
		return runCrowd(ctx, options)
	}
	r := Result{Workload: name, Count: options.Count, Adapter: "cpu"}
	p, err := protocolOf(name)
	if err != nil {
		return r, err
	}
	debug.FreeOSMemory()
	resetPeak()
	p.Backend = cmp.Or(options.Backend, p.Backend)
	engine, err := procgen.New(procgen.Options{Backend: p.Backend, Memory: 64 << 30})
	if err != nil {
		return r, err
	}
	defer engine.Close()
	t := &trial{protocol: p, engine: engine, picture: procgen.RenderOptions{Width: options.Size.X, Height: options.Size.Y, RasterOnly: options.RasterOnly}}
	defer t.close()
	if t.program, err = engine.LoadFS(ctx, workloads, name+extension); err != nil {
		return r, err
	}
	for _, input := range t.program.Inputs() {
		if own, ok := input.Default.(int32); ok && input.Name == "count" {
			r.Count = cmp.Or(r.Count, int64(own))
		}
	}
	t.count = r.Count

	var times []float64
	fewest := 1
	if p.Vary != "" { // the first evaluations take fresh memory, which the later ones reuse
		fewest = max(min(options.Runs, 4), 1)
	}
	for began := time.Now(); len(times) < fewest || len(times) < options.Runs && time.Since(began) < patience; {
		elapsed, err := t.run(ctx, len(times))
		if err != nil {
			return r, err
		}
		times = append(times, elapsed.Seconds()*1000)
	}
	r.summarize(times, engine) // before the read-back, which is no part of the work
	outputs, err := t.generator.Outputs(ctx)
	if err == nil {
		if r.describe(outputs[0]); p.Solid {
			r.SolidFacts = solidFacts(outputs[0].Geometry)
		}
	}
	return r, err
}

func (r *Result) summarize(times []float64, engine *procgen.Engine) {
	slices.Sort(times)
	r.Runs, r.Least, r.Median = len(times), round(times[0]), round((times[(len(times)-1)/2]+times[len(times)/2])/2)
	r.Most = round(times[len(times)-1])
	stats := engine.Stats()
	r.PeakBytes, r.DeviceBytes = peak(), int64(stats.PeakBytes)
	if stats.Dispatches+stats.Draws > 0 {
		r.Adapter = stats.Adapter
	}
}

func (r *Result) describe(o procgen.Output) {
	s := report.Summarize(o.Geometry)
	r.Points, r.Curves, r.Triangles, r.Instances = s.Points+o.Volume.Count(), s.Curves, s.Triangles, s.Instances
	if _, spins := o.Geometry.Stored("w"); spins && s.Instances > 0 {
		r.Top = new(slices.MaxFunc(o.Geometry.Positions(), func(p, q vec.Vec3) int { return cmp.Compare(p[1], q[1]) })[1])
	}
	if velocities, ok := o.Geometry.Stored("v"); ok && s.Points > 0 {
		sum := 0.0
		for _, v := range velocities.Vec3s() {
			sum += float64(v.Length())
		}
		r.MeanSpeed = new(round(sum / float64(s.Points)))
	}
}

func quantile(times []float64, share float64) float64 {
	slices.Sort(times)
	return round(times[int(share*float64(len(times)))])
}

func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
