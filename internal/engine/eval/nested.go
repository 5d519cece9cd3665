package eval

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
)

// withBodies gives a node's Subgraph ports their graphs, ready to run, and adds what those depend on to its key.
func (in *Instance) withBodies(r *resolver, t *program.Task, c *cell, args *operator.Arg, key digest.Builder) (*operator.Arg, digest.Builder) {
	out := *args
	out.Parts = slices.Clone(args.Parts)
	key = key.Uint(t.Node.Load())
	for i, part := range out.Parts {
		body := t.Node.Bodies[part.Port.Name]
		if body == nil {
			continue
		}
		ready := *part
		out.Parts[i] = &ready
		if t.Node.Type.Start != nil {
			ready.Graph = in.steppedBody(t, c, body, part)
			continue
		}
		if body.Clocked {
			r.reads.stream = true
			key = key.Uint(uint64(in.Moment.Step)).Uint(math.Float64bits(in.Moment.Rate)).Uint(math.Float64bits(in.Moment.Loop))
			for _, x := range in.Moment.Place {
				key = key.Uint(uint64(math.Float32bits(x)))
			}
		}
		ready.Graph = in.runnable(body, part.At, nil)
	}
	return &out, key
}

// bodies are the subgraphs of a stateful node. They last from step to step, and run at the generator's present moment.
type bodies struct {
	graphs map[string]*operator.Graph // by port

	mu       sync.Mutex
	warnings diag.List // of the latest run
}

// steppedBody returns the graph for one of a stateful node's ports. Such a node runs it in its steps, which cannot report
// warnings or files, so the graph reports them to the node's cell.
func (in *Instance) steppedBody(t *program.Task, c *cell, body *program.Graph, port *operator.Arg) *operator.Graph {
	if c.bodies == nil {
		c.bodies = &bodies{graphs: map[string]*operator.Graph{}}
	}
	b, name := c.bodies, port.Port.Name
	if b.graphs[name] == nil {
		b.graphs[name] = in.runnable(body, port.At, func(run *operator.Run, inner *Instance) {
			b.mu.Lock()
			defer b.mu.Unlock()
			b.warnings = blame(t, inner.Warnings())
			in.noteFiles(c, run.Files())
		})
	}
	return b.graphs[name]
}

// runnable returns a graph that a node can evaluate many times. Instances are reused between calls,
// so the part of it that does not depend on the changing inputs runs once for each.
// stepped is nil unless the node is stateful, and is then called after each evaluation.
func (in *Instance) runnable(body *program.Graph, at diag.Span, stepped func(run *operator.Run, inner *Instance)) *operator.Graph {
	plan := body.OutputPlan()
	g := &operator.Graph{}
	g.Inputs, g.Outputs = body.Ports()
	repeats := in.repeats
	g.Afford = func(times int) error {
		repeats = in.repeats * float64(times)
		if runs, limit := repeats*float64(max(body.Size(), 1)), in.runtime.Env.MaxSteps; runs > float64(limit) {
			return fmt.Errorf("repeating the graph runs %.0f nodes, over the limit of %d steps; raise it with --max-steps", runs, limit)
		}
		return nil
	}
	g.Unchanged = func(run *operator.Run, inputs []operator.Entry[operator.Value]) ([]operator.Entry[operator.Value], error) {
		// A simulation first runs its graph in a later step, which neither a check nor a still frame would reach.
		if stepped != nil && (in.Trial || len(plan.States) > 0) {
			if _, err := g.Evaluate(run, inputs, 0); err != nil {
				return nil, err
			}
		}
		inner := in.runtime.New(body.Idle(), 0)
		inner.Moment, inner.nested = in.Moment, run
		return inner.once(run, inputs, 0)
	}
	var mu sync.Mutex
	var idle []*Instance
	g.Evaluate = func(run *operator.Run, inputs []operator.Entry[operator.Value], seed int32) ([]operator.Entry[operator.Value], error) {
		if len(plan.States) > 0 {
			return nil, at.Errorf("this graph has a simulation, node %q, so it cannot be run repeatedly", plan.States[0].Path).
				Hintf("only graph.use can hold it")
		}
		var inner *Instance
		mu.Lock()
		if last := len(idle) - 1; last >= 0 {
			inner, idle = idle[last], idle[:last]
		}
		mu.Unlock()
		if inner == nil {
			inner = in.runtime.New(plan, seed)
			inner.Moment, inner.nested, inner.repeats, inner.stepping = in.Moment, run, repeats, in.stepping
			inner.held.Store(in.held.Load())
		}
		defer func() {
			mu.Lock()
			defer mu.Unlock()
			idle = append(idle, inner)
		}()
		if stepped != nil {
			inner.Moment, inner.nested, inner.stepping = in.Moment, run, true
			defer stepped(run, inner)
		}
		return inner.once(run, inputs, seed)
	}
	return g
}

// once evaluates a nested instance's outputs for some inputs.
func (in *Instance) once(run *operator.Run, inputs []operator.Entry[operator.Value], seed int32) ([]operator.Entry[operator.Value], error) {
	clear(in.inputs)
	in.SetSeed(seed)
	for _, given := range inputs {
		input, err := in.plan.Graph.Input(given.Name, given.At)
		if err != nil {
			return nil, err
		}
		// Geometry that the node has made has no key for its content, so it gets one that nothing else has.
		value, err := operator.ExprOf(given.Value, digest.Builder{}.Text("given").Uint(in.runtime.ids.Add(1)).Sum())
		if err == nil {
			value, err = input.Port.Accept(value, "input "+given.Name, given.Value.At)
		}
		if err != nil {
			return nil, err
		}
		if v, constant := value.Constant(); constant {
			value = expr.Uniform(v)
		}
		in.SetInput(input, value)
	}
	if err := in.Evaluate(run, in.plan.Outputs...); err != nil {
		return nil, err
	}
	outputs := make([]operator.Entry[operator.Value], len(in.plan.Outputs))
	for i, t := range in.plan.Outputs {
		value, err := in.Settle(run, in.Output(t, 0))
		if err != nil {
			return nil, err
		}
		outputs[i] = operator.Entry[operator.Value]{Name: t.Node.Name, At: t.Node.At, Value: operator.ValueAt(value, t.Node.At, t.Node.File())}
	}
	return outputs, nil
}
