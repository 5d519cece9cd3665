package compose

import (
	"context"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu/batch"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/internal/stream/packing"
	"github.com/procgen/procgen/internal/stream/resident"
)

// A row is what a Composer has while its instance is in a group.
type row struct {
	group   *group
	epoch   uint64           // of the instance, when the lists were queued
	lists   []stream.RowList // by packer
	outputs []rowOutput
	setting uint64 // the edition of the instance for which the frame has its view and stage

	observed uint64 // the batch's round in which its latest events were queued

	shown     uint64         // the epoch that instances are of
	instances []rowInstances // by a draw's number; made on first need
}

type rowOutput struct {
	*content // the group's, or own
	own      content
	current  bool // own is of the seed and inputs below
	seed     int32
	inputs   *expr.OpenInputs
	lights   []frame.Light
	points   stream.RowList // of events, on their way to the host
}

type rowInstances struct {
	frame.Instances
	pooled resident.Pooled
}

// join brings the composer's row up to date with its instance's group. It returns nil if the instance plays alone.
func (c *Composer) join(ctx context.Context) (*group, error) {
	shared, err := c.in.Group(ctx)
	if shared == nil {
		c.leave()
		return nil, err
	}
	g := shared.Outputs.(*group)
	if r := &c.row; r.group != g {
		c.leave()
		*r = row{group: g, lists: make([]stream.RowList, len(g.packers)), outputs: make([]rowOutput, len(g.outputs))}
		for i := range r.outputs {
			if r.outputs[i].content = &r.outputs[i].own; g.outputs[i].variation == constant {
				r.outputs[i].content = &g.outputs[i].content
			}
		}
	}
	return g, nil
}

// InGroup reports that the composer holds memory of a pool's.
func (c *Composer) InGroup() bool { return c.row.group != nil }

func (c *Composer) leave() {
	if c.row.group != nil {
		c.awaitEvents()
		c.FreeRecords()
		c.row = row{}
	}
}

// FreeRecords gives a pool back the memory of the last frame's instances.
func (c *Composer) FreeRecords() {
	r := &c.row
	for i := range r.lists {
		r.lists[i].Free(r.group.batch)
	}
	for i := range r.outputs {
		r.outputs[i].points.Free(r.group.batch)
	}
	r.epoch = 0
}

// current reports that the row has the present content of the ith output, without an evaluation.
func (c *Composer) current(i int) bool {
	shared, m := &c.row.group.outputs[i], &c.in.Moment
	if shared.variation != byRow {
		return shared.variation == constant
	}
	own := &c.row.outputs[i]
	return own.current && (shared.open&expr.OpenSeedSet == 0 || own.seed == m.Seed) && (shared.open&^expr.OpenSeedSet == 0 || own.inputs == m.Inputs)
}

// OnlyQueues reports that the row's next Observe, or else its next Queue, evaluates nothing, and so may run beside other rows'.
// The instance must be Settled.
func (c *Composer) OnlyQueues(ctx context.Context, observe bool) bool {
	g := c.row.group
	if shared, _ := c.in.Group(ctx); g == nil || shared.Outputs != g {
		return false
	}
	for i := range g.outputs {
		if g.outputs[i].raises == observe && !c.current(i) {
			return false
		}
	}
	return observe || g.setting != byFrame && c.row.setting == c.in.Edition()
}

// refresh evaluates the ith output for the row, unless its content is up to date.
func (c *Composer) refresh(ctx context.Context, i int) error {
	if c.current(i) {
		return nil
	}
	shared, own, o, m := &c.row.group.outputs[i], &c.row.outputs[i], &c.outputs[i], &c.in.Moment
	own.current = false
	if err := c.collect(ctx, o, shared.lights, &own.own); err != nil {
		return diag.From(err, o.task.Node.At)
	}
	if own.current, own.seed, own.inputs = true, m.Seed, m.Inputs; o.lightSet != nil && own.lightPoints == nil {
		// These lights have no pass, so they must be looked at for every frame.
		own.current, own.lights = false, append(own.lights[:0], c.frame.Lights...)
	}
	return nil
}

// Queue asks the pool's next flush for the particles and lights of the present frame. It reports false if the instance plays alone.
func (c *Composer) Queue(ctx context.Context) (pooled bool, err error) {
	g, err := c.join(ctx)
	r := &c.row
	if g == nil || r.epoch == c.in.Epoch() {
		return g != nil, err
	}
	for i := range g.outputs {
		if !g.outputs[i].raises {
			if err := c.refresh(ctx, i); err != nil {
				return true, err
			}
		}
	}
	if err := c.refreshSetting(ctx); err != nil {
		return true, err
	}
	for i := range g.outputs {
		if own := &r.outputs[i]; g.outputs[i].lights != nil && own.lightPoints != nil {
			g.outputs[i].lights.queue(c.in.Moment.Lane, own.lightPoints, c.in.Moment.Clock(), &own.lights)
		}
	}
	for i, packer := range g.packers {
		if err := packer.Queue(c.in.Row(), c.in.Moment.Lane, &r.lists[i]); err != nil {
			return true, err
		}
	}
	r.epoch, r.shown = c.in.Epoch(), 0
	return true, nil
}

func (c *Composer) refreshSetting(ctx context.Context) error {
	r := &c.row
	switch g := r.group; {
	case g.setting != byFrame && r.setting == c.in.Edition():
		return nil
	case g.setting == constant:
		c.frame.Stage, c.frame.View = g.stage, g.view
	default:
		if err := c.in.Evaluate(ctx, c.roots[len(c.outputs):]...); err != nil {
			return err
		}
		c.addSetting()
	}
	r.setting = c.in.Edition()
	return nil
}

// composeRow fills the frame from what Queue has asked for.
func (c *Composer) composeRow() error {
	r, f := &c.row, &c.frame
	if !r.group.pool.deferring {
		if err := r.group.batch.Flush(); err != nil {
			return err
		}
	}
	f.Draws, f.Lights, f.Values = f.Draws[:0], f.Lights[:0], f.Values[:0]
	for i := range r.outputs {
		o := &r.outputs[i]
		for n := range o.draws {
			c.showRow(&o.draws[n])
		}
		f.Lights, f.Values = append(f.Lights, o.lights...), append(f.Values, o.values...)
	}
	r.shown = r.epoch
	return nil
}

// list returns where the row's instances of a draw lie.
func (r *row) list(d *plannedDraw) (list resident.List) {
	packed := &r.lists[d.packer]
	if packed.Bound == 0 {
		return list
	}
	list.First, list.CountAt = r.group.packers[d.packer].List(packed, d.list)
	if list.Count = uint32(max(packed.Room, 1)); r.group.batch.Device() == nil {
		list.Count = batch.Number(r.group.batch.Host()[list.CountAt])
	}
	return list
}

// showRow adds a draw to the frame, with the row's instances if it is of a simulation.
func (c *Composer) showRow(d *plannedDraw) {
	r, draw := &c.row, d.Draw
	if d.stream == nil {
		c.show(draw)
		return
	}
	if r.instances == nil {
		r.instances = make([]rowInstances, r.group.listed)
	}
	own, b := &r.instances[d.number], r.group.batch
	if r.shown != r.epoch {
		list := r.list(d)
		own.Instances = frame.Instances{Version: packing.NewVersions(1), Count: int(list.Count), Layout: d.layout, Pooled: true}
		if b.Device() != nil {
			own.pooled = resident.Pooled{Batch: b, List: list, Stride: d.layout.Stride}
			own.Device = &own.pooled
		} else {
			end := int(list.First) + own.Count*d.layout.Stride
			own.Data = b.Host()[list.First:end:end]
			own.Bounds, own.MaxScale = packing.Measure(d.layout, own.Data)
		}
	}
	draw.Instances = &own.Instances
	c.show(draw)
}
