// Package engine loads graphs and plays them. The root package is its public facade, and documents each call for hosts.
// The tools convert the facade's Engine, Program and Generator to the types here to reach what hosts cannot.
package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/procgen/procgen/graph"
	"github.com/procgen/procgen/internal/base/headroom"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/operator"
	_ "github.com/procgen/procgen/nodes" // registers the built-in types
)

// Backend chooses where fields and particles are computed. WGSL solvers and drawing always use the GPU.
type Backend string

// The back ends. Auto uses a hardware GPU for particles, and for fields that are heavy enough to gain from it. It never uses a
// software adapter.
const (
	Auto Backend = "auto"
	CPU  Backend = "cpu"
	GPU  Backend = "gpu"
)

// Options configure an Engine. A field that is zero takes its default.
type Options struct {
	Backend   Backend
	Memory    int64        // the bytes of geometry that one generator may hold; 4 GiB by default, and at most a third of a memory cap
	CacheSize int64        // the bytes of node results that are cached for all generators; 256 MiB by default
	MaxSteps  int64        // the steps that one Seek or Advance may simulate; 1,000,000 by default
	Paths     []string     // folders that a graph may read besides its package
	Nodes     []graph.Type // custom node types

	// These limits apply to the whole engine, and there are none by default. The engine refuses a particle or a generator that would
	// exceed one, counts it in Stats, and keeps playing. A particle counts until its longest possible lifetime is over. A generator
	// counts until it is closed or returns to its Pool.
	MaxParticles, MaxGenerators int64
}

// An Engine holds what its generators share: the node types, a cache of results, and the GPU, which it opens on first need.
type Engine struct {
	options  Options
	registry *program.Registry
	runtime  *eval.Runtime
}

// New returns an engine. It fails if the options, or a node type among them, are invalid.
func New(options Options) (*Engine, error) {
	options.Backend = cmp.Or(options.Backend, Auto)
	options.Memory = min(cmp.Or(options.Memory, 4<<30), headroom.Geometry())
	options.CacheSize = min(cmp.Or(options.CacheSize, 256<<20), headroom.Geometry()/4)
	options.MaxSteps = cmp.Or(options.MaxSteps, 1_000_000)
	if b := options.Backend; b != Auto && b != CPU && b != GPU {
		return nil, fmt.Errorf("there is no back end %q: choose auto, cpu or gpu", b)
	}
	if min(options.Memory, options.CacheSize, options.MaxSteps, options.MaxParticles, options.MaxGenerators) < 0 {
		return nil, errors.New("a limit cannot be negative")
	}
	types := operator.Builtin()
	for _, t := range options.Nodes {
		if t == nil {
			return nil, errors.New("a node type in Options.Nodes is nil")
		}
		plugin := *operator.TypeOf(t)
		plugin.Plugin = true
		types = append(types, &plugin)
	}
	registry, err := program.NewRegistry(types...)
	for _, t := range options.Nodes {
		if err == nil {
			err = registry.Audit(operator.TypeOf(t))
		}
	}
	if err != nil {
		return nil, err
	}
	env := &operator.Env{Backend: operator.Backend(options.Backend), Memory: options.Memory, MaxSteps: options.MaxSteps}
	env.Particles.Limit, env.Generators.Limit = options.MaxParticles, options.MaxGenerators
	return &Engine{options, registry, eval.NewRuntime(env, options.CacheSize)}, nil
}

// Registry returns the engine's node types.
func (e *Engine) Registry() *program.Registry { return e.registry }

// Flush submits the steps that generators have recorded to the GPU, and does not wait. Drawing also submits them.
func (e *Engine) Flush() error {
	if device := e.runtime.Env.Opened(); device != nil {
		return device.Flush()
	}
	return nil
}

// Wait returns when the GPU has finished all submitted and recorded work.
func (e *Engine) Wait() error {
	if device := e.runtime.Env.Opened(); device != nil {
		return device.Wait()
	}
	return nil
}

// pipelines returns how many the GPU has been asked to compile.
func (e *Engine) pipelines() int {
	if device := e.runtime.Env.Opened(); device != nil {
		return device.Counters().Pipelines
	}
	return 0
}

// Stats are running totals of an engine's GPU use and of what its limits have refused. The GPU totals are zero until it opens a
// GPU.
type Stats struct {
	Adapter                                    string
	Submissions, ReadBacks, Dispatches, Draws  int
	ShaderCompiles, ObjectsCreated, ObjectsNow int
	Bytes, PeakBytes                           int // in buffers and textures

	RefusedParticles, RefusedGenerators int64 // by MaxParticles and MaxGenerators
}

// Stats returns the totals so far.
func (e *Engine) Stats() Stats {
	env := e.runtime.Env
	device, particles, generators := env.Opened(), env.Particles.Refused.Load(), env.Generators.Refused.Load()
	if device == nil {
		return Stats{RefusedParticles: particles, RefusedGenerators: generators}
	}
	c := device.Counters()
	return Stats{device.Info().Name, c.Submissions, c.ReadBacks, c.Dispatches, c.Draws, c.Compiles, c.Created, c.Alive, c.Bytes, c.PeakBytes,
		particles, generators}
}

// Close releases the GPU. Generators and renderers that use it return errors from then on, including those that are waiting for
// it.
func (e *Engine) Close() { e.runtime.Env.Close() }
