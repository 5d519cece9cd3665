package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/frame"
	"github.com/procgen/procgen/internal/base/number"
	"github.com/procgen/procgen/internal/engine/compose"
	"github.com/procgen/procgen/internal/engine/eval"
	"github.com/procgen/procgen/internal/engine/history"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/vec"
)

// PlayOn says when a Generator starts playing.
type PlayOn string

// The values of PlayOn.
const (
	PlayOnLoad   PlayOn = "load"   // at once, which is the default
	PlayOnManual PlayOn = "manual" // on Play or Restart; until then it draws nothing and ignores Advance
)

// GeneratorOptions configure a Generator.
type GeneratorOptions struct {
	PlayOn PlayOn
	Seed   int32
	Inputs map[string]any // as for Generator.Set
	Node   string         // a node, or NODE.OUTPUT, to show instead of the graph's outputs
	Timed  bool           // measures each simulation's steps, for Explain
}

// A Generator is one instance of a Program, with its own inputs, clock and simulations. It starts at time 0, and evaluates
// nothing until a call needs a result.
type Generator struct {
	program  *Program
	in       *eval.Instance
	composer *compose.Composer
	closed   bool
	share    int64 // its part of Options.MaxGenerators: 0 or 1

	options      GeneratorOptions // without its Inputs
	inputs       inputs
	history      history.History // what the host has done since time 0
	notes        diag.List       // warnings from the last Reload or Restore
	overflows    diag.List       // warnings of the dropped particles that the last Outputs found
	badTransform bool            // the host's latest transform was refused

	transform vec.Mat4 // the host's transform, which the instance reaches during the next advance
	step      int64    // the latest step that succeeded
	fraction  float64  // of a step that has been advanced but not yet simulated
	playback
}

var errClosed = errors.New("the generator is closed")

// NewGenerator returns a generator of the program.
func (p *Program) NewGenerator(options GeneratorOptions) (*Generator, error) {
	g, err := p.newGenerator(options)
	if err == nil && !g.enlist() {
		return nil, ErrCeiling
	}
	return g, err
}

// newGenerator returns a generator that does not yet count toward Options.MaxGenerators.
func (p *Program) newGenerator(options GeneratorOptions) (*Generator, error) {
	if when := options.PlayOn; when != "" && when != PlayOnLoad && when != PlayOnManual {
		return nil, fmt.Errorf("playOn cannot be %q: choose %s or %s", when, PlayOnLoad, PlayOnManual)
	}
	plan := p.plan()
	if options.Node != "" {
		shown, err := p.graph.Show(options.Node, p.engine.registry.Type("particles.simulate"))
		if err != nil {
			return nil, err
		}
		plan = p.graph.Plan([]*program.Node{shown}, parts(p.graph)...)
	}
	in := p.engine.runtime.New(plan, options.Seed)
	in.Timed, in.Moment.Place = options.Timed, vec.Identity()
	g := &Generator{program: p, in: in, composer: compose.New(in, p.engine.options.Memory), transform: vec.Identity()}
	g.options, g.options.Inputs = options, nil
	g.inputs = inputs{current: history.Inputs{}, assigned: history.Inputs{}}
	var faults diag.List
	for _, name := range slices.Sorted(maps.Keys(options.Inputs)) {
		faults = append(faults, diag.From(g.Set(name, options.Inputs[name]), diag.Span{})...)
	}
	if faults != nil {
		return nil, faults
	}
	g.inputs.initial, g.inputs.assigned = g.inputs.assigned, history.Inputs{}
	g.playback = playback{timeScale: 1, seed: options.Seed, waiting: options.PlayOn == PlayOnManual}
	return g, nil
}

// SetTransform sets the generator's transform in the world. Its simulations see it move there during the next Advance. A matrix
// that is not finite is ignored, and gives a warning until the next valid one.
func (g *Generator) SetTransform(m vec.Mat4) {
	if g.badTransform = !number.Finite(m[:]...); g.badTransform {
		return
	}
	g.transform, g.in.Moment.Drawn, g.hasTransform = m, m, true
	if !g.begun() || !g.in.Stateful() {
		g.in.Moment.Place = m
	}
	g.in.Touch()
}

// Frame returns what there is to draw now, with the events since the last Frame. It is valid until the generator's next call.
func (g *Generator) Frame(ctx context.Context) (*frame.Frame, error) {
	f, err := g.Peek(ctx)
	if err != nil {
		return nil, err
	}
	if f.Events = g.composer.TakeEvents(); g.waiting {
		f.Events = f.Events[:0]
	}
	return f, nil
}

// Peek is Frame for a caller that only draws. It leaves the events for the host's next Frame.
func (g *Generator) Peek(ctx context.Context) (*frame.Frame, error) {
	if err := g.ready(ctx); err != nil {
		return nil, err
	}
	f, err := g.composer.Frame(ctx, g.transform)
	if err != nil {
		return nil, err
	}
	if g.hidden() {
		f.Draws, f.Volumes, f.Lights = f.Draws[:0], f.Volumes[:0], f.Lights[:0]
	}
	f.Events = nil
	return f, nil
}

// hidden reports that the generator has not begun, or is a one-shot effect that has ended.
func (g *Generator) hidden() bool {
	m := &g.in.Moment
	return g.waiting || m.Over() && !m.Keep && g.Finished()
}

// DropEvents discards the events that wait for a Frame.
func (g *Generator) DropEvents() { g.composer.DropEvents() }

// Warnings returns the warnings of the program, of the nodes that have run, and about the host's calls. After Outputs, it also
// reports particles that were dropped for lack of capacity.
func (g *Generator) Warnings() diag.List {
	all := slices.Concat(g.program.warnings, g.in.Warnings(), g.overflows, g.notes, g.composer.Warnings())
	if g.badTransform {
		all = append(all, diag.Span{}.Warnf("the host's transform is not used: it holds a number that is not finite"))
	}
	return all.Sorted()
}

// Instance returns what the generator evaluates.
func (g *Generator) Instance() *eval.Instance { return g.in }

// Close releases what the generator holds on the GPU.
func (g *Generator) Close() {
	g.composer.Close()
	g.in.Close()
	g.discharge()
	g.history = history.History{}
	g.closed = true
}
