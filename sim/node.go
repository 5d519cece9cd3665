package sim

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/operator"
)

// A node is a State as the evaluator drives it.
type node[In, Out any] struct {
	state   State[In, Out]
	store   store
	context Context

	reserved int64         // by the latest Update
	held     *atomic.Int64 // the generator's memory account

	// A step has an account of its own, which starts from the generator's. So what it reserves lasts only for that step.
	stepRun  operator.Run
	stepHeld atomic.Int64
}

func newNode[In, Out any](state State[In, Out]) *node[In, Out] {
	n := &node[In, Out]{state: state, held: new(atomic.Int64)}
	n.stepRun.Held = &n.stepHeld
	return n
}

// enter returns the Context for one call of the state.
func (n *node[In, Out]) enter(r *operator.Run) *Context {
	m := r.Moment
	_, loopTime := m.Wrap(m.Time())
	n.context = Context{Context: graph.Context{Context: r}, Dt: float32(1 / m.Rate), Time: m.Time(), LoopTime: loopTime, ToWorld: m.Place, store: &n.store}
	n.store.moment, n.store.err = m, nil
	return &n.context
}

func (n *node[In, Out]) Update(r *operator.Run, in In) (out Out, _ error) {
	released := n.reserved
	r.Held.Add(-released)
	r.Reserved.Add(-released)
	defer func() { n.reserved, n.store.update = r.Reserved.Load()+released, nil }()
	n.held, n.stepRun.Env, n.stepRun.Name, n.stepRun.Locate = r.Held, r.Env, r.Name, r.Locate

	n.store.beginUpdate(r)
	err := n.state.Update(n.enter(r), in)
	if err == nil && n.store.err == nil {
		n.store.endUpdate()
	}
	if err = cmp.Or(n.store.err, err); err != nil {
		return out, err
	}
	return n.state.Outputs(), nil
}

func (n *node[In, Out]) Step(ctx context.Context, m *operator.Moment) (err error) {
	r := &n.stepRun
	r.Context, r.Moment, r.Warnings, r.Read = ctx, m, nil, nil
	n.stepHeld.Store(n.held.Load())
	c := n.enter(r)
	n.store.fed = false
	n.store.feed()
	if m.Step != m.First {
		n.store.stepped = true
		err = n.state.Step(c)
	} else if starter, ok := n.state.(Starter); ok {
		n.store.stepped = true
		err = starter.Start(c)
	}
	n.store.touch()
	return cmp.Or(n.store.err, err)
}

// Sample implements operator.Sampler.
func (n *node[In, Out]) Sample() any { return n.state.Outputs() }

// Version implements operator.Sampler.
func (n *node[In, Out]) Version() uint64 { return n.store.version }

// Unwrap lets the evaluator find what a built-in simulation offers beyond a State, such as playback controls.
func (n *node[In, Out]) Unwrap() operator.Stepper {
	if wrapper, ok := n.state.(operator.Wrapper); ok {
		return wrapper.Unwrap()
	}
	return nil
}

func (n *node[In, Out]) Close() {
	if closer, ok := n.state.(Closer); ok {
		closer.Close()
	}
	n.store.release()
}
