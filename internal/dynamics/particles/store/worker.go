package store

import (
	"math"
	"slices"

	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/expr"
)

// block is how many particles pass through all of a step's kernels together, while they are in the cache.
const block = 1024

// A worker runs a cpu store's kernels on one goroutine.
type worker struct {
	store    *cpu
	machines [rules.KernelCount]*expr.Machine
	loaded   [rules.KernelCount]*expr.Kernel
	alive    int
	young    int // the slot from which on all are sure to outlive the step

	row      []uint32
	in, out  []expr.View
	ids, nth []int32
	parent   []float32 // a block of each inherited component
	dying    []int
	setAside []float32
}

func (w *worker) prepare(s *cpu, clock expr.Clock, row *rules.Row, kernels ...int) {
	w.store, w.row, w.young = s, row.AppendWords(w.row[:0]), math.MaxInt
	for _, which := range kernels {
		k := s.plan.Kernels[which].Kernel
		if w.machines[which] == nil {
			w.machines[which] = expr.NewMachine(k)
		} else if w.loaded[which] != k {
			w.machines[which].Load(k)
		}
		w.loaded[which] = k
		w.machines[which].Set(clock, 0)
	}
}

// run applies a kernel to at most a block of slots.
func (w *worker) run(which, start, end int) {
	s := w.store
	k := &s.plan.Kernels[which]
	w.in, w.out = w.in[:0], w.out[:0]
	for _, read := range k.Reads {
		view := expr.View{Stride: 1}
		switch read.Origin {
		case rules.FromColumn:
			view = s.columns[read.Index].From(start)
		case rules.FromID:
			view.Parts[0] = cast[float32](w.ids)
		case rules.FromBirth:
			view.Parts[0] = cast[float32](w.nth)
		case rules.FromRow:
			view = expr.Broadcast(w.row[read.Index:][:read.Type.Width()])
		case rules.FromParent:
			for c := range read.Type.Width() {
				view.Parts[c] = w.inherited(read.Index, c)
			}
		}
		w.in = append(w.in, view)
	}
	for _, column := range k.Writes {
		w.out = append(w.out, s.columns[column].From(start))
	}
	w.machines[which].Run(0, end-start, w.in, w.out)
}

func (w *worker) inherited(attribute, component int) []float32 {
	return w.parent[(4*attribute+component)*block:][:block]
}

// advance ages and moves the particles in a range of slots, and returns how many still live.
func (w *worker) advance(move, start, end int) (alive int) {
	s := w.store
	leads, writes := s.leads(), s.plan.Kernels[move].Writes
	for stop := 0; start < end; start = stop {
		stop = min((start+block)&^(line-1), end) // The later blocks begin on a cache line.
		if start >= w.young {
			w.run(move, start, stop)
			alive += stop - start
			continue
		}
		w.run(rules.Age, start, stop)
		w.dying, w.setAside = w.dying[:0], w.setAside[:0]
		survivors := living(leads[start:stop])
		if survivors > 0 && len(writes) > 0 {
			// Moving the whole block is quicker than selecting the live particles, but those that have just died must not move.
			if survivors < stop-start {
				w.dying = justDied(w.dying, leads, start, stop)
			}
			w.eachDying(writes, func(word *float32) { w.setAside = append(w.setAside, *word) })
			w.run(move, start, stop)
			kept := w.setAside
			w.eachDying(writes, func(word *float32) { *word, kept = kept[0], kept[1:] })
			if s.plan.Kills {
				survivors = living(leads[start:stop])
			}
		}
		alive += survivors
	}
	return alive
}

func (w *worker) eachDying(columns []int, visit func(word *float32)) {
	for _, column := range columns {
		for _, plane := range w.store.columns[column].Parts[:w.store.plan.Columns[column].Type.Width()] {
			for _, slot := range w.dying {
				visit(&plane[slot])
			}
		}
	}
}

// justDied appends the slots whose Lead is from −2 to −1. It tests the bits, which takes one well-predicted branch.
func justDied(slots []int, leads []float32, start, end int) []int {
	low, high := math.Float32bits(-1), math.Float32bits(-2)
	for i, bits := range cast[uint32](leads[start:end]) {
		if bits-low <= high-low {
			slots = append(slots, start+i)
		}
	}
	return slots
}

// living counts the Leads that are not below zero, without a branch. A negative zero lives.
func living(leads []float32) int {
	dead, words := uint32(0), cast[uint32](leads)
	// Most blocks hold no dead at all.
	for len(words) >= 8 && (words[0]|words[1]|words[2]|words[3]|words[4]|words[5]|words[6]|words[7])>>31 == 0 {
		words = words[8:]
	}
	for _, bits := range words {
		dead += (bits & -bits >> 31) ^ (bits >> 31)
	}
	return len(leads) - int(dead)
}

// spawn fills count slots from start with new particles, and returns how many of them outlive the step.
func (w *worker) spawn(row *rules.Row, start, count int, firstID int32) (alive int) {
	s := w.store
	w.ids, w.nth = slices.Grow(w.ids[:0], block)[:block], slices.Grow(w.nth[:0], block)[:block]
	size := 4 * len(s.plan.Inherited) * block
	w.parent = slices.Grow(w.parent[:0], size)[:size]
	for done := 0; done < count; done += block {
		n := min(block, count-done)
		for i := range n {
			w.nth[i] = int32(done + i)
			w.ids[i] = firstID + w.nth[i]
		}
		for _, read := range s.plan.Kernels[rules.Birth].Reads {
			for c := 0; read.Origin == rules.FromParent && c < read.Type.Width(); c++ {
				from, to := &s.parents.Views[read.Index], w.inherited(read.Index, c)
				for i, nth := range w.nth[:n] {
					to[i] = from.Parts[c][int(row.First+nth/row.Total)*from.Stride]
				}
			}
		}
		w.run(rules.Birth, start+done, start+done+n)
		alive += w.advance(rules.MoveNew, start+done, start+done+n)
	}
	return alive
}
