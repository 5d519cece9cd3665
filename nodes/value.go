package nodes

import "github.com/procgen/procgen/graph"

type valuePorts struct {
	Value graph.Value `port:"value,field,stepped,live" default:"0" doc:"Holds a number, vector, ramp, expression or field."`
}

var _ = add(graph.Define("value", "Gives a name to an expression or a field, so that several nodes can use it.",
	func(_ *graph.Context, in valuePorts) (valuePorts, error) { return in, nil }),
	"math", "expression", "constant", "number", "vector math", "map range", "mix", "null", "reroute", "variable")
