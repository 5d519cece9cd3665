package editor

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream/resident"
)

// A monitor measures a preview for its page.
type monitor struct {
	due    bool // something has changed since the last report
	urgent bool // the page is waiting for the report
	last   time.Time
	nodes  map[string]nodeStatus

	detached     *player // plays a node that the spreadsheet shows but no output needs
	detachedNode string

	thumbnail digest.Key // of the last one that was sent
}

func (m *monitor) close() {
	if m.detached != nil {
		m.detached.Close()
		m.detached = nil
	}
}

// measure fills in the counts, and times the nodes. What cannot be read is left out: drawing reports the error.
func (m *monitor) measure(ctx context.Context, p *player, s *status) {
	f, err := p.Frame(ctx)
	if err != nil {
		return
	}
	m.timeNodes(p)
	for _, draw := range f.Draws {
		s.Counts = tally(s.Counts, countOf(draw))
	}
	for _, v := range f.Volumes {
		s.Counts = tally(s.Counts, count{v.Output, v.Volume.Count(), "cells"})
	}
	for _, light := range f.Lights {
		s.Counts = tally(s.Counts, count{light.Output, 1, "lights"})
	}
	for _, t := range p.in.Plan().States {
		emitter := emitterOf(t)
		if emitter == t || p.in.Report(t).Stream == nil {
			continue
		}
		if totals, err := operator.StreamOf(p.in.Output(t, 0)).Counts(ctx); err == nil && totals.Dropped > 0 && !slices.Contains(s.FullEmitters, emitter.Path) {
			s.FullEmitters = append(s.FullEmitters, emitter.Path)
		}
	}
}

func tally(counts []count, c count) []count {
	i := slices.IndexFunc(counts, func(other count) bool { return other.Output == c.Output })
	if i < 0 {
		return append(counts, c)
	}
	if counts[i].Unit == c.Unit {
		counts[i].Count += c.Count
	}
	return counts
}

func countOf(draw frame.Draw) count {
	switch g, instances := draw.Mesh.Geometry, draw.Instances; {
	case instances != nil:
		n := uint32(instances.Count)
		if holder, ok := instances.Device.(resident.Holder); ok && holder.Resident().Count != nil {
			at := holder.Resident()
			_ = at.Count.Read(4*int(at.CountAt), gpu.BytesOf(&n)) // a failure leaves the upper bound
		}
		return count{draw.Output, int(n), "instances"}
	case len(g.Triangles) > 0:
		return count{draw.Output, len(g.Triangles) / 3, "triangles"}
	case len(g.Curves) > 0:
		return count{draw.Output, len(g.Curves), "curves"}
	default:
		return count{draw.Output, g.Count, "points"}
	}
}

// emitterOf returns the node that begins the particle program which a task is given, or the task if it is given none.
func emitterOf(t *program.Task) *program.Task {
	for _, source := range t.Needs {
		if n := source.Node; len(n.Outputs) > 0 && n.Outputs[0].Type == expr.Particles || n.Port != nil && n.Port.Type == expr.Particles {
			return emitterOf(source)
		}
	}
	return t
}

// timeNodes gives each node the time of one run. A node that an edit left cached keeps its last, and a subgraph has its nodes' sum.
func (m *monitor) timeNodes(p *player) {
	before := m.nodes
	m.nodes = map[string]nodeStatus{}
	for _, r := range p.Explain() {
		if !r.Evaluated || r.Type == program.OutputType.Name {
			continue
		}
		runs := r.Runs
		if r.Stateful {
			runs += p.steps
		}
		s := nodeStatus{1000 * r.Elapsed.Seconds() / float64(max(runs, 1)), "cpu", r.Varying || r.Stateful, r.Fused, r.ReadsBack}
		if r.OnGPU {
			s.RanOn = "gpu"
		}
		if earlier, ok := before[r.Name]; r.Cached && ok {
			s = earlier
		} else if r.Cached {
			s.RanOn = "cached"
		}
		m.nodes[r.Name] = s
		for name := r.Name; strings.Contains(name, "/"); {
			name = name[:strings.LastIndex(name, "/")]
			sum := m.nodes[name]
			if sum.RanOn != "gpu" && (s.RanOn != "cached" || sum.RanOn == "") {
				sum.RanOn = s.RanOn
			}
			m.nodes[name] = nodeStatus{sum.Milliseconds + s.Milliseconds, sum.RanOn, sum.Stepped || s.Stepped, false, sum.ReadsBack || s.ReadsBack}
		}
	}
}
