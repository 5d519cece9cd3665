package nodes

import (
	"math"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/base/headroom"
)

type values = []graph.Entry[graph.Value]

type repeatIn struct {
	Graph  graph.Subgraph `port:"graph,required" extensions:".procGraph" doc:"Names the graph to run. Each output that has the same name as an input feeds that input in the next iteration. An int input named iteration gets the iteration's number, counted from 0."`
	Count  int            `port:"count" default:"1" range:"0.." slider:"0..20" doc:"Sets the number of iterations."`
	Inputs values         `port:"inputs,field" doc:"Gives values, fields or geometry to the graph's inputs for the first iteration."`
	Seed   graph.Seed     `port:"seed" doc:"Varies the graph's random values, which also differ between iterations."`
}

var _ = add(graph.WithPorts(graph.Define("flow.repeat",
	"Runs another graph in a feedback loop. Each iteration works on the result of the one before, and the node returns the last iteration's outputs.",
	func(c *graph.Context, in repeatIn) (values, error) {
		if err := c.ReserveRuns(in.Graph, in.Count); err != nil {
			return nil, diag.From(err, c.Locate("count"))
		}
		inputs := slices.Clone(in.Inputs)
		if in.Count == 0 {
			return c.Bypass(in.Graph, inputs)
		}
		ports, _ := graph.SubgraphPorts(in.Graph)
		var outputs values
		var trend growth
		for pass := range in.Count {
			for _, output := range outputs {
				inputs = give(ports, inputs, output.Name, output.Value)
			}
			inputs = give(ports, inputs, "iteration", graph.ValueOf(pass))
			var err error
			if outputs, err = c.Run(in.Graph, inputs, int32(in.Seed)+int32(pass)); err != nil {
				return nil, within(err, "in pass %d of node %q", pass, c.Name())
			}
			if need := trend.predict(bytesIn(outputs), in.Count-1-pass, c.MemoryLimit()); need > float64(c.MemoryLimit()) {
				return nil, c.Locate("count").Errorf("the geometry has kept multiplying up to pass %d, and at that rate %w", pass, headroom.Refuse(need, c.MemoryLimit()))
			}
		}
		return outputs, nil
	}), bodyPorts(func(graph.Port) bool { return true }, "iteration")), "repeat zone", "for loop", "loop", "iterate", "feedback", "recursion")

// growth tracks the size of a repeat's result, so that exponential growth is refused before the last, slow passes.
type growth struct {
	bytes  float64
	streak int // passes in a row that have about doubled it, or more
}

// predict notes a pass's size. It returns the size after the passes that are left, or 0 while that is too soon to tell.
func (g *growth) predict(bytes float64, left int, limit int64) float64 {
	ratio := bytes / g.bytes
	if g.bytes, g.streak = bytes, g.streak+1; !(ratio >= 1.9) {
		g.streak = 0
	}
	if g.streak < 5 || bytes < float64(limit)/32 {
		return 0
	}
	return bytes * math.Pow(ratio, float64(min(left, 8)))
}

// bodyPorts offers the inputs of the graph that a node runs, except those that the node supplies, and some of its outputs.
func bodyPorts(offered func(output graph.Port) bool, supplied ...string) func(*graph.Context, graph.Files) (graph.Ports, error) {
	return func(_ *graph.Context, files graph.Files) (graph.Ports, error) {
		inputs, outputs, known := files.Subgraph("graph")
		if !known {
			return graph.Ports{}, nil
		}
		inputs = slices.DeleteFunc(inputs, func(p graph.Port) bool { return slices.Contains(supplied, p.Name) })
		outputs = slices.DeleteFunc(outputs, func(p graph.Port) bool { return !offered(p) })
		return graph.Ports{Inputs: map[string][]graph.Port{"inputs": inputs}, Outputs: outputs}, nil
	}
}

// give sets one of a graph's inputs, if it has a port of that name.
func give(ports []graph.Port, inputs values, name string, value graph.Value) values {
	if !slices.ContainsFunc(ports, func(p graph.Port) bool { return p.Name == name }) {
		return inputs
	}
	inputs = slices.DeleteFunc(inputs, func(given graph.Entry[graph.Value]) bool { return given.Name == name })
	return append(inputs, graph.Entry[graph.Value]{Name: name, Value: value})
}

// within adds a note to each error from a subgraph, which says in which run it happened.
func within(err error, format string, args ...any) error {
	var noted diag.List
	for _, d := range diag.From(err, diag.Span{}) {
		copied := *d
		copied.Notes = slices.Clone(d.Notes)
		noted = append(noted, copied.Notef(format, args...))
	}
	return noted
}
