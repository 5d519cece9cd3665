// Package sim is for authors of nodes that simulate. It keeps a node's state from step to step, runs WGSL kernels
// on that state, and adds forces and colliders to particle programs.
//
// A stateful node has ports like any other (see package graph), and a State in place of a function.
// The engine saves and restores these parts of the state, so seeking, snapshots and reloading need no code in the node:
//
//   - the Points, Volumes and GPUBuffers that it asks for in Update;
//   - the exported fields of the State's struct, which must suit encoding/gob.
//
// Unexported fields are for what Update sets, such as the inputs and the kernels, and for scratch memory.
package sim

import (
	"context"

	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/vec"
)

// A State is one stateful node in one generator. Its methods are never called at the same time.
type State[In, Out any] interface {
	// Update takes the node's inputs. It is called before the first step, before any step at which an input has changed,
	// and again with the same inputs after a reload. So it must not advance or reset the simulation.
	Update(c *Context, in In) error
	// Step advances the simulation by c.Dt seconds. Its result must depend only on the state, the inputs and the Context.
	Step(c *Context) error
	// Outputs returns the node's results, which the state must never write to afterwards. If each of them is the Geometry
	// of some Points or the Volume of a Volume, they follow the simulation by themselves. Otherwise Outputs is called again after every step.
	Outputs() Out
}

// A Starter is a State with work to do at the moment when the simulation begins, such as a kernel that fills a buffer.
type Starter interface {
	// Start is called once, after the first Update and before the first Step. No time has passed.
	Start(c *Context) error
}

// A Saver is a State that copies itself, in place of having its exported fields encoded. Its Points and Buffers are still saved for it.
type Saver interface {
	// Save returns a copy, always of the same type. A snapshot can store the copy as JSON only if it suits encoding/gob.
	Save(ctx context.Context) (any, error)
	// Restore may be given the same copy many times, so it must not change it. Update has had the inputs of the saved step.
	Restore(saved any) error
}

// A Closer is a State with resources of its own to release.
type Closer interface{ Close() }

// Define declares a stateful node type. start returns a new state, which is a pointer to a struct, for each generator.
func Define[In, Out any](name, doc string, start func() State[In, Out]) graph.Type {
	return operator.DefineStateful(name, doc, func() operator.State[In, Out] { return newNode(start()) })
}

// Memoryless returns a stateful type whose result depends on the latest step alone, such as a kernel of the time.
// A seek may then skip the steps before that one.
func Memoryless(t graph.Type) graph.Type {
	marked := *operator.TypeOf(t)
	marked.Memoryless = true
	return &marked
}

// A Context is a state's link to the engine. It is valid only during the call that it was given to.
// Errors in Points, Buffers and Kernels need no checks: the engine reports the first one when that call returns.
//
// What an Update reserves replaces what the Update before it reserved. Only Update can give warnings.
type Context struct {
	graph.Context

	Dt       float32  // The length of a step, in seconds.
	Time     float64  // The seconds since time 0 at the end of this step. It is negative during a prewarm.
	LoopTime float64  // Time within the graph's loop.
	ToWorld  vec.Mat4 // The generator's transform.

	store *store
}

// PrefersGPU reports whether a node that can run on either back end should use the GPU.
func (c *Context) PrefersGPU() bool {
	device, err := c.store.env.Preferred()
	c.store.fail(err)
	return device != nil
}
