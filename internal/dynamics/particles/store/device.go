package store

import (
	"cmp"
	"fmt"
	"math"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/dynamics/particles/rules"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu"
	"github.com/procgen/procgen/internal/stream"
)

// NewGPU returns an empty store on a device. A ring is the quicker: it takes one dispatch a step, and stores no ids.
// But it accepts every birth, takes none from counted parents, and frees a slot only when Work.Held says so.
func NewGPU(d *gpu.Device, plan *rules.Plan, isRing bool, budget Budget) Store {
	base := onDevice{device: d, budget: budget, plan: plan, layout: newLayout(plan.Columns)}
	if isRing {
		return &ring{onDevice: base}
	}
	return &packed{onDevice: base}
}

// onDevice is what both stores on the GPU have: planes of words, and the kernel that steps them.
type onDevice struct {
	device  *gpu.Device
	budget  Budget
	plan    *rules.Plan
	layout  layout
	parents *Parents

	clock      expr.Clock // that machines have, if clockSet
	clockReads expr.ClockSet
	clockSet   bool

	capacity int           // slots
	state    []*gpu.Buffer // by layout
	counters *gpu.Buffer

	kernel   *gpu.Kernel
	code     digest.Key // of the plan that kernel was made for
	row      []int      // the vectors of a Row that it takes
	tables   *tableSet
	machines [rules.KernelCount]*expr.Machine
	groups   [2]binding // one for each set of state buffers
	uniforms []uint32
}

// A binding is a bind group that is made again when one of the buffers that can change does.
type binding struct {
	group   *gpu.Group
	buffers [2]*gpu.Buffer
}

// counters mirrors Counters in counters.wgsl.
type counters struct {
	born, asked int64
	count       uint32
	_           [3]uint32
}

const (
	countersSize = 32
	countWord    = 4
)

func (s *onDevice) Load(plan *rules.Plan, parents *Parents) error {
	s.plan, s.parents, s.clockSet, s.clockReads = plan, parents, false, 0
	var code, tables digest.Builder
	for which, k := range plan.Kernels {
		s.machines[which], s.clockReads = expr.NewMachine(k.Kernel), s.clockReads|k.ClockReads()
		code, tables = code.Key(k.Key), tables.Key(k.TablesKey)
		for _, column := range k.Writes {
			code = code.Uint(uint64(column))
		}
	}
	if key := code.Sum(); key != s.code {
		row := rowVectors(plan)
		kernel, err := s.device.Kernel(shader{&s.layout, plan, parents, row}.describe(plan.ImplicitID))
		if err != nil {
			return err
		}
		s.unbind()
		s.kernel.Release()
		s.kernel, s.code, s.row = kernel, key, row
	}
	return s.loadTables(tableName{s.device, tables.Sum()})
}

func (s *onDevice) loadTables(name tableName) (err error) {
	var was *gpu.Buffer
	if s.tables != nil {
		if was = s.tables.buffer; s.tables.tableName == name {
			return nil
		}
	}
	if s.tables, err = s.tables.exchange(name, s.plan); err == nil && s.tables.buffer != was {
		s.unbind()
	}
	return err
}

// allocate returns buffers for at least so many slots, and how many. It accounts for so many words for each slot.
func (s *onDevice) allocate(slots int64, words int) (state []*gpu.Buffer, capacity int, err error) {
	slots = (slots + workgroup - 1) / workgroup * workgroup
	if err := s.budget.Resize(4 * float64(slots) * float64(words)); err != nil {
		return nil, 0, err
	}
	if slots > math.MaxInt32 {
		return nil, 0, fmt.Errorf("%d particles are more than ids can tell apart", slots)
	}
	o := gpu.Owner{Device: s.device}
	for _, planes := range s.layout.planes {
		state = append(state, o.Buffer("particles", 4*planes*int(slots)))
	}
	if s.counters == nil && o.Err == nil {
		s.counters, o.Err = s.device.NewBuffer("particle counters", countersSize)
	}
	if o.Err != nil {
		o.Release()
	}
	return state, int(slots), o.Err
}

// moveInto makes state the store's, with the count slots from head as its first.
func (s *onDevice) moveInto(state []*gpu.Buffer, capacity, head, count int) {
	first := min(count, s.capacity-head)
	for b, old := range s.state {
		for plane := range s.layout.planes[b] {
			to, from := plane*capacity, plane*s.capacity
			if first > 0 {
				state[b].CopyFrom(4*to, old, 4*(from+head), 4*first)
			}
			if count > first {
				state[b].CopyFrom(4*(to+first), old, 4*from, 4*(count-first))
			}
		}
		old.Release()
	}
	s.unbind()
	s.state, s.capacity = state, capacity
}

// A pass is one dispatch of the step kernel. It mirrors the start of Step in step.wgsl.
type pass struct {
	old, births, head, firstID, skip, mortal uint32
}

// setClock readies the kernels' uniforms, unless they read nothing of the clock that has changed.
func (s *onDevice) setClock(clock expr.Clock) {
	if s.clockSet && clock.Differences(s.clock)&s.clockReads == 0 {
		return
	}
	for _, m := range s.machines {
		m.Set(clock, 0)
	}
	s.clock, s.clockSet = clock, true
}

func (s *onDevice) appendUniforms(words []uint32) []uint32 {
	for which, m := range s.machines {
		words = m.AppendUniforms(words, s.tables.base[which])
	}
	return words
}

func (s *onDevice) dispatch(p pass, row *rules.Row) error {
	if err := s.tables.update(); err != nil {
		return err
	}
	parents := cmp.Or(s.parents.Device.Records, s.tables.buffer)
	wanted := [2]*gpu.Buffer{s.state[0], parents}
	if s.groups[0].buffers[0] != wanted[0] {
		s.groups[0], s.groups[1] = s.groups[1], s.groups[0]
	}
	if b := &s.groups[0]; b.buffers != wanted {
		resources := []gpu.Resource{s.tables.buffer, parents, s.counters}
		for _, buffer := range s.state {
			resources = append(resources, buffer)
		}
		if err := b.set(s.kernel, wanted, resources...); err != nil {
			return err
		}
	}
	words := append(s.uniforms[:0], p.old, p.births, p.head, uint32(s.capacity), p.firstID, p.skip, s.parents.Device.First, p.mortal)
	for _, vector := range s.row {
		words = append(words, cast[uint32](row.Words()[4*vector:][:4])...)
	}
	words = s.appendUniforms(words)
	s.uniforms = words
	s.kernel.Dispatch(int(p.skip+p.old+p.births), s.groups[0].group.With(gpu.Bytes(words)))
	return nil
}

func (b *binding) set(kernel *gpu.Kernel, buffers [2]*gpu.Buffer, resources ...gpu.Resource) (err error) {
	b.release()
	if b.group, err = kernel.NewGroup(resources...); err == nil {
		b.buffers = buffers
	}
	return err
}

func (b *binding) release() {
	b.group.Release()
	*b = binding{}
}

func (s *onDevice) unbind() {
	s.groups[0].release()
	s.groups[1].release()
}

func (s *onDevice) Buffer(column int) int { return s.layout.buffer[column] }

func (s *onDevice) describe(view *stream.View) {
	view.Capacity, view.Buffers = s.capacity, s.state
	for i, plane := range s.layout.plane {
		view.Places[i] = stream.Place{Offset: uint32(plane * s.capacity), SlotStride: 1, ComponentStride: uint32(s.capacity)}
	}
}

// start returns the word at which a column's first plane begins in its buffer.
func (s *onDevice) start(column int) int {
	return s.layout.plane[column] * s.capacity
}

func (s *onDevice) holder(column int) *gpu.Buffer {
	return s.state[s.layout.buffer[column]]
}

// read copies count slots from head to the host.
func (s *onDevice) read(head, count int) (*Saved, error) {
	saved := &Saved{count: count, planes: map[string][][]float32{}}
	first := min(count, s.capacity-head)
	for i, column := range s.plan.Columns {
		for c := 0; c < column.Type.Width() && count > 0; c++ {
			plane, buffer, start := make([]float32, count), s.holder(i), s.start(i)+c*s.capacity
			err := buffer.Read(4*(start+head), gpu.Bytes(plane[:first]))
			if err == nil && count > first {
				err = buffer.Read(4*start, gpu.Bytes(plane[first:]))
			}
			if err != nil {
				return nil, err
			}
			saved.planes[column.Name] = append(saved.planes[column.Name], plane)
		}
	}
	return saved, nil
}

// write copies saved particles to the first slots.
func (s *onDevice) write(saved *Saved) error {
	for i, column := range s.plan.Columns {
		for c := 0; c < column.Type.Width() && saved.count > 0; c++ {
			s.holder(i).Write(4*(s.start(i)+c*s.capacity), gpu.Bytes(saved.plane(column, c)))
		}
	}
	return nil
}

func (s *onDevice) Close() {
	s.unbind()
	for _, buffer := range s.state {
		buffer.Release()
	}
	s.counters.Release()
	s.tables.release()
	s.kernel.Release()
	s.tables, s.kernel = nil, nil
}
