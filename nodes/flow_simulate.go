package nodes

import (
	"context"
	"errors"
	"slices"

	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/dynamics/feedback"
	"github.com/procgen/procgen/sim"
)

type flowSimulateIn struct {
	Graph  graph.Subgraph `port:"graph,required" extensions:".procGraph" doc:"Names the graph to run on each step. Each output that has the same name as an input feeds that input in the next step. An int input named iteration gets the step's number, counted from 0."`
	Inputs values         `port:"inputs,field" doc:"Gives values, fields or geometry to the graph's inputs. An input that an output feeds starts from its value, and the others follow theirs on every step."`
	Seed   graph.Seed     `port:"seed" doc:"Varies the graph's random values, which also differ between steps."`
}

var _ = add(graph.WithPorts(sim.Define("flow.simulate",
	"Runs another graph once on each time step, on the result of the step before, like a simulation zone or a Solver SOP. At time 0 its outputs are its inputs.",
	func() sim.State[flowSimulateIn, values] { return &flowSimulation{} }), bodyPorts(func(graph.Port) bool { return true }, "iteration")),
	"simulation zone", "solver", "feedback", "growth", "previous frame")

type flowSimulation struct {
	in    flowSimulateIn
	ports []graph.Port // the graph's inputs
	state feedback.State
}

func (s *flowSimulation) Update(c *sim.Context, in flowSimulateIn) (err error) {
	s.in = in
	if s.ports, _ = graph.SubgraphPorts(in.Graph); s.state.Steps > 0 {
		return nil
	}
	outputs, err := c.Bypass(in.Graph, in.Inputs)
	if err != nil {
		return err
	}
	return s.keep(0, outputs)
}

func (s *flowSimulation) Step(c *sim.Context) error {
	pass, inputs := s.state.Steps, slices.Clone(s.in.Inputs)
	for _, output := range s.state.Outputs {
		inputs = give(s.ports, inputs, output.Name, output.Value)
	}
	inputs = give(s.ports, inputs, "iteration", graph.ValueOf(pass))
	outputs, err := c.Run(s.in.Graph, inputs, int32(s.in.Seed)+int32(pass))
	if err != nil {
		return within(err, "in the step of node %q to %.6g s", c.Name(), c.Time)
	}
	return s.keep(pass+1, outputs)
}

// keep makes outputs the state after some steps.
func (s *flowSimulation) keep(steps int, outputs values) (err error) {
	for i, output := range outputs {
		if slices.ContainsFunc(s.ports, func(p graph.Port) bool { return p.Name == output.Name }) {
			if outputs[i].Value, err = feedback.Plain(output); err != nil {
				return err
			}
		}
	}
	s.state = feedback.State{Steps: steps, Outputs: outputs}
	return nil
}

func (s *flowSimulation) Outputs() values { return s.state.Outputs }

func (s *flowSimulation) Save(context.Context) (any, error) { return s.state, nil }

func (s *flowSimulation) Restore(saved any) error {
	state, ok := saved.(feedback.State)
	if !ok || !slices.EqualFunc(state.Outputs, s.state.Outputs, func(a, b graph.Entry[graph.Value]) bool { return a.Name == b.Name }) {
		return errors.New("the saved state is that of another graph")
	}
	s.state = state
	return nil
}
