package program

import (
	"fmt"
	"slices"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/base/numbered"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/operator"
	"github.com/procgen/procgen/internal/source/assets"
)

// Named lists the files that can reach a graph's ports, at any time and with any inputs. They have been found, but not read.
type Named struct {
	Files []*assets.File
	// Computed has the ports whose file's name comes from a node that runs, such as a Lua module. Files may lack theirs.
	Computed []diag.Span
}

// NamedFiles follows each text to the ports that it can reach, through every branch of a switch or a condition, and through subgraphs.
// An input may take its default, one of its choices, or one of the texts that given returns for it.
// Nodes that no output needs are left out, unless unused is set.
func (g *Graph) NamedFiles(given func(input string) []string, unused bool) Named {
	n := &namer{unused: unused, scopes: map[scopeKey]*textScope{}}
	inputs := map[string]texts{}
	for _, input := range g.Inputs {
		inputs[input.Name] = texts{list: slices.Concat(given(input.Name), input.Port.Choices)}.and(n.defaultOf(input))
	}
	n.scope(g, inputs).visit(slices.Concat(g.Outputs, []*Node{g.View, g.Stage})...)
	return n.Named
}

// texts are those that a value may be. If computed is set, it may be any other too.
type texts struct {
	list     []string
	computed bool
}

func (t texts) and(other texts) texts {
	list := slices.Concat(t.list, other.list)
	slices.Sort(list)
	return texts{slices.Compact(list), t.computed || other.computed}
}

type namer struct {
	Named
	unused bool
	scopes map[scopeKey]*textScope
}

type scopeKey struct {
	graph  *Graph
	inputs string
}

// A textScope stands for all the uses of a graph that give its inputs the same texts.
type textScope struct {
	*namer
	inputs  map[string]texts
	visited map[*Node]bool
	wires   map[Wire]texts
}

func (n *namer) scope(g *Graph, inputs map[string]texts) *textScope {
	key := scopeKey{g, fmt.Sprintf("%#v", inputs)}
	if n.scopes[key] == nil {
		if n.scopes[key] = (&textScope{n, inputs, map[*Node]bool{}, map[Wire]texts{}}); n.unused {
			n.scopes[key].visit(g.Nodes...)
		}
	}
	return n.scopes[key]
}

func (n *namer) defaultOf(input *Node) texts {
	return (&textScope{namer: n, wires: map[Wire]texts{}}).ofArg(input, input.Args)
}

// inner returns the scope of a graph that a node uses.
func (s *textScope) inner(node *Node, g *Graph) *textScope {
	inputs := map[string]texts{}
	for _, input := range g.Inputs {
		inputs[input.Name] = s.defaultOf(input)
	}
	if table := node.Args.Part("inputs"); table != nil {
		for _, entry := range table.Parts {
			inputs[entry.Name] = s.ofArg(node, entry)
		}
	}
	return s.scope(g, inputs)
}

// visit names the files of some nodes, and of all that they need.
func (s *textScope) visit(nodes ...*Node) {
	for _, node := range nodes {
		if node == nil || s.visited[node] {
			continue
		}
		s.visited[node] = true
		s.name(node, node.Args)
		for _, body := range node.Bodies {
			s.inner(node, body).visit(body.Outputs...)
		}
		if s.unused && node.Subgraph != nil {
			s.inner(node, node.Subgraph).visit(node.Subgraph.Outputs...)
		}
		for _, wire := range node.Slots {
			if s.visit(wire.From); wire.From.Role == RoleUse {
				s.inner(wire.From, wire.From.Subgraph).visit(wire.From.Subgraph.Outputs[wire.Output])
			}
		}
	}
}

var imageExtensions = []string{".png", ".jpg", ".jpeg"}

// name adds the files of an argument and its parts.
func (s *textScope) name(node *Node, a *operator.Arg) {
	if a == nil {
		return
	}
	for _, part := range a.Parts {
		s.name(node, part)
	}
	extensions, isFile := a.Port.Extensions, a.Port.Role == operator.Asset
	// Where a shader's name is computed, its properties have no ports yet. Text there names a texture.
	if a.Port.Type == expr.Unknown && a.Name != "" && node.Role == RoleRun && node.ReadsFiles && node.Bodies == nil {
		extensions, isFile = imageExtensions, true
	}
	if !isFile || a.Expr == nil {
		return
	}
	names := s.ofExpr(node, a.Expr, map[*expr.Expr]bool{})
	if names.computed {
		s.Computed = append(s.Computed, a.At)
	}
	for _, name := range names.list {
		if file := node.File().Resolve(name, extensions...); file != nil {
			s.Files = append(s.Files, file)
		} else if numbered.Is(name) {
			frames, _ := node.File().Frames(name) // The node reports a missing sequence when it runs.
			for _, frame := range frames {
				s.Files = append(s.Files, frame.File)
			}
		}
	}
}

func (s *textScope) ofArg(node *Node, a *operator.Arg) (all texts) {
	if a == nil {
		return all
	}
	all = s.ofExpr(node, a.Expr, map[*expr.Expr]bool{})
	for _, part := range a.Parts {
		all = all.and(s.ofArg(node, part))
	}
	return all
}

func (s *textScope) ofExpr(node *Node, e *expr.Expr, seen map[*expr.Expr]bool) (all texts) {
	if e == nil || e.Type != expr.Text || seen[e] {
		return all
	}
	seen[e] = true
	if text, ok := e.Object.(string); ok {
		return texts{list: []string{text}}
	} else if e.Kind == expr.KindSlot {
		return s.ofWire(node.Slots[e.Index])
	}
	for _, operand := range e.Args { // Only "?:" gives text.
		all = all.and(s.ofExpr(node, operand, seen))
	}
	return all
}

func (s *textScope) ofWire(wire Wire) texts {
	all, known := s.wires[wire]
	if known {
		return all
	}
	switch from := wire.From; from.Role {
	case RoleInput:
		all = s.inputs[from.Name]
	case RoleUse:
		output := from.Subgraph.Outputs[wire.Output]
		all = s.inner(from, from.Subgraph).ofArg(output, output.Args)
	default: // A node that runs may pass on a text that it is given.
		all = s.ofArg(from, from.Args).and(texts{computed: from.Role == RoleRun})
	}
	s.wires[wire] = all
	return all
}
