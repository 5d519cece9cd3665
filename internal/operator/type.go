package operator

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/procgen/procgen/internal/expr"
)

// A Type is a kind of node.
type Type struct {
	Name    string
	Doc     string
	Inputs  Port // a Record
	Outputs []Port

	// Keywords are the other words by which a search finds the type, with the closest first.
	Keywords []string

	// Handles are what an editor shows of a node in its viewport.
	Handles []Handle

	// Signature, if set, gives the ports that depend on the node's files. It is called while the graph is checked.
	Signature func(r *Run, files Files) (Signature, error)

	// Exactly one of Run and Start is set. in points to a struct of the input type, and the result is the output struct.
	Run   func(r *Run, in any) (any, error)
	Start func() State[any, any]

	// Memoryless marks a type whose State depends on the latest step alone, so a seek may skip the steps before that.
	Memoryless bool

	// Function is set, in place of all the above but Name and Doc, if this declares a function for expressions and not a node.
	Function *expr.Extern

	// Plugin marks a type from outside procgen, whose results the evaluator validates.
	Plugin bool

	// Err is what is wrong with the declaration; a registry refuses the type with it.
	Err error
}

// Define declares a node that is a pure function of its inputs.
func Define[In, Out any](name, doc string, run func(*Run, In) (Out, error)) *Type {
	t := describe(name, doc, reflect.TypeFor[In](), reflect.TypeFor[Out]())
	live := slices.ContainsFunc(t.Inputs.Members, func(p Port) bool { return p.Live })
	t.Run = func(r *Run, in any) (any, error) {
		r.TakesLive = live
		return run(r, *in.(*In))
	}
	return t
}

// DefineStateful declares a node that keeps a State in each generator.
func DefineStateful[In, Out any](name, doc string, start func() State[In, Out]) *Type {
	t := describe(name, doc, reflect.TypeFor[In](), reflect.TypeFor[Out]())
	t.Start = func() State[any, any] { return untyped[In, Out]{start()} }
	return t
}

type untyped[In, Out any] struct{ State[In, Out] }

func (u untyped[In, Out]) Update(r *Run, in any) (any, error) { return u.State.Update(r, *in.(*In)) }

func (u untyped[In, Out]) Unwrap() Stepper { return u.State }

func describe(name, doc string, in, out reflect.Type) *Type {
	t := &Type{Name: name, Doc: doc}
	var outputs Port
	t.Inputs, t.Err = RecordOf(in)
	if t.Err == nil && out != reflect.TypeFor[[]Entry[Value]]() {
		outputs, t.Err = RecordOf(out)
		t.Outputs = outputs.Members
	}
	if t.Err == nil && doc == "" {
		t.Err = errNoDoc
	}
	if t.Err != nil {
		t.Err = fmt.Errorf("node type %s: %w", name, t.Err)
	}
	return t
}
