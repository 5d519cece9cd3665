package stream

import (
	"context"
	"sync"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/parallel"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/bulk"
	"github.com/procgen/procgen/internal/stream/packing"
	"github.com/procgen/procgen/vec"
)

const (
	chunk = 512     // elements whose fields are held in a worker's scratch at once
	grain = 1 << 14 // elements that a core takes at a time
	line  = 16      // words in a cache line
)

// A hostPacker runs a plan on the CPU.
type hostPacker struct {
	plan       *plan
	view       *View
	selections []hostSelection
	fused      *hostPass

	starts  []int       // the row at which each list begins, and last the number of rows
	records []float32   // all the lists, end to end
	targets []expr.View // one for each field, by row

	interleaved bool // the targets lie in records

	// If layout is set and there is one list, the records are measured while they are still in the cache.
	layout  *frame.Layout
	extents []packing.Extent // by grain
}

// A hostPass runs one kernel over all the elements.
type hostPass struct {
	pass
	owner *hostPacker
	aim   []expr.View          // where the outputs go by element, or
	place *hostSelection       // what gives each element a row of the owner's targets
	picks *hostSelection       // the one that this pass computes, if any
	body  func(start, end int) // run, bound once

	mu   sync.Mutex
	idle []*worker
}

// A worker is one goroutine's machine and scratch.
type worker struct {
	machine *expr.Machine
	in, out []expr.View // out is scratch, if the pass places its outputs
	lent    []expr.View // or else where the machine has them
	same    [][4]uint32 // by input, if it has one value for all elements
	numbers []int32     // of a chunk's elements
	rows    [chunk]int32
	planes  [][]float32
}

func newHostPacker(p *plan) *hostPacker {
	h := &hostPacker{plan: p, selections: make([]hostSelection, len(p.selections)),
		starts: make([]int, p.lists+1), targets: make([]expr.View, len(p.offsets))}
	for i, s := range p.selections {
		h.selections[i] = hostSelection{hostPass: h.newPass(s.pass, make([]expr.View, 1)), counts: make([]int32, s.lists), ranked: s.lists != 1}
		h.selections[i].picks = &h.selections[i]
	}
	h.fused = h.newPass(p.fused, h.targets)
	if p.placing != everyElement {
		h.fused.aim, h.fused.place = nil, &h.selections[p.placing]
	}
	return h
}

func (h *hostPacker) newPass(p pass, aim []expr.View) *hostPass {
	hp := &hostPass{pass: p, owner: h, aim: aim}
	hp.body = hp.run
	for _, o := range p.inputs {
		if o.kind == fromRank { // A selection comes before the passes that read it.
			h.selections[o.n].ranked = true
		}
	}
	return hp
}

func (p *Packer) onHost(ctx context.Context, view *View) error {
	if p.host == nil {
		p.host = newHostPacker(p.plan)
	}
	h := p.host
	h.view, h.layout, h.extents = view, p.layout, h.extents[:0]
	for i := range h.selections {
		h.selections[i].number(view.Count)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for list := range p.plan.lists {
		count := view.Count
		if p.plan.placing != everyElement {
			count = int(h.selections[p.plan.placing].counts[list])
		}
		h.starts[list+1] = h.starts[list] + count
	}
	p.packed.Count = h.starts[p.plan.lists]
	if h.interleaved = p.records; p.records {
		h.aimAtRecords(p.packed.Count)
	} else {
		p.packed.Columns = h.aimAtColumns(p.packed.Columns, p.packed.Count)
	}
	if p.packed.Count > 0 && len(h.targets) > 0 {
		if h.layout != nil && p.plan.lists == 1 {
			h.extents = sized(h.extents, grains(view.Count))
		}
		parallel.For(view.Count, grain, h.fused.body)
	}
	return ctx.Err()
}

func grains(count int) int { return (count + grain - 1) / grain }

// list returns the nth list's records, with their bounds and largest scale.
func (h *hostPacker) list(n int) (records []float32, bounds vec.Box, maxScale float32) {
	records = h.records[h.starts[n]*h.plan.stride : h.starts[n+1]*h.plan.stride]
	all := packing.NewExtent(h.layout)
	if len(h.extents) == 0 {
		all.Add(records)
	}
	for i := range h.extents {
		all.Join(&h.extents[i])
	}
	return records, all.Bounds, all.MaxScale()
}

func (h *hostPacker) aimAtRecords(rows int) {
	words := rows * h.plan.stride
	if had := cap(h.records); words > had {
		h.records = bulk.Make[float32](words + min(had, words)/2)
	}
	h.records = h.records[:words]
	for i, offset := range h.plan.offsets {
		h.targets[i].Stride = h.plan.stride
		for c := range h.fused.kernel.Outputs[i].Width() {
			h.targets[i].Parts[c] = h.records[min(offset+c, len(h.records)):]
		}
	}
}

func (h *hostPacker) aimAtColumns(columns []geometry.Column, rows int) []geometry.Column {
	columns = sized(columns, len(h.targets))
	for i, t := range h.fused.kernel.Outputs {
		c := &columns[i]
		if c.Type = geometry.Type(t); c.Type >= geometry.Int {
			c.Ints = sized(c.Ints, rows)
		} else {
			c.Floats = sized(c.Floats, rows*t.Width())
		}
		h.targets[i] = expr.Interleaved(*c)
	}
	return columns
}

func (p *hostPass) run(start, end int) {
	h, w := p.owner, p.hire()
	view, part := h.view, start/grain
	w.machine.Set(view.Clock, view.Count)
	p.setUniformInputs(w)
	row, extent := start, (*packing.Extent)(nil) // with one list, the row of the next element that is kept
	if p.place != nil && len(p.place.counts) == 1 {
		row = int(p.place.firsts[part])
	}
	if p == h.fused && len(h.extents) > 0 {
		h.extents[part], extent = packing.NewExtent(h.layout), &h.extents[part]
	}
	for start < end {
		slot := view.Head + start
		n := min(chunk-slot%line, end-start) // The later chunks begin on a cache line.
		if view.Capacity > 0 {
			slot %= view.Capacity
			n = min(n, view.Capacity-slot)
		}
		p.setInputs(w, start, slot, n)
		for i := range p.aim {
			w.out[i] = p.aim[i].From(start)
		}
		written := n
		if p.place != nil && w.machine.Lend(n, w.in, w.lent) {
			written = p.place.scatter(w, start, n, row, w.lent)
		} else if w.machine.Run(0, n, w.in, w.out); p.place != nil {
			written = p.place.scatter(w, start, n, row, w.out)
		}
		if s := p.picks; s != nil && len(s.counts) == 1 {
			s.firsts[part] += int32(countKept(s.list[start : start+n]))
		}
		if extent != nil {
			extent.Add(h.records[row*h.plan.stride : (row+written)*h.plan.stride])
		}
		start, row = start+n, row+written
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = append(p.idle, w)
}

func (p *hostPass) hire() *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.idle) - 1; last >= 0 {
		w := p.idle[last]
		p.idle = p.idle[:last]
		return w
	}
	w := &worker{machine: expr.NewMachine(p.kernel), in: make([]expr.View, len(p.inputs)), same: make([][4]uint32, len(p.inputs))}
	w.out, w.lent = make([]expr.View, len(p.kernel.Outputs)), make([]expr.View, len(p.kernel.Outputs))
	if p.place != nil {
		for i, t := range p.kernel.Outputs {
			w.out[i].Stride = 1
			for c := range t.Width() {
				w.out[i].Parts[c] = make([]float32, chunk)
			}
		}
	}
	return w
}

// setUniformInputs gives a worker the inputs that have one value for all elements.
func (p *hostPass) setUniformInputs(w *worker) {
	h := p.owner
	for i, o := range p.inputs {
		switch o.kind {
		case fromShared:
			w.same[i] = bits(h.view.Places[o.n].Value)
		case fromExtent:
			w.same[i][0] = uint32(h.view.Count)
		case fromTotal:
			w.same[i][0] = uint32(h.selections[o.n].counts[0])
		default:
			continue
		}
		w.in[i] = expr.Broadcast(w.same[i][:])
	}
}

// setInputs gives a worker the other inputs of n elements, of which the first has the given number and slot.
func (p *hostPass) setInputs(w *worker, first, slot, n int) {
	h := p.owner
	for i, o := range p.inputs {
		switch in := &w.in[i]; o.kind {
		case fromColumn:
			place := &h.view.Places[o.n]
			if place.Planes[0] == nil {
				*in = expr.Interleaved(place.Column).From(slot)
				continue
			}
			in.Stride = 1
			for c := range p.kernel.Inputs[i].Type.Width() {
				in.Parts[c] = place.Planes[c][slot:]
			}
		case fromRank:
			*in = expr.PlanarInts(h.selections[o.n].rank[first:])
		case fromElement:
			w.numbers = sized(w.numbers, n)
			for k := range w.numbers {
				w.numbers[k] = int32(first + k)
			}
			*in = expr.PlanarInts(w.numbers)
		default:
		}
	}
}
