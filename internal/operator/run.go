package operator

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/source/assets"
)

// A Runaway is the error of a node that took long to fail. The other nodes of its type are then left until the next evaluation.
type Runaway struct{ Cause error }

func (e Runaway) Error() string { return e.Cause.Error() }

// A Run is one call of one node.
type Run struct {
	context.Context
	Env    *Env
	Name   string                      // the node's, with those of the subgraphs around it
	Key    digest.Key                  // of the node's type and inputs
	Args   *Arg                        // what its ports were given; nil while the graph is checked
	Moment *Moment                     // for States only: other nodes see time through their ports
	Locate func(port string) diag.Span // where a port was written, or else the node
	Held   *atomic.Int64               // bytes of geometry that the generator holds

	// Repeats tells that the node is likely to run many more times on the same geometry: it follows the clock.
	Repeats bool

	// TakesLive tells that the node has a Live port, and so can cope with live results.
	TakesLive bool

	Reserved atomic.Int64 // the part of Held that this call added

	mu       sync.Mutex
	Warnings diag.List
	Read     []*assets.File // the files that the result depends on
}

type runKey struct{}

// Value lets From find the Run behind a context.
func (r *Run) Value(key any) any {
	if key == (runKey{}) {
		return r
	}
	return r.Context.Value(key)
}

// From returns the Run behind a node's context, or nil.
func From(ctx context.Context) *Run {
	r, _ := ctx.Value(runKey{}).(*Run)
	return r
}

// Reserve accounts for geometry that the node is about to allocate, or refuses it.
// The size is a float so that a product of counts cannot overflow.
func (r *Run) Reserve(bytes float64) error {
	limit := r.Env.Memory
	if total := float64(r.Held.Load()) + bytes; !(total <= float64(limit)) {
		return headroom.Refuse(total, limit)
	}
	const look = 8 << 20 // bytes between two looks at what the system has left
	if held := r.Held.Load(); held/look != (held+int64(bytes))/look {
		if err := headroom.ForHeap(int64(bytes)); err != nil {
			return err
		}
	}
	r.Held.Add(int64(bytes))
	r.Reserved.Add(int64(bytes))
	return r.Err()
}

// Warn reports a problem that does not stop the node.
func (r *Run) Warn(d *diag.Diagnostic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Warnings = append(r.Warnings, d)
}

// Open reads a file that a port names. Without extensions, it tries those of the port.
func (r *Run) Open(f File, extensions ...string) (*assets.File, error) {
	if extensions == nil {
		extensions = f.extensions
	}
	found, err := f.from.Find(f.Name, extensions...)
	if err != nil {
		return nil, diag.From(err, f.At)
	}
	r.DependOn(found)
	return found, nil
}

// DependOn records further files that the result was made from, such as a shader's includes.
func (r *Run) DependOn(files ...*assets.File) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Read = append(r.Read, files...)
}

// Files returns Read, while other goroutines may be adding to it.
func (r *Run) Files() []*assets.File {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Read
}
