package store

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// perCore is the fewest particles that are worth waking a core for.
const perCore = 1 << 17

// line is how many words make a cache line of the CPU.
const line = 16

// A cpu store has a slice for each component of each column. The particles lie from head on, with holes among them.
// Dead particles at the front cost nothing to drop. The rest are compacted away when they are many, or when room runs out.
type cpu struct {
	budget  Budget
	plan    *rules.Plan
	parents *Parents

	columns            []expr.View
	slots              int
	head, count, alive int
	counts             operator.Counts
	workers            []*worker
	survivors          []span // scratch
}

type span struct{ start, end int }

// NewCPU returns an empty store in the host's memory. The plan must store ids.
func NewCPU(plan *rules.Plan, budget Budget) Store {
	return &cpu{budget: budget, plan: plan, columns: make([]expr.View, len(plan.Columns)), workers: []*worker{{}}}
}

func (s *cpu) Load(plan *rules.Plan, parents *Parents) error {
	s.plan, s.parents = plan, parents
	return nil
}

func (s *cpu) Reserve(particles int64) error {
	if particles <= int64(s.slots) {
		return nil
	}
	// The spare quarter lets the particles drift along for many steps before they have to be moved back.
	slots := float64(particles)*1.25 + 64
	if err := s.budget.Resize(slots * 4 * float64(wordsOf(s.plan.Columns))); err != nil {
		return err
	}
	if slots > math.MaxInt32 {
		return fmt.Errorf("%d particles are more than ids can tell apart", particles)
	}
	s.slots = int(slots)
	// One allocation can lie on huge pages. An odd number of cache lines between its planes keeps them out of each other's cache sets.
	pitch := s.slots&^(2*line-1) + 3*line
	memory := bulk.Make[float32](pitch * wordsOf(s.plan.Columns))
	for i, column := range s.plan.Columns {
		s.columns[i].Stride = 1
		for c := range column.Type.Width() {
			grown := memory[:s.slots:s.slots]
			memory = memory[pitch:]
			copy(grown, s.columns[i].Parts[c][s.head:s.head+s.count])
			s.columns[i].Parts[c] = grown
		}
	}
	s.head = 0
	return nil
}

func (s *cpu) leads() []float32 { return s.columns[rules.LeadColumn].Parts[0] }

func (s *cpu) Step(work *Work) error {
	for leads := s.leads(); s.count > 0 && leads[s.head] < 0; s.count-- {
		s.head++
	}
	var births int64
	for i := range work.Batches {
		births += work.Batches[i].Count
	}
	if work.Limit > 0 {
		births = min(births, work.Limit)
	}
	if s.count-s.alive > s.count/8 || int64(s.head+s.count)+births > int64(s.slots) {
		s.compact()
		if need := int64(s.count) + births; need > int64(s.slots-s.slots/16) {
			if err := s.Reserve(max(need, int64(s.slots)+int64(s.slots)/2)); err != nil {
				return err
			}
		}
	}
	s.alive = s.advanceOld(work)

	room := int64(math.MaxInt64)
	if work.Limit > 0 && work.Replace {
		room = work.Limit
	} else if work.Limit > 0 {
		room = max(work.Limit-int64(s.alive), 0)
	}
	w := s.workers[0]
	for i := range work.Batches {
		batch := &work.Batches[i]
		n := min(batch.Count, room)
		if n > 0 {
			w.prepare(s, work.Clock, &batch.Row, rules.Birth, rules.Age, rules.MoveNew)
			s.alive += w.spawn(&batch.Row, s.head+s.count, int(n), int32(s.counts.Born))
		}
		s.count += int(n)
		room -= n
		s.counts.Born += n
		s.counts.Dropped += batch.Count - n
	}
	if work.Limit > 0 && work.Replace && births > 0 {
		s.evict(work.Limit)
	}
	return nil
}

// evict removes the oldest until the rest fit.
func (s *cpu) evict(limit int64) {
	leads := s.leads()
	for i := s.head; int64(s.alive) > limit; i++ {
		if leads[i] >= 0 {
			leads[i] = rules.Gone
			s.alive--
		}
	}
}

func (s *cpu) Clear() { s.head, s.count, s.alive = 0, 0, 0 }

// advanceOld steps the particles that were there before, and returns how many still live.
func (s *cpu) advanceOld(work *Work) int {
	if s.count == 0 {
		return 0
	}
	cores := max(min(runtime.GOMAXPROCS(0), s.count/perCore), 1)
	for len(s.workers) < cores {
		s.workers = append(s.workers, &worker{})
	}
	for _, w := range s.workers[:cores] {
		w.prepare(s, work.Clock, &work.Row, rules.Age, rules.Move)
		w.young = s.head + s.count - int(work.Young)
	}
	if cores == 1 {
		return s.workers[0].advance(rules.Move, s.head, s.head+s.count)
	}
	grain := (s.count + cores - 1) / cores
	parallel.For(s.count, grain, func(start, end int) {
		w := s.workers[start/grain]
		w.alive = w.advance(rules.Move, s.head+start, s.head+end)
	})
	alive := 0
	for _, w := range s.workers[:cores] {
		alive += w.alive
	}
	return alive
}

// compact moves the live particles to the first slots, in order.
func (s *cpu) compact() {
	s.survivors = s.survivors[:0]
	leads, end := s.leads(), s.head+s.count
	for i := s.head; i < end; i++ {
		start := i
		for i < end && leads[i] >= 0 {
			i++
		}
		if i > start {
			s.survivors = append(s.survivors, span{start, i})
		}
	}
	for i, column := range s.plan.Columns {
		for _, plane := range s.columns[i].Parts[:column.Type.Width()] {
			s.count = 0
			for _, run := range s.survivors {
				s.count += copy(plane[s.count:], plane[run.start:run.end])
			}
		}
	}
	s.head = 0
}

func (s *cpu) Buffer(int) int { return 0 }

func (s *cpu) Describe(view *stream.View) int32 {
	view.Count, view.Head, view.Capacity = s.count, s.head, s.slots
	for i, column := range s.plan.Columns {
		if parts := s.columns[i].Parts; column.Type == expr.Int || column.Type == expr.Bool {
			view.Places[i].Column = geometry.Column{Type: geometry.Type(column.Type), Ints: cast[int32](parts[0])}
		} else {
			view.Places[i].Planes = parts
		}
	}
	return 0
}

func (s *cpu) Counts(context.Context) (operator.Counts, error) { return s.counts, nil }

func (s *cpu) Save() (*Saved, error) {
	saved := &Saved{counts: s.counts, count: s.count, planes: map[string][][]float32{}}
	for i, column := range s.plan.Columns {
		for _, plane := range s.columns[i].Parts[:column.Type.Width()] {
			saved.planes[column.Name] = append(saved.planes[column.Name], slices.Clone(plane[s.head:s.head+s.count]))
		}
	}
	return saved, nil
}

func (s *cpu) Restore(saved *Saved) error {
	if err := s.Reserve(int64(saved.count)); err != nil {
		return err
	}
	for i, column := range s.plan.Columns {
		for c := range column.Type.Width() {
			copy(s.columns[i].Parts[c], saved.plane(column, c))
		}
	}
	s.head, s.count, s.counts = 0, saved.count, saved.counts
	s.alive = living(s.leads()[:s.count])
	return nil
}

func (s *cpu) Close() {}
