package eval

import (
	"context"
	"slices"

	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/gpu/batch"
	"github.com/procgen/procgen/internal/operator"
)

// A Table is what the instances of one pool share. Each instance is a row, with its own clock, seed and inputs.
// The rows fall into groups, and each group has one evaluated graph. A Table and its rows belong to one goroutine,
// but for the steps of which Instance.OnlyQueues is true.
type Table struct {
	// Prepare readies a new group's outputs. If it fails, the group's instances play alone.
	Prepare func(context.Context, *Group) error

	runtime *Runtime
	plan    *program.Plan
	batch   *batch.Batch // made with the first group
	groups  []*Group     // the least recently joined first

	inputs   []*program.Node // those that the plan needs; the ones that can be open come first
	defaults []expr.Value    // of those
	fixed    expr.OpenSet    // the values that some group has had to fix
	usual    *expr.OpenInputs
	given    []*expr.Expr // scratch: a row's inputs
	values   []expr.Value // scratch
}

// NewTable returns an empty table, or nil if the plan has no simulation or has one that cannot be shared.
func (r *Runtime) NewTable(plan *program.Plan) *Table {
	if len(plan.States) == 0 || slices.ContainsFunc(plan.States, func(t *program.Task) bool { return operator.PooledOf(t.Node.Type.Start()) == nil }) {
		return nil
	}
	t := &Table{runtime: r, plan: plan}
	for _, input := range plan.Graph.Inputs {
		if plan.Inputs[input] == nil {
			continue
		}
		if a := input.Args; a != nil && a.Uses == 0 && input.Port.Type.Numeric() && len(t.defaults) < expr.MaxOpenInputs {
			t.inputs, t.defaults = slices.Insert(t.inputs, len(t.defaults), input), append(t.defaults, a.Expr.Value)
		} else {
			t.inputs = append(t.inputs, input)
		}
	}
	t.usual = expr.NewOpenInputs(t.defaults)
	return t
}

// Flush runs the steps and the packing that the rows have queued. It accepts nil.
func (t *Table) Flush() error {
	if t == nil || t.batch == nil {
		return nil
	}
	return guard(t.batch.Flush)
}

// Receive waits for the events that the flushes have started to read. It accepts nil.
func (t *Table) Receive() error {
	if t == nil || t.batch == nil {
		return nil
	}
	return guard(t.batch.Receive)
}

// Close frees the groups, once the rows have been closed. The table may be used again. It accepts nil.
func (t *Table) Close() {
	if t == nil {
		return
	}
	for _, g := range t.groups {
		g.close()
	}
	if t.groups = nil; t.batch != nil {
		t.batch.Close()
	}
}

// read fills the table's scratch with a row's inputs, and returns the values of those that can be open.
func (t *Table) read(in *Instance) *expr.OpenInputs {
	t.given, t.values = t.given[:0], append(t.values[:0], t.defaults...)
	for i, input := range t.inputs {
		e := in.inputs[input]
		if t.given = append(t.given, e); e != nil && i < len(t.values) && e.Uses == 0 {
			t.values[i] = e.Value
		}
	}
	if slices.Equal(t.values, t.defaults) {
		return t.usual
	}
	return expr.NewOpenInputs(t.values)
}

// idleGroups is how many groups without a row stay evaluated.
const idleGroups = 16

// find returns the group for the row that has just been read, and makes it if need be.
func (t *Table) find(ctx context.Context, in *Instance, used operator.Controls) (*Group, error) {
	idle := 0
	for i, g := range slices.Backward(t.groups) {
		if g.takes(in, used) {
			t.groups = append(slices.Delete(t.groups, i, i+1), g)
			return g, nil
		}
		if g.rows == 0 {
			idle++
		}
	}
	if idle >= idleGroups {
		if err := t.Flush(); err != nil {
			return nil, err
		}
		oldest := slices.IndexFunc(t.groups, func(g *Group) bool { return g.rows == 0 })
		t.groups[oldest].close()
		t.groups = slices.Delete(t.groups, oldest, oldest+1)
	}
	if t.batch == nil {
		device, err := t.runtime.Env.Preferred()
		if err != nil {
			return &Group{}, nil //nolint:nilerr // The row plays alone, and its simulations say where the error is.
		}
		t.batch = batch.New(device)
	}
	for {
		g := t.newGroup(in, used)
		needed, ok := g.evaluate(ctx)
		if more := needed &^ t.fixed; more != 0 && ctx.Err() == nil {
			t.fixed |= more
			g.close()
			continue
		}
		if !ok || guard(func() error { return t.Prepare(ctx, g) }) != nil {
			g.close()
		}
		if err := ctx.Err(); err != nil {
			g.close()
			return nil, err
		}
		t.groups = append(t.groups, g)
		return g, nil
	}
}

// A Group is the rows that one evaluated graph serves. In that graph the seed and the numeric inputs are open values,
// which each row supplies. A value that decides a simulation's code, or what is drawn at its points, is fixed instead,
// and rows that differ in it fall into different groups.
type Group struct {
	// Graph is nil if the rows must play alone.
	Graph *Instance
	// Outputs is what Table.Prepare has made.
	Outputs interface{ Close() }

	table  *Table
	rows   int
	states operator.Row // the templates

	// What the rows have in common.
	used      operator.Controls
	seed      int32
	fixedSeed bool
	open      []bool       // by input
	given     []digest.Key // by input, unless it is open; zero for the default

	dependence []Dependence // by task
	entered    *Instance    // the row that Graph shows
	enteredAt  uint64       // its epoch then
}

// A Dependence says what makes a task's result differ between rows or between frames.
type Dependence struct {
	Open      expr.OpenSet
	Time      bool // the clock, or a snapshot of a simulation
	simulated bool // a simulation lies upstream
}

func keyOf(e *expr.Expr) digest.Key {
	if e == nil {
		return digest.Key{}
	}
	return e.Key
}

func (t *Table) newGroup(in *Instance, used operator.Controls) *Group {
	graph := t.runtime.New(t.plan, in.seed)
	g := &Group{Graph: graph, table: t, used: used, seed: in.seed, fixedSeed: t.fixed&expr.OpenSeedSet != 0}
	graph.openSeed = !g.fixedSeed
	graph.Moment.Place, graph.Moment.Seed, graph.Moment.Inputs = in.Moment.Place, in.seed, t.usual
	for i, e := range t.given {
		open := i < len(t.defaults) && t.fixed&(expr.OpenSeedSet<<(1+i)) == 0 && (e == nil || e.Uses == 0)
		if g.open, g.given = append(g.open, open), append(g.given, keyOf(e)); open {
			e = expr.OpenInput(i, t.inputs[i].Port.Type)
		}
		graph.SetInput(t.inputs[i], e)
	}
	for i, task := range t.plan.States {
		state := graph.cells[task.Index].start(task)
		g.states = append(g.states, operator.PooledOf(state))
		g.states[i].Share(t.batch, i, used)
	}
	return g
}

// takes reports whether the row that the table has just read belongs to g.
func (g *Group) takes(in *Instance, used operator.Controls) bool {
	if used != g.used || g.fixedSeed && in.seed != g.seed {
		return false
	}
	for i, e := range g.table.given {
		if g.open[i] && e != nil && e.Uses != 0 || !g.open[i] && keyOf(e) != g.given[i] {
			return false
		}
	}
	return true
}

// evaluate runs the group's graph. It returns the open values that must be fixed, and whether the rows could then share it.
func (g *Group) evaluate(ctx context.Context) (fix expr.OpenSet, ok bool) {
	in, plan := g.Graph, g.table.plan
	ok = in.Evaluate(ctx, plan.States...) == nil
	for _, t := range slices.Concat(plan.Framed(), []*program.Task{plan.View, plan.Stage}) {
		// The events of a simulation are left to the rows, since evaluating them would read it back.
		if ok = ok && (t == nil || in.Evaluate(ctx, t.Needs...) == nil); ok && t != nil && g.LiveEvents(t) == nil {
			ok = in.Evaluate(ctx, t) == nil
		}
	}
	g.trace()
	for i, t := range plan.States {
		fixed, fits := g.states[i].Shared()
		fix, ok = fix|fixed|g.dependence[t.Index].Open, ok && fits && !g.dependence[t.Index].Time
	}
	for _, t := range plan.Tasks {
		if t.Role == program.RoleSwitch { // The options that it has not taken have not been looked at.
			fix |= g.dependenceOn(t, t.Needs).Open
		}
	}
	for _, t := range plan.Outputs {
		d, value := g.dependence[t.Index], firstOf(in.cells[t.Index].outputs)
		ok = ok && t.Node.Outputs[0].Type != expr.Volume && (value == nil || value.Type != expr.Volume) // A row has no place for one.
		drawn := value != nil && value.Type == expr.Geometry && t.Args.Part("light") == nil && t.Args.Part("events") == nil
		if d.simulated && drawn {
			fix, ok = fix|d.Open, ok && !d.Time
		} else if g.LiveEvents(t) != nil {
			fix |= d.Open
		}
	}
	return fix, ok
}

func (g *Group) trace() {
	plan := g.table.plan
	g.dependence = make([]Dependence, len(plan.Tasks))
	for _, t := range plan.Tasks {
		g.dependence[t.Index] = g.dependenceOn(t, sourcesOf(t))
	}
}

// dependenceOn joins what a task has read itself with what some of its sources depend on.
func (g *Group) dependenceOn(t *program.Task, sources []*program.Task) Dependence {
	c := &g.Graph.cells[t.Index]
	d := Dependence{Time: c.own.stream, simulated: c.state != nil}
	for _, read := range c.own.clock {
		d.Open, d.Time = d.Open|read.leaf.Open(), d.Time || read.leaf.Open() == 0
	}
	for _, source := range sources {
		s := g.dependence[source.Index]
		d = Dependence{d.Open | s.Open, d.Time || s.Time, d.simulated || s.simulated}
	}
	return d
}

// Dependence describes a task of the group's graph.
func (g *Group) Dependence(t *program.Task) Dependence { return g.dependence[t.Index] }

// wireOf returns what a port is wired to, or the zero Source if it holds anything else.
func wireOf(t *program.Task, port string) program.Source {
	if t.Args == nil || t.Args.Part(port) == nil || t.Args.Part(port).Expr.Kind != expr.KindSlot {
		return program.Source{}
	}
	return t.Sources[t.Args.Part(port).Expr.Index]
}

// OnlyVarying returns what a port is wired to if nothing else makes its task differ between rows, and otherwise the zero Source.
func (g *Group) OnlyVarying(t *program.Task, port string) program.Source {
	source := wireOf(t, port)
	others := slices.DeleteFunc(slices.Clone(t.Needs), func(need *program.Task) bool { return need == source.Task })
	reads := 0
	for _, s := range t.Sources {
		if s.Task == source.Task {
			reads++
		}
	}
	if d := g.dependenceOn(t, others); d.Open != 0 || d.Time || reads != 1 {
		return program.Source{}
	}
	return source
}

// LiveEvents returns the points of an output if they are a simulation's own, and each raises an event as it appears. Otherwise it returns nil.
func (g *Group) LiveEvents(t *program.Task) *expr.Expr {
	source := wireOf(t, "events")
	if source.Task == nil || t.Args.Part("at") != nil {
		return nil
	}
	c := &g.Graph.cells[source.Task.Index]
	if source.Output >= len(c.outputs) {
		return nil
	}
	if live := movingStream(c.outputs[source.Output]); live == nil || live.Info().Parts != nil {
		return nil
	}
	return c.outputs[source.Output]
}

// Batch returns the memory and the queue that the table's rows share.
func (g *Group) Batch() *batch.Batch { return g.table.batch }

// close leaves only what the rows have in common, which then stands for rows that play alone.
func (g *Group) close() {
	if g.Outputs != nil {
		g.Outputs.Close()
	}
	if g.Graph != nil {
		g.Graph.Close()
	}
	g.Graph, g.Outputs, g.states, g.entered = nil, nil, nil, nil
}
