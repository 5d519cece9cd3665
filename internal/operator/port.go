// Package operator is where node types meet the evaluator: how a type's ports are described, and what a running
// node may ask of the engine. Package graph is its public face.
package operator

import (
	"math"
	"reflect"

	"github.com/procgen/procgen/internal/expr"
)

// Form is the structure of a port's value.
type Form uint8

// The forms.
const (
	Single Form = iota // one expression
	List               // an array of Element; one element alone counts as a list of one
	Record             // an object with the keys in Members
	Table              // an object of Element under names of the user's choice, in the order written
)

// Role refines a Single port beyond its type.
type Role uint8

// The roles.
const (
	Plain    Role = iota
	Color         // a Vec4 that also takes three numbers
	Seed          // an Int that the node receives mixed with the graph's seed and its own name
	Asset         // a Text that names a file
	Subgraph      // a Text that names a graph, which the node receives ready to run
)

// A Port describes one input or output, or a part of one.
type Port struct {
	Name      string
	Doc       string
	Form      Form
	Type      expr.Type // of a Single; Unknown takes anything
	Role      Role
	Field     bool // it may read attributes
	Stepped   bool // $time and the like reach the node unevaluated; on a Seed, only expr.OpenSeed does
	Varied    bool // on particles, it also takes a ramp over @life, or { "min": a, "max": b }
	Live      bool // it takes live geometry as it is, rather than a snapshot
	Static    bool // it is Live only for a Static stream
	Merged    bool // it is also Live for any deferred merge
	Pointwise bool // it is also Live for a Pointwise merge, unless one of the node's fields needs the whole
	Texture   bool // it is an Asset that also takes an image
	Required  bool
	Default   string // JSON, or empty if the port may be left out with no value
	Range     Range  // values outside are errors
	Slider    Range  // what an editor should offer
	Choices   []string
	// Extensions are those that an Asset may have, with their dots.
	Extensions []string
	Element    *Port
	Members    []Port

	goType reflect.Type
	index  []int // of the struct field
}

// A Range is a closed interval. The zero Range holds everything.
type Range struct {
	Set      bool
	Min, Max float64 // infinite where open
}

// Between returns the range from low to high, either of which may be infinite.
func Between(low, high float64) Range {
	return Range{!math.IsInf(low, 0) || !math.IsInf(high, 0), low, high}
}

// Holds reports whether x is in the range, at the precision of a graph's numbers.
func (r Range) Holds(x float32) bool { return !r.Set || x >= float32(r.Min) && x <= float32(r.Max) }

// Files are the Asset and Subgraph ports of a node that is being checked, by name. An Asset whose name is computed is absent,
// and an optional one that was left out has an empty Name. The Graphs have only their ports.
type Files struct {
	Assets map[string]File
	Graphs map[string]*Graph
}

// A Signature gives the ports that depend on a file which the node names, such as a shader's properties.
type Signature struct {
	// Tables lists the names allowed in some Table ports, each with its own type. An entry that the user left out
	// reaches the node only if its port is Tagged and has a default.
	Tables map[string][]Port
	// Outputs replaces the type's outputs. The node then returns a []Entry[Value] in the same order.
	Outputs []Port
}
