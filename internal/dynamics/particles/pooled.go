package particles

import (
	"context"

	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/dynamics/particles/store"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu/batch"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// sharing is what a template has besides its program.
type sharing struct {
	batch    *batch.Batch
	table    *store.Table
	index    int     // in an operator.Row
	selected *System // the one that the outputs show
	timed    bool    // the schedule depends on the clock or on open values, so each generator has its own
	peak     float64 // about the most particles that one generator has at once
}

// pooling is what a generator's System has in a pool.
type pooling struct {
	peers    operator.Row // nil outside a pool
	slots    store.Row    // its store
	parents  stream.RowList
	gathered uint64 // the version for which parents was queued
}

// mostToShare is the peak above which a system is better played alone. It leaves a row room for the host's bursts and intensity.
const mostToShare = store.MostInRow / 4

// Pooled returns s, for operator.PooledOf.
func (s *System) Pooled() operator.Pooled { return s }

// Share implements operator.Pooled.
func (s *System) Share(b *batch.Batch, index int, used operator.Controls) {
	s.program = &program{device: b.Device(), shared: &sharing{batch: b, index: index, selected: s}, used: used, works: make([]store.Work, batch.MaxLanes)}
}

// Shared implements operator.Pooled.
func (s *System) Shared() (fixed expr.OpenSet, ok bool) {
	e := s.emitter
	if e == nil {
		return 0, true
	}
	// These decide how births are computed, and not only how many there are.
	if fixed = expr.OpenReads(e.At); e.From != nil || len(e.Clips) > 0 {
		fixed |= expr.OpenReads(e.Rate)
	}
	return fixed, s.shared.peak <= mostToShare
}

// share gives a template its table.
func (s *System) share() (err error) {
	e, shared := s.emitter, s.shared
	if shared.table != nil {
		return errVaries
	}
	if err := s.from.bindRows(s.plan.Inherited, shared.batch); err != nil {
		return err
	}
	shared.timed = e.Rate.Uses != 0 || rules.BoundIsOpen(s.plan.Lifetime) || e.Jittered() && expr.OpenReads(e.PulseSeed) != 0
	for _, parent := range s.from.systems {
		each := 1.0
		if e.Scheduled() {
			each = s.peakForEach(s.moment)
		}
		shared.peak += parent.shared.peak * float64(e.PerEvent) * each
	}
	if e.Capacity > 0 {
		shared.peak = min(shared.peak, float64(e.Capacity))
	}
	if shared.table, err = store.NewTable(shared.batch, s.plan, &s.from.parents, s.moment.Clock().Dt); err != nil {
		return err
	}
	return s.slots.Join(shared.table)
}

// Select implements operator.Pooled.
func (s *System) Select(state operator.Pooled) {
	if s.shared.selected, _ = state.(*System); state == nil {
		s.shared.selected = s
	}
	s.version++
}

// Follow implements operator.Pooled.
func (s *System) Follow(template operator.Pooled, m *operator.Moment, row operator.Row) error {
	t, first := template.(*System), s.program == nil
	moved := s.program != t.program
	if moved && !first {
		if _, moves := s.movesTo(t.poses); moves {
			return errMeshMoves
		}
	}
	s.program, s.timing, s.moment, s.peers, s.store = t.program, t.timing, m, row, &s.slots
	s.clock.Seed, s.clock.Inputs = m.Seed, m.Inputs
	if first {
		s.forgetParticles()
	}
	if moved {
		if err := s.slots.Join(t.shared.table); err != nil {
			return err
		}
	}
	if !t.shared.timed {
		return nil
	}
	if err := s.boundLives(s.plan); err != nil {
		return err
	}
	return s.schedule()
}

// Queue implements operator.Pooled.
func (s *System) Queue(ctx context.Context, m *operator.Moment, clock *expr.Clock) (fits bool, err error) {
	s.clock = *clock
	err = s.advance(ctx, m)
	return s.slots.Fits(), err
}

// leavePool gives a generator's System a program of its own. Its particles stay in the table until the store is replaced.
func (s *System) leavePool() {
	s.parents.Free(s.shared.batch)
	s.program, s.peers = &program{device: s.device, plan: s.plan, used: s.used, works: make([]store.Work, 1)}, nil
}

// relative returns this generator's own System for one that the program names.
func (s *System) relative(named *System) *System {
	if s.peers == nil {
		return named
	}
	return s.peers[named.shared.index].(*System)
}

// gatherRow queues the packing of a pooled generator's live parents, and returns a bound on their number.
func (s *System) gatherRow() (bound int, err error) {
	list := &s.parents
	if s.gathered != s.version {
		s.gathered, err = s.version, s.from.rows.Queue(s.peers, s.moment.Lane, list)
	}
	s.work().Parents = store.RowParents{First: list.First, CountAt: list.CountAt, Room: list.Room}
	return list.Bound, err
}

// A rowSource is a template's source.
type rowSource struct {
	*source
	lanes [batch.MaxLanes]struct {
		view  stream.RowView
		shown rules.Shown
		_     [64]byte
	}
}

// RowLayout implements stream.RowSource.
func (o *rowSource) RowLayout() (b *batch.Batch, offsets []int, stride int, dt float32) {
	s := o.system
	stored, stride := s.shared.table.Layout()
	offsets = append(offsets, stored...)
	for _, c := range sharedColumns {
		offsets = append(offsets, rules.ShownWord(c.Name))
	}
	return s.shared.batch, offsets, stride, s.moment.Clock().Dt
}

// Row implements stream.RowSource.
func (o *rowSource) Row(row operator.Row, lane int) *stream.RowView {
	s, v, shown := row[o.system.shared.index].(*System), &o.lanes[lane].view, &o.lanes[lane].shown
	if s.slots.Locate(v); v.Bound > 0 {
		*shown = s.shown()
		v.Clock, v.Shared = &s.clock, shown.Words()
	}
	return v
}

// sourceOf returns the source of a particle system's stream, or nil for any other.
func sourceOf(live *stream.Stream) *source {
	switch o := live.Source().(type) {
	case *source:
		return o
	case *rowSource:
		return o.source
	}
	return nil
}
