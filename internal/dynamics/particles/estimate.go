package particles

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/dynamics/particles/store"
	"github.com/procgen/procgen/internal/operator"
)

// An estimator tracks the live particles from the schedule alone, so that it can answer the host without a read-back.
type estimator struct {
	groups  []spawnGroup
	ageless float64 // births whose lifetimes have no bound
	quiet   float64 // the step by which every particle so far has died
}

// A spawnGroup is one batch of births. Times are in steps.
type spawnGroup struct {
	born, spacing float64 // when the first was, and how long after it each of the others
	count         float64
	lifetime      rules.Interval
}

func (c *estimator) add(step int64, batch *store.Batch, lifetime rules.Interval, rate float64) {
	one := spawnGroup{float64(step) - float64(batch.Row.Lead), float64(batch.Row.Spacing), float64(batch.Count),
		rules.Interval{Low: max(lifetime.Low, 0) * rate, High: max(lifetime.High, 0) * rate}}
	c.quiet = max(c.quiet, one.end())
	if math.IsInf(one.lifetime.High, 1) {
		c.ageless += one.count
		return
	}
	if len(c.groups) == cap(c.groups) {
		c.groups = slices.DeleteFunc(c.groups, func(old spawnGroup) bool { return old.end() < float64(step) })
		c.groups = slices.Grow(c.groups, len(c.groups)/2)
	}
	c.groups = append(c.groups, one)
}

func (c *spawnGroup) end() float64 { return c.born + (c.count-1)*c.spacing + c.lifetime.High }

// alive takes lifetimes to be spread evenly between their bounds.
func (c *spawnGroup) alive(step float64) float64 {
	age, life := step-c.born+operator.Slack, c.lifetime
	if life.High-life.Low > 1 {
		return c.count * min(max((life.High-age+(c.count-1)*c.spacing/2)/(life.High-life.Low), 0), 1)
	}
	overdue := age - (life.Low+life.High)/2*(1-2e-7)
	if overdue < 0 {
		return c.count
	}
	return max(c.count-math.Floor(overdue/max(c.spacing, 1e-300))-1, 0)
}

// Estimate implements operator.Player. It cannot foresee hits and kills, so it leaves out the births from simulated parents.
func (s *System) Estimate() float64 {
	alive := s.estimator.ageless
	for i := range s.estimator.groups {
		alive += s.estimator.groups[i].alive(float64(s.step))
	}
	if limit := s.emitter.Capacity; limit > 0 {
		return min(alive, float64(limit))
	}
	return alive
}

// Finished implements operator.Player.
func (s *System) Finished() bool {
	m, e := s.moment, s.emitter
	if float64(s.step)+operator.Slack < s.estimator.quiet*(1-1e-9) || m.Playing.Burst > 0 && e.From == nil && !e.Mute {
		return false
	}
	if parents := s.from.systems; parents != nil && !e.Mute {
		return !slices.ContainsFunc(parents, func(parent *System) bool { return !s.relative(parent).Finished() })
	}
	return m.Playing.Stopped || m.Over() || m.Loop == 0 && m.Playhead()+operator.Slack/m.Rate >= s.lastBirth || math.IsInf(s.lastBirth, -1)
}

// awaitChildren allows for births from live parents in this step. Whether there are any, only the GPU may know.
func (s *System) awaitChildren(m *operator.Moment) {
	last := float64(m.Step)
	if parents := s.from.systems; parents != nil {
		quiet := math.Inf(-1)
		for _, parent := range parents {
			quiet = max(quiet, s.relative(parent).estimator.quiet)
		}
		last = min(last, math.Ceil(quiet))
	}
	s.estimator.quiet = max(s.estimator.quiet, last+s.longest*m.Rate)
}

// Clear implements operator.Player.
func (s *System) Clear() {
	s.store.Clear()
	s.forgetParticles()
}

func (s *System) forgetParticles() {
	s.held.clear()
	s.young.clear()
	s.demand.expected.clear()
	s.estimator = estimator{groups: s.estimator.groups[:0], quiet: math.Inf(-1)}
	s.claimed = s.ceiling.Exchange(s.claimed, 0)
	s.version++
}

var _ operator.Player = (*System)(nil)

var nobody store.Saved

// Rewind implements operator.Player.
func (s *System) Rewind() error {
	s.forgetParticles()
	s.stepped = nil
	if s.demand.most = 0; s.peers != nil {
		s.parents.Free(s.shared.batch)
	}
	return s.store.Restore(&nobody)
}
