package store

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/scan"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
)

// A packed store removes the dead particles before each step, by copying from one set of buffers into another. Its counts stay
// on the device, and the host dispatches for a bound on them.
type packed struct {
	onDevice
	bound     int64 // on the slots in use
	mostAlive int64 // a bound on the live particles
	asked     int64 // births that the host has counted, dropped ones included

	recount   recount
	compactor *compactor
	admit     *gpu.Kernel
	admission binding
}

// A compactor is what a packed store of one capacity needs besides its state. Index 0 is for the present state.
type compactor struct {
	gpu.Owner
	spare        []*gpu.Buffer
	scan         *scan.Scan
	mark, gather *gpu.Kernel
	marks        [2]*gpu.Group
	gathers      [2][]*gpu.Group
	evict        *gpu.Kernel // nil unless births replace the oldest
	evictions    [2]*gpu.Group
	ranks        *gpu.Buffer
	sizes        [4]uint32 // Sizes in compact.wgsl
}

func (s *packed) Reserve(particles int64) error {
	if particles = max(particles, 1); particles <= int64(s.capacity) {
		return nil
	}
	words := 2*wordsOf(s.plan.Columns) + 2
	state, capacity, err := s.allocate(particles, words)
	if err != nil {
		return err
	}
	s.moveInto(state, capacity, 0, int(s.bound))
	s.compactor.release()
	s.compactor = &compactor{Owner: gpu.Owner{Device: s.device}}
	c := s.compactor
	c.spare, _, c.Err = s.allocate(particles, words)
	if c.Err != nil {
		return c.Err
	}

	desc := gpu.KernelDesc{Label: "particles compact", Source: compactSource + countersSource, Entry: "mark", Workgroup: workgroup,
		Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 16}, {Kind: gpu.ReadStorage}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}, {Kind: gpu.Storage}}}
	c.mark = c.Kernel(desc)
	desc.Entry = "gather"
	c.gather = c.Kernel(desc)
	marks, ranks := c.Buffer("particle marks", 4*capacity), c.Buffer("particle ranks", 4*(capacity+1))
	c.ranks = ranks
	sets := [2][]*gpu.Buffer{s.state, c.spare}
	for i, from := range sets {
		c.marks[i] = c.Group(c.mark, from[0], ranks, marks, s.counters)
		for b, to := range sets[1-i] {
			c.gathers[i] = append(c.gathers[i], c.Group(c.gather, from[b], ranks, to, s.counters))
		}
	}
	if c.Err == nil {
		c.scan, c.Err = scan.New(s.device, marks, ranks, capacity)
	}
	return c.Err
}

func (c *compactor) release() {
	if c == nil {
		return
	}
	for _, buffer := range c.spare {
		buffer.Release()
	}
	c.scan.Release()
	c.Release()
}

func (s *packed) compact() {
	c, n := s.compactor, int(s.bound)
	c.sizes = [4]uint32{uint32(n), uint32(s.capacity)}
	c.mark.Dispatch(n, c.marks[0].With(gpu.Bytes(c.sizes[:])))
	c.scan.Run(n)
	for b, planes := range s.layout.planes {
		c.sizes[2] = uint32(planes)
		c.gather.Dispatch(n, c.gathers[0][b].With(gpu.Bytes(c.sizes[:])))
	}
	s.state, c.spare = c.spare, s.state
	slices.Reverse(c.marks[:])
	slices.Reverse(c.gathers[:])
	slices.Reverse(c.evictions[:])
}

// evict removes the oldest until the rest fit.
func (s *packed) evict(limit int64) {
	c, n := s.compactor, int(s.bound)
	c.sizes = [4]uint32{uint32(n), uint32(limit), math.Float32bits(rules.Gone)}
	c.mark.Dispatch(n, c.marks[0].With(gpu.Bytes(c.sizes[:])))
	c.scan.Run(n)
	c.evict.Dispatch(n, c.evictions[0].With(gpu.Bytes(c.sizes[:])))
}

// compileForBirths comes before every step, so that an emitter that starts late has its kernels from the beginning.
func (s *packed) compileForBirths(replace bool) (err error) {
	if s.admit == nil {
		s.admit, err = s.device.Kernel(gpu.KernelDesc{Label: "particles admit", Source: admitSource + wideSource + countersSource, Workgroup: 1,
			Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 16}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}})
		if err != nil {
			return err
		}
	}
	c := s.compactor
	if replace && c.evict == nil {
		c.evict = c.Kernel(gpu.KernelDesc{Label: "particles evict", Source: evictSource, Workgroup: workgroup,
			Entries: []gpu.Entry{{Kind: gpu.Uniforms, Size: 16}, {Kind: gpu.ReadStorage}, {Kind: gpu.Storage}}})
		c.evictions = [2]*gpu.Group{c.Group(c.evict, c.ranks, s.state[0]), c.Group(c.evict, c.ranks, c.spare[0])}
	}
	return c.Err
}

func (s *packed) Clear() {
	s.bound, s.mostAlive = 0, 0
	s.recount.cancel()
	s.counters.Write(4*countWord, make([]byte, countersSize-4*countWord))
}

func (s *packed) Step(work *Work) error {
	if s.compactor.Err != nil {
		return s.compactor.Err
	}
	limit := cmp.Or(work.Limit, math.MaxInt64)
	var births int64
	for i := range work.Batches {
		births += work.Batches[i].Count
	}
	births = min(births, limit)
	next := func() int64 { return min(min(s.bound, s.mostAlive)+births, work.Held) }
	if next() > int64(s.capacity) {
		if want := min(2*next(), max(work.Held, int64(s.capacity)*3/2)); want > int64(s.capacity) {
			if err := s.Reserve(max(min(want, 2*min(limit, math.MaxInt32)), next())); err != nil {
				return err
			}
		}
	}

	if err := s.compileForBirths(work.Replace); err != nil {
		return err
	}
	s.setClock(work.Clock)
	if s.bound > 0 {
		s.compact()
		if err := s.dispatch(pass{old: uint32(s.bound), mortal: uint32(s.bound)}, &work.Row); err != nil {
			return err
		}
	}
	s.bound = next()
	s.mostAlive = min(max(limit, s.mostAlive), s.bound)
	for i := range work.Batches {
		batch := &work.Batches[i]
		if err := s.admitBatch(batch, limit, i == 0, work.Replace); err != nil {
			return err
		}
		if err := s.dispatch(pass{births: uint32(min(batch.Count, limit))}, &batch.Row); err != nil {
			return err
		}
	}
	if work.Loose && work.Limit == 0 {
		return s.recount.step(s, births)
	}
	s.recount.cancel()
	if work.Replace && births > 0 && s.bound > limit {
		s.evict(limit)
	}
	return nil
}

func (s *packed) admitBatch(batch *Batch, limit int64, first, replace bool) error {
	words := append(s.uniforms[:0], uint32(min(batch.Count, math.MaxUint32)), 0, uint32(min(limit, math.MaxUint32)), 0)
	if first && replace {
		words[3] = 2
	} else if first {
		words[3] = 1
	}
	parentCounts := s.tables.buffer
	if from := s.parents.Device; s.parents.Counted {
		parentCounts, words[0], words[1] = from.Count, from.CountAt, uint32(batch.Row.Total)
	} else {
		s.asked += batch.Count
	}
	if wanted := [2]*gpu.Buffer{parentCounts}; s.admission.buffers != wanted {
		if err := s.admission.set(s.admit, wanted, parentCounts, s.counters); err != nil {
			return err
		}
	}
	s.admit.Dispatch(1, s.admission.group.With(gpu.Bytes(words)))
	s.uniforms = words
	return nil
}

func (s *packed) Describe(view *stream.View) int32 {
	s.describe(view)
	view.Count, view.CountAt = int(s.bound), stream.Word{Buffer: s.counters, At: countWord}
	return 0
}

func (s *packed) readCounters() (known counters, err error) {
	err = s.counters.Read(0, gpu.BytesOf(&known))
	return known, err
}

func (s *packed) totals(known counters) operator.Counts {
	return operator.Counts{Born: known.born, Dropped: s.asked + known.asked - known.born}
}

func (s *packed) Counts(context.Context) (operator.Counts, error) {
	known, err := s.readCounters()
	return s.totals(known), err
}

func (s *packed) Save() (*Saved, error) {
	known, err := s.readCounters()
	if err != nil {
		return nil, err
	}
	saved, err := s.read(0, int(known.count))
	if err == nil {
		saved.counts = s.totals(known)
	}
	return saved, err
}

func (s *packed) Restore(saved *Saved) error {
	s.bound = 0
	s.recount.cancel()
	if err := s.Reserve(int64(saved.count)); err != nil {
		return err
	}
	s.counters.Write(0, gpu.BytesOf(&counters{born: saved.counts.Born, count: uint32(saved.count)}))
	s.bound, s.mostAlive, s.asked = int64(saved.count), int64(saved.count), saved.counts.Born+saved.counts.Dropped
	return s.write(saved)
}

func (s *packed) Close() {
	s.onDevice.Close()
	s.recount.cancel()
	s.compactor.release()
	s.admission.release()
	s.admit.Release()
	s.admit = nil
}
