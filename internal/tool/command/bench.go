package command

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/procgen/procgen"
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/tool/bench"
)

type benchCommand struct {
	Workloads  []string        `arg:"" optional:"" name:"workload" help:"The workloads to run, by default all. You can also name showcase graphs and scenes, or 'showcase' for all of those."`
	Count      count           `placeholder:"N" help:"The number of elements, instead of each workload's own."`
	Runs       count           `default:"5" help:"How many times to run each workload. It stops repeating after ten seconds."`
	Backend    procgen.Backend `enum:"auto,cpu,gpu," default:"" placeholder:"auto|cpu|gpu" help:"The back end, instead of each workload's own."`
	Size       pixels          `default:"1920x1080" help:"The image size, for a workload that renders."`
	RasterOnly bool            `help:"Give every triangle to the rasteriser, even where a compute pass is faster."`
	Startup    bool            `help:"Time new processes that render one image of each showcase effect, with an empty shader cache and then with a full one."`
	JSON       bool            `help:"Print a line of JSON for each workload."`
	List       bool            `help:"List the workloads."`
}

func (c *benchCommand) Run(s *session) error {
	effects, names := bench.Effects(), c.Workloads
	if i := slices.Index(names, "showcase"); i >= 0 {
		names = slices.Replace(names, i, i+1, effects...)
	}
	known := append(bench.Workloads(), effects...)
	for _, name := range names {
		if !slices.Contains(known, name) {
			return usageError{diag.Span{}.Errorf("there is no workload %q", name).Suggest(name, known).Notef("there are %s", diag.Enumerate(known))}
		}
	}
	if len(names) == 0 && c.Startup {
		names = effects
	} else if len(names) == 0 {
		names = bench.Workloads()
	}
	if c.List {
		return listWorkloads(s, names)
	}
	options := bench.Options{Count: int64(c.Count), Runs: int(c.Runs), Backend: c.Backend, Size: image.Point(c.Size), RasterOnly: c.RasterOnly}
	if c.Startup {
		return c.timeStartups(s, names, options)
	}
	const row = "%-16s %10v %10v %10v %10v %9v  %s\n"
	for i, name := range names {
		run := bench.Run
		if slices.Contains(effects, name) {
			run = bench.RunEffect
		}
		r, err := run(s, name, options)
		if err != nil {
			return err
		}
		if c.JSON {
			if err := json.NewEncoder(s.out).Encode(r); err != nil {
				return err
			}
			continue
		}
		if i == 0 {
			fmt.Fprintf(s.out, row, "workload", "count", "least ms", "median ms", "most ms", "peak MiB", "adapter")
		}
		fmt.Fprintf(s.out, row, r.Workload, r.Count, r.Least, r.Median, r.Most, r.PeakBytes>>20, r.Adapter)
		if f := r.FrameCost; f != nil {
			fmt.Fprintf(s.out, "  a frame: %v ms on the host, %v allocations, %v dispatches, %v draws; %d compiles in all\n",
				f.Host, f.Allocations, f.Dispatches, f.Draws, f.Compiles)
		}
		if p := r.Playback; p != nil {
			fmt.Fprintf(s.out, "  Prepare %v ms, frame 0 %v ms; the worst is frame %d, with %v ms on the host; %d frames over twice the median; %d late compiles\n",
				p.Prepare, p.Start, p.Worst, p.WorstHost, p.Slow, p.Late)
		}
	}
	return nil
}

func (c *benchCommand) timeStartups(s *session, names []string, options bench.Options) error {
	for _, name := range names {
		if !slices.Contains(bench.Effects(), name) {
			return usageError{fmt.Errorf("--startup times showcase effects, and %s is not one", name)}
		}
	}
	const row = "%-16s %10v %10v\n"
	if !c.JSON {
		fmt.Fprintf(s.out, row, "effect", "cold ms", "warm ms")
	}
	for _, name := range names {
		r, err := bench.RunStartup(s, name, options)
		if err != nil {
			return err
		}
		if !c.JSON {
			fmt.Fprintf(s.out, row, name, math.Round(r.Cold), math.Round(r.Warm))
		} else if err := json.NewEncoder(s.out).Encode(r); err != nil {
			return err
		}
	}
	return nil
}

func listWorkloads(s *session, names []string) error {
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	for _, name := range names {
		doc := "An effect of the showcase."
		if slices.Contains(bench.Workloads(), name) {
			var err error
			if doc, err = bench.Doc(s, name); err != nil {
				return err
			}
		}
		fmt.Fprintf(table, "%s\t%s\n", name, doc)
	}
	return table.Flush()
}
