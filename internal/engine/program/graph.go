// Package program checks a graph file against the node types, and plans its evaluation. It runs no node.
package program

import (
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

// Limits that no flag raises.
const (
	MaxNodes = 100_000 // after subgraphs are expanded
	MaxDepth = 64      // levels of subgraphs
)

// A Graph is one checked file, or one entry of a file's "graphs". It is immutable.
type Graph struct {
	File *assets.File
	Name string // its key in the file's "graphs", if it is Inline
	// Inline reports that the graph is written inside File. It then has no settings, view or stage of its own.
	Inline bool
	Settings
	Inputs  []*Node // each of RoleInput
	Nodes   []*Node // in the order written
	Outputs []*Node
	View    *Node // nil if the file has none
	Stage   *Node // nil if the file could not be read as a graph at all

	// Load is a different number each time that a package is loaded. A result made from files is valid only within one load.
	Load uint64
	// Clocked reports that the graph, or one that it uses, reads the clock.
	Clocked bool

	seed          *Node
	inlines       map[string]*inline // the file's "graphs"
	written       digest.Key         // of the text of its inputs, nodes and outputs
	byName        map[string]*Node
	inputByName   map[string]*Node
	outputNumbers map[string]int // indices into Outputs, plus 1
	size          int            // nodes, with subgraphs expanded
	parts         int            // size, plus the inputs and outputs
	height        int            // levels of subgraphs below it
	broken        bool
	whole         func() *Plan
}

// Role tells how a Node gets its outputs.
type Role uint8

// The roles.
const (
	RoleRun    Role = iota // its Type runs on its Args
	RoleAlias              // Args is one value, which it passes on
	RoleInput              // the host or the outer graph gives it; Args is its default, or nil
	RoleSeed               // the graph's seed
	RoleUse                // the outputs of Subgraph
	RoleSwitch             // one item of its port "options", which alone is evaluated
	RoleBroken             // it has an error, which has been reported
)

// A Node is a node of a file, or one of the file's other parts that is computed like one:
// an input, an output, the view or the stage.
type Node struct {
	Name     string
	SeedName string
	At       diag.Span
	Role     Role
	Type     *operator.Type
	Args     *operator.Arg
	Slots    []Wire // what fills each slot of the expressions in Args
	Outputs  []operator.Port
	Port     *operator.Port    // of an input
	Subgraph *Graph            // of RoleUse
	Bodies   map[string]*Graph // the graphs that its Subgraph ports name
	// ReadsFiles reports a port that names a file.
	ReadsFiles bool

	graph  *Graph
	tables map[string][]operator.Port
}

// output returns the index of the output with a name, or -1.
func (n *Node) output(name string) int {
	switch {
	case name == "":
		return -1
	case n.Subgraph != nil:
		return n.Subgraph.outputNumbers[name] - 1
	}
	return slices.IndexFunc(n.Outputs, func(p operator.Port) bool { return p.Name == name })
}

// File returns the file that the node is written in.
func (n *Node) File() *assets.File { return n.graph.File }

// Tables returns the entries that the node's files declare for some of its Table ports.
func (n *Node) Tables() map[string][]operator.Port { return n.tables }

// Load returns its graph's Load.
func (n *Node) Load() uint64 { return n.graph.Load }

// A Wire is one output of a node in the same file.
type Wire struct {
	From   *Node
	Output int
	// Random asks for the output, which is the seed, mixed with the reading node's SeedName.
	Random bool
	// Read reports that a function reads the geometry's points, so they must be in main memory.
	Read bool
}

// Input returns the named input, or an error that suggests another.
func (g *Graph) Input(name string, at diag.Span) (*Node, error) {
	if input := g.inputByName[name]; input != nil {
		return input, nil
	}
	names := make([]string, len(g.Inputs))
	for i, input := range g.Inputs {
		names[i] = input.Name
	}
	return nil, at.Errorf("the graph has no input %q", name).Suggest(name, names).Notef("its inputs are %s", diag.Enumerate(names))
}

// Size returns the number of nodes, with subgraphs expanded.
func (g *Graph) Size() int { return g.size }

// Ports returns the graph's inputs and outputs as a node's ports.
func (g *Graph) Ports() (inputs, outputs []operator.Port) {
	for _, input := range g.Inputs {
		inputs = append(inputs, *input.Port)
	}
	for _, output := range g.Outputs {
		port := output.Outputs[0]
		port.Name = output.Name
		outputs = append(outputs, port)
	}
	return inputs, outputs
}

func portNames(ports []operator.Port) []string {
	names := make([]string, len(ports))
	for i := range ports {
		names[i] = ports[i].Name
	}
	return names
}
