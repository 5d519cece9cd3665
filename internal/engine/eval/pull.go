package eval

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
)

// ErrUpstream is the error of a node that could not run because of an error elsewhere.
var ErrUpstream = errors.New("a node that this depends on has an error")

// fresh reports whether a cell has already been checked in this epoch.
func (in *Instance) fresh(c *cell) bool { return c.checked.Load() == in.epoch }

// pullAll brings tasks up to date, and gives heavy branches to other cores while there are any free.
func (in *Instance) pullAll(ctx context.Context, tasks []*program.Task) {
	heavy := 0
	for _, t := range tasks {
		if t.Heavy && in.cells[t.Index].checked.Load() < in.edited {
			heavy++
		}
	}
	if heavy > 1 {
		in.pullInParallel(ctx, tasks, heavy)
		return
	}
	for _, t := range tasks {
		in.pull(ctx, t)
	}
}

func (in *Instance) pullInParallel(ctx context.Context, tasks []*program.Task, heavy int) {
	var group sync.WaitGroup
	defer group.Wait()
	for _, t := range tasks {
		if t.Heavy && heavy > 1 && !in.fresh(&in.cells[t.Index]) {
			heavy--
			select {
			case in.runtime.workers <- struct{}{}:
				group.Go(func() {
					defer func() { <-in.runtime.workers }()
					in.pull(ctx, t)
				})
				continue
			default:
			}
		}
		in.pull(ctx, t)
	}
}

// pull brings one task up to date. Locks are taken only from a consumer toward its sources, so they cannot deadlock.
func (in *Instance) pull(ctx context.Context, t *program.Task) {
	c := &in.cells[t.Index]
	if in.fresh(c) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	checked := c.checked.Load()
	if checked == in.epoch || checked >= in.edited && !c.varying {
		return
	}
	if checked == 0 && c.err != nil && ctx.Err() != nil {
		return // It has already been cancelled. Without this check, every path to it would walk all of its sources again.
	}
	if t.Ahead != nil {
		in.pull(ctx, t.Ahead)
	}
	c.varying = false
	changed, failed := in.pullSources(ctx, c, t.Needs, checked)
	switch {
	case failed || t.Role == program.RoleBroken:
		c.key = digest.Key{}
		in.replace(c, nil, ErrUpstream)
	case changed || checked == 0 || c.own.stale(&in.Moment) || t.Role != program.RoleRun && (checked < in.edited || t.Role == program.RoleSwitch):
		in.update(ctx, t, c)
	}
	c.varying = c.varying || c.own.varying()
	if c.err != nil && ctx.Err() != nil {
		// A cancelled run says nothing about the inputs, so the next call tries again.
		c.key = digest.Key{}
		c.checked.Store(0)
		return
	}
	c.checked.Store(in.epoch)
}

func (in *Instance) pullSources(ctx context.Context, c *cell, sources []*program.Task, since uint64) (changed, failed bool) {
	in.pullAll(ctx, sources)
	for _, t := range sources {
		source := &in.cells[t.Index]
		source.mu.Lock()
		changed, failed = changed || source.changed > since, failed || source.err != nil
		c.varying = c.varying || source.varying
		source.mu.Unlock()
	}
	return changed, failed
}

// update computes a task whose sources are up to date.
func (in *Instance) update(ctx context.Context, t *program.Task, c *cell) {
	r := &resolver{in: in, ctx: ctx, task: t}
	var outputs []*expr.Expr
	err := guard(func() (err error) {
		if t.Role == program.RoleRun {
			outputs, err = in.run(r, t, c)
			return err
		}
		value, err := in.pass(r, t, c)
		outputs = []*expr.Expr{value}
		return err
	})
	c.own = r.reads
	if err != nil {
		outputs, c.key = nil, digest.Key{}
		if err != ErrUpstream { //nolint:errorlint // It is never wrapped.
			err = blame(t, err)
		}
	}
	in.replace(c, outputs, err)
}

// blame gives an error the task's location, unless it already has one.
func blame(t *program.Task, err error) diag.List {
	var list diag.List
	for _, d := range diag.From(err, t.Node.At) {
		named := *d
		if named.Node == "" {
			named.Node = t.Path
		}
		list = append(list, diag.From(&named, t.Node.At)...)
	}
	return list
}

// guard converts a panic in a node into an error, so that it does not end the host or its other generators.
func guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the node panicked: %v", cause)
		}
	}()
	return work()
}

// pass computes a task that only passes a value through.
func (in *Instance) pass(r *resolver, t *program.Task, c *cell) (*expr.Expr, error) {
	arg := t.Args
	switch t.Role {
	case program.RoleInput:
		if given := in.inputs[t.Node]; given != nil {
			return given, nil
		}
		if kind := t.Node.Port.Type; in.Trial && (kind == expr.Geometry || kind == expr.Particles || kind == expr.Unknown) {
			return nil, ErrUpstream
		}
		if arg == nil {
			return nil, fmt.Errorf("input %q has no default, so the graph works only inside another", t.Node.Name)
		}
	case program.RoleSeed:
		return in.seedOf(r, t)
	case program.RoleSwitch:
		index, err := r.resolve(arg.Part("index"))
		if err != nil {
			return nil, err
		}
		chosen := int(index.Expr.Value.I)
		if chosen >= len(t.Options) {
			return nil, index.At.Errorf("there is no option %d: there are %d, counted from 0", chosen, len(t.Options))
		}
		if _, failed := in.pullSources(r.ctx, c, t.Options[chosen], 0); failed {
			return nil, ErrUpstream
		}
		arg = arg.Part("options").Parts[chosen]
	}
	arg, err := r.resolve(arg)
	if err != nil {
		return nil, err
	}
	// An input's value is a uniform even while it has its default, so that changing it compiles nothing.
	if v, constant := arg.Expr.Constant(); constant && arg.Expr.Kind == expr.KindLiteral {
		return expr.Uniform(v), nil
	}
	return arg.Expr, nil
}

func (in *Instance) seedOf(r *resolver, t *program.Task) (*expr.Expr, error) {
	switch {
	case t.Outer.Task == nil && in.openSeed:
		return expr.OpenSeed(), nil
	case t.Outer.Task == nil:
		return expr.Uniform(expr.IntValue(in.seed)), nil
	}
	own, err := r.resolve(t.Args)
	if err != nil {
		return nil, err
	}
	return innerSeed(in.Output(t.Outer.Task, 0), own.Expr)
}

// innerSeed returns a subgraph's seed. If either seed is 0, the result is the other, so a subgraph looks as it does alone. The
// product keeps pairs of nearby seeds from giving the same result.
func innerSeed(outer, own *expr.Expr) (*expr.Expr, error) {
	var b expr.Builder
	return b.Result(b.Add(b.Add(outer, own), b.Mul(b.Mul(outer, own), b.Int(0x2c1b3c6e))))
}
