package graph

import (
	"errors"
	"slices"

	"github.com/procgen/procgen/internal/operator"
)

// Subgraph is a text port that names another graph, which the node may run any number of times.
// The graph is an entry of the file's "graphs", or else a file. The port needs the tag extensions:".procGraph".
type Subgraph = operator.SubgraphRef

// SubgraphPorts returns the inputs and outputs of a subgraph.
func SubgraphPorts(s Subgraph) (inputs, outputs []Port) {
	g := operator.GraphOf(s)
	if g == nil {
		return nil, nil
	}
	// A run's inputs are fixed, so they take the clock's values and a snapshot of any live geometry.
	fixed := slices.Clone(g.Inputs)
	for i := range fixed {
		fixed[i].Stepped, fixed[i].Live = false, false
	}
	return operator.SealPorts(fixed), operator.SealPorts(g.Outputs)
}

var errNoSubgraph = errors.New("a subgraph port that was left out cannot be run")

// ReserveRuns tells how many times the node will run a subgraph, and fails if that would pass the engine's limit on steps.
func (c *Context) ReserveRuns(s Subgraph, times int) error {
	if g := operator.GraphOf(s); g != nil {
		return g.Afford(times)
	}
	return errNoSubgraph
}

// Run evaluates a subgraph with some of its inputs given, and returns its outputs in order.
// It may be called from several goroutines.
func (c *Context) Run(s Subgraph, inputs []Entry[Value], seed int32) ([]Entry[Value], error) {
	if g := operator.GraphOf(s); g != nil {
		return g.Evaluate(c.run(), inputs, seed)
	}
	return nil, errNoSubgraph
}

// Bypass returns a subgraph's outputs without running it. Each is the input of the same name, or else is zero or empty.
func (c *Context) Bypass(s Subgraph, inputs []Entry[Value]) ([]Entry[Value], error) {
	if g := operator.GraphOf(s); g != nil {
		return g.Unchanged(c.run(), inputs)
	}
	return nil, errNoSubgraph
}
