// Package compose turns an instance's outputs into a frame. It redoes only what has changed since the last one.
package compose

import (
	"context"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/geom/table"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/stream"
	"github.com/procgen/procgen/vec"
)

// A Composer makes the frames of one instance.
type Composer struct {
	// KeepEmpty puts the draws that have no instances in the frame too.
	KeepEmpty bool

	in      *eval.Instance
	budget  table.Budget
	roots   []*program.Task
	outputs []output
	frame   frame.Frame
	view    frame.View
	tint    vec.Color
	cache   frameCache
	raises  bool // some output is of events
	eventQueue

	row     row            // in a pool
	planned *[]plannedDraw // if set, takes the draws, and those of simulations are left without instances
}

// An output remembers what one of the graph's outputs last gave.
type output struct {
	task    *program.Task
	shapes  shapes
	surface stream.Surface // in place of shapes, for a mesh on the GPU
	raises  bool           // it is of events
	seen    []int32        // of those, the ids at the last step, in order

	lightSet *lightSet
	valued   *expr.Expr // the expression that value came from
	value    any
}

// New returns a composer that allocates at most memory bytes for any one part of a frame.
func New(in *eval.Instance, memory int64) *Composer {
	plan := in.Plan()
	framed := plan.Framed()
	c := &Composer{in: in, budget: table.Limit(memory), roots: framed, outputs: make([]output, len(framed))}
	for i, t := range framed {
		c.outputs[i].task, c.outputs[i].raises, c.raises = t, raisesEvents(t), c.raises || raisesEvents(t)
	}
	for _, t := range []*program.Task{plan.View, plan.Stage} {
		if t != nil {
			c.roots = append(c.roots, t)
		}
	}
	return c
}

// Roots returns the tasks that a frame needs.
func (c *Composer) Roots() []*program.Task { return c.roots }

// Frame returns the present frame, which is valid until the next call.
func (c *Composer) Frame(ctx context.Context, transform vec.Mat4) (*frame.Frame, error) {
	f, err := c.compose(ctx, transform)
	if err == nil {
		c.tint = c.in.Moment.Playing.Tint
		applyTint(f, &c.tint)
	}
	return f, err
}

// applyTint gives a frame the host's tint, and multiplies its lights by it. The tint's alpha dims them.
func applyTint(f *frame.Frame, tint *vec.Color) {
	if f.Tint = nil; *tint == (vec.Color{1, 1, 1, 1}) {
		return
	}
	f.Tint = tint
	for i := range f.Lights {
		f.Lights[i].Color = tinted(f.Lights[i].Color, tint)
	}
}

func tinted(light vec.Vec3, tint *vec.Color) vec.Vec3 {
	return light.Mul(vec.Vec3(tint[:])).Scale(tint[3])
}

func (c *Composer) compose(ctx context.Context, transform vec.Mat4) (*frame.Frame, error) {
	f := &c.frame
	f.Time, f.Transform = c.in.Moment.Time(), transform
	_, f.LoopTime = c.in.Moment.Wrap(f.Time)
	if pooled, err := c.Queue(ctx); err != nil {
		return nil, err
	} else if pooled {
		return f, c.composeRow()
	}
	if c.cache.edition == c.in.Edition() && c.cachedFrame(ctx) {
		return f, nil
	}
	c.cache.reset()
	if err := c.in.Evaluate(ctx, c.roots...); err != nil {
		return nil, err
	}
	f.Draws, f.Volumes, f.Lights, f.Values = f.Draws[:0], f.Volumes[:0], f.Lights[:0], f.Values[:0]
	for i := range c.outputs {
		if err := c.add(ctx, &c.outputs[i]); err != nil {
			return nil, diag.From(err, c.outputs[i].task.Node.At)
		}
	}
	c.addSetting()
	if !c.cache.incomplete && !slices.ContainsFunc(c.roots, c.in.Varies) {
		c.cache.edition = c.in.Edition()
	}
	return f, nil
}

// addSetting gives the frame its stage and its view, which have been evaluated.
func (c *Composer) addSetting() {
	plan := c.in.Plan()
	stage, _ := c.in.Inputs(plan.Stage)
	c.frame.Stage = *stage.(*frame.Stage)
	if plan.View != nil {
		view, _ := c.in.Inputs(plan.View)
		c.view = frame.View(*view.(*program.View))
		c.frame.View = &c.view
	}
}

// EventFrame returns a frame that holds only some events, at the present time.
func (c *Composer) EventFrame(transform vec.Mat4, events []frame.Event) frame.Frame {
	f := frame.Frame{Time: c.in.Moment.Time(), Transform: transform, Events: events, Stage: c.frame.Stage}
	_, f.LoopTime = c.in.Moment.Wrap(f.Time)
	return f
}

func (c *Composer) add(ctx context.Context, o *output) error {
	decoded, args := c.in.Inputs(o.task)
	spec := decoded.(*program.Output)
	switch {
	case spec.Events != nil:
		return nil
	case c.in.Output(o.task, 0).Type == expr.Volume && c.in.Output(o.task, 0).Kind == expr.KindObject:
		c.addVolume(o, spec, c.in.Output(o.task, 0).Object.(geometry.Volume))
		return nil
	case spec.Light != nil:
		return c.addLights(o, spec, args)
	case spec.MayReplaceDefaults():
		return c.addDraws(ctx, o, spec, c.in.Output(o.task, 0))
	case spec.Geometry != nil: // the input is drawn, so that a change of material does not split the mesh again
		return c.addDraws(ctx, o, spec, args.Part("geometry").Expr)
	case expr.Of(spec.Value).Type == expr.Geometry:
		return c.addDraws(ctx, o, spec, expr.Of(spec.Value))
	}
	c.cache.incomplete = c.cache.incomplete || expr.Of(spec.Value).Uses != 0
	if e := expr.Of(spec.Value); e != o.valued || e.Uses != 0 {
		value, err := Value(ctx, c.in, e)
		if err != nil {
			return err
		}
		o.valued, o.value = e, value
	}
	c.frame.Values = append(c.frame.Values, frame.Value{Output: o.task.Node.Name, Value: o.value})
	return nil
}

// Value returns what a value output gives the host now. A value that means something only within a graph,
// such as a field or a material, is given as its description.
func Value(ctx context.Context, in *eval.Instance, e *expr.Expr) (any, error) {
	e, err := in.Settle(ctx, e)
	if err != nil {
		return nil, err
	}
	if e.Uses&expr.UsesElement != 0 {
		if e, err = expr.WithoutElement(e); err != nil {
			return "(a field)", nil //nolint:nilerr // Reading an attribute is what makes it one.
		}
	}
	if e.Type.Numeric() || e.Type == expr.Text || e.Type == expr.Geometry || e.Type == expr.Volume {
		return operator.GoValue(e), nil
	}
	return "(" + e.Type.String() + ")", nil
}
