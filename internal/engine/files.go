package engine

import (
	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/engine/program"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

// File returns the graph's own file.
func (p *Program) File() *assets.File { return p.file }

// Package returns the package that the program reads its files from.
func (p *Program) Package() *assets.Package { return p.file.Package() }

// NamedFiles returns the files that the graph names, whether or not they have been read. See program.Graph.NamedFiles.
func (p *Program) NamedFiles(given func(input string) []string, unused bool) program.Named {
	return p.graph.NamedFiles(given, unused)
}

// ParseInput returns the value that Generator.Set makes of a text. It is nil where Input.Default would be.
func (p *Program) ParseInput(name, text string) (any, error) {
	input, err := p.graph.Input(name, diag.Span{})
	if err != nil {
		return nil, err
	}
	e, err := p.engine.registry.ParseInput(input, text)
	if err != nil || e.Uses != 0 || !e.Type.Numeric() && e.Type != expr.Text {
		return nil, err
	}
	return operator.GoValue(e), nil
}
