package particles

import (
	"context"
	"math"

	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/node"
	"github.com/procgen/procgen/internal/sim/particles/rules"
	"github.com/procgen/procgen/internal/sim/particles/schedule"
	"github.com/procgen/procgen/internal/sim/particles/store"
)

// schedule turns the emitter's ports into clips.
func (s *System) schedule(r *node.Run) error {
	e, m := s.emitter, r.Moment
	if m.Loop > 0 && e.Start >= m.Loop {
		r.Warn(e.Locate("start").Warnf("%q starts at %g s, but the loop ends at %g s", e.Name, e.Start, m.Loop))
	}
	if last := len(e.Bursts) - 1; m.Loop > 0 && last >= 0 && e.Bursts[last].Time > m.Loop {
		r.Warn(e.Locate("bursts").Warnf("the burst at %g s never happens, because the loop ends at %g s", e.Bursts[last].Time, m.Loop))
	}
	s.clips = nil
	if e.From != nil {
		if s.family.live == nil {
			s.clips = []schedule.Clip{&schedule.Cues{Times: s.family.cues, Each: int64(e.PerEvent)}}
		}
		return nil
	}
	flow := &schedule.Stream{Start: e.Start, End: e.Start + e.Duration}
	if rate, ok := e.Rate.Constant(); ok {
		flow.Rate = node.Widen(rate.F[0])
	} else {
		kernel, err := expr.Compile(nil, e.Rate)
		if err != nil {
			return err
		}
		flow.Rate, flow.Varying = rules.Bound(e.Rate, s.family.ranges(m)).High, s.varying(kernel)
	}
	bursts := &schedule.Bursts{}
	for _, b := range e.Bursts {
		if m.Loop == 0 || b.Time <= m.Loop {
			bursts.Times, bursts.Counts = append(bursts.Times, b.Time), append(bursts.Counts, int64(b.Count))
		}
	}
	s.clips = []schedule.Clip{bursts, flow}
	return nil
}

// varying returns a function that evaluates a float kernel at any time within the present step.
func (s *System) varying(kernel *expr.Kernel) func(time, loopTime float64, loopIndex int64) float64 {
	machine, result := expr.NewMachine(kernel), make([]float32, 1)
	out := []expr.View{expr.Planar(result)}
	return func(time, loopTime float64, loopIndex int64) float64 {
		clock := s.clock
		clock.Time, clock.LoopTime, clock.LoopIndex = float32(time), float32(loopTime), int32(loopIndex)
		machine.Set(clock, 1)
		machine.Run(0, 1, nil, out)
		return float64(result[0])
	}
}

// scheduledBirths adds a batch for each run that the clips yield. Time passes for them while emission is stopped.
func (s *System) scheduledBirths(_ context.Context, m *node.Moment) error {
	runs, err := s.player.Step(s.clips, m)
	if err != nil {
		return s.emitter.Locate("rate").Errorf("%w", err)
	}
	if m.Playing.Stopped {
		return nil
	}
	for _, run := range runs {
		row := s.work.Row
		row.Lead, row.Spacing = float32(run.Lead), float32(run.Spacing)
		row.First, row.Total = int32(run.First), int32(run.Total)
		row.LoopTime, row.LoopIndex = float32(run.LoopTime), int32(run.LoopIndex)
		if s.emitter.From != nil {
			row.Cue = float32(s.family.cues[run.First])
		}
		s.work.Batches = append(s.work.Batches, store.Batch{Row: row, Count: run.Count})
	}
	return nil
}

// eventBirths adds a batch for the live parents of this step. Hits and deaths go on bearing while emission is stopped,
// as they are part of the draining.
func (s *System) eventBirths(ctx context.Context, m *node.Moment) error {
	e, events := s.emitter, s.family.live.Schema().Events
	_, now := m.Wrap(m.Time())
	if m.Loop == 0 {
		now -= float64(m.First) / m.Rate
	}
	slack := node.Slack / m.Rate
	if e.PerEvent == 0 || now+slack < e.Start || now-slack > e.Start+e.Duration || m.Playing.Stopped && !events {
		return nil
	}
	parents, err := s.family.gather(ctx, s.device)
	if err == nil && parents > 0 {
		row := s.work.Row
		row.Total = int32(min(e.PerEvent, math.MaxInt32))
		s.work.Batches = append(s.work.Batches, store.Batch{Row: row, Count: int64(parents) * int64(row.Total)})
	}
	return err
}
