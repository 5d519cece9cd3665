// Package graph is for node authors: it declares node types and gives a running node its Context.
//
// A node's inputs and outputs are structs whose tagged fields are its ports:
//
//	type displaceIn struct {
//		Geometry geometry.Geometry `port:"geometry,required" doc:"Surface to move."`
//		Height   field.Float       `port:"height" default:"0.1" slider:"-1..1" doc:"Metres along the normal."`
//	}
//
// A port is one of these types:
//
//   - a float32, float64, int, bool or any string type, or a vector or colour from package vec;
//   - a geometry.Geometry, a *material.Material, a *material.Image or a sim.Particles;
//   - a type from package field, which may differ from point to point;
//   - a Seed, a File, a Subgraph, or a Value of any type.
//
// A slice is a list of ports. A slice of Entry is an object with names of the user's choice. A struct is an object with
// ports of its own, and an embedded struct adds its ports to the outer one. A pointer is nil if the user left the port out.
//
// The tags are:
//
//	port        the name, followed by any of the options below
//	doc         one or two sentences; every port needs it
//	default     JSON, or the plain text of a text port
//	range       such as 0..1 or 1..; a value outside it is an error
//	slider      the range that an editor offers
//	choices     the texts allowed, separated by spaces
//	extensions  those that a File or Subgraph may have, with their dots, separated by spaces
//
// The options are:
//
//	required    The user must give the port.
//	field       A Value may read attributes.
//	stepped     A field keeps $time and the like unevaluated, for a simulation that evaluates it on every step.
//	varied      A field on particles also takes a ramp over @life, or { "min": a, "max": b }.
//	live        The geometry may be live, so a simulation's points can stay where they are. The node passes it only to
//	            Summarize, and to the Context methods that say they take live geometry. In such a node Set and Filter
//	            may also move plain geometry to the GPU, and return it as live.
//
// By default a live port gets a snapshot of a merge of simulations. Three more options refine it:
//
//	pointwise   The port takes such a merge as it is, whenever Set, Filter and Instance can work on each part separately.
//	merged      The port always takes such a merge as it is, and the node passes it only to Merge.
//	static      The port gets a snapshot of any simulation. Only unsimulated geometry on the GPU arrives live.
package graph

import "github.com/procgen/procgen/internal/operator"

// A Type is a kind of node or a Function, ready to be given to an engine.
type Type = operator.Declared

// Seed is an int port for a random node. The node receives the user's number mixed with the graph's seed
// and the node's name.
type Seed = operator.RandomSeed

// File is a text port that names a file, which Context.Read returns. Its Name is empty if the port was left out.
type File = operator.File

// Entry is one Name and Value of an object port. At is where the name was written.
type Entry[T any] = operator.Entry[T]

// Define declares a node type. run must be a pure function of its inputs, which it must not change:
// its results are cached and shared, and it may be called from several goroutines.
// An engine refuses a type whose declaration is faulty.
func Define[In, Out any](name, doc string, run func(*Context, In) (Out, error)) Type {
	return operator.Define(name, doc, func(r *operator.Run, in In) (Out, error) { return run(&Context{r}, in) })
}
