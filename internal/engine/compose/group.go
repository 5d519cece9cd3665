package compose

import (
	"context"
	"errors"

	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu/batch"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/material"
)

// A Pool makes the frames of the rows of one eval.Table.
type Pool struct {
	// Memory is as for New.
	Memory int64

	deferring bool
	advancing bool
	crowds    batch.Queue[*crowd] // that have members
}

// A group holds the parts of a frame that the rows of an eval.Group share, and the passes that compute the rest for all of them.
type group struct {
	pool     *Pool
	batch    *batch.Batch
	composer *Composer // of the group's graph
	outputs  []sharedOutput
	packers  []*stream.RowPacker
	listed   int // the draws that have a packer

	setting  variation // of the view and the stage
	stage    frame.Stage
	view     *frame.View
	observer observer
	crowds   [batch.MaxLanes]*crowd // each made on first need
}

// A variation says how often an output must be evaluated in a pool.
type variation uint8

const (
	constant variation = iota // once for the group
	byRow                     // for each row, and again when its seed or inputs change
	byFrame
)

func variationOf(d eval.Dependence) variation {
	switch {
	case d.Time:
		return byFrame
	case d.Open != 0:
		return byRow
	}
	return constant
}

// A sharedOutput is one output of a group.
type sharedOutput struct {
	variation
	raises  bool         // it is of events
	open    expr.OpenSet // what it depends on
	content              // if it is constant

	lights    *lightPass           // if it is of lights, and does not vary by frame
	reader    *stream.RowReader    // if it is of a simulation's events
	materials []*material.Material // of those points
}

// content is what an output gives, besides the particles and the lights that passes compute.
type content struct {
	draws       []plannedDraw
	values      []frame.Value
	lightPoints *lightPoints
	cues        *cues
}

// A plannedDraw is a draw whose instances may have yet to be packed.
type plannedDraw struct {
	frame.Draw
	stream      operator.Stream // that follows a simulation, or nil
	lists, list int

	// Its stream's index among the group's packers, and its own among the draws that have one.
	packer, number int
	layout         frame.Layout
}

var errNotPooled = errors.New("these points cannot be drawn for a whole pool at once")

// Prepare is an eval.Table's.
func (p *Pool) Prepare(ctx context.Context, shared *eval.Group) error {
	c, plan := New(shared.Graph, p.Memory), shared.Graph.Plan()
	g := &group{pool: p, batch: shared.Batch(), composer: c, outputs: make([]sharedOutput, len(c.outputs))}
	shared.Outputs = g
	for i := range c.outputs {
		if err := g.prepare(ctx, shared, &g.outputs[i], &c.outputs[i]); err != nil {
			return err
		}
	}
	g.observer.pass = g.batch.NewPass(1, func() error { return nil })
	g.observer.pass.Done, g.observer.pass.Received = g.takeObservations, g.raiseEvents
	if g.setting = variationOf(shared.Dependence(plan.Stage)); plan.View != nil {
		g.setting = max(g.setting, variationOf(shared.Dependence(plan.View)))
	}
	c.addSetting()
	g.stage, g.view = c.frame.Stage, c.frame.View
	return nil
}

func (g *group) prepare(ctx context.Context, shared *eval.Group, out *sharedOutput, o *output) (err error) {
	d := shared.Dependence(o.task)
	out.raises = o.raises
	if points := shared.LiveEvents(o.task); points != nil {
		if live := points.Object.(geometry.Geometry); stream.Of(live) != nil && !d.Time {
			out.reader, err = stream.Of(live).RowReader()
			out.materials = live.Materials
		} else {
			out.variation = byFrame
		}
		return err
	}
	decoded, _ := shared.Graph.Inputs(o.task)
	spec := decoded.(*program.Output)
	if spec.Value != nil {
		e := expr.Of(spec.Value)
		d.Open, d.Time = d.Open|expr.OpenReads(e), d.Time || e.Uses&expr.UsesTime != 0
	}
	if out.variation, out.open = variationOf(d), d.Open; spec.Light != nil && !d.Time {
		if out.lights, err = newLightPass(g.batch, o.task.Node.Name, spec, shared.Graph.Moment.Clock().Dt); err != nil {
			return err
		}
		out.lights.source = shared.OnlyVarying(o.task, "light")
	}
	if out.variation != constant {
		return nil
	}
	if err := g.composer.collect(ctx, o, out.lights, &out.content); err != nil {
		return err
	}
	return g.addPackers(out.draws)
}

// addPackers gives the draws of each stream a packer.
func (g *group) addPackers(draws []plannedDraw) error {
	for i := range draws {
		d := &draws[i]
		if d.stream == nil {
			continue
		}
		d.number = g.listed
		g.listed++
		if i > 0 && draws[i-1].stream == d.stream && draws[i-1].lists == d.lists {
			d.packer, d.layout = draws[i-1].packer, draws[i-1].layout
			continue
		}
		live, ok := d.stream.(*stream.Stream)
		if !ok {
			return errNotPooled
		}
		packer, layout, err := live.RowInstances(d.lists)
		if d.packer, d.layout, g.packers = len(g.packers), layout, append(g.packers, packer); err != nil {
			return err
		}
	}
	return nil
}

// collect evaluates one output, and stores its content. lights may be nil.
func (c *Composer) collect(ctx context.Context, o *output, lights *lightPass, into *content) (err error) {
	// Where only the lights' points differ between rows, the output's fields need no second look.
	if lights != nil && lights.source.Task != nil && c.in.Evaluate(ctx, lights.source.Task) == nil {
		if g, ok := c.in.Output(lights.source.Task, lights.source.Output).Object.(geometry.Geometry); ok && g.Live == nil && lights.fits(g) {
			into.lightPoints = lights.points(g, into.lightPoints)
			return nil
		}
	}
	if err := c.in.Evaluate(ctx, o.task); err != nil {
		return err
	}
	decoded, _ := c.in.Inputs(o.task)
	spec := decoded.(*program.Output)
	switch {
	case spec.Events != nil:
		into.cues, err = newCues(ctx, spec)
		return err
	case lights != nil && lights.takes(spec):
		into.lightPoints = lights.points(*spec.Light, into.lightPoints)
		return nil
	}
	f := &c.frame
	c.planned, f.Draws, f.Lights, f.Values = &into.draws, f.Draws[:0], f.Lights[:0], f.Values[:0]
	into.draws, into.lightPoints = into.draws[:0], nil
	err = c.add(ctx, o)
	c.planned, into.values = nil, append(into.values[:0], f.Values...)
	c.cache.reset()
	return err
}

// Close implements eval.Group's Outputs.
func (g *group) Close() {
	g.observer.pass.Release()
	for _, packer := range g.packers {
		packer.Release()
	}
	for i := range g.outputs {
		g.outputs[i].reader.Release()
	}
	g.composer.Close()
}
