package engine

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/digest"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

// A Program is a checked graph. It is immutable, and keeps the content that each file had when it was first read.
type Program struct {
	engine   *Engine
	graph    *program.Graph
	warnings diag.List
	plan     func() *program.Plan

	file    *assets.File                   // the graph's own file
	watched atomic.Pointer[assets.Package] // its package, as the latest Load or Reload read it
}

func newProgram(e *Engine, file *assets.File, g *program.Graph, warnings diag.List) *Program {
	p := &Program{engine: e, graph: g, warnings: warnings, file: file}
	p.plan = sync.OnceValue(func() *program.Plan { return g.Plan(g.Outputs, parts(g)...) })
	p.watched.Store(file.Package())
	runtime.AddCleanup(p, e.runtime.Cache.Forget, g.Load)
	return p
}

// parts returns what a frame needs besides the outputs.
func parts(g *program.Graph) []*program.Node {
	if g.View == nil {
		return []*program.Node{g.Stage}
	}
	return []*program.Node{g.View, g.Stage}
}

// Name returns the name of the graph's file.
func (p *Program) Name() string { return p.graph.File.Name }

// Fingerprint returns a hash of the files that the program and its generators have read so far.
func (p *Program) Fingerprint() string {
	files := p.graph.File.Package().Files()
	slices.SortFunc(files, func(a, b *assets.File) int {
		return cmp.Or(cmp.Compare(a.Path(), b.Path()), bytes.Compare(a.Key[:], b.Key[:]))
	})
	var key digest.Builder
	for _, f := range files {
		key = key.Text(f.Path()).Key(f.Key)
	}
	return fmt.Sprintf("%x", key.Sum())
}

// Doc returns the graph's description.
func (p *Program) Doc() string { return p.graph.Doc }

// Loop returns the graph's period in seconds, or 0 if it has none.
func (p *Program) Loop() float64 { return p.graph.Loop }

// Length returns the seconds that a one-shot effect runs for, or 0 if the graph has no length.
func (p *Program) Length() float64 { return p.graph.Length }

// StepRate returns the number of fixed steps in a second.
func (p *Program) StepRate() float64 { return p.graph.StepRate }

// OutputNames returns the names of all the graph's outputs.
func (p *Program) OutputNames() (names []string) {
	for _, output := range p.graph.Outputs {
		names = append(names, output.Name)
	}
	return names
}

// Events returns the names of the outputs that raise events.
func (p *Program) Events() (names []string) {
	for _, output := range p.graph.Outputs {
		if output.Args.Part(string(EventsOutput)) != nil {
			names = append(names, output.Name)
		}
	}
	return names
}

// An Input describes one of a graph's inputs.
type Input struct {
	Name, Doc string
	Type      string  // as in the file: "float", "color" and so on
	Default   any     // a float32, int32, bool, string or one of vec's vectors; nil for other types
	Min, Max  float64 // infinite if there is no limit
	Choices   []string
}

// Inputs returns the graph's inputs in the order written.
func (p *Program) Inputs() []Input {
	inputs := make([]Input, len(p.graph.Inputs))
	for i, n := range p.graph.Inputs {
		port := n.Port
		input := Input{Name: n.Name, Doc: port.Doc, Type: port.Type.String(), Min: math.Inf(-1), Max: math.Inf(1), Choices: port.Choices}
		if port.Role == operator.Color {
			input.Type = "color"
		}
		if port.Range.Set {
			input.Min, input.Max = port.Range.Min, port.Range.Max
		}
		if a := n.Args; a != nil && a.Uses == 0 && (port.Type.Numeric() || input.Type == "text") {
			input.Default = operator.GoValue(a.Expr)
		}
		inputs[i] = input
	}
	return inputs
}
