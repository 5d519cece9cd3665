package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/procgen/procgen/diag"
	"github.com/procgen/procgen/internal/digest"
	"github.com/procgen/procgen/internal/expr"
	"github.com/procgen/procgen/internal/node"
)

// A Plan is the nodes that some results need, with subgraphs expanded, each after those that it reads. It is immutable.
type Plan struct {
	Graph   *Graph
	Tasks   []*Task
	Outputs []*Task
	Inputs  map[*Node]*Task // those of the graph's that are needed
	Seed    *Task           // nil if nothing is random
	View    *Task
	Stage   *Task
	States  []*Task // the stateful tasks, in order
}

// A Task is one node at one place in the expanded graph.
type Task struct {
	Index int
	Node  *Node
	Path  string // its name, after those of the graph.use nodes around it
	Role  Role   // never RoleUse; RoleInput only for the outermost graph
	Args  *node.Arg
	// Sources fill the slots of Args, and are zero for a slot that it does not use. A RoleSeed within a subgraph has
	// its own seed in Args and the outer graph's in Outer.
	Sources []Source
	Outer   Source
	Needs   []*Task   // what must be evaluated first; for a switch, only to choose
	Options [][]*Task // for a switch, what each option needs
	Heavy   bool      // it or something before it builds geometry, so it is worth a goroutine
}

// A Source is a Wire within a Plan.
type Source struct {
	Task   *Task
	Output int
	Read   bool
	Random bool
	Salt   uint32 // of the reading node's SeedName
}

// A scope is one use of a graph.
type scope struct {
	outer  *scope
	use    *Node
	prefix string
	tasks  map[*Node]*Task
	inner  map[*Node]*scope
}

func newScope(outer *scope, use *Node, prefix string) *scope {
	return &scope{outer, use, prefix, map[*Node]*Task{}, map[*Node]*scope{}}
}

// Plan returns the plan for some outputs, of the graph's own or from Show, and for any other nodes of the graph.
func (g *Graph) Plan(outputs []*Node, others ...*Node) *Plan {
	p := &Plan{Graph: g, Inputs: map[*Node]*Task{}}
	top := newScope(nil, nil, "")
	for _, n := range outputs {
		p.Outputs = append(p.Outputs, p.task(top, n))
	}
	for _, n := range others {
		for output := range max(len(n.Outputs), 1) {
			if n.Role != RoleUse || len(n.Outputs) > 0 {
				p.source(top, Wire{From: n, Output: output})
			}
		}
	}
	p.View, p.Stage = top.tasks[g.View], top.tasks[g.Stage]
	return p
}

// Idle returns a plan that runs no node: each output is the input of the same name, or else empty.
func (g *Graph) Idle() *Plan {
	outputs := make([]*Node, len(g.Outputs))
	for i, output := range g.Outputs {
		input, err := g.Input(output.Name, output.At)
		if outputs[i] = input; err != nil {
			outputs[i] = emptyOutput(output, 0)
		}
	}
	return g.Plan(outputs)
}

// emptyOutput returns a stand-in for an output of a node that does not run.
func emptyOutput(n *Node, output int) *Node {
	port := &node.Port{Type: n.Outputs[output].Type}
	zero := zeroOf(port)
	if zero == nil {
		zero = expr.Uniform(expr.IntValue(0))
	}
	return &Node{Name: n.Name, At: n.At, Role: RoleAlias, Args: (&node.Arg{Port: port, Expr: zero}).Seal(), graph: n.graph}
}

// Show returns an output that shows one node, written NAME or NAME.OUTPUT, under that name.
// A particle program is shown as the player plays it: a type whose only input takes one.
func (g *Graph) Show(name string, player *node.Type) (*Node, error) {
	n := &Node{Name: name, Type: OutputType, Outputs: OutputType.Outputs, graph: g}
	b := &binder{compiler: &compiler{graph: g}, node: n}
	from, member := name, ""
	if g.byName[name] == nil {
		from, member, _ = strings.Cut(name, ".")
	}
	e, named, err := b.Node(from, member, diag.Span{}, diag.Span{})
	if err != nil {
		return nil, err
	}
	if member != "" && !named {
		return nil, fmt.Errorf("node %q has no output %q", from, member)
	}
	n.At = g.byName[from].At
	if e.Type == expr.Particles {
		played := &Node{Name: name + " played", At: n.At, Type: player, Outputs: player.Outputs, Slots: n.Slots, graph: g}
		program := &node.Arg{Port: player.Inputs.Member("particles"), At: n.At, Expr: e}
		played.Args = (&node.Arg{Port: &player.Inputs, Parts: []*node.Arg{program.Seal()}}).Seal()
		n.Slots = nil
		e = b.slot(Wire{From: played}, expr.Geometry, n.At)
	}
	value := &node.Arg{Port: OutputType.Inputs.Member("value"), Expr: e}
	n.Args = (&node.Arg{Port: &OutputType.Inputs, Parts: []*node.Arg{value.Seal()}}).Seal()
	return n, nil
}

func (p *Plan) source(s *scope, wire Wire) Source {
	from, output := wire.From, wire.Output
	switch {
	case from.Role == RoleUse:
		if s.inner[from] == nil {
			s.inner[from] = newScope(s, from, s.prefix+from.Name+"/")
		}
		s, from, output = s.inner[from], from.Subgraph.Outputs[output], 0
	case from.Role == RoleAlias && output > 0:
		from, output = emptyOutput(from, output), 0
	}
	return Source{Task: p.task(s, from), Output: output, Read: wire.Read, Random: wire.Random}
}

func (p *Plan) task(s *scope, n *Node) *Task {
	if t := s.tasks[n]; t != nil {
		return t
	}
	t := &Task{Node: n, Path: s.prefix + n.Name, Role: n.Role, Args: n.Args}
	s.tasks[n] = t
	switch {
	case n.Role == RoleBroken:
	case n.Role == RoleInput && s.outer == nil:
		p.Inputs[n] = t
	case n.Role == RoleInput:
		t.Role = RoleAlias
		if inputs := s.use.Args.Part("inputs"); inputs != nil && inputs.Part(n.Name) != nil {
			t.Args = inputs.Part(n.Name)
			t.Needs = p.wire(t, s.outer, s.use, t.Args)
		}
	case n.Role == RoleSeed && s.outer == nil:
		p.Seed = t
	case n.Role == RoleSeed:
		t.Args = s.use.Args.Part("seed")
		t.Outer = p.source(s.outer, Wire{From: s.use.graph.seed})
		t.Needs = append(p.wire(t, s.outer, s.use, t.Args), t.Outer.Task)
	case n.Role == RoleSwitch:
		t.Needs = p.wire(t, s, n, n.Args.Part("index"))
		for _, option := range n.Args.Part("options").Parts {
			t.Options = append(t.Options, p.wire(t, s, n, option))
		}
	default:
		t.Needs = p.wire(t, s, n, n.Args)
		t.Heavy = n.Role == RoleRun && slices.ContainsFunc(n.Outputs, func(p node.Port) bool { return p.Type == expr.Geometry })
	}
	for _, source := range t.Sources {
		t.Heavy = t.Heavy || source.Task != nil && source.Task.Heavy
	}
	t.Index = len(p.Tasks)
	p.Tasks = append(p.Tasks, t)
	if t.Role == RoleRun && n.Type.Start != nil {
		p.States = append(p.States, t)
	}
	return t
}

// wire plans the sources of the slots in a, which is written in the node owner within s, and returns their tasks.
func (p *Plan) wire(t *Task, s *scope, owner *Node, a *node.Arg) []*Task {
	if t.Sources == nil {
		t.Sources = make([]Source, len(owner.Slots))
	}
	// The slots are listed first, so that a long chain of nodes does not keep a walk open on the stack for each.
	slots := appendSlots(nil, a)
	needs := make([]*Task, len(slots))
	for i, slot := range slots {
		source := &t.Sources[slot]
		if source.Task == nil {
			*source = p.source(s, owner.Slots[slot])
			if source.Random {
				source.Salt = uint32(digest.Of([]byte(owner.SeedName)).Uint64())
			}
		}
		needs[i] = source.Task
	}
	slices.SortFunc(needs, func(a, b *Task) int { return a.Index - b.Index })
	return slices.Compact(needs)
}

func appendSlots(slots []int, a *node.Arg) []int {
	if a.Uses&expr.UsesSlot == 0 {
		return slots
	}
	for _, part := range a.Parts {
		slots = appendSlots(slots, part)
	}
	if a.Expr != nil {
		// Keeping every leaf changes nothing, and so cannot fail.
		_, _ = expr.Substitute(a.Expr, expr.UsesSlot, func(leaf *expr.Expr) (*expr.Expr, error) {
			slots = append(slots, leaf.Index)
			return nil, nil
		})
	}
	return slots
}
