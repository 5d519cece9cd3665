// Package eval runs a plan: it evaluates only what is asked for and has changed, in parallel, and steps the
// stateful nodes. It knows no concrete node type.
package eval

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/geometry"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

// A Runtime is what all the instances of one engine share.
type Runtime struct {
	Env   *operator.Env
	Cache *Cache

	workers chan struct{} // a token for each goroutine that evaluates a branch
	ids     *atomic.Uint64
}

// NewRuntime returns a runtime whose cache holds about cacheSize bytes.
func NewRuntime(env *operator.Env, cacheSize int64) *Runtime {
	return &Runtime{Env: env, Cache: NewCache(cacheSize), ids: new(atomic.Uint64), workers: make(chan struct{}, runtime.GOMAXPROCS(0)-1)}
}

// Background returns a runtime with another Env and the same cache. It evaluates one branch at a time.
func (r *Runtime) Background(env *operator.Env) *Runtime {
	return &Runtime{Env: env, Cache: r.Cache, ids: r.ids, workers: make(chan struct{})}
}

// An Instance is a plan with inputs, a clock and the state of its nodes. Only one goroutine may use it at a time.
type Instance struct {
	// Moment is the present. The caller may set its Place and Playing, and then calls Touch.
	Moment operator.Moment
	// Timed adds the time of each step to its node's Report.
	Timed bool
	// Trial skips the nodes that depend on geometry or particles which only an outer graph can give.
	Trial bool

	runtime *Runtime
	plan    *program.Plan
	id      uint64
	cells   []cell
	stepped []*program.Task // the states that Start and Step advance: all, except during a Reload
	seed    int32
	inputs  map[*program.Node]*expr.Expr
	held    *atomic.Int64
	nested  *operator.Run // the node that runs this as a subgraph, or nil
	repeats float64       // how many times the nodes around it run it
	// stepping tells that a simulation runs this as a subgraph on every step.
	stepping bool

	epoch    uint64 // rises whenever anything may have changed
	edited   uint64 // the epoch at which an input or the seed last did
	restarts uint64
	started  bool // the states have had their first step

	row      row  // if the instance belongs to a pool
	openSeed bool // it is a group's graph, which leaves the seed to the Moment

	runaway atomic.Pointer[operator.Type] // the type of a node that has returned an operator.Runaway in this epoch

	// While edited equals steadyAt, the inputs of the states cannot change, so a step calls each of steady directly.
	steady   []operator.Stepper
	steadyAt uint64

	serial    sync.Mutex // held while a State or a Stream is called, and for snapshots
	snapshots map[digest.Key]*expr.Expr
}

// A cell is what an instance remembers of one task.
type cell struct {
	mu      sync.Mutex
	checked atomic.Uint64 // the epoch at which it was last known to be up to date
	changed uint64        // the epoch at which outputs or err last changed

	key      digest.Key     // of the inputs that it last ran on
	files    []*assets.File // all that its runs have read
	outputs  []*expr.Expr
	err      error
	warnings diag.List
	in       any           // the decoded inputs of an output, the view or the stage
	args     *operator.Arg // and those before decoding
	state    operator.State[any, any]
	player   operator.Player  // the same as state, if that is a particle system
	sampler  operator.Sampler // what state is, if its outputs are taken again after each step
	sampled  uint64           // the sampler's version in outputs
	bodies   *bodies          // of a stateful node with Subgraph ports
	reserved int64

	own     reads
	varying bool // it or a task upstream must be checked on every step
	cached  bool // the result came from the shared cache
	runs    int
	elapsed time.Duration
}

// start gives the cell a new state.
func (c *cell) start(t *program.Task) operator.Stepper {
	c.state = t.Node.Type.Start()
	c.player = operator.PlayerOf(c.state)
	return c.state
}

// reads records what a task's last evaluation used besides the outputs of its sources.
type reads struct {
	clock  []reading
	stream bool // a simulation's points, or a subgraph's clock
	gpu    bool // it read back, whether on every step or once
	often  bool // what it read back changes with time
}

// A reading is the value that one of the clock's inputs had.
type reading struct {
	leaf  *expr.Expr
	value expr.Value
}

func (r *reads) varying() bool { return r.stream || len(r.clock) > 0 }

// stale reports whether the same reads would now give something else.
func (r *reads) stale(m *operator.Moment) bool {
	if r.stream || len(r.clock) == 0 {
		return r.stream
	}
	clock := m.Clock()
	for _, was := range r.clock {
		if clock.Read(was.leaf) != was.value {
			return true
		}
	}
	return false
}

// New returns an instance at the plan's first moment. It evaluates nothing yet.
func (r *Runtime) New(plan *program.Plan, seed int32) *Instance {
	settings := plan.Graph.Settings
	first := -operator.WholeSteps(settings.Prewarm * settings.StepRate)
	return &Instance{
		Moment: operator.Moment{Step: first, First: first, Rate: settings.StepRate, Loop: settings.Loop,
			Length: settings.Length, Keep: settings.End == "keep", Playing: operator.AsAuthored()},
		runtime: r, plan: plan, id: r.ids.Add(1), cells: make([]cell, len(plan.Tasks)), stepped: plan.States, seed: seed,
		held: new(atomic.Int64), repeats: 1, epoch: 1, edited: 1,
	}
}

// Plan returns the plan that the instance runs.
func (in *Instance) Plan() *program.Plan { return in.plan }

// Env returns what the instance shares with the others of its engine.
func (in *Instance) Env() *operator.Env { return in.runtime.Env }

// SetInput gives an input a value that its port has accepted, or its default if value is nil.
func (in *Instance) SetInput(input *program.Node, value *expr.Expr) {
	if in.inputs == nil {
		in.inputs = map[*program.Node]*expr.Expr{}
	}
	in.inputs[input] = value
	in.Touch()
	in.edited = in.epoch
}

// ResetInputs gives every input its default.
func (in *Instance) ResetInputs() {
	if len(in.inputs) > 0 {
		clear(in.inputs)
		in.Touch()
		in.edited = in.epoch
	}
}

// SetSeed changes the graph's seed.
func (in *Instance) SetSeed(seed int32) {
	in.seed = seed
	in.Touch()
	in.edited = in.epoch
}

// Touch notes that the moment has changed.
func (in *Instance) Touch() {
	in.epoch++
	if in.runaway.Load() != nil {
		in.runaway.Store(nil)
	}
	clear(in.snapshots)
}

// Evaluate brings tasks up to date, and returns every error that stops one of them.
func (in *Instance) Evaluate(ctx context.Context, tasks ...*program.Task) error {
	in, err := in.enter(ctx)
	if err != nil {
		return err
	}
	if err := in.plan.CheckRepeats(in.runtime.Env.MaxSteps); err != nil {
		return err
	}
	in.pullAll(ctx, tasks)
	for _, t := range tasks {
		if in.cells[t.Index].err != nil {
			return in.failure(ctx, tasks)
		}
	}
	return nil
}

// Edition returns a number that changes whenever an input or the seed does. Until then, only the tasks that vary can change.
func (in *Instance) Edition() uint64 { return in.edited }

// Varies reports whether an evaluated task must be checked again on every step.
func (in *Instance) Varies(t *program.Task) bool { return in.cells[t.Index].varying }

// failure gathers the errors behind some tasks.
func (in *Instance) failure(ctx context.Context, tasks []*program.Task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	var all diag.List
	seen := map[*program.Task]bool{}
	for pending := append([]*program.Task(nil), tasks...); len(pending) > 0; {
		t := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch err := in.cells[t.Index].err; {
		case seen[t] || err == nil:
		case err == ErrUpstream: //nolint:errorlint // It is never wrapped.
			pending = append(pending, t.Needs...)
			for _, option := range t.Options {
				pending = append(pending, option...)
			}
		default:
			all = append(all, diag.From(err, t.Node.At)...)
		}
		seen[t] = true
	}
	if len(all) == 0 {
		return ErrUpstream
	}
	return all.Sorted()
}

// Output returns an output of a task that has been evaluated.
func (in *Instance) Output(t *program.Task, output int) *expr.Expr {
	return in.evaluator().cells[t.Index].outputs[output]
}

// Inputs returns a pointer to the decoded inputs of an output, the view or the stage, and what they were decoded from.
func (in *Instance) Inputs(t *program.Task) (any, *operator.Arg) {
	c := &in.evaluator().cells[t.Index]
	return c.in, c.args
}

// Settle returns the present value of an expression. It substitutes the clock, and reads live geometry into columns.
func (in *Instance) Settle(ctx context.Context, e *expr.Expr) (*expr.Expr, error) {
	r := resolver{in: in.evaluator(), ctx: ctx}
	e, err := r.withClock(e, false, false)
	if err != nil {
		return nil, err
	}
	return r.snapshot(e)
}

// Warnings returns the warnings of the nodes that have run.
func (in *Instance) Warnings() diag.List {
	var all diag.List
	cells := in.evaluator().cells
	for i := range cells {
		if all = append(all, cells[i].warnings...); cells[i].bodies != nil {
			all = append(all, cells[i].bodies.warnings...)
		}
	}
	return all.Sorted()
}

// Close releases the nodes' state and results. The instance starts afresh if it is used again.
func (in *Instance) Close() {
	for i := range in.cells {
		in.forget(&in.cells[i])
	}
	in.started = false
	in.Touch()
	in.edited = in.epoch
}

func (in *Instance) forget(c *cell) {
	in.leaveGroup()
	in.steady, in.steadyAt = nil, 0
	in.replace(c, nil, nil)
	if c.state != nil {
		c.state.Close()
	}
	in.held.Add(-c.reserved)
	c.key, c.state, c.player, c.in, c.args, c.reserved, c.warnings = digest.Key{}, nil, nil, nil, nil, 0, nil
	c.bodies = nil
	c.checked.Store(0)
}

// replace gives a cell its new result, and frees what the streams of the old one hold on the GPU.
func (in *Instance) replace(c *cell, outputs []*expr.Expr, err error) {
	same := err == nil && c.err == nil && len(outputs) == len(c.outputs)
	for i, old := range c.outputs {
		kept := i < len(outputs) && outputs[i].Key == old.Key
		same = same && kept
		// A stream may come through again under a new key, as when only an output's material changes.
		if stream := movingStream(old); stream != nil && !kept && in.nested == nil && (i >= len(outputs) || movingStream(outputs[i]) != stream) {
			in.serial.Lock()
			stream.Release()
			in.serial.Unlock()
		}
	}
	if !same || len(outputs) == 0 {
		c.changed = in.epoch
	}
	c.outputs, c.err = outputs, err
}

// movingStream returns the stream behind e if it follows a simulation.
func movingStream(e *expr.Expr) operator.Stream {
	if stream := operator.StreamOf(e); stream != nil && !stream.Info().Static {
		return stream
	}
	return nil
}

func geometryOf(e *expr.Expr) geometry.Geometry { return e.Object.(geometry.Geometry) }
