package stream

import (
	"context"
	"math"
	"runtime"
	"slices"

	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/gpu/scan"
	"github.com/procgen/procgen/internal/stream/resident"
)

// keptGroups is how many bind groups a pass remembers, for sources that alternate between buffers.
const keptGroups = 4

// A devicePacker runs a plan on the GPU. Unless the plan knows their sizes, each list has room for every element.
type devicePacker struct {
	work, results gpu.Owner
	bufferPool    *bufferPool // supplies the buffer for the records
	room          int         // elements
	schema        *Schema
	addressing    addressing
	shared        sharing

	// One buffer holds the tables of all the passes, and each selection's masks and their sums, so that they take one binding.
	scratch, tallies *gpu.Buffer
	scratchWords     int

	selections      []deviceSelection
	fused           *devicePass
	records, counts *gpu.Buffer
	borrowed        bool        // records is the caller's
	tables          Tables      // in scratch
	targets         [][2]uint32 // of each field: its first word, and the words from row to row
	firsts          []uint32    // the word of records at which each list begins
	firstsAt        int         // in scratch
}

type deviceSelection struct {
	*devicePass
	lists           int
	masksAt, sumsAt int // in scratch
	scan            *scan.Scan
}

type devicePass struct {
	pass
	compiled  *gpu.Kernel
	bindings  []binding
	tablesAt  int           // in scratch
	selection int           // the one whose masks it writes or places the elements by, or everyElement
	machine   *expr.Machine // computes the uniforms
	job       []uint32
	bound     []gpu.Resource
	groups    []boundGroup // oldest first
}

type boundGroup struct {
	resources []gpu.Resource
	group     *gpu.Group
}

func (p *Packer) onDevice(ctx context.Context, view *View) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if _, ok := p.root.source.(*plainSource); ok {
		defer runtime.KeepAlive(view) // and with it the copies
		var err error
		if view, err = p.root.upload(p.plan, view); err != nil {
			return err
		}
	}
	if d := p.device; d == nil || view.Count > d.room || addressingOf(view) != d.addressing || !d.shared.fits(view) {
		room := max(view.Capacity, view.Count)
		if d != nil {
			d.release()
			if view.Capacity == 0 {
				room += room / 2
			}
		}
		var err error
		if p.device, err = newDevicePacker(p, room, view); err != nil {
			return err
		}
	}
	p.packed.Count = view.Count
	p.packed.Device = p.device.list(0)
	if err := p.device.tables.Update(ctx, p.root.schema.Device, p.device.scratch); err != nil {
		return err
	}
	return p.device.run(view, p.plan.lists)
}

func masksFor(elements int) int { return (elements + 31) / 32 }

func newDevicePacker(p *Packer, room int, view *View) (*devicePacker, error) {
	schema, plan := &p.root.schema, p.plan
	d := &devicePacker{work: gpu.Owner{Device: schema.Device}, results: gpu.Owner{Device: schema.Device},
		bufferPool: p.bufferPool, room: room, schema: schema, addressing: addressingOf(view)}
	words := 0
	for n := range plan.lists {
		d.firsts = append(d.firsts, uint32(words))
		words += plan.most(n, room) * plan.stride
	}
	if d.records, d.borrowed = p.into.Buffer, p.into.Buffer != nil; !d.borrowed {
		d.records, d.results.Err = d.bufferPool.take(schema.Device, 4*words)
	}
	d.counts = d.results.Buffer("point counts", 4*plan.lists)
	d.work.Err = d.results.Err
	for i, offset := range plan.offsets {
		if p.records {
			d.targets = append(d.targets, [2]uint32{uint32(offset), uint32(plan.stride)})
		} else {
			d.targets = append(d.targets, [2]uint32{uint32(p.into.Offset/4 + offset*room), uint32(plan.fused.kernel.Outputs[i].Width())})
		}
	}
	_, immutable := p.root.source.(*plainSource)
	d.shared = share(&d.work, view, plan.buffers(schema), schema.Device.Limits().StorageBuffers-ownBindings-d.addressing.bindings(), immutable)
	for n, planned := range plan.selections {
		s := deviceSelection{devicePass: d.newPass("select points", planned.pass, d.selectionShader(planned.pass), n), lists: planned.lists}
		s.masksAt, s.sumsAt = d.reserve(d.masks(s)), d.reserve(d.masks(s)+1)
		d.selections = append(d.selections, s)
	}
	d.fused = d.newPass("pack points", plan.fused, d.fusedShader(plan), plan.placing)
	if plan.placing != everyElement {
		d.firstsAt = d.reserve(plan.lists)
	}
	d.makeScratch()
	if err := d.work.Err; err != nil {
		d.release()
		return nil, err
	}
	return d, nil
}

func (d *devicePacker) newPass(label string, p pass, s *shader, selection int) *devicePass {
	dp := &devicePass{pass: p, bindings: s.bindings, bound: make([]gpu.Resource, len(s.bindings)), machine: expr.NewMachine(p.kernel),
		compiled:  d.work.Kernel(gpu.KernelDesc{Label: label, Source: s.String(), Workgroup: groupSize, Entries: s.entries}),
		selection: selection}
	dp.tablesAt = d.scratchWords
	d.reserve(d.tables.Add(p.kernel, dp.tablesAt) - dp.tablesAt)
	return dp
}

func (d *devicePacker) masks(s deviceSelection) int { return max(s.lists*masksFor(d.room), 1) }

// reserve returns where some further words of scratch begin, which is at an offset that can be bound.
func (d *devicePacker) reserve(words int) int {
	at, step := d.scratchWords, d.schema.Device.Limits().StorageAlignment/4
	d.scratchWords += (words + step - 1) / step * step
	return at
}

// makeScratch makes the buffer for what has been reserved, and the scans that write into it.
func (d *devicePacker) makeScratch() {
	if d.scratchWords == 0 {
		return
	}
	d.scratch = d.work.Buffer("field tables and point masks", 4*d.scratchWords)
	most := 0
	for _, s := range d.selections {
		most = max(most, d.masks(s))
	}
	if d.tallies = d.work.Buffer("point tallies", 4*most); d.work.Err != nil {
		return
	}
	if d.fused.selection != everyElement {
		d.scratch.Write(4*d.firstsAt, gpu.Bytes(d.firsts))
	}
	for i := 0; i < len(d.selections) && d.work.Err == nil; i++ {
		s := &d.selections[i]
		sums := gpu.Range{Buffer: d.scratch, Offset: 4 * s.sumsAt, Size: 4 * (d.masks(*s) + 1)}
		s.scan, d.work.Err = scan.New(d.schema.Device, d.tallies, sums, d.masks(*s))
	}
}

// scratchRow returns where a selection's masks and sums lie.
func (d *devicePacker) scratchRow(selection int) [4]uint32 {
	if selection == everyElement {
		return [4]uint32{}
	}
	return [4]uint32{uint32(d.selections[selection].masksAt), uint32(d.selections[selection].sumsAt)}
}

func (d *devicePacker) run(view *View, lists int) error {
	d.shared.update(view)
	for i := range d.selections {
		s := &d.selections[i]
		if err := d.dispatch(s.devicePass, view, s.lists, view.Count); err != nil {
			return err
		}
		s.scan.Run(s.lists * masksFor(view.Count))
	}
	return d.dispatch(d.fused, view, lists, max(view.Count, lists))
}

func (d *devicePacker) dispatch(p *devicePass, view *View, lists, invocations int) error {
	group, err := d.group(p, view)
	if err != nil {
		return err
	}
	capacity := uint32(math.MaxUint32)
	if view.Capacity > 0 {
		capacity = uint32(view.Capacity)
	}
	own := d.scratchRow(p.selection)
	job := append(p.job[:0], uint32(view.Count), view.CountAt.At, uint32(view.Head), view.HeadAt.At,
		capacity, view.Order.At, uint32(lists), uint32(masksFor(view.Count)), uint32(d.firstsAt), own[0], own[1], 0)
	for _, o := range p.inputs {
		var row [4]uint32
		switch o.kind {
		case fromColumn:
			place := &view.Places[o.n]
			row = [4]uint32{d.shared.offset(d.schema.Columns[o.n].Buffer) + place.Offset, place.SlotStride, place.ComponentStride}
		case fromRank, fromTotal:
			row = d.scratchRow(o.n)
		case fromShared:
			row = bits(view.Places[o.n].Value)
		}
		job = append(job, row[:]...)
	}
	for output := range p.kernel.Outputs {
		var target [2]uint32
		if p == d.fused {
			target = d.targets[output]
		}
		job = append(job, target[0], target[1], 0, 0)
	}
	p.machine.Set(view.Clock, view.Count)
	p.job = p.machine.AppendUniforms(job, p.tablesAt)
	p.compiled.Dispatch(invocations, group.With(gpu.Bytes(p.job)))
	return nil
}

func bits(v expr.Value) (row [4]uint32) {
	if v.Type >= expr.Int {
		return [4]uint32{uint32(v.I)}
	}
	for c, x := range v.F {
		row[c] = math.Float32bits(x)
	}
	return row
}

func (d *devicePacker) group(p *devicePass, view *View) (*gpu.Group, error) {
	for i, b := range p.bindings {
		p.bound[i] = d.buffer(view, b)
	}
	for _, known := range p.groups {
		if slices.Equal(known.resources, p.bound) {
			return known.group, nil
		}
	}
	group, err := p.compiled.NewGroup(p.bound...)
	if err != nil {
		return nil, err
	}
	if len(p.groups) == keptGroups {
		p.groups[0].group.Release()
		p.groups = slices.Delete(p.groups, 0, 1)
	}
	p.groups = append(p.groups, boundGroup{slices.Clone(p.bound), group})
	return group, nil
}

func (d *devicePacker) buffer(view *View, b binding) *gpu.Buffer {
	switch b.role {
	case viewBuffer:
		return view.Buffers[b.n]
	case viewCount:
		return view.CountAt.Buffer
	case viewHead:
		return view.HeadAt.Buffer
	case viewOrder:
		return view.Order.Buffer
	case sharedBuffer:
		return d.shared.buffers[b.n]
	case scratchRole:
		return d.scratch
	case talliesRole:
		return d.tallies
	case recordsRole:
		return d.records
	default:
		return d.counts
	}
}

func (d *devicePacker) list(n int) resident.Instances {
	return resident.Instances{Records: d.records, First: d.firsts[n], Count: d.counts, CountAt: uint32(n)}
}

// releaseWork frees all but the results.
func (d *devicePacker) releaseWork() {
	for _, s := range d.selections {
		s.releaseGroups()
		s.scan.Release()
	}
	d.fused.releaseGroups()
	d.tables.Release()
	d.work.Release()
}

func (d *devicePacker) release() {
	d.releaseWork()
	d.results.Release()
	if !d.borrowed {
		d.bufferPool.put(d.records)
	}
	d.records = nil
}

func (p *devicePass) releaseGroups() {
	for _, g := range p.groups {
		g.group.Release()
	}
	p.groups = nil
}
